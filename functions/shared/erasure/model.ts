import * as z from 'zod';
import { type ItemOf, internalKey, Kind } from '../ledger/items.js';
import type { Ledger } from '../ledger/ledger.js';

export const ERASING_ID = 'erasing';

/** The walk along all timelines, `days` behind the present. It has dealt with what was written before `from`. */
export const erasings = new Kind({
  name: 'erasing',
  states: { walking: [] },
  data: z.object({ from: z.string(), days: z.int().optional() }),
  summary: ({ from, days }) => ({ from, days }),
});

/** The erasure of one item: ordered by an operator, or `overdue` since the walk had to pass the item over. */
export const erasures = new Kind({
  name: 'erasure',
  states: { ordered: ['done', 'refused'], overdue: ['done'], done: [], refused: [] },
  data: z.object({
    about: z.string(),
    /** For one that is overdue: the version of the item's last timeline entry. A later one starts its time anew. */
    lastVersion: z.int().optional(),
  }),
  summary: ({ about }) => ({ about }),
});

/** A legal hold. It covers the item, and each other item whose files hold that one's data. */
export const holds = new Kind({
  name: 'hold',
  states: { kept: ['lifted'], lifted: ['kept'] },
  data: z.object({ about: z.string(), reason: z.string(), covers: z.array(z.string()) }),
  summary: ({ about, reason }) => ({ about, reason }),
});
export type Hold = ItemOf<typeof holds>;

export const holdId = (about: string): string => `hold-${about}`;
export const coveredKey = (id: string): string => internalKey('kept', id);

/** The ID of a hold that covers one of these items, if there is one. */
export async function holdOn(ledger: Ledger, ...ids: string[]): Promise<string | undefined> {
  const found = await Promise.all([...new Set(ids)].map((id) => ledger.find(coveredKey(id), 1)));
  return found.flat()[0];
}
