// What an operator can do about a request or a notification that is out of attempts.
import * as z from 'zod';
import { type Item, internalKey, revise } from '../../shared/ledger/items.js';
import { retryOnConflict } from '../../shared/ledger/ledger.js';
import { carryOut } from '../../shared/orders/carry-out.js';
import { giveOrder, type OperatorServices } from '../../shared/orders/give.js';
import type { Order } from '../../shared/orders/order.js';
import { commitAndWake, type Services } from '../../shared/work/services.js';
import { Refusal } from '../formats/errors.js';
import { deliveries, FRESH, retryState, withRetryState } from '../model.js';
import { REFUSALS } from '../phrases/refusals.js';
import { endFailed } from './endings.js';
import { endCallback } from './notify.js';

const MOST_STALLED = 100_000;

export function retry(services: Services, item: Item, reason: string, keys: string[] = []): Promise<void> {
  const extras = { keys, events: [{ event: 'retried', detail: reason }], dueAt: services.now() };
  return commitAndWake(services, revise(withRetryState(item, FRESH), extras));
}

export const retryAllResult = z.string().array();

export function orderRetryOfAll(services: OperatorServices, reason: string): Promise<string> {
  return giveOrder(services, { verb: 'retry', targets: [], reason });
}

/** Each retried item gets a look-up key with the order's ID, so that a second run of the order skips it and still reports it. */
async function retryAll(services: Services, order: Order): Promise<z.input<typeof retryAllResult>> {
  const { ledger } = services;
  const key = internalKey('retried', order.id);
  const done = new Set(await ledger.find(key, MOST_STALLED));
  for (const id of await ledger.listed('stalled', MOST_STALLED)) {
    if (done.has(id)) continue;
    await retryOnConflict(async () => {
      const item = await ledger.get(id);
      if (item && retryState.parse(item.data).isStalled)
        await retry(services, item, order.data.reason, [key]);
    });
  }
  return (await ledger.find(key, MOST_STALLED)).reverse();
}

export function carryOutOrder(services: Services, item: Item): Promise<void> {
  return carryOut(services, item, { retry: retryAll });
}

export function cancel(services: Services, item: Item, reason: string): Promise<void> {
  if (item.kind !== deliveries.name) return endCallback(services, item, 'cancelled', reason);
  const refusal = new Refusal('cancelled', REFUSALS.givenUp({ reason }));
  return endFailed(services, deliveries.parse(item), refusal);
}
