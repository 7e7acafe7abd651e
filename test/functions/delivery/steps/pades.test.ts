// Sealed PDFs, as pdfsig, pyHanko, qpdf and Poppler's renderer see them.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { signingKeyFrom } from '../../../../functions/delivery/adapters/pem-key.js';
import { readBildmarke } from '../../../../functions/delivery/formats/pdf/bildmarke.js';
import { fileWith, folderWith, SAMPLES } from '../../../support/files.js';
import { pyHanko } from '../../../support/pyhanko/index.js';
import {
  authority,
  byQpdf,
  differences,
  ECDSA,
  pictures,
  plainPdf,
  RSA,
  SAMPLE_PDFS,
  sealed,
  textIn,
  validByPdfsig,
} from '../../../support/seals.js';

const peer = await pyHanko();
const TRUST = [RSA.certificateFile, ECDSA.certificateFile];
const verdicts = async (pdf, trust = TRUST) =>
  (await peer.validate(pdf, trust)).map(({ isValid }) => isValid);
const FULL = '60 60 480 740 re f';

/** Seals a PDF twice, and has each judge look. Returns where the first block went. */
async function judged(pdf) {
  const { content, page, isOwnPage } = await sealed(pdf);
  expect(content.subarray(0, pdf.length).equals(pdf)).toBe(true);
  expect(textIn(content)).toContain('Dieses Dokument wurde amtssigniert.');
  const changes = differences(pdf, content);
  expect(changes).toMatchObject([{ page, covered: 0 }]);
  const [block] = changes;
  expect(block.right - block.left).toBeGreaterThan(4 * (block.bottom - block.top));

  const twice = (await sealed(content, { key: ECDSA.key })).content;
  expect(validByPdfsig(twice)).toBe(2);
  expect(await verdicts(twice)).toEqual([true, true]);
  expect(spawnSync('qpdf', ['--check', fileWith(twice)]).status).toBe(0);
  return { ...block, isOwnPage, content };
}

describe.skipIf(!SAMPLES)('the samples', () => {
  const REFUSED = { 'libreoffice-writer-password.pdf': /is encrypted/, 'xfa-form.pdf': /dynamic XFA form/ };
  test('are there', () => expect(SAMPLE_PDFS.length).toBeGreaterThan(10));
  test.each(SAMPLE_PDFS)('%s', (name, pdf) =>
    REFUSED[name] ? expect(sealed(pdf)).rejects.toThrow(REFUSED[name]) : judged(pdf),
  );
});

describe('the block', () => {
  test.each([0, 90, 180, -90])(
    'stands upright beside the content of a cropped page that is turned by %i',
    async (angle) => {
      const tree = `/MediaBox[-100 -100 900 1100]/CropBox[100 50 695 892]/Rotate ${angle}`;
      const { isOwnPage, content } = await judged(plainPdf({ tree, content: '380 450 40 40 re f' }));
      expect(isOwnPage).toBe(false);
      const words = String(execFileSync('pdftotext', ['-bbox', fileWith(content), '-']));
      const [label, note, next] = ['Datum/Zeit-UTC', 'Dieses', 'Dokument'].map((word) =>
        new RegExp(`xMin="(.*?)" yMin="(.*?)".*>${word}<`).exec(words).slice(1).map(Number),
      );
      expect([note[1] > label[1], next[0] > note[0]]).toEqual([true, true]);
    },
  );

  test('goes 20 pt below the content, and above a footer', async () => {
    const { top } = await judged(plainPdf({ content: '60 542 300 200 re 290 100 15 10 re f' }));
    expect(Math.abs(top * 2 - 320)).toBeLessThanOrEqual(3);
  });

  test.each([
    [
      'a full page, of which it inherits nothing',
      { content: FULL, tree: '/MediaBox[0 0 595 842]/Rotate 90' },
    ],
    ['a gap in the middle of the text', { content: '60 700 300 80 re 60 90 300 250 re f' }],
    [
      'an empty field',
      {
        page: '/Annots[5 0 R]',
        catalog: '/AcroForm<</Fields[5 0 R]>>',
        more: ['<</Subtype/Widget/FT/Tx/T(Amtssignatur)/Rect[60 60 500 690]>>'],
      },
    ],
    ['a page too small to read it on', { content: '', tree: '/MediaBox[0 0 200 300]' }],
  ])('gets a page of its own after %s', async (_, parts) => {
    expect(await judged(plainPdf(parts))).toMatchObject({ page: 2, isOwnPage: true, top: 25 });
  });

  test('is seen in a form that has its fields drawn anew', () =>
    judged(plainPdf({ catalog: '/AcroForm<</Fields[]/NeedAppearances true>>' })));

  test('names the signer, the time and where to verify, in embedded fonts', async () => {
    const verificationUrl = 'https://www.example.gv.at/pruefen';
    const { content } = await sealed(plainPdf(), {
      time: new Date('2027-03-04T05:06:07.890Z'),
      verificationUrl,
    });
    for (const part of [
      'Mag. Jiří Größing',
      '2027-03-04T05:06:07Z',
      'https://www.signaturpruefung.gv.at',
      verificationUrl,
      '§ 20',
    ])
      expect(textIn(content)).toContain(part);
    expect(String(execFileSync('pdffonts', [fileWith(content)])).match(/Arimo.* yes yes yes/g)).toHaveLength(
      2,
    );
  });

  test('claims no public document in private law, and names the body if there is no common name', async () => {
    const text = textIn((await sealed(plainPdf(), { privateLaw: true, key: ECDSA.key })).content);
    expect(text).toMatch(/Land Kärnten.*amtssigniert\./);
    expect(text).not.toContain('§ 20');
  });

  const image = (alpha = 1) =>
    sharp({ create: { width: 20, height: 20, channels: 4, background: { r: 0, g: 0, b: 0, alpha } } });
  test.each([
    ['a PNG', () => image().removeAlpha().png(), 0],
    ['a PNG with a palette', () => image().png({ palette: true }), 0],
    ['a half transparent PNG', () => image(0.5).png(), 127],
    ['a grey JPEG', () => image().removeAlpha().toColourspace('b-w').jpeg(), 0],
  ])('shows %s as the Bildmarke', async (_, made, grey) => {
    const { content } = await sealed(plainPdf({ content: '' }), {
      bildmarke: readBildmarke(await made().toBuffer()),
    });
    const [{ width, greys }] = pictures(content);
    expect(Math.abs(greys[42 * width + 42] - grey)).toBeLessThan(10);
    expect(content.includes('/SMask')).toBe(false);
  });

  test('takes no other image', async () => {
    for (const made of [
      image().gif(),
      image().toColourspace('cmyk').jpeg(),
      image().png({ progressive: true }),
    ]) {
      const file = await made.toBuffer();
      expect(() => readBildmarke(file)).toThrow('the Bildmarke must be');
    }
  });
});

