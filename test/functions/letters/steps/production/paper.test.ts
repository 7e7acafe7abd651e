// The paper equals the original. Poppler, Ghostscript and libdmtx are the judges.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { examinePdf } from '../../../../support/examine.js';
import { fileWith, SAMPLES, sample } from '../../../../support/files.js';
import { drawing, onePage, plainStream, textAt, withAnnotations } from '../../../../support/one-page.js';
import { letter } from '../../../../support/packages.js';
import {
  dataMatrixIn,
  differences,
  PRINTERS,
  printed,
  SID,
  sheetsOf,
} from '../../../../support/print-jobs.js';
import { qpdf, textOfPages } from '../../../../support/programs.js';

async function jobOf(document) {
  const { pages } = await examinePdf(document);
  return printed(letter({ pzuBc: '', pdfLayout: pages.map(() => '1HD').join() }), document);
}

async function printedAlone(document, printers) {
  const { pages } = await examinePdf(document);
  const turns = pages.flatMap((lies, index) => (lies === 'landscape' ? [`--rotate=+270:${index + 1}`] : []));
  const byPrinter = await sheetsOf(qpdf(document, '--warning-exit-0', ...turns), printers);
  for (const sheets of byPrinter) expect(sheets).toHaveLength(pages.length);
  return byPrinter;
}

/** For each printer, the differences on each page between `expected` alone and the job of `document`. */
async function compared(document, { expected = document, printers = PRINTERS, originals = undefined } = {}) {
  originals ??= await printedAlone(expected, printers);
  const copies = await sheetsOf(await jobOf(document), printers);
  return printers.flatMap((printer, by) =>
    originals[by].flatMap((original, index) => {
      const count = differences(original, copies[by][index]);
      return count > 0 ? `${printer}, page ${index + 1}: ${count} pixels` : [];
    }),
  );
}

const wordsOf = (document) => textOfPages(document)[0].split(/\s+/).filter(Boolean).sort();
const NOTICE = textAt(25, 120, 'Bescheid');
const DRAFT = textAt(25, 200, 'ENTWURF', 60);

test('the comparison sees a small word that is missing, and one that has moved by 2 mm', async () => {
  const expected = onePage(NOTICE + textAt(25, 150, 'nicht', 8));
  expect(await compared(onePage(NOTICE), { expected })).toHaveLength(2);
  expect(await compared(onePage(NOTICE + textAt(25, 152, 'nicht', 8)), { expected })).toHaveLength(2);
});

describe.skipIf(!SAMPLES)('each public sample prints in its job as it does alone', () => {
  const all = SAMPLES
    ? readdirSync(SAMPLES, { recursive: true }).filter((path) => path.endsWith('.pdf'))
    : [];
  // Ghostscript prints this form's fields empty, though it asks for new appearances. The job has the values.
  const FORM = 'pdf/libreoffice-form.pdf';
  test.each(all.filter((path) => !path.includes('password')))('%s', async (path) => {
    expect(await compared(sample(path), { printers: path === FORM ? ['Poppler'] : PRINTERS })).toEqual([]);
  });

  test('and a form has each value and label once', async () => {
    const form = sample(FORM);
    expect(wordsOf(form)).toContain('Alice');
    expect(wordsOf(await jobOf(form))).toEqual(wordsOf(form));
  });
});

