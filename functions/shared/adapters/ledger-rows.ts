import * as z from 'zod';
import { sha256 } from '../digest.js';
import { listOf, OUTCOMES } from '../ledger/index-attributes.js';
import { type Change, type Item, wakeTimeOf } from '../ledger/items.js';
import { phraseSchema } from '../phrases/stored.js';
import { comparable } from '../text.js';
import { hasDetails, newSalt } from '../timelines/details.js';
import type { TimelineRow, WrittenRow } from '../timelines/timelines.js';

/** The version of the rows' shape. Raise it only together with a migration. */
export const FORMAT = 1;

// The indexes and receipts are sharded, since thousands of items can come due in one second, and a DynamoDB partition
// takes only 1,000 writes a second.
export const SHARDS = [0, 1, 2, 3, 4, 5, 6, 7];

const due = z.object({ at: z.string(), attempts: z.int(), leasedUntil: z.string().optional() });

export const itemRow = z
  .object({
    format: z.literal(FORMAT),
    id: z.string(),
    kind: z.string(),
    state: z.string(),
    version: z.int(),
    due: due.optional(),
    data: z.unknown(),
    receivedAt: z.string().optional(),
    standing: z.enum(OUTCOMES).optional(),
    list: z.string().optional(),
    partners: z.array(z.string()).optional(),
  })
  .transform(
    ({ format: _, standing, ...item }): Item => ({ ...item, ...(standing && { outcome: standing }) }),
  );

/** An item as it is stored, where its outcome has the attribute name `standing`. */
export function storedItem({ outcome, ...item }: Item): z.input<typeof itemRow> {
  return { format: FORMAT, ...item, standing: outcome };
}

export const eventsRow = z.object({
  at: z.string(),
  by: z.string(),
  events: z.array(
    z.object({
      event: z.string(),
      detail: z.string().optional(),
      phrase: phraseSchema,
      occurredAt: z.string().optional(),
      sha256: z.array(z.string()).optional(),
    }),
  ),
});

export const pointerRow = z.object({ id: z.string() });
export const receiptRow = z.object({ sk: z.string(), kind: z.string(), partner: z.string().optional() });
export const outcomeRow = z.object({ receipt: z.string(), kind: z.string(), standing: z.enum(OUTCOMES) });

// In the index of due items, a label stands before the time, as `!label#time`. It sorts before every bare time.
export const dueRow = z
  .object({ id: z.string(), kind: z.string(), due, wakeAt: z.string() })
  .transform(({ id, kind, due, wakeAt }) => ({
    item: { id, kind, dueAt: due.at },
    label: /^!(.*)#/.exec(wakeAt)?.[1],
  }));

export const labelledWakeAt = (item: Item, label: string): string => `!${label}#${wakeTimeOf(item)}`;

/** The keys in that index of the items with this label, or with none, lie between `start` and `end`. */
export function labelRange(label: string | undefined): { start: string; end: string } {
  return label === undefined ? { start: '0', end: '~' } : { start: `!${label}#`, end: `!${label}#~` };
}

export type RowKey = Record<'pk' | 'sk', string>;

export const EVENTS_PREFIX = 'events#';

const versionIn = (sk: string): number => Number(sk.slice(EVENTS_PREFIX.length));

export const timelineRow = eventsRow
  .extend({ sk: z.string(), salt: z.string().optional(), digest: z.string().optional() })
  .transform(({ sk, ...row }): TimelineRow => ({ version: versionIn(sk), ...row }));

export const writtenRow = z
  .object({ pk: z.string(), sk: z.string(), at: z.string() })
  .transform(
    ({ pk, sk, at }): WrittenRow => ({ id: pk.slice(itemKey('').pk.length), version: versionIn(sk), at }),
  );

/** A timeline's row as it is stored: in the index by time, and with a salt if it has details. */
export function storedTimelineRow(
  id: string,
  { version, ...row }: TimelineRow,
): RowKey & Record<string, unknown> {
  const sk = `${EVENTS_PREFIX}${String(version).padStart(10, '0')}`;
  const salt = hasDetails(row) ? (row.salt ?? newSalt()) : undefined;
  return { ...itemKey(id), sk, ...row, salt, writtenShard: shardOf(id) };
}