describe('an earlier signature', () => {
  test.each([
    ['object streams', () => byQpdf(plainPdf(), '--object-streams=generate')],
    ['a linearized file', () => byQpdf(plainPdf(), '--linearize')],
    [
      'long numbers and odd names',
      () => plainPdf({ page: '/MediaBox[0 0 595.303937007874 841.889763779528]/Gr#C3#BCn#20x 0.5' }),
    ],
    [
      'arrays that are objects',
      () => plainPdf({ page: '/Annots 5 0 R', catalog: '/AcroForm<</Fields 6 0 R>>', more: ['[]', '[]'] }),
    ],
    ['a full page, with the small block in its margin', () => plainPdf({ content: FULL })],
    [
      'a last page with no room at all',
      () => byQpdf(plainPdf(), '--pages', '.', fileWith(plainPdf({ content: '0 0 595 842 re f' })), '--'),
    ],
  ])('by pyHanko stays valid: %s', async (_, made) => {
    const signed = (await peer.sign(made(), RSA)).content;
    const { content, isOwnPage } = await sealed(signed);
    expect([isOwnPage, validByPdfsig(content), await verdicts(content)]).toEqual([false, 2, [true, true]]);
    expect(differences(signed, content)).toMatchObject([{ covered: 0 }]);
  });

  test('stays intact where only a new page has room, which is reported', async () => {
    const result = await sealed((await peer.sign(plainPdf({ content: '0 0 595 842 re f' }), RSA)).content);
    expect(result).toMatchObject({ isOwnPage: true, wasSigned: true });
    expect(await peer.validate(result.content, TRUST)).toMatchObject([
      { isIntact: true, changes: 'OTHER' },
      { isValid: true },
    ]);
  });
});

test('a linearized file is added to, and not written again', () =>
  judged(byQpdf(plainPdf(), '--linearize', '--object-streams=generate')));

test('a page with inline annotations and a tiny number takes two seals', () =>
  judged(plainPdf({ page: '/Annots[<</Subtype/Link/Border[0 0 0]/Rect[0.0000001 800 90 820]>>]' })));

