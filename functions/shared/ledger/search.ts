import type { Text } from '../phrases/phrase.js';
import { MINUTE } from '../time.js';
import { listOf, type WorkList } from './index-attributes.js';
import type { Item, Kind, TimelineEntry } from './items.js';
import type { Ledger } from './ledger.js';

/** An exchange's ledger, with the kinds of item that it holds. */
export interface SearchableLedger {
  exchange: string;
  ledger: Ledger;
  kinds: readonly Pick<
    Kind,
    'name' | 'summarise' | 'reportedTimes' | 'isCounted' | 'searchWords' | 'wordKeys'
  >[];
  /** The partners' names in the config. */
  partners?: string[];
}

export interface Overview {
  id: string;
  exchange: string;
  kind: string;
  state: string;
  receivedAt?: string | undefined;
  [detail: string]: unknown;
}

export interface ItemDetails extends Overview {
  dueAt: string | undefined;
  data: unknown;
  timeline: TimelineEntry[];
}

/** `next` asks for the page that follows, if there may be one. */
export interface Page<Row> {
  rows: Row[];
  next: string | undefined;
}

/** A page of a work list. The index may lag, so an item that has left the list is filtered out. */
export async function pageOfList(
  ledger: Ledger,
  list: WorkList,
  limit: number,
  after?: string,
): Promise<Page<Item>> {
  const ids = await ledger.listed(list, limit + 1, after);
  const items = await ledger.getMany(ids.slice(0, limit));
  return {
    rows: items.filter((item) => listOf(item) === list),
    next: ids.length > limit ? ids[limit - 1] : undefined,
  };
}

export async function locate<Where extends SearchableLedger>(
  ledgers: Where[],
  id: string,
): Promise<[Where, Item] | undefined> {
  for (const source of ledgers) {
    const item = await source.ledger.get(id);
    if (item) return [source, item];
  }
  return undefined;
}

export async function loadItemDetails(
  source: SearchableLedger,
  item: Item,
  entries?: TimelineEntry[],
): Promise<ItemDetails> {
  const reported = source.kinds.find(({ name }) => name === item.kind)?.reportedTimes(item) ?? {};
  const stored = entries ?? (await source.ledger.timeline(item.id));
  const timeline = stored.map((entry) => {
    const time = reported[entry.event];
    if (!time || entry !== stored.findLast(({ event }) => event === entry.event)) return entry;
    // A time within a minute of the entry's own came from our clock, because the report had none.
    const isReported = Math.abs(Date.parse(time) - Date.parse(entry.at)) > MINUTE;
    return isReported ? { ...entry, occurredAt: entry.occurredAt ?? time } : entry;
  });
  return { ...overview(source, item), dueAt: item.due?.at, data: item.data, timeline };
}

export async function showItem(ledgers: SearchableLedger[], id: string): Promise<ItemDetails | undefined> {
  const found = await locate(ledgers, id);
  return found && loadItemDetails(...found);
}

export function overview(
  { exchange, kinds }: SearchableLedger,
  item: Item,
  inWords?: (text: Text) => string,
): Overview {
  const summary = kinds.find((kind) => kind.name === item.kind)?.summarise(item, inWords);
  return {
    id: item.id,
    exchange,
    kind: item.kind,
    state: item.state,
    receivedAt: item.receivedAt,
    ...summary,
  };
}

/** The fields of an item's summary that have a value. */
export function summaryFields({
  id,
  exchange,
  kind,
  state,
  receivedAt,
  ...details
}: Overview): [string, string][] {
  return Object.entries(details).flatMap(([name, value]) =>
    value === undefined || value === '' ? [] : [[name, String(value)]],
  );
}
