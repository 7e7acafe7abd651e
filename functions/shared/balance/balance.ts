import * as z from 'zod';
import { type ItemOf, Kind } from '../ledger/items.js';
import { load, retryOnConflict } from '../ledger/ledger.js';
import { sealFindings } from '../seals/check-seals.js';
import { localDay } from '../time.js';
import type { Services } from '../work/services.js';
import { type BalanceServices, ChangedDays, type Progress, progress, settledBefore } from './changed-days.js';
import { type CountServices, ENTRIES_PER_RUN, storedSums } from './day-sums.js';
import {
  discrepancy,
  type FiguresByKind,
  figuresByKind,
  lastHeard,
  latestOf,
  MOST_DISCREPANCIES,
  sumOf,
} from './figures.js';
import { recountDays } from './recount.js';

/** The one item that holds an exchange's latest count of what was received, and what is finished, failed or open. */
export const balances = new Kind({
  name: 'balance',
  states: { counted: [] },
  data: z.object({
    /** The figures take in all that has happened until then. */
    at: z.string(),
    firstDay: z.string(),
    /** The figures by the day on which items were received, and `earlier` for all before `firstDay`. */
    days: z.record(z.string(), figuresByKind),
    /** The first discrepancies found. */
    amiss: z.array(discrepancy),
    lastHeard,
    /** Undefined in a balance of the release 86a7195, which kept no sums of days. */
    progress: progress.optional(),
  }),
  summary: ({ at, amiss }) => ({ at, amiss: amiss.length }),
});
export type Balance = ItemOf<typeof balances>['data'];

const BALANCE_ID = 'balance';
const RECENT_DAYS = 30;
const EARLIER = 'earlier';

/** The last 30 days, the oldest first. The balance has separate figures for each of them. */
export function daysUpTo(time: Date, timeZone: string): string[] {
  return Array.from({ length: RECENT_DAYS }, (_, index) => localDay(time, timeZone, index + 1 - RECENT_DAYS));
}

/** A balance's figures summed over all days. */
export function totalsOf({ days }: Balance): FiguresByKind {
  return sumOf(Object.values(days));
}

export async function latestBalance({ ledger }: Services): Promise<Balance | undefined> {
  return (await load(ledger, balances, BALANCE_ID))?.data;
}

/** Counts all days, however long that takes, and stores the balance. */
export async function takeBalance(services: CountServices): Promise<Balance> {
  const start = services.now();
  await recountDays(services);
  return storeBalance(services, start, { receipts: settledBefore(start), changes: settledBefore(start) });
}

/** Counts the days that have changed since the last balance, as far as one run gets, and stores the balance. */
export async function updateBalance(services: BalanceServices, most = ENTRIES_PER_RUN): Promise<Balance> {
  const start = services.now();
  const first = { receipts: new Date(0).toISOString(), changes: settledBefore(start) };
  const from = (await latestBalance(services))?.progress ?? first;
  return storeBalance(services, start, await new ChangedDays(services, most).count(from));
}

function storeBalance(services: Services, start: Date, reached: Progress): Promise<Balance> {
  const { config, ledger } = services;
  const [firstDay = ''] = daysUpTo(start, config.timeZone);
  const shownAs = (day: string): string => (day < firstDay ? EARLIER : day);
  const [behind] = Object.values(reached)
    .filter((time) => time < settledBefore(start))
    .sort();
  return retryOnConflict(async () => {
    const stored = await load(ledger, balances, BALANCE_ID);
    const months = await storedSums(services);
    const days: Balance['days'] = { [EARLIER]: {} };
    for (const [day, { kinds }] of months.flatMap((month) => Object.entries(month.days)))
      days[shownAs(day)] = sumOf([days[shownAs(day)] ?? {}, kinds]);
    const lost = months.flatMap(({ amiss }) => amiss).slice(0, MOST_DISCREPANCIES);
    const data = {
      at: behind ?? start.toISOString(),
      firstDay,
      days,
      amiss: [
        ...lost.map((one) => ({ ...one, day: shownAs(one.day) })),
        ...(await sealFindings(services)).map(({ id, day, lacks }) => ({ id, day, lacks })),
      ],
      lastHeard: latestOf([stored?.data.lastHeard ?? {}, ...months.map((month) => month.lastHeard)]),
      progress: reached,
    };
    await ledger.commit(
      stored ? balances.advance(stored, { data }) : balances.create(BALANCE_ID, { state: 'counted', data }),
    );
    return data;
  });
}