describe('layers', () => {
  const printers = ['Ghostscript'];
  let originals = [];
  beforeAll(async () => {
    originals = await printedAlone(onePage(NOTICE), printers);
  });

  const layer = (usage = '') => `<< /Type /OCG /Name (Ebene) ${usage} >>`;
  const forPaper = (state) => layer(`/Usage << /Print << /PrintState /${state} >> >>`);
  /** The layer /Off is object 6, /On is 7, and /Rule and /X are 8 and 9. */
  const layered = (
    content,
    { layers = [layer(), layer()], defaults = '/OFF [6 0 R]', rule = 'null', x = 'null' } = {},
  ) =>
    onePage(content, {
      catalog: `/OCProperties << /OCGs [6 0 R 7 0 R] /D << ${defaults} >> >>`,
      resources: '/Properties << /Off 6 0 R /On 7 0 R /Rule 8 0 R /Aus#20 6 0 R >> /XObject << /X 9 0 R >>',
      more: [...layers, rule, x],
    });
  const on = (name, content) => `/OC /${name} BDC ${content} EMC\n`;
  const rule = (entries) => ({ rule: `<< /Type /OCMD ${entries} >>` });
  const BOTH = on('On', NOTICE) + on('Off', DRAFT);
  const IMAGE = 'q 300 0 0 300 100 100 cm BI /W 8 /H 1 /BPC 8 /CS /G ID \0EMC (\0\0 EI Q';

  test.each([
    ['that is off', layered(BOTH)],
    ['that is off as all are by default', layered(BOTH, { defaults: '/BaseState /OFF /ON [7 0 R]' })],
    [
      'for the screen only, beside one for paper only',
      layered(BOTH, {
        layers: [forPaper('OFF'), forPaper('ON')],
        defaults: '/OFF [7 0 R] /AS [<< /Event /Print /Category [/Print] /OCGs [6 0 R 7 0 R] >>]',
      }),
    ],
    [
      'that is off, with a state for paper that nothing asks for',
      layered(BOTH, { layers: [forPaper('ON'), forPaper('OFF')] }),
    ],
    [
      'after an image in ASCII85',
      layered(`q 0 0 0 0 0 0 cm BI /W 12 /H 1 /BPC 8 /CS /G /F /A85 ID !!!EI\n!!!!!(!!!!~> EI Q ${BOTH}`),
    ],
    [
      'beside a damaged form that is never drawn',
      layered(BOTH, { x: plainStream('x\x9c\xff\xff', '/Subtype /Form /Filter /FlateDecode') }),
    ],
    ['with a blank in its key', layered(NOTICE + on('Aus#20', DRAFT))],
    [
      'around one that is on, and around tags',
      layered(NOTICE + on('Off', `/P << /A (EMC) >> BDC EMC ${on('On', DRAFT)}${DRAFT}`)),
    ],
    ['over two streams', layered([`${NOTICE}/OC /Off BDC`, `${DRAFT}EMC`])],
    ['that is never ended', layered(`${NOTICE}/OC /Off BDC ${DRAFT}`)],
    [
      'with paths, an image and a form',
      layered(on('Off', `0 0 300 300 re B ${IMAGE} /X Do`) + NOTICE, { x: drawing(DRAFT) }),
    ],
    ['that a form belongs to', layered(`${NOTICE}/X Do`, { x: drawing(DRAFT, '/OC 6 0 R') })],
    [
      'inside a form',
      layered(`${NOTICE}/X Do`, { x: plainStream(on('Off', DRAFT), '/Subtype /Form /BBox [0 0 595 842]') }),
    ],
    [
      'by a rule that needs all on',
      layered(NOTICE + on('Rule', DRAFT), rule('/OCGs [6 0 R 7 0 R] /P /AllOn')),
    ],
    [
      'beside a rule that needs it off',
      layered(on('Rule', NOTICE) + on('Off', DRAFT), rule('/OCGs 6 0 R /P /AnyOff')),
    ],
    ['by an expression', layered(NOTICE + on('Rule', DRAFT), rule('/VE [/And 7 0 R [/Not 7 0 R]]'))],
  ])('a layer %s is not in the job', async (_, document) => {
    expect(await compared(document, { originals, printers })).toEqual([]);
    expect(wordsOf(await jobOf(document))).toEqual(['Bescheid']);
  });

  test('what follows a hidden layer keeps the place and the colour that it had', async () => {
    const line = `BT /F 30 Tf 40 TL 70 600 Td (eins) Tj ${on('Off', '(zwei) Tj')}(drei) Tj ${on('Off', "(vier) '")}(sechs) ' ET`;
    const document = layered(`${on('Off', '1 0 0 1 50 50 cm 1 g')}${DRAFT} 0 g ${line}`);
    expect(await compared(document, { printers: ['Poppler'] })).toEqual([]);
  });
});