export function isUnindexed({ pk, sk, writtenShard }: RowKey & Record<string, unknown>): boolean {
  return pk.startsWith(itemKey('').pk) && sk.startsWith(EVENTS_PREFIX) && writtenShard === undefined;
}

export function itemKey(id: string): RowKey {
  return { pk: `item#${id}`, sk: 'item' };
}

// Look-up keys are hashed, so that a value of any length fits, and so that the row itself holds no file number.
export function lookUpPartition(key: string): string {
  return `key#${sha256(comparable(key))}`;
}

export function lookUpRows(id: string, keys: string[] = []): (RowKey & { id: string })[] {
  return [...new Set(keys.filter(comparable).map(lookUpPartition))].map((pk) => ({ pk, sk: id, id }));
}

export function uniqueKeyRow(uniqueKey: string): RowKey {
  return { pk: `guard#${sha256(comparable(uniqueKey))}`, sk: 'guard' };
}

export function receiptKey(shard: number, receipt: string): RowKey {
  return { pk: `receipts#${shard}`, sk: receipt };
}

export function readReceipt(receipt: string): { receivedAt: string; id: string } {
  const cut = receipt.indexOf('#');
  return { receivedAt: receipt.slice(0, cut), id: receipt.slice(cut + 1) };
}

interface Condition {
  ConditionExpression?: string;
  ExpressionAttributeValues?: Record<string, unknown>;
}

export type RowWrite = Condition & ({ Item: Record<string, unknown> } | { Key: Record<string, unknown> });

/** The rows that one change writes, each with the condition under which it may be written. */
export function rowsOf(
  { item, events, keys, uniqueKeys, withdrawnKeys, releasedUniqueKeys }: Change,
  stamp: { at: string; by: string },
): RowWrite[] {
  const { id, version } = item;
  const unchanged =
    version === 1
      ? { ConditionExpression: 'attribute_not_exists(pk)' }
      : { ConditionExpression: 'version = :before', ExpressionAttributeValues: { ':before': version - 1 } };
  const freeOrOurs = {
    ConditionExpression: 'attribute_not_exists(pk) OR id = :id',
    ExpressionAttributeValues: { ':id': id },
  };
  const indexKeys = indexKeysOf(item);
  const receipt = version === 1 && indexKeys.receipt && receiptKey(shardOf(id), indexKeys.receipt);
  return [
    { Item: { ...itemKey(id), ...storedItem(item), ...indexKeys }, ...unchanged },
    ...(receipt ? [{ Item: { ...receipt, kind: item.kind, partner: item.partners?.[0] } }] : []),
    ...(events.length > 0 ? [{ Item: storedTimelineRow(id, { version, ...stamp, events }) }] : []),
    ...lookUpRows(id, keys).map((Item) => ({ Item })),
    ...uniqueKeys.map((uniqueKey) => ({ Item: { ...uniqueKeyRow(uniqueKey), id }, ...freeOrOurs })),
    ...lookUpRows(id, withdrawnKeys).map(({ pk, sk }) => ({ Key: { pk, sk } })),
    ...releasedUniqueKeys.map((uniqueKey) => ({ Key: uniqueKeyRow(uniqueKey), ...freeOrOurs })),
  ];
}

function shardOf(id: string): number {
  return Number.parseInt(sha256(id).slice(0, 4), 16) % SHARDS.length;
}

/** The attributes that put an item into the table's indexes. */
function indexKeysOf(item: Item) {
  const { id, due, receivedAt } = item;
  return {
    workList: listOf(item),
    ...(due && { dueShard: shardOf(id), wakeAt: wakeTimeOf(item) }),
    ...(receivedAt && { receiptShard: shardOf(id), receipt: `${receivedAt}#${id}` }),
  };
}
