import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { billCsv } from '../../../../functions/billing/formats/bill-csv.js';
import { billXml } from '../../../../functions/billing/formats/bill-xml.js';
import { billDtd, NOTICE_DTD } from '../../../../functions/billing/formats/dtd.js';
import { noticeXml } from '../../../../functions/billing/formats/notice.js';
import { rowsIn } from '../../../../functions/billing/formats/read-bill-xml.js';
import { BillRefused, checkedRows, LIMITS } from '../../../../functions/billing/rules/check-bill.js';
import {
  converted,
  FIELDS,
  faultsAgainst,
  MU,
  printedDtd,
  ROWS,
  refusalOf,
  row,
  SPEC,
  table,
  tableText,
  WA,
  xpath,
} from '../../../support/bills.js';

const CLEAN = await converted(table(ROWS));
const NOTICE = noticeXml(
  {
    id: 'abc',
    number: 2,
    document: MU.document.name,
    issue: { at: '2005-02-28T16:35:10.000Z', size: 126438 },
  },
  'https://ec.example.org',
);
const recordsOf = (xml) => rowsIn(xml.subarray(xml.indexOf('<lastschriftanzeige>')));

describe.skipIf(!SPEC)('against the spec as it is printed', () => {
  test('xmllint finds both documents valid', () => {
    const dtd = printedDtd(MU.document.name, 'rechnungs_nr');
    expect(faultsAgainst(dtd, CLEAN)).toBe('');
    expect(faultsAgainst(printedDtd('vorschreibungshinweis', 'md5url'), NOTICE)).toBe('');
    expect(
      faultsAgainst(
        dtd,
        Buffer.from(CLEAN.toString('latin1').replace('<rechnungs_nr></rechnungs_nr>', ''), 'latin1'),
      ),
    ).toContain('does not follow');
  });

  test('its two records come out line for line, but for the element that its first one lacks', () => {
    const lines = (text) =>
      text.slice(text.indexOf('<lastschriftanzeige>'), text.lastIndexOf('</lastschriftanzeige>'));
    expect(lines(CLEAN.toString('latin1')).replace('<rechnungs_nr></rechnungs_nr>\n', '')).toBe(lines(SPEC));
  });
});

test('our DTDs take our documents', async () => {
  expect(faultsAgainst(billDtd(MU.document), CLEAN)).toBe('');
  expect(faultsAgainst(NOTICE_DTD, NOTICE)).toBe('');
  expect(xpath(NOTICE, '//ausstellungszeitpunkt')).toBe('28.2.2005, 16:35:10');
  const water = table(
    [['1', 'Ort', '1.2.2027', '', '1', '2', '0,30', '3,30']],
    WA.document.fields.map(({ name }) => name),
  );
  expect(faultsAgainst(billDtd(WA.document), await converted(water, { type: WA }))).toBe('');
});

test('the XML is ISO-8859-1 with LF, and has each value', () => {
  expect(CLEAN.includes(Buffer.from('Kaiserstra\xdfe', 'latin1'))).toBe(true);
  expect(CLEAN.includes('\r')).toBe(false);
  expect(recordsOf(CLEAN)).toEqual(ROWS);
});

test('markup, and letters that ISO-8859-1 lacks, stay text', async () => {
  const address = 'Łódź <b>&amp;</b> ]]> € 🏠';
  const xml = await converted(Buffer.from(tableText([row({ liegenschaftsadresse: `"${address}"` })])));
  expect(xpath(xml, '//liegenschaftsadresse')).toBe(address);
  expect(recordsOf(xml)[0][2]).toBe(address);
});

const text = tableText(ROWS);
const quoted = (cells) => cells.map((cell) => `"${cell}"`);
const german = (cells) =>
  cells.map((cell) =>
    cell
      .replace(/^(\d+)(\d{3})\.(\d\d)$/, '$1.$2,$3')
      .replace('15.4.', '15.04.')
      .replace(/^0\.00$/, '0'),
  );

