import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { readCsv, readOwnCsv, streamCsv, writeCsv } from '../../../functions/shared/csv.js';
import { ansi } from '../../support/packages.js';

const read = (content) => readCsv(Buffer.from(content), ['id', 'status'], ['reason']);

test.each([
  ['semicolons', 'id;status;reason\r\n07;8;Stau, grün\r\n'],
  ['commas and quotes', '"id","status","reason"\n"07","8","Stau, grün"'],
  ['tabs, in UTF-16', Buffer.from('\uFEFFid\tstatus\treason\r\n07\t8\tStau, grün', 'utf16le')],
  [
    'a title, empty rows and ANSI',
    ansi('sep=;\r\nVersand;;\r\n\r\nReason; ID ;Status;Rest\r\n;;;\r\nStau, grün; 07;8;x\r\n\r\n'),
  ],
  ['text markers', 'id;status;reason\n="07";\'8;Stau, grün'],
  ['a title with a stray quote', '"Versand\nid;status;reason\n07;8;Stau, grün'],
])('a table with %s is read', (_, content) => {
  expect(read(content).map(({ values }) => values)).toEqual([
    { id: '07', status: '8', reason: 'Stau, grün' },
  ]);
});

test('a missing header or an open quotation is refused', () => {
  expect(() => read('07;8')).toThrow('has no header row with id and status');
  expect(() => read('id;status\n1;8\n"2;8\n3;8')).toThrow(expect.objectContaining({ line: 3 }));
});

test('a short row, a line break in a cell and a stray quotation leave the other rows and their lines alone', () => {
  expect(read('id;status;reason\n1;8\n2;99;"a\r\n""b"" c"\n\n"3";99;"Adler" GmbH\n4;8;"x"')).toEqual([
    { line: 2, values: { id: '1', status: '8', reason: '' }, others: [] },
    { line: 3, values: { id: '2', status: '99', reason: 'a\n"b" c' }, others: [] },
    { line: 6, values: { id: '3', status: '99', reason: '"Adler" GmbH' }, others: [] },
    { line: 7, values: { id: '4', status: '8', reason: 'x' }, others: [] },
  ]);
});

test.each([
  ['two columns for status', 'id;status;Status\n1;8;99'],
  ['past the limit of 200,000 rows', `id;status\n${'x;y\n'.repeat(200_001)}`],
  ['past the limit of 64 KB', `id;status\n1;${'x'.repeat(100_000)}`],
])('a table is refused: %s', (message, content) => expect(() => read(content)).toThrow(message));

test('our own files come back as written, but with blanks for control characters', () => {
  const file = Buffer.concat([
    Buffer.from('\uFEFF'),
    writeCsv(
      [
        ['sid', 'name'],
        [1, 'a;"b"\x1bc'],
      ],
      'utf-8',
    ),
  ]);
  expect(readOwnCsv(file)).toEqual([
    ['sid', 'name'],
    ['1', 'a;"b" c'],
  ]);
});

test('what a spreadsheet would run as a formula stays text', () => {
  expect(String(writeCsv([['=1+1', '+49', '@x', 'a;b', 'Müller']], 'utf-8'))).toBe(
    `'=1+1;'+49;'@x;"a;b";Müller\r\n`,
  );
});

test('each record that Papa Parse reads without an error has the cells that it finds', () =>
  fc.assert(
    fc.asyncProperty(
      fc.string({ unit: fc.constantFrom('"', '"', ';', ';', 'a', ' '), maxLength: 9 }),
      async (rest) => {
        const record = `x;${rest}`;
        const { data, errors } = Papa.parse(record, { delimiter: ';', newline: '\n' });
        fc.pre(errors.length === 0);
        const found = [];
        for await (const { records } of streamCsv([{ first: 1, lines: ['id;status', record] }], () => true))
          found.push(...records.map(({ cells }) => cells));
        expect(found).toEqual(data);
      },
    ),
    { numRuns: 2000 },
  ));
