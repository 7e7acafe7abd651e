import { isDeepStrictEqual } from 'node:util';
import type { ExchangeServices } from '../exchange.js';
import type { Change, Item } from '../ledger/items.js';
import { comparable } from '../text.js';
import { hasDetails, withoutDetails } from '../timelines/details.js';
import type { TimelineServices } from '../timelines/indexing.js';
import type { TimelineRow } from '../timelines/timelines.js';
import { type ErasureRules, ruleFor } from './rules.js';

export type ErasureServices = ExchangeServices & TimelineServices;

/** Those rows of an item's timeline whose details may name a person. */
export function personalRows(rules: ErasureRules, item: Item, rows: TimelineRow[]): TimelineRow[] {
  const impersonal = ruleFor(rules, item)?.impersonalEvents ?? [];
  return rows.filter((row) => hasDetails(row) && row.events.some(({ event }) => !impersonal.includes(event)));
}

export async function eraseDetails(
  { timelines }: TimelineServices,
  id: string,
  rows: TimelineRow[],
): Promise<void> {
  const named = rows.filter(hasDetails);
  if (named.length > 0) await timelines.rewrite(id, named.map(withoutDetails));
}

/** Undefined if the item has nothing left to erase. */
export function erasureOf(rules: ErasureRules, item: Item): Change | undefined {
  const rule = ruleFor(rules, item);
  if (!rule) return undefined;
  const withdrawnKeys = (rule.keys?.(item) ?? []).filter((key) => comparable(key) !== comparable(item.id));
  const change = rule.erase(item, { withdrawnKeys, events: [{ event: 'erased' }] });
  const asStored = (data: unknown): unknown => JSON.parse(JSON.stringify(data));
  return isDeepStrictEqual(asStored(change.item.data), asStored(item.data)) ? undefined : change;
}

/**
 * Erases an ended item's timeline details, files, data and look-up keys. The item's own row goes last, since it says
 * where the rest is: whatever a crash leaves, the next attempt finds. Throws a `ConflictError` if the item has changed.
 */
export async function eraseItem(
  services: ErasureServices,
  rules: ErasureRules,
  item: Item,
  rows: TimelineRow[],
): Promise<void> {
  await eraseDetails(services, item.id, personalRows(rules, item, rows));
  await ruleFor(rules, item)?.eraseFiles?.(item, services);
  const change = erasureOf(rules, item);
  if (!change) return;
  if (change.withdrawnKeys.length > 0)
    await services.ledger.rekey({ id: item.id, withdrawnKeys: change.withdrawnKeys });
  await services.ledger.commit({ ...change, withdrawnKeys: [] });
}
