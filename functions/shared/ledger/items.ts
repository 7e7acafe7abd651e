import type * as z from 'zod';
import { inEnglish, type Phrase, type Text } from '../phrases/phrase.js';
import type { IndexAttributes, Outcome, WorkList } from './index-attributes.js';
import { recordedEvents } from './timeline.js';
import { indexedWords, wordsOf } from './words.js';

/** Work that must happen next. It is written with the state change, so no crash can lose it. */
export interface Due {
  at: string;
  /** How often a worker has started this work. */
  attempts: number;
  leasedUntil?: string | undefined;
}

export interface Item<State extends string = string, Data = unknown> extends IndexAttributes {
  id: string;
  kind: string;
  state: State;
  version: number;
  due?: Due | undefined;
  data: Data;
}

export interface TimelineEvent {
  event: string;
  /** Why, in a sentence. IDs only: no names or addresses. */
  detail?: Text | undefined;
  /** When the event happened, if a partner has told us: an instant, or a day such as `2027-01-14`. */
  occurredAt?: string | undefined;
  /** The SHA-256 of each file that came in or went out with this event. Unlike `detail`, it outlives an erasure. */
  sha256?: string[] | undefined;
}

/** What a step has to say of the files that it has taken or made. */
export type FileNote = Pick<TimelineEvent, 'detail' | 'sha256'>;

/** An event as it is stored. */
export interface RecordedEvent extends TimelineEvent {
  /** In English. */
  detail?: string | undefined;
  /** The code and the values of `detail`. Undefined for an operator's own words, and for a text that has no code. */
  phrase?: Phrase | undefined;
}

export interface TimelineEntry extends RecordedEvent {
  /** When we recorded the event. */
  at: string;
  by: string;
}

/** An item's next version, with all that must be written together with it. */
export interface Change<Changed extends Item = Item> {
  item: Changed;
  events: RecordedEvent[];
  /** Texts under which the item can be found. */
  keys: string[];
  /** Values that only one item may ever hold. The commit fails if another item does. */
  uniqueKeys: string[];
  withdrawnKeys: string[];
  /** Unique keys that this item holds and now gives up. */
  releasedUniqueKeys: string[];
}

export interface Extras extends Partial<Omit<Change, 'item' | 'events'>> {
  events?: TimelineEvent[];
  /** When the item is to be worked on next. `null`: not again. Left out: as before. */
  dueAt?: Date | null;
}

interface KindDefinition<State extends string, Data> {
  name: string;
  /** Each state, with the states that may follow it. */
  states: Record<State, readonly NoInfer<State>[]>;
  data: z.ZodType<Data>;
  /** What `find` and `show` say of an item. */
  summary(data: Data): Record<string, Text | number | undefined>;
  /** The texts by whose words an item is found. A word that leaves them leaves the index. */
  searchTexts?(item: { id: string; state: NoInfer<State>; data: NoInfer<Data> }): (string | undefined)[];
  /** A kind that has this is counted in the balance. */
  outcome?(item: { state: NoInfer<State>; data: NoInfer<Data> }): Outcome;
  list?(item: { state: NoInfer<State>; data: NoInfer<Data> }): WorkList | undefined;
  /** See `IndexAttributes.partners`. */
  partners?(data: NoInfer<Data>): string[] | undefined;
  /** The times that partners have reported, by event, for timelines that were written without `occurredAt`. */
  reportedTimes?(data: NoInfer<Data>): Record<string, string | undefined>;
}

/** A kind of ledger item: its stored shape, and the ways in which its state may move. */
export class Kind<State extends string = string, Data = unknown> {
  readonly name: string;

  constructor(private readonly definition: KindDefinition<State, Data>) {
    this.name = definition.name;
  }

  /** Checks an item that was read from the ledger. */
  parse(item: Item): Item<State, Data> {
    if (item.kind !== this.name || !this.isState(item.state)) {
      throw new TypeError(`${item.id} is a ${item.kind} in state ${item.state}, not a known ${this.name}`);
    }
    return { ...item, state: item.state, data: this.definition.data.parse(item.data) };
  }

  summarise(item: Item, inWords = inEnglish): Record<string, string | number | undefined> {
    const fields = Object.entries(this.definition.summary(this.parse(item).data));
    return Object.fromEntries(
      fields.map(([name, value]) => [name, typeof value === 'object' ? inWords(value) : value]),
    );
  }

  reportedTimes(item: Item): Record<string, string | undefined> {
    return this.definition.reportedTimes?.(this.parse(item).data) ?? {};
  }