describe('fields and comments', () => {
  const field = (entries, top = 400) =>
    `/Subtype /Widget /T (f${top}) /Rect [100 ${top - 30} 400 ${top}] ${entries}`;
  const text = (entries, top?) => field(`/FT /Tx /F 4 ${entries}`, top);
  const look = (words, entries = '') =>
    drawing(`BT /F 14 Tf 2 10 Td (${words}) Tj ET`, entries, '0 0 300 30');
  const stamp = (flags) => `/Subtype /Stamp /F ${flags} /Rect [100 370 400 400] /AP << /N 7 0 R >>`;
  const NEW = { form: '/NeedAppearances true' };

  test.each([
    [
      'a field for the screen only',
      [text('/V (Betrag)'), field('/FT /Tx /F 0 /V (BILDSCHIRM)', 300)],
      NEW,
      'Betrag',
    ],
    ['a field with no appearance', [text('/V (Müller)')], {}, 'Müller'],
    [
      'a read-only one, on the right and in a frame',
      [text('/V (Betrag) /Ff 1 /Q 2 /BS << /W 1 >> /MK << /BC [0] /BG [0.9] >>')],
      NEW,
      'Betrag',
    ],
    [
      'an appearance that is out of date',
      [text('/V (neu) /AP << /N 7 0 R >>')],
      { ...NEW, more: [look('alt')] },
      'neu',
    ],
    [
      'an appearance that formats the value',
      [text('/V (25) /AP << /N 7 0 R >>')],
      { more: [look('25,00')] },
      '25,00',
    ],
    [
      'a value in its parent',
      [text('/Parent 7 0 R')],
      { ...NEW, more: ['<< /T (p) /V (Betrag) /Kids [6 0 R] >>'] },
      'Betrag',
    ],
    ['several lines', [text('/Ff 4096 /DA (/F 10 Tf 0 g) /V (eins\\rzwei)')], NEW, 'eins zwei'],
    ['a box for each character', [text('/Ff 16777216 /MaxLen 4 /V (AB)')], NEW, 'A B'],
    [
      'a turned field',
      ['/Subtype /Widget /T (t) /FT /Tx /F 4 /Rect [100 100 130 400] /MK << /R 90 >> /V (quer)'],
      NEW,
      'quer',
    ],
    ['a choice', [field('/FT /Ch /Ff 131072 /F 4 /V (Bonn) /Opt [(Kiel) (Bonn)]')], NEW, 'Bonn'],
    ['a button', [field('/FT /Btn /Ff 65536 /F 4 /MK << /CA (Senden) >>')], NEW, 'Senden'],
    [
      'a ticked box',
      [field('/FT /Btn /F 4 /V /Ja /AS /Ja /AP << /N << /Ja 7 0 R /Off 8 0 R >> >>')],
      { more: [look('ja'), look('nein')] },
      'ja',
    ],
    ['a stamp for paper only', [stamp(4 + 32)], { more: [look('KOPIE')] }, 'KOPIE'],
    ['a stamp with a matrix', [stamp(4)], { more: [look('KOPIE', '/Matrix [-2 0 0 -2 7 7]')] }, 'KOPIE'],
    ['a stamp for the screen only', [stamp(0)], { more: [look('KOPIE')] }, ''],
    ['a hidden stamp', [stamp(4 + 2)], { more: [look('KOPIE')] }, ''],
    [
      'a field on a turned page of A3',
      [text('/V (Betrag)')],
      { ...NEW, page: '/MediaBox [0 0 842 1191] /Rotate 90' },
      'Betrag',
    ],
  ])('%s prints as in the original', async (_, annotations, options, words) => {
    const document = withAnnotations(annotations, options);
    expect(await compared(document, { printers: ['Poppler'] })).toEqual([]);
    expect(wordsOf(await jobOf(document))).toEqual(`Bescheid ${words}`.trim().split(' ').sort());
  });

  test('a value that a script has formatted stays so', async () => {
    const formatted = text('/V (2500.5) /AA << /F << /S /JavaScript /JS () >> >> /AP << /N 7 0 R >>');
    const document = withAnnotations([formatted], { ...NEW, more: [look('2.500,50')] });
    expect(wordsOf(await jobOf(document))).toEqual(['2.500,50', 'Bescheid']);
  });

  test('text shows through a highlight, and a stamp is cut off where its page is', async () => {
    const highlight = '/Subtype /Highlight /F 4 /BM /Multiply /Rect [60 495 200 520] /AP << /N 8 0 R >>';
    const document = withAnnotations([highlight, stamp(4).replace('7 0 R', '9 0 R')], {
      page: '/CropBox [0 385 595 842]',
      more: [drawing('1 1 0 rg 0 0 595 842 re f'), drawing('0 0 595 842 re f')],
    });
    expect(await compared(document, { printers: ['Poppler'] })).toEqual([]);
  });

  test('a comment does not cover the mark', async () => {
    const job = await jobOf(withAnnotations(['/Subtype /Square /F 4 /C [0] /IC [0] /Rect [0 350 99 450]']));
    expect(String(dataMatrixIn(job, 1, [3, 148, 11, 11]))).toBe(`${SID}001001000000`);
  });

  test('a comment with no appearance is left to the printer, in its new place', async () => {
    const ink =
      '/Subtype /Ink /F 4 /C [0] /BS << /W 1 >> /Rect [90 90 310 310] /InkList [[100 100 300 300 100 300]]';
    const document = withAnnotations([ink], { page: '/MediaBox [0 0 1191 842]' });
    expect(await compared(document)).toEqual([]);
  });

  test('a password stays hidden, a choice shows its words, and a stamp on a hidden layer is left out', async () => {
    const document = withAnnotations(
      [
        text('/Ff 8192 /V (geheim)'),
        field('/FT /Ch /Ff 131072 /F 4 /V (05) /Opt [[(05) (Bonn)]]', 300),
        '/Subtype /Stamp /F 4 /OC 10 0 R /Rect [100 70 400 100] /AP << /N 9 0 R >>',
      ],
      {
        more: [look('KOPIE'), '<< /Type /OCG /Name (E) >>'],
        catalog: '/OCProperties << /OCGs [10 0 R] /D << /OFF [10 0 R] >> >>',
      },
    );
    expect(wordsOf(await jobOf(document))).toEqual(['******', 'Bescheid', 'Bonn']);
  });
});

