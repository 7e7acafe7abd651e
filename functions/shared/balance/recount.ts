// Counts every day again, since a row that is lost changes nothing by which the balance would come back to its day.
import * as z from 'zod';
import { type Item, Kind } from '../ledger/items.js';
import { after, DAY, MINUTE } from '../time.js';
import type { Upkeep } from '../work/upkeep.js';
import {
  type CountServices,
  countDay,
  dayAfter,
  ENTRIES_PER_RUN,
  firstDaySince,
  startOf,
  storedSums,
} from './day-sums.js';

const RECOUNT_ID = 'recount';

/** `from` is the day at which the next step begins. Undefined if that begins a new round. */
export const recounts = new Kind({
  name: 'recount',
  states: { running: [] },
  data: z.object({ from: z.string().optional() }),
  summary: ({ from }) => ({ from }),
});

export const RECOUNT_UPKEEP: Upkeep = {
  id: RECOUNT_ID,
  plan: ({ now }, item) =>
    item ? undefined : recounts.create(RECOUNT_ID, { state: 'running', data: {}, dueAt: after(now(), DAY) }),
};

// Its steps keep this distance, so that a longer history makes a round slower, and a day's cost no higher.
const BETWEEN_STEPS = 15 * MINUTE;

export async function recountStep(
  services: CountServices,
  item: Item,
  most = ENTRIES_PER_RUN,
): Promise<void> {
  const recount = recounts.parse(item);
  const from = await recountDays(services, recount.data.from, most);
  const dueAt = after(services.now(), from ? BETWEEN_STEPS : DAY);
  await services.ledger.commit(recounts.advance(recount, { data: { from }, dueAt }));
}

/** Counts the days from `from` on until it has read `most` entries. Returns the next day, or undefined after the last. */
export async function recountDays(
  services: CountServices,
  from = '1970-01-01',
  most = Infinity,
): Promise<string | undefined> {
  // A day that has sums is counted even if all its rows are gone.
  const stored = (await storedSums(services)).flatMap(({ days }) => Object.keys(days)).sort();
  for (let [start, read] = [from, 0]; ; ) {
    const received = await firstDaySince(services, startOf(start, services));
    const [day] = [received ?? [], stored.find((one) => one >= start) ?? []].flat().sort();
    if (!day || read >= most) return day;
    read += await countDay(services, day);
    start = dayAfter(day);
  }
}