  /** Whether its items are counted in the balance, and so are on the lists behind that. */
  get isCounted(): boolean {
    return this.definition.outcome !== undefined;
  }

  searchWords(item: Item): string[] {
    return this.wordsOf(this.parse(item));
  }

  /** The look-up keys of an item's words. */
  wordKeys(item: Item): string[] {
    return this.wordKeysOf(this.parse(item));
  }

  create(
    id: string,
    first: { state: State; data: Data; receivedAt?: Date } & Extras,
  ): Change<Item<State, Data>> {
    const { state, data, receivedAt, keys = [] } = first;
    // Whatever an operator deals with can be found by its ID in any case.
    const ownKey = this.definition.outcome || this.definition.list ? [id] : [];
    if (this.definition.outcome && !receivedAt) throw new TypeError(`${id} needs a time for its receipt`);
    const item = { id, kind: this.name, state, version: 0, data, receivedAt: receivedAt?.toISOString() };
    return revise(this.withIndexAttributes(item), {
      ...first,
      keys: [...ownKey, ...keys, ...this.wordKeysOf(item)],
    });
  }

  advance(
    item: Item<State, Data>,
    next: { state?: State; data?: Partial<Data> } & Extras,
  ): Change<Item<State, Data>> {
    const { state = item.state } = next;
    if (state !== item.state && !this.definition.states[item.state].includes(state)) {
      throw new TypeError(`${item.id} cannot go from ${item.state} to ${state}`);
    }
    return this.replace(item, { ...next, state, data: { ...item.data, ...next.data } });
  }

  /** Gives an item any state and data, as a restore must. */
  replace(item: Item<State, Data>, next: { state: State; data: Data } & Extras): Change<Item<State, Data>> {
    const changed = this.withIndexAttributes({ ...item, state: next.state, data: next.data });
    const [before, after] = [this.wordKeysOf(item), this.wordKeysOf(changed)];
    return revise(changed, {
      ...next,
      keys: [...(next.keys ?? []), ...after.filter((key) => !before.includes(key))],
      withdrawnKeys: [...(next.withdrawnKeys ?? []), ...before.filter((key) => !after.includes(key))],
    });
  }

  /** The item, with its index attributes derived anew from its state and data. */
  withIndexAttributes(item: Item<State, Data>): Item<State, Data> {
    const { outcome, list, partners } = this.definition;
    return { ...item, outcome: outcome?.(item), list: list?.(item), partners: partners?.(item.data) };
  }

  private wordsOf(item: Item<State, Data>): string[] {
    return wordsOf(this.definition.searchTexts?.(item).join(' ') ?? '');
  }

  private wordKeysOf(item: Item<State, Data>): string[] {
    return indexedWords(this.wordsOf(item), this.definition.partners?.(item.data)?.slice(0, 1) ?? []).map(
      wordKey,
    );
  }

  private isState(state: string): state is State {
    return Object.hasOwn(this.definition.states, state);
  }
}

export type ItemOf<K> = K extends Kind<infer State, infer Data> ? Item<State, Data> : never;

export function revise<Changed extends Item>(item: Changed, extras: Extras = {}): Change<Changed> {
  const { dueAt } = extras;
  const fresh = dueAt ? { at: dueAt.toISOString(), attempts: 0 } : undefined;
  const due = dueAt === undefined ? item.due : fresh;
  return {
    item: { ...item, due, version: item.version + 1 },
    events: recordedEvents(extras.events ?? []),
    keys: extras.keys ?? [],
    uniqueKeys: extras.uniqueKeys ?? [],
    withdrawnKeys: extras.withdrawnKeys ?? [],
    releasedUniqueKeys: extras.releasedUniqueKeys ?? [],
  };
}

/** When the sweep is to look at an item next: when it is due, or when its lease ends. */
export function wakeTimeOf({ due }: Item): string | undefined {
  return due?.leasedUntil ?? due?.at;
}

/** Makes an item due at once. If a worker has leased it, the new version makes that worker's commit fail, so it reads again. */
export function markDue<Changed extends Item>(item: Changed, now: Date): Change<Changed> {
  return revise(item, item.due?.leasedUntil ? {} : { dueAt: now });
}

/** A look-up key of our own. No partner's text can be one, since none holds a NUL. */
export function internalKey(...parts: string[]): string {
  return `\0${parts.join('/')}`;
}

export function wordKey(word: string): string {
  return internalKey('word', word);
}

/** Whether data is within 300 KB. That leaves room in an item's row of 400 KB for all that is added to it later. */
export function fitsInItem(data: unknown): boolean {
  return Buffer.byteLength(JSON.stringify(data)) <= 300 * 1024;
}
