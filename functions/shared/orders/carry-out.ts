import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import type { Item } from '../ledger/items.js';
import { expiryOf } from '../retention/expiry.js';
import { type Services, update } from '../work/services.js';
import { type Order, orderFiles, orders } from './order.js';

/** Carries out an order and returns its result. If run again after a crash, it must do the rest and return the whole result. */
export type OrderStep = (services: Services, order: Order) => Promise<unknown>;

export async function carryOut(
  services: Services,
  item: Item,
  steps: Record<string, OrderStep>,
): Promise<void> {
  const order = await withAllTargets(services, orders.parse(item));
  const { id, data } = order;
  const step = steps[data.verb];
  if (!step) throw new TypeError(`${id} has the unknown verb ${data.verb}`);
  const result = await step({ ...services, ledger: services.ledger.as(data.by) }, order);

  const files = orderFiles(services, id);
  await services.privateBucket.writeOnce(files.result, Readable.from([Buffer.from(JSON.stringify(result))]));
  await update(services, orders, id, (fresh) =>
    fresh.state === 'done'
      ? []
      : [
          orders.advance(fresh, { state: 'done', events: [{ event: 'done' }], dueAt: null }),
          expiryOf(services, id, { private: [files.folder] }),
        ],
  );
}

/** The order as a step reads it. It may be too big for the ledger, so a step that changes the order loads it anew. */
async function withAllTargets(services: Services, order: Order): Promise<Order> {
  if (!order.data.moreTargets) return order;
  const stored = await json(services.privateBucket.read(orderFiles(services, order.id).targets));
  return { ...order, data: { ...order.data, targets: z.array(z.string()).parse(stored) } };
}
