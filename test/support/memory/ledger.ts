import { checkedRows } from '../../../functions/shared/adapters/ledger-limits.js';
import {
  dueRow,
  EVENTS_PREFIX,
  itemKey,
  itemRow,
  labelledWakeAt,
  lookUpPartition,
  lookUpRows,
  readReceipt,
  SHARDS,
  uniqueKeyRow,
} from '../../../functions/shared/adapters/ledger-rows.js';
import { ConflictError } from '../../../functions/shared/errors.js';

const nameOf = ({ pk, sk }) => `${pk}\n${sk}`;

/** The three conditions that `rowsOf` sets. */
const CONDITIONS = {
  'attribute_not_exists(pk)': (row) => !row,
  'version = :before': (row, values) => row?.version === values[':before'],
  'attribute_not_exists(pk) OR id = :id': (row, values) => !row || row.id === values[':id'],
};

/** A ledger in memory. It holds the very rows that DynamoDB would, within DynamoDB's limits, and reads receipts too. */
export class MemoryLedger {
  constructor(
    readonly actor = 'test',
    /** Each row by its key. A row is replaced and never changed, so that it can be handed out. */
    readonly table = new Map(),
    /** What stamps the timelines. A test that lets time pass sets its `now`. */
    readonly clock = { now: () => new Date() },
    /** `onWrites` is told each row as it was and as it is now, for counting what a write costs. */
    readonly watcher = { onWrites: (_writes, _isTransaction) => undefined },
  ) {}

  rows = (isWanted = (_row) => true) => [...this.table.values()].filter(isWanted);

  putRows(rows) {
    this.write(rows.map((row) => [nameOf(row), row]));
  }

  write(rows, isTransaction = false) {
    this.watcher.onWrites(
      rows.map(([name, row]) => [this.table.get(name), row]),
      isTransaction,
    );
    for (const [name, row] of rows)
      if (row) this.table.set(name, row);
      else this.table.delete(name);
  }

  as(actor) {
    return new MemoryLedger(actor, this.table, this.clock, this.watcher);
  }

  async get(id) {
    const row = this.table.get(nameOf(itemKey(id)));
    return row && itemRow.parse(structuredClone(row));
  }

  async getMany(ids) {
    return (await Promise.all(ids.map((id) => this.get(id)))).filter(Boolean);
  }

  async commit(...changes) {
    const stamp = { at: this.clock.now().toISOString(), by: this.actor };
    const writes = checkedRows(changes, stamp);
    const names = writes.map(({ Item, Key }) => nameOf(Item ?? Key));
    const texts = writes.map(({ Item }) => JSON.stringify(Item ?? null));
    const holds = ({ ConditionExpression: condition, ExpressionAttributeValues: values }, index) =>
      !condition || CONDITIONS[condition](this.table.get(names[index]), values);
    if (!writes.every(holds))
      throw new ConflictError(`${changes.map(({ item }) => item.id).join(', ')}: changed meanwhile`);
    // The balance finds a changed outcome by its timeline entry.
    for (const { item, events } of changes) {
      const before = this.table.get(nameOf(itemKey(item.id)));
      if (before?.standing && before.standing !== item.outcome && events.length === 0)
        throw new TypeError(`${item.id} has changed its outcome with no event`);
    }
    this.write(
      names.map((name, index) => [name, JSON.parse(texts[index])]),
      true,
    );
  }

  async rekey(...changes) {
    this.write(
      changes.flatMap(({ id, keys, withdrawnKeys }) => [
        ...lookUpRows(id, keys).map((row) => [nameOf(row), row]),
        ...lookUpRows(id, withdrawnKeys).map((row) => [nameOf(row), undefined]),
      ]),
    );
  }

  async timeline(id) {
    return this.rows(({ pk, sk }) => pk === itemKey(id).pk && sk.startsWith(EVENTS_PREFIX))
      .sort((a, b) => a.sk.localeCompare(b.sk))
      .flatMap(({ at, by, events }) => events.map((event) => ({ at, by, ...event })));
  }

  async find(key, limit, before?) {
    const partition = lookUpPartition(key);
    const found = this.rows(({ pk, id }) => pk === partition && (!before || id < before));
    return found
      .map(({ id }) => id)
      .sort()
      .reverse()
      .slice(0, limit);
  }

  async listed(list, limit, after = '') {
    const found = this.rows(({ workList, id }) => workList === list && id > after);
    return found
      .map(({ id }) => id)
      .sort()
      .slice(0, limit);
  }

  async holdersOf(uniqueKeys) {
    const holders = uniqueKeys.map((key) => [key, this.table.get(nameOf(uniqueKeyRow(key)))?.id]);
    return new Map(holders.filter(([, id]) => id));
  }

  async *dueBy(time) {
    const latest = time.toISOString();
    yield this.rows(({ wakeAt }) => wakeAt <= latest).map((row) => dueRow.parse(row).item);
  }

  async groupsDueBy(time, most) {
    const latest = time.toISOString();
    const groups = new Map();
    for (const row of this.rows(({ wakeAt }) => wakeAt <= latest).sort((a, b) =>
      a.wakeAt < b.wakeAt ? -1 : 1,
    )) {
      const label = row.wakeAt.startsWith('!') ? dueRow.parse(row).label : undefined;
      groups.get(label)?.push(row) ?? groups.set(label, [row]);
    }
    return [...groups].map(([label, rows]) => {
      const some = new Set([...rows.slice(0, most), ...(label ? [] : rows.slice(-most))]);
      return { label, items: [...some].map((row) => dueRow.parse(row).item), isCut: rows.length >= most };
    });
  }

  async label(item, label) {
    const row = this.table.get(nameOf(itemKey(item.id)));
    const wakeAt = labelledWakeAt(item, label);
    if (row?.version !== item.version || row.wakeAt === wakeAt) return false;
    this.putRows([{ ...row, wakeAt }]);
    return true;
  }

  async latest({ from = '', before = '~' }, fromAShard = 250) {
    const all = this.rows(({ receipt }) => receipt >= from && receipt < before)
      .sort((a, b) => (a.receipt < b.receipt ? 1 : -1))
      .map(({ id, kind, standing, receipt }) => ({ id, kind, outcome: standing, receipt }));
    const size = fromAShard * SHARDS.length;
    return { rows: all.slice(0, size), next: all[size] && all[size - 1].receipt };
  }

  async firstSince(time) {
    const receipts = this.rows().map(({ pk, sk, receipt }) => (pk.startsWith('receipts#') ? sk : receipt));
    const from = time.toISOString();
    const [first] = receipts.filter((receipt) => receipt > from).sort();
    return first && new Date(readReceipt(first).receivedAt);
  }

  async *entriesSince(time, before?) {
    const entries = new Map();
    for (const { sk, kind, partner } of this.rows(({ pk }) => pk.startsWith('receipts#')))
      entries.set(sk, { ...readReceipt(sk), kind, partner, hasReceipt: true });
    for (const { receipt, kind, standing } of this.rows((row) => row.receipt))
      entries.set(receipt, {
        ...readReceipt(receipt),
        kind,
        hasReceipt: false,
        ...entries.get(receipt),
        outcome: standing,
      });
    const [from, to] = [time.toISOString(), before?.toISOString() ?? '~'];
    yield [...entries.values()].filter(({ receivedAt }) => receivedAt >= from && receivedAt < to);
  }
}
