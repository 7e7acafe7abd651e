import { describe, expect, test } from 'vitest';
import { defaultProcedure } from '../../../../../functions/letters/config/schema.js';
import { checkLetter } from '../../../../../functions/letters/rules/check-letter.js';
import { lookAtPages, roomForAPdf } from '../../../../../functions/shared/pdf/renderer.js';
import { examinePdf } from '../../../../support/examine.js';
import { SAMPLES, sample } from '../../../../support/files.js';
import { onePage, plainStream, textAt, withAnnotations } from '../../../../support/one-page.js';
import { letter, pdf } from '../../../../support/packages.js';
import { inflatingTo, stream } from '../../../../support/pdf-bombs.js';
import { english } from '../../../../support/phrases.js';
import { PRINT_SHOP } from '../../../../support/print-jobs.js';
import { qpdf } from '../../../../support/programs.js';

const AZ = 'EHUG - 1/2026 - 01/01';
const ADDRESS = ['Müller & Söhne GmbH', 'Große Straße 7', '01067 Dresden'];
const inWindow = (lines, top = 68) =>
  lines.map((line, index) => textAt(25, top + 4.5 * index, line)).join('');
const CLEAN = inWindow([AZ, ...ADDRESS]);
const boxAt = (left, top, size = 2) =>
  `${(left / 25.4) * 72} ${842 - ((top + size) / 25.4) * 72} ${size * 2.8} ${size * 2.8} re f\n`;

/** Fonts are not checked unless a case asks for it, since these PDFs embed none. */
async function checked(document, changes = {}, { preflight = {}, ...settings } = {}) {
  const procedure = defaultProcedure('EHUG', {
    print: { ...settings, preflight: { fonts: 'off', ...preflight } },
  });
  const facts = await examinePdf(document, { print: procedure.print, renderUntil: Infinity });
  const pdfLayout = facts.pages.map((lies) => (lies === 'landscape' ? '1QS' : '1HS')).join();
  const fields = letter({
    docAz: AZ,
    docNameBfj: 'a.pdf',
    pdfBlattZahl: `${facts.pages.length}`,
    pdfLayout,
    ...changes,
  });
  return checkLetter({ line: 2, fields }, { name: 'a.pdf', facts }, procedure, 'T');
}
const messagesOn = async (...given) => (await checked(...given)).findings.map(({ message }) => message);

test.each([
  ['a clean letter', onePage(CLEAN)],
  ['one with an owner password', qpdf(onePage(CLEAN), '--encrypt', '', 'owner', '256')],
  [
    'a white background, and a frame around the text',
    onePage(`1 g 0 0 595 842 re f 0 g 45 45 505 752 re S ${CLEAN}`),
  ],
  [
    'capitals, blanks and other dashes',
    onePage(
      inWindow(['Az. EHUG-1/2026-01/01', 'MÜLLER & SÖHNE GMBH', 'GROSSE STRASSE 7', 'D-0 1 0 6 7  Dresden']),
    ),
  ],
  [
    'a page that is turned upright',
    onePage(`0 1 -1 0 842 0 cm ${CLEAN}`, { page: '/MediaBox [0 0 842 595] /Rotate 90' }),
  ],
  [
    'an address in a form field',
    withAnnotations([
      `/Subtype /Widget /FT /Tx /T (a) /F 4 /Ff 4096 /Rect [70 590 290 660] /V (${[AZ, ...ADDRESS].join('\\r')})`,
    ]),
  ],
  [
    'content in the margin on a hidden layer',
    onePage(`${CLEAN}/OC /L BDC ${boxAt(0, 0)} EMC`, {
      catalog: '/OCProperties << /OCGs [6 0 R] /D << /OFF [6 0 R] >> >>',
      resources: '/Properties << /L 6 0 R >>',
      more: ['<< /Type /OCG /Name (L) >>'],
    }),
  ],
])('%s has no finding', async (_, document) => {
  expect(await messagesOn(document)).toEqual([]);
});

