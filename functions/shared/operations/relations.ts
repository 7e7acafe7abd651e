import type { Item } from '../ledger/items.js';
import { splitAtIds } from '../ledger/mentions.js';
import { type ItemDetails, summaryFields } from '../ledger/search.js';
import type { ExchangeClient } from './client.js';

const MOST_MENTIONED = 100;
const MOST_MENTIONING = 50;

/** The items related to one item: those that its summary and timeline mention, and those that have its ID as a look-up key. */
export async function relatedTo(
  { ledger }: ExchangeClient,
  { timeline, data, dueAt, ...item }: ItemDetails,
): Promise<Item[]> {
  const texts = [
    ...summaryFields(item).map(([, value]) => value),
    ...timeline.map(({ detail = '' }) => detail),
  ];
  const mentioned = new Set(texts.flatMap((text) => splitAtIds(text).filter((_, index) => index % 2 === 1)));
  const ids = new Set([
    ...[...mentioned].slice(0, MOST_MENTIONED),
    ...(await ledger.find(item.id, MOST_MENTIONING)),
  ]);
  ids.delete(item.id);
  return ledger.getMany([...ids]);
}
