// DynamoDB's write units for what is written to a `MemoryLedger`, by AWS's published rules.
import { sizeOfAttributes } from '../../functions/shared/adapters/ledger-limits.js';
import { TABLE } from '../../functions/shared/ledger/table.js';
import { newWorld } from '../faults/world.js';
import { erasingWorld, passYears } from './blind-search.js';

const unitsFor = (...rows) =>
  Math.ceil(Math.max(1, ...rows.map((row) => sizeOfAttributes(row ?? {}))) / 1024);

/** An entry that is added, removed or changed costs one write, and one that moves two. A transaction does not double it. */
function indexUnits({ partitionKey, sortKey, attributes }, before, after) {
  const only = (names) => (row) =>
    row?.[partitionKey] === undefined || row[sortKey] === undefined
      ? undefined
      : JSON.stringify(names.map((name) => row[name]));
  const [oldKey, newKey] = [before, after].map(only([partitionKey, sortKey]));
  if (oldKey !== newKey) return Number(Boolean(oldKey)) + Number(Boolean(newKey));
  return Number(only(attributes)(before) !== only(attributes)(after));
}

/** Each row and each entry of an index is billed with 100 bytes more. */
function bytesIn(rows) {
  const entriesOf = (row) =>
    Object.values(TABLE.indexes)
      .filter(({ partitionKey }) => partitionKey in row)
      .map(({ partitionKey, sortKey, attributes }) =>
        Object.fromEntries(
          ['pk', 'sk', partitionKey, sortKey, ...attributes].map((name) => [name, row[name]]),
        ),
      );
  return rows
    .flatMap((row) => [row, ...entriesOf(row)])
    .reduce((sum, row) => sum + sizeOfAttributes(row) + 100, 0);
}

const ROW_NAMES = { key: 'look-up keys', guard: 'unique keys', receipts: 'receipts' };

// These run by the clock, however much comes in.
const UPKEEP = /^item#(indexing|sealing|erasing|recount|month-sums-.*)$/;

/** Plays a flow, and lets the years pass until all is erased. Returns the units by what they are for, the transactions, and the bytes stored before the erasure. */
export async function writeUnitsOf(flow) {
  const world = await flow.open((setting) => erasingWorld(newWorld, setting, 100));
  const counts = { units: {}, transactions: 0 };
  const add = (name, units) => {
    if (units > 0) counts.units[name] = (counts.units[name] ?? 0) + units;
  };
  world.storage.ledger.watcher.onWrites = (writes, isTransaction) => {
    if (UPKEEP.test(writes[0]?.[1]?.pk)) return;
    counts.transactions += Number(isTransaction);
    for (const [before, after] of writes) {
      const { pk = 'key', sk, kind } = after ?? before ?? {};
      const name = ROW_NAMES[pk.split('#')[0]] ?? (sk === 'item' ? `items: ${kind}` : 'timelines');
      add(name, (isTransaction ? 2 : 1) * unitsFor(before, after));
      for (const [index, keys] of Object.entries(TABLE.indexes))
        add(`index ${index}`, indexUnits(keys, before, after));
    }
  };
  await flow.play(world);
  const bytes = bytesIn(await world.storage.rows());
  await passYears(world, 4);
  await world.close();
  return { ...counts, bytes };
}
