import { z } from 'zod';
import type { ExchangeServices } from '../exchange.js';
import { type ItemOf, Kind } from '../ledger/items.js';
import { load, retryOnConflict } from '../ledger/ledger.js';
import { sealFindings } from '../seals/check-seals.js';
import { isSmoke } from '../smoke.js';
import { instantOf, localDay } from '../time.js';
import type { Services } from '../work/services.js';
import type { BalanceEntry, ReceiptReader } from './receipt-reader.js';

const figures = z.object({ received: z.int(), finished: z.int(), failed: z.int(), open: z.int() });
export type Figures = z.output<typeof figures>;
export const NO_FIGURES: Figures = { received: 0, finished: 0, failed: 0, open: 0 };

/** The one item that holds an exchange's latest count of what was received, and what is finished, failed or open. */
export const balances = new Kind({
  name: 'balance',
  states: { counted: [] },
  data: z.object({
    at: z.string(),
    firstDay: z.string(),
    /** The figures by the day on which items were received (`earlier` for all before `firstDay`), and then by kind. */
    days: z.record(z.string(), z.record(z.string(), figures)),
    /** The first discrepancies found: receipts without their item, items without their receipt, and what `checkSeals` has found. */
    amiss: z.array(
      z.object({ id: z.string(), day: z.string(), lacks: z.enum(['item', 'receipt', 'timeline', 'seal']) }),
    ),
    /** When each partner last sent something. */
    lastHeard: z.record(z.string(), z.string()),
  }),
  summary: ({ at, amiss }) => ({ at, amiss: amiss.length }),
});
export type Balance = ItemOf<typeof balances>['data'];

const BALANCE_ID = 'balance';
const RECENT_DAYS = 30;
const EARLIER = 'earlier';
const MOST_DISCREPANCIES = 100;

/** The last 30 days, the oldest first. The balance has separate figures for each of them. */
export function daysUpTo(time: Date, timeZone: string): string[] {
  return Array.from({ length: RECENT_DAYS }, (_, index) => localDay(time, timeZone, index + 1 - RECENT_DAYS));
}

/** A balance's figures summed over all days, for each kind of item. */
export function totalsOf({ days }: Balance): Record<string, Figures> {
  const totals: Record<string, Figures> = {};
  for (const [kind, some] of Object.values(days).flatMap((day) => Object.entries(day))) {
    const total = { ...NO_FIGURES, ...totals[kind] };
    for (const name of figures.keyof().options) total[name] += some[name];
    totals[kind] = total;
  }
  return totals;
}

export async function latestBalance({ ledger }: Services): Promise<Balance | undefined> {
  return (await load(ledger, balances, BALANCE_ID))?.data;
}

/** Counts the balance and stores it. With a `previous` count from the same day, only the last 30 days are counted again. */
export async function takeBalance(
  services: ExchangeServices,
  receipts: ReceiptReader,
  previous?: Balance,
): Promise<Balance> {
  const { config, declaration, ledger, now } = services;
  const at = now();
  const days = daysUpTo(at, config.timeZone);
  const starts = days.map((day) => instantOf(`${day} 00:00:00`, config.timeZone).toISOString());
  const kept = previous?.firstDay === days[0] ? previous : undefined;
  const balance: Balance = {
    at: at.toISOString(),
    firstDay: days[0] ?? '',
    days: { [EARLIER]: kept?.days[EARLIER] ?? {} },
    amiss: kept?.amiss.filter(({ day }) => day === EARLIER) ?? [],
    lastHeard: { ...kept?.lastHeard },
  };
  for await (const entries of receipts.entriesSince(new Date((kept && starts[0]) ?? 0))) {
    for (const entry of entries.filter(({ partner }) => !isSmoke(partner))) {
      const { kind, partner, receivedAt } = entry;
      addEntry(balance, days[starts.findLastIndex((start) => start <= receivedAt)] ?? EARLIER, entry);
      if (kind === declaration.mainKind && partner && receivedAt > (balance.lastHeard[partner] ?? ''))
        balance.lastHeard[partner] = receivedAt;
    }
  }
  for (const { id, day, lacks } of await sealFindings(services)) balance.amiss.push({ id, day, lacks });
  await retryOnConflict(async () => {
    const stored = await load(ledger, balances, BALANCE_ID);
    if (!stored) await ledger.commit(balances.create(BALANCE_ID, { state: 'counted', data: balance }));
    else if (stored.data.at <= balance.at) await ledger.commit(balances.advance(stored, { data: balance }));
  });
  return balance;
}

function addEntry(balance: Balance, day: string, { id, kind, hasReceipt, outcome }: BalanceEntry): void {
  const { days, amiss: discrepancies } = balance;
  days[day] ??= {};
  days[day][kind] ??= { ...NO_FIGURES };
  if (hasReceipt) days[day][kind].received++;
  if (outcome) days[day][kind][outcome]++;
  if (!(hasReceipt && outcome) && discrepancies.length < MOST_DISCREPANCIES)
    discrepancies.push({ id, day, lacks: outcome ? 'receipt' : 'item' });
}