test.each(
  Object.entries({
    'UTF-8': Buffer.from(text),
    'UTF-8 with a mark, and CRLF': Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
    'CR alone': Buffer.from(text.replaceAll('\n', '\r')),
    'UTF-16 with tabs': iconv.encode(tableText(ROWS, FIELDS, '\t'), 'utf-16le', { addBOM: true }),
    'commas and quotation marks': table(ROWS.map(quoted), quoted(FIELDS), ','),
    'German numbers and dates': table(ROWS.map(german)),
    'a title and empty rows': Buffer.from(
      `sep=;\nGrundbesitz 2005;;\n;;;\n${text.replace('\n0576', '\n;;;;\n\n0576')};;;\n\x1a`,
    ),
    'other spellings of the header': table(
      ROWS,
      FIELDS.map((name) => ` ${name.replace('rueck', 'rück').replaceAll('_', ' ').toUpperCase()}`),
    ),
    'columns in another order': table(
      ROWS.map((cells) => cells.toReversed()),
      FIELDS.toReversed(),
    ),
    'no empty cells at the end': Buffer.from(text.replace(/;+$/gm, '')),
    'no optional column that is empty': table(
      ROWS.map((cells) => cells.slice(0, -1)),
      FIELDS.slice(0, -1),
    ),
  }),
)('a file with %s gives the same XML', async (_, bytes) => {
  expect(await converted(bytes, { chunkSize: 7 })).toEqual(CLEAN);
});

test('zeros that a spreadsheet took off come back, and the sender is told of that and of unknown columns', async () => {
  const warnings = [];
  const stripped = ROWS.map((cells) => [cells[0].slice(1), ...cells.slice(1), 'x']);
  expect(await converted(table(stripped, [...FIELDS, 'Notiz']), { warnings })).toEqual(CLEAN);
  expect(warnings).toMatchObject([
    { line: 1, message: expect.stringContaining('Notiz') },
    { line: 2, field: 'interne_kontonummer' },
  ]);
});

test('every bad row is named, with its line and its field', async () => {
  const rows = [
    row(),
    row({ gesamtsumme: '53061.26' }),
    row({ rueckstand: '1.234', faelligkeitsdatum: '' }),
    row(),
    row({ liegenschaftsadresse: 'a;b;c' }),
  ];
  expect(await refusalOf(table(rows))).toEqual([
    '4711_a.csv line 3, gesamtsumme: says 53061.26, but its parts add up to 53061.25',
    '4711_a.csv line 4, faelligkeitsdatum: is empty',
    expect.stringMatching(/^4711_a.csv line 4, rueckstand: "1.234" is ambiguous/),
    expect.stringMatching(/^4711_a.csv line 6: has 20 cells, but the header has 18/),
  ]);
});

test('sums are exact where floats are not, and may be negative', async () => {
  const zero = Object.fromEntries(MU.document.sum.of.map((name) => [name, '0']));
  const rows = [
    { rueckstand: '0.1', faelligkeit_grundsteuer: '0.2', gesamtsumme: '0.3' },
    { rueckstand: '-5', gesamtsumme: '-5' },
  ];
  const xml = await converted(table(rows.map((one) => row({ ...zero, ...one }))));
  expect(recordsOf(xml).map((cells) => cells[13])).toEqual(['0.30', '-5.00']);
});

test('a sum is exact also where its parts together are past the safe integers', async () => {
  const names = Array.from({ length: 23 }, (_, index) => `a${index}`);
  const [total, ...of] = names;
  const fields = names.map((name) => ({ name, kind: 'amount' }));
  const type = { ...MU, document: { ...MU.document, fields, sum: { total, of } } };
  const parts = [...Array(11).fill('9999999999999.99'), ...Array(11).fill('-9999999999999.99')];
  expect(await refusalOf(table([['0.00', ...parts]], names), { type })).toEqual([]);
  expect(await refusalOf(table([['0.01', ...parts]], names), { type })).toEqual([
    expect.stringContaining('line 2, a0'),
  ]);
});

