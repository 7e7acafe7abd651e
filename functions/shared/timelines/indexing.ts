// The release 86a7195 wrote timelines that are not in the index by time. Sealing and erasing wait until those are added.
import * as z from 'zod';
import { type Item, Kind } from '../ledger/items.js';
import { after, HOUR } from '../time.js';
import type { Services } from '../work/services.js';
import type { Timelines } from './timelines.js';

export interface TimelineServices extends Services {
  timelines: Timelines;
}

export const INDEXING_ID = 'indexing';

/** The pass over the whole table. `added` counts the rows that the current pass has added. */
export const indexings = new Kind({
  name: 'indexing',
  states: { running: ['done'], done: [] },
  data: z.object({ cursor: z.string().optional(), added: z.int() }),
  summary: ({ added }) => ({ added }),
});

const ROWS_PER_STEP = 50_000;

export async function indexOlderTimelines(
  { ledger, timelines, now }: TimelineServices,
  item: Item,
): Promise<void> {
  const indexing = indexings.parse(item);
  const step = await timelines.indexOlderRows(indexing.data.cursor, ROWS_PER_STEP);
  const added = indexing.data.added + step.added;
  if (step.next)
    return ledger.commit(indexings.advance(indexing, { data: { cursor: step.next, added }, dueAt: now() }));
  // A function of the older release may still be running, so only a pass that adds nothing is the last.
  await ledger.commit(
    added > 0
      ? indexings.advance(indexing, { data: { cursor: undefined, added: 0 }, dueAt: after(now(), HOUR) })
      : indexings.advance(indexing, { state: 'done', dueAt: null }),
  );
}
