import * as z from 'zod';
import { byState } from '../ledger/index-attributes.js';
import { type ItemOf, Kind } from '../ledger/items.js';
import { EVENTS } from '../phrases/events.js';
import { joined } from '../phrases/phrase.js';
import type { Services } from '../work/services.js';

/**
 * An operator's command that takes more than one commit. It is recorded first and carried out by a worker, so a
 * command that is killed leaves nothing half done. No pause stops an order, since it may be urgent.
 */
export const orders = new Kind({
  name: 'order',
  states: { given: ['done'], done: [] },
  data: z.object({
    verb: z.string(),
    targets: z.array(z.string()),
    /** How many targets the item has no room for. If any, the whole list is in the order's file `targets`. */
    moreTargets: z.int().optional(),
    reason: z.string(),
    options: z.record(z.string(), z.string()),
    /** The operator, whom the timelines name for all that the order does. */
    by: z.string(),
    /** What the command saw when the order was given. Unlike `options`, this may differ in a repeat. */
    seen: z.record(z.string(), z.string()),
  }),
  summary: ({ verb, targets, moreTargets, reason, by }) => ({
    verb,
    targets: joined([...targets, moreTargets ? EVENTS.moreTargets({ count: moreTargets }) : undefined]),
    reason,
    by,
  }),
  outcome: byState({ done: 'finished' }),
});

// A transaction takes 100 rows, and each look-up key is one.
export const MOST_TARGETS_AS_KEYS = 50;

export type Order = ItemOf<typeof orders>;

/** Whether two orders were given with the same arguments, in which case their IDs differ only in the final number. */
export function isRepeatOf(id: string, otherId: string | undefined): boolean {
  const wording = (text = ''): string => text.replace(/\d+$/, '');
  return wording(id) === wording(otherId);
}

/** An order's result, the file that came with it and a long list of targets lie in the private bucket: each may be too big for an item. */
export function orderFiles(
  { exchange }: Services,
  id: string,
): Record<'folder' | 'input' | 'targets' | 'result', string> {
  const folder = `${exchange}/orders/${id}/`;
  return {
    folder,
    input: `${folder}input`,
    targets: `${folder}targets.json`,
    result: `${folder}result.json`,
  };
}