test('records keep their values and their offsets across the chunks of a long bill', async () => {
  const rows = Array.from({ length: 3000 }, (_, index) =>
    row({ liegenschaftsadresse: `${'Łódź & <Wien> ß '.repeat(index % 20)}${index}` }),
  );
  const offsets = [];
  const heading = { id: 'probe', dtdFolder: '' };
  const xml = await buffer(billXml(MU.document, heading, [rows], (_, offset) => offsets.push(offset)));
  expect(recordsOf(xml)).toEqual(rows);
  expect(offsets).toEqual(
    [...xml.toString('latin1').matchAll(/<lastschriftanzeige>/g)].map(({ index }) => index),
  );
});

test('past the most findings, the other bad lines are listed as ranges', async () => {
  const bad = row({ quartal: '5' });
  const lines = await refusalOf(table([...Array(LIMITS.findings + 3).fill(bad), row(), bad]));
  expect(lines).toHaveLength(LIMITS.findings + 1);
  expect(lines.at(-1)).toBe('These lines are bad too: 10002-10004, 10006');
});

const many = Array(1000).fill(row());

test.each([
  ['has no header row', Buffer.alloc(0)],
  ['has no header row', table(ROWS.slice(1), ROWS[0])],
  ['has no rows', table([])],
  ['line 1: has no column for kg_ez', table(ROWS, FIELDS.with(1, 'kgz'))],
  ['two columns for quartal', table(ROWS, [...FIELDS, 'Quartal'])],
  ['line 1: looks like a row, but stands above the header in line 2', table([FIELDS, ROWS[1]], ROWS[0])],
  [
    'line 2, liegenschaftsadresse: "7, Kaiserstraáe 256" is garbled: it was saved in an encoding of MS-DOS',
    iconv.encode(text, 'cp850'),
  ],
  ['line 2, liegenschaftsadresse: "7, Kaiserstra§e 256" is garbled', iconv.encode(text, 'macintosh')],
  ['rechnungs_nr: "2,02701E+11" has lost digits', table([row({ rechnungs_nr: '2,02701E+11' })])],
  ['is a workbook', Buffer.from('PK\x03\x04\0\0')],
  ['line 3: opens a quotation', table([row(), row({ liegenschaftsadresse: '"Haus' }), ...many])],
  [
    'line 2: opens a quotation',
    table([row({ liegenschaftsadresse: '"Haus' }), row(), row({ liegenschaftsadresse: 'Rohr 3"' })]),
  ],
  [
    'line 1002, liegenschaftsadresse: "7, KaiserstraÃŸe 256" is garbled: it was converted twice, or its file mixes',
    Buffer.concat([table(many), Buffer.from(row().join(';'))]),
  ],
  ['line 2: is past the limit of 64 KB', table([['x'.repeat(200_000)]])],
])('a whole file is refused: %s', async (message, bytes) => {
  expect(await refusalOf(bytes)).toEqual([expect.stringContaining(message)]);
});

test('a short last row with no line end may be cut off: a warning, or a refusal if so set', async () => {
  const message = 'is short and has no line end, so the file may be cut off';
  const short = text.replace(/;+\n$/, '');
  const warningsOn = async (content) => {
    const warnings = [];
    expect(await converted(Buffer.from(content), { warnings })).toEqual(CLEAN);
    return warnings;
  };
  expect(await warningsOn(short)).toMatchObject([{ line: 3, message }]);
  expect([await warningsOn(`${short}\r`), await warningsOn(text.trimEnd())]).toEqual([[], []]);
  expect(await refusalOf(Buffer.from(short), { type: { ...MU, refuseShortLastRow: true } })).toEqual([
    `4711_a.csv line 3: ${message}`,
  ]);
});

test('a file past the limit is refused unread', async () => {
  const rows = checkedRows(MU, { name: 'a', size: LIMITS.bytes + 1, content: undefined });
  await expect(buffer(rows)).rejects.toMatchObject({
    findings: [{ message: expect.stringContaining('limit of 200 MB') }],
  });
});

