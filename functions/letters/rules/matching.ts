import { internalKey } from '../../shared/ledger/items.js';
import { joined, type Text } from '../../shared/phrases/phrase.js';
import { comparable, firstCharacters } from '../../shared/text.js';
import type { Fields } from '../formats/letter-table.js';
import type { Letter, Scan } from '../model.js';
import { EVENTS } from '../phrases/events.js';
import { hasProof } from './production.js';

const KEYS = {
  barcode: { ours: 'pzuBc', theirs: 'TTBarcode', width: 50 },
  'Dok-ID': { ours: 'docIdBfj', theirs: 'Kennz', width: 20 },
  'file number': { ours: 'docAz', theirs: 'GeschaeftsNr', width: 20 },
} as const;

export type MatchKey = keyof typeof KEYS;
export const MATCH_KEYS = Object.keys(KEYS) as MatchKey[];

export const KEY_NAMES: Record<MatchKey, Text> = {
  barcode: EVENTS.barcode,
  'Dok-ID': EVENTS.docId,
  'file number': EVENTS.fileNumber,
};

export function matchedBy(keys: MatchKey[]): Text {
  return EVENTS.matchedBy({ keys: joined(keys.map((key) => KEY_NAMES[key])) });
}

const NAME_WIDTH = 35;

const valueIn = (text: string | undefined, width: number): string =>
  comparable(firstCharacters(text ?? '', width));
const ourValue = (fields: Fields, key: MatchKey): string => valueIn(fields[KEYS[key].ours], KEYS[key].width);

export function scannedValue(scan: Scan, key: MatchKey): string {
  return valueIn(scan[KEYS[key].theirs], KEYS[key].width);
}

export function matchLookUp(procedure: string, key: MatchKey, value: string): string {
  return internalKey('match', procedure, key, value);
}

export function addresseeLookUp(procedure: string, name: string, postcode: string): string {
  return internalKey('addressee', procedure, valueIn(name, NAME_WIDTH), postcode);
}

/** The look-up keys under which a scan finds a letter. */
export function matchKeysOf(procedure: string, fields: Fields): string[] {
  if (!hasProof(fields)) return [];
  const keys = MATCH_KEYS.filter((key) => ourValue(fields, key)).map((key) =>
    matchLookUp(procedure, key, ourValue(fields, key)),
  );
  return [...keys, addresseeLookUp(procedure, fields.empfName, fields.PLZ)];
}

export function canHaveProof({ state, data }: Letter): boolean {
  return state !== 'failed' && state !== 'held' && hasProof(data.fields);
}

/** Whether a letter is a candidate for a scan. A cancelled one may have been posted, so it can make a match ambiguous. */
export function mayHaveGoneOut(letter: Letter): boolean {
  return canHaveProof(letter) || (letter.state === 'failed' && letter.data.guards.length > 0);
}

/** Whether anything on a scan points to a letter. */
export function resembles(scan: Scan, fields: Fields): boolean {
  const { empfName, PLZ } = fields;
  const isClose = (key: MatchKey, value: string): boolean =>
    value !== '' && [value, ...misreadings(value)].includes(ourValue(fields, key));
  const hasName = [scan.Name1, scan.Name2].some(
    (name) => name && valueIn(name, NAME_WIDTH) === valueIn(empfName, NAME_WIDTH),
  );
  return (
    MATCH_KEYS.some((key) => isClose(key, scannedValue(scan, key))) ||
    (hasName && scan.PLZAdres === PLZ.trim())
  );
}

/** The letters that one of a scan's keys selects. `isPartial`: there may be more than were fetched. */
export interface Selection {
  letters: Letter[];
  isPartial: boolean;
}

export type Match =
  | { kind: 'matched'; letter: Letter; by: MatchKey[] }
  | { kind: 'unmatched'; why: keyof typeof WHY_UNMATCHED };

export const WHY_UNMATCHED = {
  'no-candidate': EVENTS.noCandidate,
  'keys-disagree': EVENTS.keysDisagree,
  ambiguous: EVENTS.ambiguous,
  'too-little': EVENTS.tooLittle,
  cancelled: EVENTS.letterCancelled,
  'already-matched': EVENTS.alreadyMatched,
} as const;

/** Decides which letter a scan belongs to. A proof on the wrong case is worse than none, so any doubt is no match. */
export function match(scan: Scan, selections: Record<MatchKey, Selection>): Match {
  const by = MATCH_KEYS.filter((key) => selections[key].letters.length > 0 || selections[key].isPartial);
  const whole = by.find((key) => !selections[key].isPartial);
  if (by.length === 0) return { kind: 'unmatched', why: 'no-candidate' };
  if (!whole) return { kind: 'unmatched', why: 'ambiguous' };

  const [letter, ...more] = selections[whole].letters.filter(({ data }) =>
    // An erased letter has no file number left that could disagree.
    by.every(
      (key) =>
        ourValue(data.fields, key) === scannedValue(scan, key) || (data.isErased && key === 'file number'),
    ),
  );
  if (!letter) return { kind: 'unmatched', why: 'keys-disagree' };
  if (more.length > 0) return { kind: 'unmatched', why: 'ambiguous' };
  if (!by.includes('barcode') && (by.length < 2 || letter.data.isErased))
    return { kind: 'unmatched', why: 'too-little' };
  if (letter.state === 'failed') return { kind: 'unmatched', why: 'cancelled' };
  return letter.data.proof ? { kind: 'unmatched', why: 'already-matched' } : { kind: 'matched', letter, by };
}

// Digits, and the letters that a scanner takes for digits.
const DIGIT_LIKE = /[\dbgilosz]/;
const MOST_PLACES = 10;

/** What a value may have been before one of its last ten digits was misread. */
export function misreadings(value: string): string[] {
  const characters = [...value];
  const places = characters
    .flatMap((character, index) => (DIGIT_LIKE.test(character) ? [index] : []))
    .slice(-MOST_PLACES);
  return places
    .flatMap((place) => [...'0123456789'].map((digit) => characters.with(place, digit).join('')))
    .filter((one) => one !== value);
}
