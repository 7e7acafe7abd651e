import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type * as z from 'zod';
import { sha256 } from '../digest.js';
import { PoststelleError } from '../errors.js';
import { internalKey, markDue } from '../ledger/items.js';
import { load, need, retryOnConflict } from '../ledger/ledger.js';
import { REFUSALS } from '../phrases/refusals.js';
import { after, MINUTE } from '../time.js';
import { commitAndWake, type Services } from '../work/services.js';
import { MOST_TARGETS_AS_KEYS, type Order, orderFiles, orders } from './order.js';

export interface OperatorServices extends Services {
  actor: string;
  /** How long `resultOf` waits, in milliseconds, where an answer must come sooner than usual. */
  longestWait?: number;
}

export type OrderRequest = Pick<Order['data'], 'verb' | 'targets' | 'reason'> &
  Partial<Pick<Order['data'], 'options' | 'seen'>> & { input?: Buffer };

// A target is an ID of up to 1 KB, and an item takes 400 KB.
const MOST_TARGETS_IN_ITEM = 200;

/** Records an order and returns its ID. If an identical order is still open, its ID is returned and no new one is made. */
export async function giveOrder(services: OperatorServices, request: OrderRequest): Promise<string> {
  const { ledger, privateBucket, queues, now, actor: by } = services;
  if (!queues.hasQueueFor(orders.name)) throw new PoststelleError(REFUSALS.noOrderWorker);
  const { verb, reason, options = {}, seen = {}, input } = request;
  const targets = [...new Set(request.targets)];
  const wording = JSON.stringify([targets.toSorted(), reason, options, input && sha256(input)]);
  const stem = `order-${verb}-${sha256(wording).slice(0, 16)}-`;
  // The ID is chosen outside the retry, so that the loser of two racing commands joins the winner's order, even if that is done.
  const [lastId] = await ledger.find(internalKey(stem), 1);
  const last = lastId ? await need(ledger, orders, lastId) : undefined;
  const next = Number(lastId?.slice(stem.length) ?? 0) + 1;
  const id = last?.state === 'given' ? last.id : stem + String(next).padStart(6, '0');

  const files = orderFiles(services, id);
  const inItem = targets.slice(0, MOST_TARGETS_IN_ITEM);
  const moreTargets = targets.length - inItem.length || undefined;
  if (input && id !== lastId) await privateBucket.write(files.input, input);
  if (moreTargets && id !== lastId)
    await privateBucket.write(files.targets, Buffer.from(JSON.stringify(targets)));
  await retryOnConflict(async () => {
    const known = await load(ledger, orders, id);
    if (known?.state === 'done' || known?.due?.leasedUntil) return;
    const first = orders.create(id, {
      state: 'given',
      receivedAt: now(),
      data: { verb, targets: inItem, moreTargets, reason, options, by, seen },
      keys: [internalKey(stem), ...targets.slice(0, MOST_TARGETS_AS_KEYS)],
      events: [{ event: 'ordered', detail: reason || undefined }],
      dueAt: now(),
    });
    await commitAndWake(services, known ? markDue(known, now()) : first);
  });
  return id;
}

const LONGEST_WAIT = 20 * MINUTE;
const POLL_MS = 150;

/** Waits for an order's result. Throws if an attempt fails or the wait is too long; the workers still go on with the order. */
export async function resultOf<Result>(
  services: Services & Pick<OperatorServices, 'longestWait'>,
  id: string,
  shape: z.ZodType<Result>,
): Promise<Result> {
  const { ledger, privateBucket, now, longestWait = LONGEST_WAIT } = services;
  for (const end = after(now(), longestWait); now() < end; await sleep(POLL_MS)) {
    const { state, due } = await need(ledger, orders, id);
    if (state === 'done') return shape.parse(await json(privateBucket.read(orderFiles(services, id).result)));
    if (due?.attempts && !due.leasedUntil) break;
  }
  throw new PoststelleError(REFUSALS.orderGoesOn({ id }));
}
