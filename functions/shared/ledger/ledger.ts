import { ConflictError } from '../errors.js';
import type { WorkList } from './index-attributes.js';
import type { Change, Item, Kind, TimelineEntry } from './items.js';

export interface DueItem {
  id: string;
  kind: string;
  dueAt: string;
}

export interface KeyChange extends Partial<Pick<Change, 'keys' | 'withdrawnKeys'>> {
  id: string;
}

/** An exchange's record of everything that it was given, and of what became of it. */
export interface Ledger {
  /** The same ledger, whose timelines name `actor` for what is committed through it. */
  as(actor: string): Ledger;
  get(id: string): Promise<Item | undefined>;
  /** Those of the items that exist, in the order asked for. */
  getMany(ids: string[]): Promise<Item[]>;
  /**
   * Writes all of the changes or none. Throws a `ConflictError` if an item has a newer version or a unique key is
   * taken, and a `CommitLimitError` if the changes are too many or too big for one transaction.
   */
  commit(...changes: Change[]): Promise<void>;
  /**
   * Adds and withdraws look-up keys of items that exist, for half of what that costs in a commit. A crash may leave it
   * half done, so it is only for a step that then does it again.
   */
  rekey(...changes: KeyChange[]): Promise<void>;
  timeline(id: string): Promise<TimelineEntry[]>;
  /** The IDs of the items with this look-up key, the highest first. Case and blanks do not count. */
  find(key: string, limit: number, before?: string): Promise<string[]>;
  /** The IDs on a work list, the lowest first, from an index that may lag. */
  listed(list: WorkList, limit: number, after?: string): Promise<string[]>;
  /** For each of these unique keys that is taken, the ID of the item that holds it. */
  holdersOf(uniqueKeys: string[]): Promise<Map<string, string>>;
  /** The items that are due by `time`. The index may lag, so this may wake a worker but never decide anything. */
  dueBy(time: Date): AsyncIterable<DueItem[]>;
}

export async function load<State extends string, Data>(
  ledger: Ledger,
  kind: Kind<State, Data>,
  id: string,
): Promise<Item<State, Data> | undefined> {
  const item = await ledger.get(id);
  return item && kind.parse(item);
}

/** Loads an item that must exist, because another one refers to it. */
export async function need<State extends string, Data>(
  ledger: Ledger,
  kind: Kind<State, Data>,
  id: string,
): Promise<Item<State, Data>> {
  const item = await load(ledger, kind, id);
  if (!item) throw new TypeError(`the ${kind.name} ${id} is missing from the ledger`);
  return item;
}

export async function needAll<State extends string, Data>(
  ledger: Ledger,
  kind: Kind<State, Data>,
  ids: string[],
): Promise<Item<State, Data>[]> {
  const items = await ledger.getMany(ids);
  if (items.length < ids.length)
    throw new TypeError(
      `${ids.length - items.length} items of the kind ${kind.name} are missing from the ledger`,
    );
  return items.map((item) => kind.parse(item));
}

export async function commitOne<Changed extends Item>(
  ledger: Ledger,
  change: Change<Changed>,
): Promise<Changed> {
  await ledger.commit(change);
  return change.item;
}

/** Repeats `attempt`, which reads, decides and commits, while its commit conflicts with someone else's. */
export async function retryOnConflict<T>(attempt: () => Promise<T>, triesLeft = 8): Promise<T> {
  try {
    return await attempt();
  } catch (error) {
    if (!(error instanceof ConflictError) || triesLeft <= 1) throw error;
    await new Promise((resolve) => setTimeout(resolve, Math.random() * 100));
    return retryOnConflict(attempt, triesLeft - 1);
  }
}
