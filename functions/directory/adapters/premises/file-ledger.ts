import { appendFileSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { checkedRows } from '../../../shared/adapters/ledger-limits.js';
import { itemRow, storedItem } from '../../../shared/adapters/ledger-rows.js';
import { ConflictError, PoststelleError } from '../../../shared/errors.js';
import { listOf, type WorkList } from '../../../shared/ledger/index-attributes.js';
import type { Change, Item, TimelineEntry } from '../../../shared/ledger/items.js';
import type { DueItem, KeyChange, Ledger } from '../../../shared/ledger/ledger.js';
import { comparable } from '../../../shared/text.js';

const commitLine = z.array(z.object({ item: itemRow, keys: z.array(z.string()) }));
type Row = z.output<typeof commitLine>[number];

const ON_DISK = { mode: 0o600, flush: true };

/**
 * The ledger of a job on premises: a file with one line of JSON for each commit, for one process at a time.
 * It keeps no timelines, since the logs lie beside it, and no unique keys, since no directory job uses them.
 */
export class FileLedger implements Ledger {
  private readonly rows = new Map<string, Row>();

  /** Only reads the file, and so is safe while another process commits to it. */
  constructor(private readonly path: string) {
    // What follows the last line break is a commit that a crash cut short, and so never happened.
    // `existsSync` would take a folder that may not be read for one without a ledger.
    const lines = statSync(path, { throwIfNoEntry: false })
      ? readFileSync(path, 'utf8').split('\n').slice(0, -1)
      : [];
    for (const [index, line] of lines.entries())
      for (const row of this.parse(line, index + 1)) this.rows.set(row.item.id, row);
  }

  /** Rewrites the file without the items for which `isOver` is true, and without a commit that was cut short. */
  compact(isOver: (item: Item) => boolean): this {
    const { path } = this;
    for (const [id, { item }] of this.rows) if (isOver(item)) this.rows.delete(id);
    writeFileSync(`${path}.new`, [...this.rows.values()].map((row) => lineOf([row])).join(''), ON_DISK);
    renameSync(`${path}.new`, path);
    return this;
  }

  private parse(line: string, number: number): Row[] {
    try {
      return commitLine.parse(JSON.parse(line));
    } catch (cause) {
      throw new PoststelleError(`${this.path} line ${number} is damaged; restore the file from a backup`, {
        cause,
      });
    }
  }

  as(): Ledger {
    return this;
  }

  async get(id: string): Promise<Item | undefined> {
    return this.rows.get(id)?.item;
  }

  async getMany(ids: string[]): Promise<Item[]> {
    return ids.flatMap((id) => this.rows.get(id)?.item ?? []);
  }

  async commit(...changes: Change[]): Promise<void> {
    // A file has no limits, but a job that works on premises must also work when it is moved to Lambda.
    checkedRows(changes, { at: new Date().toISOString(), by: '' });
    const rows = changes.map((change): Row => {
      const { item, uniqueKeys } = change;
      if (uniqueKeys.length > 0) throw new TypeError('a ledger in a file has no unique keys');
      if (item.version !== (this.rows.get(item.id)?.item.version ?? 0) + 1)
        throw new ConflictError(`${item.id}: changed meanwhile`);
      return { item, keys: this.keysAfter({ ...change, id: item.id }) };
    });
    this.append(rows);
  }

  async rekey(...changes: KeyChange[]): Promise<void> {
    this.append(
      changes.flatMap((change) => {
        const item = this.rows.get(change.id)?.item;
        return item ? { item, keys: this.keysAfter(change) } : [];
      }),
    );
  }

  private keysAfter({ id, keys = [], withdrawnKeys = [] }: KeyChange): string[] {
    const all = new Set([...(this.rows.get(id)?.keys ?? []), ...keys.map(comparable).filter(Boolean)]);
    for (const key of withdrawnKeys) all.delete(comparable(key));
    return [...all];
  }

  private append(rows: Row[]): void {
    appendFileSync(this.path, lineOf(rows), ON_DISK);
    for (const row of rows) this.rows.set(row.item.id, row);
  }

  async timeline(): Promise<TimelineEntry[]> {
    return [];
  }

  async find(key: string, limit: number, before?: string): Promise<string[]> {
    const wanted = comparable(key);
    const ids = [...this.rows].flatMap(([id, { keys }]) => (keys.includes(wanted) ? id : []));
    return ids
      .filter((id) => !before || id < before)
      .sort()
      .reverse()
      .slice(0, limit);
  }

  async listed(list: WorkList, limit: number, after = ''): Promise<string[]> {
    const ids = [...this.rows].flatMap(([id, { item }]) => (listOf(item) === list && id > after ? id : []));
    return ids.sort().slice(0, limit);
  }

  async holdersOf(): Promise<Map<string, string>> {
    return new Map();
  }

  async *dueBy(time: Date): AsyncIterable<DueItem[]> {
    yield [...this.rows.values()].flatMap(({ item: { id, kind, due } }) =>
      due && new Date(due.at) <= time ? { id, kind, dueAt: due.at } : [],
    );
  }
}

function lineOf(rows: Row[]): string {
  return `${JSON.stringify(rows.map(({ item, keys }) => ({ item: storedItem(item), keys })))}\n`;
}