test('a file with hybrid cross-references, as Word writes them, gets no number twice', async () => {
  const table = String(plainPdf({ catalog: '/Lang 6 0 R' }));
  const hidden =
    '\n5 0 obj\n<</Type/ObjStm/N 1/First 4/Length 11>>\nstream\n6 0 (de-AT)\nendstream\nendobj\n';
  const at = (offset) => offset.toString(16).padStart(4, '0');
  const rows = `01${at(table.length + 1)}0002000500 01${at(table.length + hidden.length)}00>`;
  const stream = `7 0 obj\n<</Type/XRef/Size 8/Index[5 3]/W[1 2 1]/Filter/ASCIIHexDecode/Length ${rows.length}>>\nstream\n${rows}\nendstream\nendobj\n`;
  const trailer = `<</Size 8/Root 1 0 R/Prev ${/(\d+)\n%%EOF/.exec(table)[1]}/XRefStm ${table.length + hidden.length}>>`;
  const body = table + hidden + stream;
  const { content } = await sealed(
    Buffer.from(`${body}xref\n0 0\ntrailer\n${trailer}\nstartxref\n${body.length}\n%%EOF`),
  );
  expect(validByPdfsig(content)).toBe(1);
  expect(
    Math.min(...String(content.subarray(body.length)).match(/^\d+(?= 0 obj\n<<\/Type \/(Font|Sig|Annot))/gm)),
  ).toBeGreaterThan(7);
});

test('both judges notice a change', async () => {
  const { content } = await sealed(plainPdf());
  content.write('61', content.indexOf('60 700'));
  expect([validByPdfsig(content), await verdicts(content)]).toEqual([0, [false]]);
});

test.each([
  ['RSA', RSA],
  ['ECDSA', ECDSA],
])('a time-stamp on %s is one that pyHanko trusts', async (_, { key }) => {
  const { timeStamp, certificateFile } = await authority();
  const { content } = await sealed(plainPdf(), { key, timeStamp });
  expect(await peer.validate(content, [...TRUST, certificateFile])).toMatchObject([
    { isValid: true, isStamped: true },
  ]);
});

test('the room grows for a big time-stamp', async () => {
  const token = Buffer.concat([Buffer.of(0x04, 0x82, 0x50, 0), Buffer.alloc(0x5000, 7)]);
  const { content } = await sealed(plainPdf(), { timeStamp: async () => token });
  expect([validByPdfsig(content), content.includes(token.toString('hex'))]).toEqual([1, true]);
});

test("a certificate's CAs go along, so that their root is enough", async () => {
  const cwd = folderWith();
  const issue = (name, issuer, usage) => {
    const line = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout ${name}.key -out ${name}.pem -subj /CN=${name} -addext keyUsage=${usage}`;
    execFileSync('openssl', `${line}${issuer ? ` -CA ${issuer}.pem -CAkey ${issuer}.key` : ''}`.split(' '), {
      cwd,
      stdio: 'pipe',
    });
  };
  issue('root', undefined, 'keyCertSign');
  issue('middle', 'root', 'keyCertSign');
  issue('leaf', 'middle', 'nonRepudiation');
  const pem = ['leaf.key', 'leaf.pem', 'middle.pem'].map((name) => readFileSync(join(cwd, name))).join('');
  const { content } = await sealed(plainPdf(), { key: signingKeyFrom(pem, 'the chain') });
  expect(await verdicts(content, [join(cwd, 'root.pem')])).toEqual([true]);
});

function bomb() {
  const data = deflateSync(Buffer.alloc(9_000_000)).toString('latin1');
  const xref = `1 0 obj\n<</Type/XRef/Size 2/W[1 2 1]/Filter/FlateDecode/Length ${data.length}>>\nstream\n${data}\nendstream\nendobj`;
  return Buffer.from(`%PDF-1.7\n${xref}\nstartxref\n9\n%%EOF`, 'latin1');
}

test.each([
  ['nothing', () => Buffer.alloc(0), /does not begin as a PDF/],
  ['a file that is cut off', () => plainPdf().subarray(0, 300), /cut off/],
  [
    'wrong cross-references',
    () => Buffer.from(String(plainPdf()).replace(/startxref\n\d+/, 'startxref\n7')),
    /damaged/,
  ],
  ['a missing page', () => Buffer.from(String(plainPdf()).replace('Count 1', 'Count 2')), /damaged/],
  ['only an owner password', () => byQpdf(plainPdf(), '--encrypt', '', 'owner', '256', '--'), /encrypted/],
  ['a certified PDF', async () => (await peer.sign(plainPdf(), RSA, { certify: true })).content, /DocMDP/],
  [
    'a PDF that a signature locks',
    async () => (await peer.sign(plainPdf(), RSA, { lock: true })).content,
    /DocMDP/,
  ],
  ['a name that cannot be kept', () => plainPdf({ page: '/Gr#FCn 1' }), /not in UTF-8/],
  ['a stream that unpacks past the limit', bomb, /past the limit of 8 MB/],
])('%s is refused with its cause', async (_, made, cause) => {
  await expect(sealed(await made())).rejects.toMatchObject({
    code: 301,
    message: expect.stringMatching(cause),
  });
});