const CORNERS = '20 20 30 30 re 300 500 60 20 re f\n';

test.each([
  ['leaves its graphics state open', onePage(`${NOTICE}0.24 0 0 -0.24 0 842 cm q q 1 g`)],
  ['restores more than it has saved', onePage(`${NOTICE}Q Q 2 0 0 2 0 0 cm`), onePage(NOTICE)],
  ['leaves a clip', onePage(`${NOTICE}0 0 9 9 re W n q`)],
  ['ends within a text', onePage([NOTICE, 'BT /F 9 Tf 3 Tr (never ended']), onePage(NOTICE)],
  ['is black all over', onePage('0 0 595 842 re f')],
  ['has a CropBox', onePage(NOTICE + CORNERS, { page: '/CropBox [60 300 400 700]' })],
  [
    'is sized in pixels',
    onePage(`4.1667 0 0 4.1667 0 0 cm ${NOTICE}`, { page: '/MediaBox [0 0 2480 3508]' }),
  ],
  [
    'has a unit of its own',
    onePage(`0.1 0 0 0.1 0 0 cm ${NOTICE}`, { page: '/MediaBox [0 0 59.5 84.2] /UserUnit 10' }),
    onePage(NOTICE),
  ],
  [
    'is US Letter, and lies off its origin',
    onePage(NOTICE + CORNERS, { page: '/MediaBox [602 782 -10 -10]' }),
  ],
  ['is landscape', onePage(CORNERS, { page: '/MediaBox [0 0 842 595]' })],
  ['is upside down', onePage(NOTICE + CORNERS, { page: '/Rotate -180' })],
])(
  'a page that %s becomes A4, with its content and a readable mark in its place',
  async (_, document, expected = document) => {
    const job = await jobOf(document);
    expect(String(execFileSync('pdfinfo', [fileWith(job)]))).toMatch(
      /595.276 x 841.89 pts \(A4\)\nPage rot: +0/,
    );
    expect(String(dataMatrixIn(job, 1, [3, 148, 11, 11]))).toBe(`${SID}001001000000`);
    expect(await compared(document, { expected })).toEqual([]);
  },
);
