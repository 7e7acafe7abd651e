// Erases each item once `eraseAfterDays` have passed since its last timeline entry. One cursor walks the index by
// time, so an item needs no deadline of its own, and a changed setting holds for all that is stored.
import pMap from 'p-map';
import { sectionOf } from '../exchange.js';
import type { Item } from '../ledger/items.js';
import { retryOnConflict } from '../ledger/ledger.js';
import { after, DAY, MINUTE } from '../time.js';
import { BEGINNING } from '../timelines/timelines.js';
import { AT_ONCE, type Services } from '../work/services.js';
import type { Upkeep } from '../work/upkeep.js';
import { type ErasureServices, eraseDetails, eraseItem, erasureOf, personalRows } from './erase-item.js';
import { ERASING_ID, erasings, erasures, holdOn } from './model.js';
import { type ErasureRules, hasEnded, ruleFor } from './rules.js';
import { rulesOf } from './shared-rules.js';

const ROWS_PER_STEP = 20_000;

const daysOf = ({ config, exchange }: Services): number | undefined =>
  sectionOf(config, exchange)?.eraseAfterDays;

/** Starts the walk, and has it look again when the setting has changed. */
export const ERASING_UPKEEP: Upkeep = {
  id: ERASING_ID,
  plan(services, item) {
    const [days, dueAt] = [daysOf(services), services.now()];
    if (!item)
      return days
        ? erasings.create(ERASING_ID, { state: 'walking', data: { from: BEGINNING, days }, dueAt })
        : undefined;
    const walk = erasings.parse(item);
    return walk.data.days === days ? undefined : erasings.advance(walk, { data: { days }, dueAt });
  },
};

export async function eraseWhatIsOver(services: ErasureServices, item: Item): Promise<void> {
  const { ledger, timelines, declaration, now } = services;
  const [walk, days] = [erasings.parse(item), daysOf(services)];
  if (!days) return ledger.commit(erasings.advance(walk, { dueAt: null }));
  // The due time lies in the future if a sweep was told to look ahead, and then counts as the present.
  const moment = Math.max(+now(), Date.parse(walk.due?.at ?? ''));
  const before = new Date(Math.min(moment - days * DAY, +now())).toISOString();
  const { rows, upTo } = await timelines.writtenBetween(walk.data.from, before, ROWS_PER_STEP);
  const rules = await rulesOf(declaration);
  const erase = (id: string): Promise<void> =>
    retryOnConflict(() => eraseIfOver(services, rules, id, before));
  await pMap(new Set(rows.map(({ id }) => id)), erase, AT_ONCE);

  const dueAt = upTo < before ? new Date(moment) : await nextDue(services, upTo, days);
  await ledger.commit(erasings.advance(walk, { data: { from: upTo }, dueAt }));
}

/** A day after the next entry's time is over, so that one step takes a day's entries. */
async function nextDue({ timelines, now }: ErasureServices, from: string, days: number): Promise<Date> {
  const { rows, upTo } = await timelines.writtenBetween(from, after(now(), MINUTE).toISOString(), 1);
  const [next = upTo] = rows.map(({ at }) => at).sort();
  return after(new Date(next), (days + 1) * DAY);
}

async function eraseIfOver(
  services: ErasureServices,
  rules: ErasureRules,
  id: string,
  before: string,
): Promise<void> {
  const { ledger, timelines, now } = services;
  const item = await ledger.get(id);
  const rows = await timelines.rowsOf(id);
  if (!item || !(personalRows(rules, item, rows).length > 0 || erasureOf(rules, item))) return;
  const old = rows.filter(({ at }) => at < before);
  // Such an item may never end, as a schedule does not, and so each of its entries has a time of its own.
  const isLasting = !item.outcome && !item.list && !ruleFor(rules, item);
  if (!isLasting && (old.length < rows.length || item.outcome === 'open')) return;

  const isKept = await holdOn(ledger, id);
  if (!isKept && isLasting) return eraseDetails(services, id, old);
  if (!isKept && (await hasEnded(services, rules, item))) return eraseItem(services, rules, item, rows);
  // Any other item ends with an entry on its timeline, by which the walk meets it again.
  if (!isKept && !item.outcome) return;
  const lastVersion = rows.at(-1)?.version;
  const overdueId = `erasure-${id}-${lastVersion}`;
  if (!(await ledger.get(overdueId)))
    await ledger.commit(
      erasures.create(overdueId, {
        state: 'overdue',
        data: { about: id, lastVersion },
        dueAt: after(now(), DAY),
      }),
    );
}

/** Looks each day at an item whose time is over, but which was kept, or which others still needed. */
export async function eraseOverdue(services: ErasureServices, item: Item): Promise<void> {
  const { ledger, timelines, declaration, now } = services;
  const erasure = erasures.parse(item);
  const { about, lastVersion } = erasure.data;
  const [rules, target, rows] = await Promise.all([
    rulesOf(declaration),
    ledger.get(about),
    timelines.rowsOf(about),
  ]);
  if (target && rows.at(-1)?.version === lastVersion) {
    if (!daysOf(services) || (await holdOn(ledger, about)) || !(await hasEnded(services, rules, target)))
      return ledger.commit(erasures.advance(erasure, { dueAt: after(now(), DAY) }));
    await eraseItem(services, rules, target, rows);
  }
  await ledger.commit(erasures.advance(erasure, { state: 'done', dueAt: null }));
}
