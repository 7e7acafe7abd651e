import * as z from 'zod';
import { Kind, revise } from '../ledger/items.js';
import { after, DAY } from '../time.js';
import type { Upkeep } from '../work/upkeep.js';

export const SEALING_ID = 'sealing';

/** The item that is due when the next seal is. How far sealing has come, only the last seal says. */
export const sealings = new Kind({
  name: 'sealing',
  states: { running: [] },
  data: z.object({}),
  summary: () => ({}),
});

export const SEALING_UPKEEP: Upkeep = {
  id: SEALING_ID,
  plan({ now }, item) {
    if (!item) return sealings.create(SEALING_ID, { state: 'running', data: {}, dueAt: now() });
    // No step waits so long, so somebody has put sealing off in the table.
    const isPutOff = !item.due || new Date(item.due.at) > after(now(), 2 * DAY);
    return isPutOff ? revise(item, { dueAt: now() }) : undefined;
  },
};
