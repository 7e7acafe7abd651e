import type { CountServices } from '../balance/day-sums.js';
import { recountStep, recounts } from '../balance/recount.js';
import { erasings, erasures, holds } from '../erasure/model.js';
import type { Exchange } from '../exchange.js';
import type { Item } from '../ledger/items.js';
import { notices } from '../notices/notice.js';
import { type Channels, sendNotice } from '../notices/send.js';
import { deleteExpired, expiries } from '../retention/expiry.js';
import type { SealServices } from '../seals/seal-timelines.js';
import { sealings } from '../seals/sealing.js';
import { indexings, indexOlderTimelines } from '../timelines/indexing.js';
import type { Services } from './services.js';

/** Does an item's due work, and ends by committing its next due time, or none. It may be run twice. */
export type Step<Own> = (services: Own, item: Item) => Promise<void>;

/** Queue, then kind, then step. A step is imported on first use, so that a function loads only the code that it runs. */
export type Routes<Own> = Record<string, Record<string, () => Promise<Step<Own>>>>;

export interface NoticeServices extends Services {
  channels: Channels;
}

export interface WorkerServices extends NoticeServices, CountServices, SealServices {}

/** The shared routes that need no table of a stage, and so run on premises too. */
export const BASIC_ROUTES = {
  notify: { [notices.name]: async () => (services, item) => sendNotice(services, services.channels, item) },
  purge: { [expiries.name]: async () => deleteExpired },
} satisfies Routes<NoticeServices>;

const SHARED_ROUTES: Routes<WorkerServices> = {
  ...BASIC_ROUTES,
  purge: {
    ...BASIC_ROUTES.purge,
    [erasings.name]: async () => (await import('../erasure/on-time.js')).eraseWhatIsOver,
    [erasures.name]: async () => (await import('../erasure/on-order.js')).carryOutErasure,
    [holds.name]: async () => (await import('../erasure/holds.js')).tendHold,
  },
  seal: {
    [recounts.name]: async () => recountStep,
    [indexings.name]: async () => indexOlderTimelines,
    [sealings.name]: async () => (await import('../seals/seal-timelines.js')).sealTimelines,
  },
};

/** An exchange's own routes, followed by those that every exchange has. */
export function routesOf<Own>({ routes }: Exchange<Own>): Routes<Own & WorkerServices> {
  return { ...routes, ...SHARED_ROUTES };
}

export function queueOf(exchange: Exchange, kind: string): string | undefined {
  return Object.entries(routesOf(exchange)).find(([, steps]) => Object.hasOwn(steps, kind))?.[0];
}

/** The step that a queue's worker runs. An item of a kind that the queue does not take fails, and is tried again. */
export function stepOfQueue<Own>(exchange: Exchange<Own>, queue: string): Step<Own & WorkerServices> {
  return async (services, item) => {
    const step = await routesOf(exchange)[queue]?.[item.kind]?.();
    if (!step) throw new TypeError(`the queue ${queue} has no step for a ${item.kind}`);
    await step(services, item);
  };
}