test.each([
  ['the top margin', boxAt(100, 1), /^a.pdf page 1: content lies within 4 mm of the edge/],
  ['the bottom margin', boxAt(100, 294), /within 4 mm/],
  ['the left margin', boxAt(1, 60), /within 4 mm/],
  ['the right margin', '590 100 m 590 300 l 0.1 w S', /within 4 mm/],
  ["the inserter's mark", boxAt(8, 152), /^a.pdf page 1: content lies under the DataMatrix/],
])('content in %s is a warning', async (_, content, message) => {
  expect(await checked(onePage(CLEAN + content))).toMatchObject({
    findings: [{ severity: 'warning', line: 2, page: 1, message: expect.stringMatching(message) }],
    errorCode: 0,
    preflightHold: undefined,
  });
});

test('the places are those on the sheet, after a page is fitted and turned', async () => {
  const off = { preflight: { pageSize: 'off', address: 'off', fileNumber: 'off' } };
  const a3 = (x, y) => onePage(`${x} ${y} 10 10 re f`, { page: '/MediaBox [0 0 1191 842]' });
  expect(await messagesOn(a3(570, 805), {}, off)).toEqual([expect.stringContaining('under the DataMatrix')]);
  expect(await messagesOn(a3(570, 30), {}, off)).toEqual([]);
});

test('the franking mark needs its place only on a letter that gets one', async () => {
  const document = onePage(CLEAN + textAt(25, 57, 'Einschreiben'));
  expect(await messagesOn(document, { pzuBc: '' }, PRINT_SHOP)).toEqual([
    expect.stringContaining('under the franking mark'),
  ]);
  expect(await messagesOn(document, {}, PRINT_SHOP)).toEqual([]);
  expect(await messagesOn(document, { pzuBc: '' })).toEqual([]);
});

test.each([
  [{ PLZ: '01069' }, "does not show the row's PLZ"],
  [{ empfStr: 'Große Straße 77', empfName: 'Meier' }, "does not show the row's empfName, empfStr"],
  [{ docAz: 'EHUG - 1/2026 - 01/0' }, 'does not show the file number that goes on the PZU'],
])('a row with %o differs from its window, which is said without the address', async (changes, words) => {
  expect(await messagesOn(onePage(CLEAN), changes)).toEqual([
    `a.pdf page 1: the address field (DIN 5008, form B) ${words}`,
  ]);
});

test('an address counts only where the form that is set has its field', async () => {
  const high = onePage(inWindow([AZ, ...ADDRESS], 28));
  expect(await messagesOn(high, {}, { addressForm: 'A' })).toEqual([]);
  expect(await messagesOn(onePage(inWindow(ADDRESS, 120)), { pzuBc: '' })).toEqual([
    expect.stringContaining('has no text'),
  ]);
});

test('what the job would not show does not count, and what it would does', async () => {
  const hidden = onePage(`/OC /L BDC ${CLEAN} EMC`, {
    catalog: '/OCProperties << /OCGs [6 0 R] /D << /OFF [6 0 R] >> >>',
    resources: '/Properties << /L 6 0 R >>',
    more: ['<< /Type /OCG /Name (L) >>'],
  });
  expect(await messagesOn(hidden, { pzuBc: '' })).toEqual([expect.stringContaining('has no text')]);
  const covered = onePage(inWindow(ADDRESS, 48));
  expect((await messagesOn(covered, { pzuBc: '' }, PRINT_SHOP)).at(-1)).toContain(
    "does not show the row's empfStr, PLZ",
  );
  const field = withAnnotations(['/Subtype /Widget /FT /Tx /T (a) /F 4 /Rect [15 400 90 415] /V (x)']);
  expect((await messagesOn(field))[0]).toContain('under the DataMatrix');
});

