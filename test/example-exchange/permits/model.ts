import * as z from 'zod';
import { byState } from '../shared/ledger/index-attributes.js';
import { Kind } from '../shared/ledger/items.js';

/** One application for a permit. One that has no reference waits for a clerk. */
export const applications = new Kind({
  name: 'application',
  states: { registered: [], unreadable: [] },
  data: z.object({ reference: z.string().optional() }),
  summary: ({ reference }) => ({ reference }),
  outcome: byState({ registered: 'finished' }),
  list: ({ state }) => (state === 'unreadable' ? 'unreadable' : undefined),
});
