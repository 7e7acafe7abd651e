import { describe, expect, test } from 'vitest';
import { examinePdf } from '../../../support/examine.js';
import { expectedOfSamples, SAMPLES, sample } from '../../../support/files.js';
import { pdf } from '../../../support/packages.js';
import { inflatingTo, PDF_BOMBS, packed, pdfOf, stream } from '../../../support/pdf-bombs.js';
import { english } from '../../../support/phrases.js';
import { qpdf } from '../../../support/programs.js';

const plain = pdf(3);
const edited = (bytes, from, to) => Buffer.from(bytes.toString('latin1').replace(from, to), 'latin1');
const upright = ['portrait', 'portrait', 'portrait'];

/** An incremental update that takes the third page out. */
function revised(bytes) {
  const previous = /startxref\n(\d+)/.exec(bytes)[1];
  const object = '2 0 obj\n<< /Type /Pages /Count 2 /Kids [5 0 R 6 0 R] /MediaBox [0 0 595 842] >>\nendobj\n';
  const table = `xref\n2 1\n${String(bytes.length).padStart(10, '0')} 00000 n \ntrailer\n<< /Size 8 /Root 1 0 R /Prev ${previous} >>\n`;
  return Buffer.concat([
    bytes,
    Buffer.from(`${object}${table}startxref\n${bytes.length + object.length}\n%%EOF\n`),
  ]);
}

function scrambled(bytes) {
  const start = bytes.indexOf('stream\n') + 9;
  return Buffer.from(bytes).fill(0xff, start, start + 12);
}

test.each([
  ['an owner password', () => qpdf(plain, '--encrypt', '', 'owner', '256'), upright],
  ['an owner password, AES-128', () => qpdf(plain, '--encrypt', '', 'owner', '128', '--use-aes=y'), upright],
  ['object streams', () => qpdf(plain, '--object-streams=generate'), upright],
  ['linearization', () => qpdf(plain, '--linearize'), upright],
  ['bytes before %PDF', () => Buffer.concat([Buffer.from('\x1b%-12345X@PJL\r\n'), plain]), upright],
  ['padding after %%EOF', () => Buffer.concat([plain, Buffer.alloc(5000)]), upright],
  ['no %%EOF', () => edited(plain, '%%EOF\n', ''), upright],
  ['a wrong offset, which viewers repair', () => edited(plain, /startxref\n\d+/, 'startxref\n7'), upright],
  ['a turned page', () => qpdf(plain, '--rotate=90:2'), ['portrait', 'landscape', 'portrait']],
  ['an inherited rotation', () => pdf(1, { inherited: '/MediaBox [0 0 842 595] /Rotate -90' }), ['portrait']],
  ['a later revision', () => revised(plain), ['portrait', 'portrait']],
])('a PDF with %s opens', async (_, make, pages) => {
  expect(english(await examinePdf(make()))).toEqual({ pages });
});

test.each([
  ['a user password', () => qpdf(plain, '--encrypt', 'user', 'owner', '256'), 'needs a password'],
  [
    'a user password and object streams',
    () => qpdf(plain, '--object-streams=generate', '--encrypt', 'user', 'owner', '256'),
    'needs a password, or is damaged',
  ],
  ['no bytes', () => Buffer.alloc(0), 'is empty'],
  ['other content', () => Buffer.from('<html>'), 'is not a PDF'],
  ['no pages', () => pdf(0), 'has no pages'],
  [
    'a later revision that is cut off',
    () => revised(plain).subarray(0, plain.length + 40),
    'is cut off before its end',
  ],
  ['a lost page', () => edited(plain, '6 0 obj', '6 0 xxx'), 'is damaged: only 2 of its 3 pages are there'],
  ['lost content', () => edited(plain, '3 0 obj', '3 0 xxx'), 'is damaged on page 1'],
  ['scrambled content', () => scrambled(qpdf(plain)), 'is damaged on page 1'],
  [
    'a resource lost from its middle',
    () => edited(plain, /4 0 obj.*?endobj\n/s, ''),
    expect.stringContaining('damaged'),
  ],
])('a PDF with %s is damaged', async (_, make, damage) => {
  expect(english(await examinePdf(make()))).toEqual({ damage });
});

const xfa = (xml, fields = '', catalog = '') =>
  pdfOf({
    catalog: `/AcroForm << /Fields [${fields}] /XFA [(config) 5 0 R] >> ${catalog}`,
    more: [stream(xml, ''), '<< /T (a) >>'],
  });

test.each([
  ['that needs rendering', xfa('<xdp/>', '', '/NeedsRendering true'), true],
  ['that says so in its own settings alone', xfa('<dynamicRender>required</dynamicRender>'), true],
  [
    'that says so with an attribute and line breaks',
    xfa('<dynamicRender lock="1"\n>required</dynamicRender\n>'),
    true,
  ],
  ['whose settings forbid it', xfa('<dynamicRender>forbidden</dynamicRender>'), false],
  ['whose setting is damaged', xfa('<dynamicRender lock="1>required</dynamicRender>'), false],
  ['that is static', xfa('<dynamicRender>forbidden</dynamicRender>', '6 0 R'), false],
  ['that has been flattened', xfa('<xdp/>'), false],
])('an XFA form %s is refused only if it has no pages of its own', async (_, bytes, isRefused) => {
  expect(english(await examinePdf(bytes))).toEqual(
    isRefused ? { damage: expect.stringContaining('dynamic XFA form') } : { pages: ['portrait', 'portrait'] },
  );
});

test.each(PDF_BOMBS)(
  'a PDF with %s is refused with the limit, and the one beside it is not',
  async (_, make, limit) => {
    expect(
      await Promise.all(
        [make(), qpdf(plain, '--object-streams=generate')].map((bytes) => examinePdf(bytes).then(english)),
      ),
    ).toEqual([{ damage: expect.stringContaining(`is past the limit of ${limit}`) }, { pages: upright }]);
  },
);

test.each([
  ['an object stream of 7 MB', { pageTree: (text) => packed(text, (all) => inflatingTo(7, all)) }],
  [
    'an object stream in hex',
    {
      pageTree: (text) =>
        packed(text, (all) => `${inflatingTo(1, all).toString('hex')}>`, '[/ASCIIHexDecode /FlateDecode]'),
    },
  ],
  ['99 MB of content that its pages share', { page: '/Contents 5 0 R', more: [stream(inflatingTo(99))] }],
  [
    'an image of 1 GB, which we never unpack',
    {
      page: '/Resources << /XObject << /I 5 0 R >> >>',
      more: [stream(inflatingTo(1000), '/Subtype /Image /Filter /FlateDecode')],
    },
  ],
])('a PDF with %s is within the limits', async (_, parts) => {
  expect(english(await examinePdf(pdfOf(parts)))).toEqual({ pages: ['portrait', 'portrait'] });
});

test('no cut before the last table passes for a whole PDF', async () => {
  for (const whole of [plain, qpdf(plain, '--linearize')]) {
    for (let length = 0; length < whole.lastIndexOf('endobj'); length += 7) {
      expect(english(await examinePdf(whole.subarray(0, length))), `cut at ${length}`).toHaveProperty(
        'damage',
      );
    }
  }
});

describe.skipIf(!SAMPLES)('the public samples', () => {
  test.each(expectedOfSamples('.pdf'))('%s is read as pdfinfo reads it', async (path, { pagesPdfinfo }) => {
    const facts = english(await examinePdf(sample(path)));
    expect(facts.pages?.length ?? facts.damage).toBe(pagesPdfinfo ?? 'needs a password');
  });
});
