// DynamoDB's limits on one transaction. Every ledger checks them, so that a step fails alike wherever it runs.

import { PoststelleError } from '../errors.js';
import type { Change } from '../ledger/items.js';
import { TABLE } from '../ledger/table.js';
import { counted, excerpt } from '../text.js';
import { type RowWrite, rowsOf } from './ledger-rows.js';

const MOST_ROWS = 100;
const MOST_ROW_BYTES = 400 * 1024;
const MOST_BYTES = 4 * 1024 ** 2;

/** The most bytes in each attribute that is a key of the table or of an index. */
const KEY_LIMITS = [TABLE, ...Object.values(TABLE.indexes)].flatMap(({ partitionKey, sortKey }) => [
  { name: partitionKey, most: 2048 },
  { name: sortKey, most: 1024 },
]);

/** A step has failed to bound its commit. It is no `LimitError`, since that would refuse the partner's file for our fault. */
export class CommitLimitError extends PoststelleError {
  override readonly name = 'CommitLimitError';
}

interface Row {
  /** The ID of the item whose change writes the row. */
  id: string;
  attributes: Record<string, unknown>;
  bytes: number;
}

/** The rows of one commit. Throws a `CommitLimitError` if DynamoDB would refuse them. */
export function checkedRows(changes: Change[], stamp: { at: string; by: string }): RowWrite[] {
  const writes = changes.flatMap((change) =>
    rowsOf(change, stamp).map((write) => ({ id: change.item.id, write })),
  );
  const rows = writes.map(({ id, write }): Row => {
    const attributes = 'Item' in write ? write.Item : write.Key;
    return { id, attributes, bytes: sizeOfAttributes(attributes) };
  });
  for (const row of rows) checkRow(row);
  checkTogether(rows);
  return writes.map(({ write }) => write);
}

function refusal(id: string, fault: string): CommitLimitError {
  return new CommitLimitError(`${excerpt(id, 200)}: ${fault}`);
}

function checkRow({ id, attributes, bytes }: Row): void {
  for (const { name, most } of KEY_LIMITS)
    if (sizeOf(attributes[name]) > most)
      throw refusal(id, `its key "${name}" is past the ledger's limit of ${counted(most, 'byte')}`);
  if (bytes > MOST_ROW_BYTES)
    throw refusal(id, `a row of ${counted(bytes, 'byte')} is past the ledger's limit of 400 KB`);
}

function checkTogether(rows: Row[]): void {
  const keys = new Set<string>();
  let total = 0;
  for (const { id, attributes, bytes } of rows) {
    const key = `${attributes.pk}\n${attributes.sk}`;
    if (keys.has(key)) throw refusal(id, 'a commit may write each row only once');
    keys.add(key);
    total += bytes;
    if (keys.size > MOST_ROWS)
      throw refusal(id, `a commit of ${counted(rows.length, 'row')} is past the ledger's limit of 100 rows`);
    if (total > MOST_BYTES) throw refusal(id, "with it, a commit is past the ledger's limit of 4 MB");
  }
}

/** The bytes of names and values. `overhead` is what each attribute costs besides. */
export function sizeOfAttributes(attributes: object, overhead = 0): number {
  let size = 0;
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) size += Buffer.byteLength(name) + sizeOf(value) + overhead;
  return size;
}

/** A value's bytes as DynamoDB counts them. Its rule for numbers is approximate, so they are rounded up. */
function sizeOf(value: unknown): number {
  if (value === undefined) return 0;
  if (typeof value === 'string') return Buffer.byteLength(value);
  if (typeof value === 'number') return Math.ceil(String(value).length / 2) + 2;
  if (Array.isArray(value)) return value.reduce((sum: number, one) => sum + sizeOf(one) + 1, 3);
  return typeof value === 'object' && value !== null ? 3 + sizeOfAttributes(value, 1) : 1;
}
