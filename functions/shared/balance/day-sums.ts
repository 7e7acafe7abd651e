// Counts the items that came in on one day, and keeps the sums. A count replaces the day's last one, so it may be repeated.
import * as z from 'zod';
import type { ExchangeServices } from '../exchange.js';
import { type ItemOf, internalKey, Kind } from '../ledger/items.js';
import { load, retryOnConflict } from '../ledger/ledger.js';
import { isSmoke } from '../smoke.js';
import { after, HOUR, instantOf, localDay } from '../time.js';
import type { Services } from '../work/services.js';
import {
  type Discrepancy,
  discrepancy,
  type FiguresByKind,
  figuresByKind,
  type LastHeard,
  lastHeard,
  latestOf,
  MOST_DISCREPANCIES,
  NO_FIGURES,
} from './figures.js';
import type { ReceiptReader } from './receipt-reader.js';

export interface CountServices extends ExchangeServices {
  receipts: ReceiptReader;
}

/** The sums of a month's days. One item for all time would outgrow its row. */
const monthSums = new Kind({
  name: 'month-sums',
  states: { counted: [] },
  data: z.object({
    /** `at` is when the day's count began. */
    days: z.record(z.string(), z.object({ at: z.string(), kinds: figuresByKind })),
    amiss: z.array(discrepancy),
    lastHeard,
  }),
  summary: ({ days }) => ({ days: Object.keys(days).length }),
});
export type MonthSums = ItemOf<typeof monthSums>['data'];

const ALL_MONTHS = internalKey('month-sums');
const MOST_MONTHS = 1200;

/** A run begins no further day once it has read so many entries. */
export const ENTRIES_PER_RUN = 2_000_000;

/** Beginning a day counts as so many entries, so that a run through many small days is bounded too. */
const COST_OF_A_DAY = 2000;

export async function storedSums({ ledger }: Services): Promise<MonthSums[]> {
  const ids = await ledger.find(ALL_MONTHS, MOST_MONTHS);
  // The recount makes the sums of a month anew whose row is lost.
  return (await ledger.getMany(ids.reverse())).map((item) => monthSums.parse(item).data);
}

/** A day's first instant, also in a zone where summer time skips or repeats midnight. */
export function startOf(day: string, { config: { timeZone } }: Services): Date {
  const midnight = instantOf(`${day} 00:00:00`, timeZone);
  const around = [-HOUR, 0, HOUR].map((shift) => after(midnight, shift));
  return around.find((time) => localDay(time, timeZone) >= day) ?? midnight;
}

export const dayAfter = (day: string): string => localDay(new Date(day), 'UTC', 1);

/** The first day on which something came in at `time` or later. */
export async function firstDaySince(services: CountServices, time: Date): Promise<string | undefined> {
  const first = await services.receipts.firstSince(time);
  return first && localDay(first, services.config.timeZone);
}

/** Returns what that has cost, in entries. */
export async function countDay(services: CountServices, day: string): Promise<number> {
  const { declaration, receipts, now } = services;
  const at = now().toISOString();
  const [kinds, amiss, heard]: [FiguresByKind, Discrepancy[], LastHeard] = [{}, [], {}];
  let read = 0;
  for await (const entries of receipts.entriesSince(
    startOf(day, services),
    startOf(dayAfter(day), services),
  )) {
    read += entries.length;
    for (const { id, kind, partner, receivedAt, hasReceipt, outcome } of entries) {
      if (isSmoke(partner)) continue;
      kinds[kind] ??= { ...NO_FIGURES };
      if (hasReceipt) kinds[kind].received++;
      if (outcome) kinds[kind][outcome]++;
      if (!(hasReceipt && outcome) && amiss.length < MOST_DISCREPANCIES)
        amiss.push({ id, day, lacks: outcome ? 'receipt' : 'item' });
      if (kind === declaration.mainKind && partner && receivedAt > (heard[partner] ?? ''))
        heard[partner] = receivedAt;
    }
  }
  await retryOnConflict(() =>
    store(services, day, { days: { [day]: { at, kinds } }, amiss, lastHeard: heard }),
  );
  return Math.max(read, COST_OF_A_DAY);
}

async function store({ ledger }: Services, day: string, count: MonthSums): Promise<void> {
  const id = `month-sums-${day.slice(0, 7)}`;
  const month = await load(ledger, monthSums, id);
  if (!month)
    return ledger.commit(monthSums.create(id, { state: 'counted', data: count, keys: [ALL_MONTHS] }));
  // A slower count must not replace one that began after it.
  if ((month.data.days[day]?.at ?? '') > (count.days[day]?.at ?? '')) return;
  const data = {
    days: { ...month.data.days, ...count.days },
    amiss: [...month.data.amiss.filter((one) => one.day !== day), ...count.amiss].slice(
      0,
      MOST_DISCREPANCIES,
    ),
    lastHeard: latestOf([month.data.lastHeard, count.lastHeard]),
  };
  await ledger.commit(monthSums.advance(month, { data, keys: [ALL_MONTHS] }));
}
