import * as z from 'zod';
import { dropSeries } from '../drops/drop.js';
import { type Inbox, listInbox, pairUp } from '../drops/inbox.js';
import { isSeenAfter } from '../drops/sighting.js';
import { PoststelleError } from '../errors.js';
import type { StoredFile } from '../storage.js';
import { after, HOUR, MINUTE } from '../time.js';
import type { Services } from './services.js';
import { type SweepServices, sweepItems, sweepItemsAhead } from './sweep-items.js';

export const sweepRequest = z.object({ asOf: z.iso.datetime().optional() });
export type SweepRequest = z.output<typeof sweepRequest>;

/** `hasMore`: the sweep has left due work for a later one. */
export const sweepResult = z.object({ inboxes: z.int(), items: z.int(), hasMore: z.boolean().optional() });
export type SweepResult = z.output<typeof sweepResult>;

/** Work that has waited for so long is logged as a warning, which sets off an alarm. */
const OLD = HOUR;

/** Sends a message for each inbox with files and for due items, since events and messages can be lost. */
export async function sweep(
  services: SweepServices,
  inboxes: Inbox[],
  { asOf }: SweepRequest,
): Promise<SweepResult> {
  const { config, exchangeBucket, queues, now, log } = services;
  if (asOf && config.production)
    throw new PoststelleError('a sweep as of another time is refused in production');

  const listings = await Promise.all(inboxes.map((inbox) => listInbox(exchangeBucket, inbox)));
  const filled = inboxes.filter((_, index) => listings[index]?.length);
  await queues.send(filled.map((inbox) => ({ inbox: inbox.id, asOf })));

  const { sent, seen, hasMore } = await (asOf
    ? sweepItemsAhead(services, new Date(asOf))
    : sweepItems(services));

  const longAgo = after(now(), -OLD).toISOString();
  const old = {
    files: 0,
    items: seen.filter(({ kind, dueAt }) => dueAt < longAgo && queues.hasQueueFor(kind)).length,
  };
  for (const [index, inbox] of inboxes.entries())
    old.files += await countOld(services, inbox, listings[index] ?? []);
  if (old.files + old.items > 0) log.warn('work is getting old', old);
  return { inboxes: filled.length, items: sent, ...(hasMore && { hasMore }) };
}

/** How many files should have been taken long ago. One that was slow to upload only looks old, so its sighting counts. */
async function countOld(services: Services, inbox: Inbox, files: StoredFile[]): Promise<number> {
  const waitedOut = after(services.now(), -OLD - services.config.drops.waitMinutes * MINUTE);
  const looksOld = files.filter(({ modifiedAt }) => new Date(modifiedAt) < waitedOut);
  let count = 0;
  for (const { name, convention, files: pair } of pairUp(inbox, looksOld))
    if (!(await isSeenAfter(services, dropSeries(inbox.id, convention?.type, name), waitedOut)))
      count += Object.keys(pair).length;
  return count;
}
