// What each kind of item holds on people. An exchange declares its own kinds, and the shared ones are in shared-rules.ts.
import { listOf } from '../ledger/index-attributes.js';
import type { Change, Extras, Item, Kind } from '../ledger/items.js';
import type { Services } from '../work/services.js';

interface Definition<Own extends Item> {
  /** Without this, an item has ended once it is not due, not open in the balance, and on no work list. */
  hasEnded?(item: Own, services: Services): boolean | Promise<boolean>;
  /** What replaces the data that may name a person. Erasing that again must change nothing. */
  erased(item: Own): Partial<Own['data']>;
  /** The look-up keys that are made of such data. Those of its `searchTexts` go by themselves. */
  keys?(item: Own): string[];
  /** The events whose details are only IDs and names of our own files. They stay, and cost no write. */
  impersonalEvents?: string[];
  /** Deletes the files that no expiry covers. */
  eraseFiles?(item: Own, services: Services): Promise<void>;
  /** Whom the item is about, and all that it holds on them and on nobody else. */
  person?(item: Own): { name: string; address?: string; data: Record<string, unknown> };
  /** Whether a related item is about this one alone, and so is erased with it. */
  owns?(item: Own, other: Item): boolean;
}

export interface PersonalData extends Omit<Definition<Item>, 'erased'> {
  kind: string;
  erase(item: Item, extras: Extras): Change;
}

export interface ErasureRules {
  kinds: PersonalData[];
  /** The kinds through which an item reaches further files that hold its data, as a letter does through its package. */
  leadFurther?: string[];
}

/** What stands in a field that must not be empty. */
export const ERASED = '–';

export function personalData<State extends string, Data>(
  kind: Kind<State, Data>,
  { hasEnded, erased, keys, impersonalEvents, eraseFiles, person, owns }: Definition<Item<State, Data>>,
): PersonalData {
  return {
    kind: kind.name,
    impersonalEvents: impersonalEvents ?? [],
    erase: (item, extras) => kind.advance(kind.parse(item), { ...extras, data: erased(kind.parse(item)) }),
    ...(hasEnded && { hasEnded: (item, services) => hasEnded(kind.parse(item), services) }),
    ...(keys && { keys: (item) => keys(kind.parse(item)) }),
    ...(eraseFiles && { eraseFiles: (item, services) => eraseFiles(kind.parse(item), services) }),
    ...(person && { person: (item) => person(kind.parse(item)) }),
    ...(owns && { owns: (item, other) => owns(kind.parse(item), other) }),
  };
}

export const isAtRest = (item: Item): boolean => !item.due && item.outcome !== 'open' && !listOf(item);

export function ruleFor({ kinds }: ErasureRules, item: Item): PersonalData | undefined {
  return kinds.find(({ kind }) => kind === item.kind);
}

export async function hasEnded(services: Services, rules: ErasureRules, item: Item): Promise<boolean> {
  return ruleFor(rules, item)?.hasEnded?.(item, services) ?? isAtRest(item);
}
