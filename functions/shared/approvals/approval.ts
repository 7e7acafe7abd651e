import * as z from 'zod';
import { type ItemOf, Kind } from '../ledger/items.js';
import { localized } from '../localized-text.js';

export const APPROVALS = 'approvals';
export const APPROVALS_TITLE = localized('Waiting for a second person', 'Wartet auf eine zweite Person');

/** The request for an action that needs a second person. It stays `approved` only if the action was interrupted. */
export const approvals = new Kind({
  name: 'approval',
  states: {
    asked: ['approved', 'declined'],
    approved: ['done', 'failed', 'closed'],
    done: [],
    failed: [],
    declined: [],
    closed: [],
  },
  data: z.object({
    /** One of the exchange's `irreversibleActions`, with the item and the values that it is to be run with. */
    action: z.string(),
    about: z.string(),
    values: z.record(z.string(), z.string()),
    /** What the person who asked was told that it would do. */
    plan: z.object({ en: z.string(), de: z.string() }),
    reason: z.string(),
    by: z.string(),
    /** That person's ID at the login provider, which unlike the name never changes. */
    personId: z.string(),
  }),
  summary: ({ about, values, reason, by }) => ({ about, ...values, reason, by }),
  list: ({ state }) => (state === 'asked' || state === 'approved' ? APPROVALS : undefined),
});
export type Approval = ItemOf<typeof approvals>;

/** An item has at most one open request, which holds this unique key. */
export const openApprovalKey = (about: string): string => `approval/${about}`;