test('the forms of a PDF with layers are held to the limit for page content', async () => {
  const withForm = (megabytes) =>
    onePage(CLEAN, {
      catalog: '/OCProperties << /OCGs [] /D << >> >>',
      resources: '/Properties << >> /XObject << /X 6 0 R >>',
      more: [stream(inflatingTo(megabytes), '/Subtype /Form /BBox [0 0 9 9] /Filter /FlateDecode')],
    });
  expect(await messagesOn(withForm(10))).toEqual([]);
  const { print } = defaultProcedure('EHUG', {});
  expect(english(await examinePdf(withForm(101), { print, renderUntil: Infinity }))).toEqual({
    damage: expect.stringContaining('100 MB'),
  });
});

test('a finding names all its pages, and the back of a sheet has no mark', async () => {
  const pages = qpdf(pdf(5, { inherited: '/MediaBox [0 0 612 792]' }));
  const marked = qpdf(onePage(boxAt(8, 152)), '--pages', '.', '1,1,1,1');
  const off = { preflight: { address: 'off', fileNumber: 'off' } };
  expect(await messagesOn(pages, {}, off)).toEqual([
    'a.pdf pages 1–5: 216 × 279 mm is not A4, and is fitted to it',
  ]);
  expect(await messagesOn(marked, { pdfLayout: '1HD,1HD,1HS,1HS' }, off)).toEqual([
    expect.stringContaining('pages 1, 3–4:'),
  ]);
});

test('a setting makes a finding hold its letter', async () => {
  const { preflightHold } = await checked(
    onePage(CLEAN + boxAt(1, 60)),
    {},
    { preflight: { fonts: 'hold' } },
  );
  expect(english(preflightHold)).toEqual({
    field: 'docNameBfj',
    reason:
      'fails the preflight (a.pdf page 1: fonts are not embedded, so the printer takes its own: Helvetica)',
  });
});

test('a PDF that takes too much memory to render is said to be unchecked, and the next one is checked', async () => {
  const greedy = onePage(`${CLEAN}/X Do`, {
    resources: '/XObject << /X 6 0 R >>',
    more: [stream(inflatingTo(900), '/Subtype /Form /BBox [0 0 9 9] /Filter /FlateDecode')],
  });
  const [unchecked, next] = await Promise.all(
    [greedy, onePage(plainStream(CLEAN))].map((one) => checked(one, {}, { preflight: { address: 'hold' } })),
  );
  expect(unchecked.preflightHold.reason).toContain('could not be rendered');
  expect(next.findings).toEqual([]);
});

test('more PDFs than may wait for the renderer each get their own findings', async () => {
  const isInked = (index) => index % 3 === 0;
  const documents = Array.from({ length: 150 }, (_, index) =>
    onePage(plainStream(CLEAN + (isInked(index) ? boxAt(1, 150) : ''))),
  );
  const letters = [];
  for (const document of documents) {
    await roomForAPdf();
    letters.push(checked(document));
  }
  const counts = (await Promise.all(letters)).map(({ findings }) => findings.length);
  expect(counts).toEqual(documents.map((_, index) => Number(isInked(index))));
});

test("a PDF whose turn comes after its package's time is not rendered, and the next one is", async () => {
  const question = { onSheet: [0, 0, 210, 297], isTurned: false, places: [], textAreas: [] };
  const look = (latestStart) => lookAtPages(pdf(1), [question], latestStart);
  const answer = [{ inked: [], texts: [] }];
  expect(await Promise.all([0, Infinity, 0, 0, Infinity].map(look))).toEqual([
    undefined,
    answer,
    undefined,
    undefined,
    answer,
  ]);
});

describe.skipIf(!SAMPLES)("GOV.UK Notify's sample letters", () => {
  test.each([
    ['a3_size', ['is not A4']],
    ['a5_size', ['is not A4']],
    ['landscape_rotated_page', []],
    ['portrait_rotated_page', []],
    ['blank_page', []],
    ['content_up_to_boundary_edges', ['Helvetica']],
    ['multi_page_pdf', ['Times']],
  ])('%s', async (name, expected) => {
    const preflight = { fonts: 'warn', address: 'off', fileNumber: 'off' };
    expect(await messagesOn(sample(`letter-pdfs/${name}.pdf`), {}, { preflight })).toEqual(
      expected.map((words) => expect.stringContaining(words)),
    );
  });
});
