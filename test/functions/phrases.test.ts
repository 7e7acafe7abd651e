import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { EVENTS } from '../../functions/letters/phrases/events.js';
import { FINDINGS } from '../../functions/letters/phrases/findings.js';
import { eventsRow } from '../../functions/shared/adapters/ledger-rows.js';
import { InputError, textOf } from '../../functions/shared/errors.js';
import { asTimelineEvents, refusalOf } from '../../functions/shared/findings.js';
import { recordedEvents } from '../../functions/shared/ledger/timeline.js';
import { COMMON } from '../../functions/shared/phrases/common.js';
import { EVENTS as SHARED_EVENTS } from '../../functions/shared/phrases/events.js';
import { word } from '../../functions/shared/phrases/index.js';
import { definePhrases, joined, placeholdersOf, WORDINGS } from '../../functions/shared/phrases/phrase.js';
import { excerptOf, worded } from '../../functions/shared/phrases/stored.js';

const read = (file) => readFileSync(`functions/${file}`, 'utf8');
const CATALOGUES = readdirSync('functions', { recursive: true }).filter(
  (file) => file.endsWith('.ts') && read(file).includes("= definePhrases('"),
);
// A code that is defined twice throws here.
for (const file of CATALOGUES)
  await import(/* @vite-ignore */ `${process.cwd()}/dist/functions/${file.replace(/ts$/, 'js')}`);

const EN = { language: 'en', timeZone: 'Europe/Berlin' };
const DE = { ...EN, language: 'de' };
const inBoth = (what) => [word(what, EN), word(what, DE)];
const codesWhere = (isWrong) => [...WORDINGS].filter(([, both]) => isWrong(...both)).map(([code]) => code);

test('each code has both languages, with the same values', () => {
  const kindOf = (format = '') => (format === 'date' || format === 'term' ? format : '');
  const valuesOf = (template) =>
    [...new Set(placeholdersOf(template).map(({ name, format }) => name + kindOf(format)))].sort().join();

  expect(WORDINGS.size).toBeGreaterThan(600);
  expect(codesWhere((en, de) => !en?.trim() || !de?.trim() || valuesOf(en) !== valuesOf(de))).toEqual([]);
});

test('no German wording has an English word', () => {
  const wordsOf = (template) => template.replace(/\{\w+(:(number|date|term))?|--\w+/g, '');
  const english = /\b(the|with|line|complete|is|are|has|not|no|of|and|to|by|for|from|it|must|error)\b/;
  expect(codesWhere((_, de) => english.test(wordsOf(de)))).toEqual([]);
});

test('a code cannot be defined twice', () => {
  expect(() => definePhrases('common', { empty: ['a', 'b'] })).toThrow('common.empty is defined twice');
});

test('whoever shows stored texts has imported each catalogue whose codes are stored', () => {
  const unknown = CATALOGUES.filter((file) => {
    const [, folder, name] = /^(\w+)\/phrases\/([\w-]+)\.ts$/.exec(file) ?? [];
    const isListed = read(`${folder}/phrases/index.ts`).includes(`import './${name}.js'`);
    const isLoaded =
      folder === 'shared' || read(`${folder}/operations/index.ts`).includes('/phrases/index.js');
    return name !== 'mails' && !(isListed && isLoaded);
  });
  expect(unknown).toEqual([]);
});

test.each([
  [COMMON.records({ count: 1 }), '1 record', '1 Datensatz'],
  [COMMON.records({ count: 12_000 }), '12,000 records', '12.000 Datensätze'],
  [COMMON.line({ file: '{line} $&', line: 12_000 }), '{line} $& line 12000', '{line} $&, Zeile 12000'],
  [
    EVENTS.dayInFuture({ day: '2027-01-04' }),
    'its day of service, 2027-01-04, is in the future',
    'der Tag der Zustellung, 04.01.2027, liegt in der Zukunft',
  ],
  [
    SHARED_EVENTS.restored({ moment: '2027-06-30T22:30:00.000Z', table: 't' }),
    'to 2027-06-30T22:30:00.000Z, from t',
    'auf den Stand vom 01.07.2027, 00:30:00, aus t',
  ],
  [
    EVENTS.status({ status: 1, why: joined([EVENTS.complete, undefined, 'Stau'], ': ') }),
    'status 1: complete: Stau',
    'Status 1: vollständig: Stau',
  ],
])('amounts, dates and inner phrases are worded by language: %s', (phrase, en, de) => {
  expect([...inBoth(phrase), `${phrase}`]).toEqual([en, de, en]);
});

test("a state has the reader's word for it", () => {
  const phrase = COMMON.wrongState({ id: 'a', state: 'failed', wanted: 'held' });
  const term = (name) => ({ failed: 'gescheitert', held: 'angehalten' })[name];
  expect(word(phrase, { ...DE, term })).toBe('a hat den Stand „gescheitert“, nicht „angehalten“');
});

function stored(...events) {
  return eventsRow.parse(JSON.parse(JSON.stringify({ at: '', by: '', events }))).events;
}

test('an event is stored in English beside its code, and is worded when it is read', () => {
  const [event] = stored(...recordedEvents([{ event: 'read', detail: COMMON.records({ count: 2 }) }]));
  expect(event).toEqual({
    event: 'read',
    detail: '2 records',
    phrase: { code: 'common.records', values: { count: 2 } },
  });
  expect(inBoth(event)).toEqual(['2 records', '2 Datensätze']);
});

test.each([
  ['no code', undefined],
  ['an unknown code', { code: 'later.version' }],
  ['an unknown inner code', { code: 'common.in', values: { place: { code: 'later.version' } } }],
  ['a value missing', { code: 'common.records' }],
  ['a phrase of another shape', { code: 7 }],
])('an entry with %s shows as it was stored', (_, phrase) => {
  expect(inBoth(stored({ event: 'read', detail: 'as it was', phrase })[0])).toEqual([
    'as it was',
    'as it was',
  ]);
});

test("an error's phrase goes into its finding, and onto the timeline with its place", () => {
  const error = new InputError(FINDINGS.noPostcode, { line: 14 });
  const finding = { ...refusalOf('a.TSV', error), field: 'PLZ', code: 3 };

  expect([error.message, textOf(error)]).toEqual([finding.message, finding.phrase]);
  expect(word(finding, DE)).toBe('ist keine fünfstellige deutsche Postleitzahl');
  expect(inBoth(stored(...recordedEvents(asTimelineEvents([finding])))[0])).toEqual([
    'a.TSV line 14, PLZ: is not a German postcode of five digits (error 3)',
    'a.TSV, Zeile 14, Feld PLZ: ist keine fünfstellige deutsche Postleitzahl (Fehler 3)',
  ]);
});

test('a text that is shortened or cleaned keeps no value whole', () => {
  const shown = (place) => excerptOf(COMMON.in({ place }), 8);
  expect([shown('a'), shown('a long name'), shown('a\nb')]).toEqual([
    COMMON.in({ place: 'a' }),
    'in a lon…',
    'in a\uFFFDb',
  ]);
});

test('events that would not fit into their row with their phrases are stored in English alone', () => {
  const finding = { severity: 'error', file: 'a', ...worded(COMMON.in({ place: '€'.repeat(1100) })) };
  const [few, many] = [10, 100].map((count) => recordedEvents(asTimelineEvents(Array(count).fill(finding))));

  expect([few, many].map((events) => events.filter(({ phrase }) => phrase).length)).toEqual([10, 0]);
  expect(many[99].detail).toBe(few[0].detail);
  expect(Buffer.byteLength(JSON.stringify(many))).toBeLessThan(400 * 1024);
});