test('cells with line breaks survive the edges of batches, and lines are still counted right', async () => {
  const rows = Array.from({ length: 3000 }, (_, index) =>
    row({ liegenschaftsadresse: `"Haus\r\n${index}"` }),
  );
  const crlf = (bytes) => Buffer.from(bytes.toString('latin1').replaceAll(';\n', ';\r\n'), 'latin1');
  expect(recordsOf(await converted(crlf(table(rows)))).map((cells) => cells[2])).toEqual(
    rows.map((_, index) => `Haus ${index}`),
  );
  expect(await refusalOf(crlf(table([...rows, row({ quartal: '5' })])))).toEqual([
    expect.stringContaining('line 6002, quartal'),
  ]);
});

test('a fixed-width file gives the same XML, and a shifted line is named', async () => {
  const type = { ...MU, fixedWidth: [['unused', 2], ...FIELDS.map((name) => [name, 20])] };
  const lines = ROWS.map(
    (cells) =>
      `01${cells.map((cell, index) => (index === 2 ? cell.padEnd(20) : cell.padStart(20))).join('')}`,
  );
  expect(
    await converted(Buffer.from(`${lines[0]}\r\n${lines[1].trimEnd()}\r\n\r\n`, 'latin1'), { type }),
  ).toEqual(CLEAN);
  expect(await refusalOf(Buffer.from(`${lines[0]}\n ${lines[1]}`, 'latin1'), { type })).toEqual([
    '4711_a.csv line 2: has 363 characters, not 362',
  ]);
  expect(await refusalOf(Buffer.from(lines[0].slice(0, 281), 'latin1'), { type })).toEqual([
    '4711_a.csv line 1: ends inside gesamtsumme, after 281 of 362 characters',
  ]);
  const warnings = [];
  await converted(Buffer.from(lines[1].trimEnd()), { type, warnings });
  expect(warnings).toMatchObject([{ line: 1, message: expect.stringContaining('may be cut off') }]);
});

test('a short fixed-width line that counts the bytes of UTF-8 is a bad row', async () => {
  const fields = ['ort', 'nummer'].map((name) => ({ name, kind: 'text' }));
  const type = {
    ...MU,
    document: { ...MU.document, fields, sum: undefined },
    fixedWidth: [
      ['ort', 10],
      ['nummer', 10],
    ],
  };
  expect(await refusalOf(Buffer.from('Köln     4711\n'), { type })).toEqual([
    '4711_a.csv line 1: is shifted after ort; widths must count characters, not bytes',
  ]);
});

test('a damaged file gives a bill or a refusal, never a crash', async () => {
  const edits = fc.array(fc.tuple(fc.nat(text.length), fc.constantFrom(...'";\n\r,.\0\xff-x')), {
    maxLength: 6,
  });
  await fc.assert(
    fc.asyncProperty(edits, async (all) => {
      const damaged = all.reduce(
        (soFar, [at, character]) => soFar.slice(0, at) + character + soFar.slice(at + 1),
        text,
      );
      const outcome = await converted(Buffer.from(damaged, 'latin1')).catch((error) => error);
      expect(Buffer.isBuffer(outcome) || outcome instanceof BillRefused).toBe(true);
    }),
    { numRuns: 500 },
  );
});

test('in the CSV, text stays text and amounts are numbers', async () => {
  const given = row({
    liegenschaftsadresse: '=1+1;"x"',
    rueckstand: '-1.00',
    gesamtsumme: '53060.25',
    rechnungs_nr: '1-2',
  });
  const csv = await buffer(billCsv(MU.document, [[given]]));
  expect([...csv.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  expect(Papa.parse(String(csv), { delimiter: ';', header: true }).data[0]).toMatchObject({
    interne_kontonummer: "'058336296",
    kg_ez: '540001960',
    liegenschaftsadresse: '\'=1+1;"x"',
    rueckstand: '-1,00',
    rechnungs_nr: "'1-2",
  });
});
