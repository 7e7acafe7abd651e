import { expect, test } from 'vitest';
import { defaultProcedure } from '../../../../../functions/letters/config/schema.js';
import { readControl } from '../../../../../functions/letters/formats/control.js';
import { generateKey } from '../../../../../functions/letters/formats/keys.js';
import { findingsOf } from '../../../../../functions/letters/rules/check-package.js';
import { inspectPackage } from '../../../../../functions/letters/steps/intake/inspect-package.js';
import { diskScratch } from '../../../../../functions/shared/adapters/disk-scratch.js';
import { describeFinding } from '../../../../../functions/shared/findings.js';
import { fileWith, streamOf } from '../../../../support/files.js';
import { bfjPackage, letter, pdf, tableText } from '../../../../support/packages.js';
import { gnupg, infoZip } from '../../../../support/programs.js';

const tools = gnupg();
const key = await generateKey('Gateway', 'gateway@example.org');
const keyFile = fileWith(key.toPublic().armor());

async function inspect(
  parcel,
  { control = parcel.control(), archive = infoZip(parcel.files), size = 1, scratch = diskScratch } = {},
) {
  const incoming = {
    // The tests' PDFs have no text.
    procedure: defaultProcedure(parcel.procedure, {
      print: { preflight: { address: 'off', fileNumber: 'off' } },
    }),
    name: parcel.name,
    claims: readControl(control),
  };
  const encrypted = { size, content: streamOf(tools.encrypt(archive, keyFile)) };
  const report = await inspectPackage({ incoming, encrypted, keys: [key], scratch });
  return {
    ...report,
    lines: findingsOf(report).map((finding) => describeFinding(finding).replaceAll(parcel.name, 'P')),
  };
}

test('the size is checked before the count, and the answer gives what was found', async () => {
  const parcel = bfjPackage([letter()]);
  const { ack, content } = await inspect(parcel, { control: parcel.control({ size: 1, count: 1 }) });
  expect([ack, content]).toEqual([
    {
      fileName: `${parcel.name}.zip.gpg`,
      tableBytes: parcel.files[parcel.table].length,
      fileCount: 2,
      status: 3,
    },
    undefined,
  ]);
});

test('with no TSV it is status 3, size 0 and error 99, even if the control file says 0', async () => {
  const parcel = bfjPackage([letter()]);
  delete parcel.files[parcel.table];
  expect(await inspect(parcel, { control: parcel.control({ size: 0 }) })).toMatchObject({
    ack: { status: 3, tableBytes: 0, fileCount: 1 },
    lines: ['P.TSV: is not in the package (error 99)'],
  });
});

test('line 1 of the control file may lack .gpg; another name is a warning', async () => {
  const parcel = bfjPackage([letter()]);
  const naming = async (name) =>
    (await inspect(parcel, { control: Buffer.from(String(parcel.control()).replace(/.*/, name)) })).lines;
  expect(await naming(`${parcel.name}.ZIP`)).toEqual([]);
  expect(await naming('other.zip')).toEqual([
    'P.zip.ctrl line 1: names "other.zip", not P.zip.gpg (warning)',
  ]);
});

test('a package over 1 GiB is status 2, with the limit named', async () => {
  expect(await inspect(bfjPackage([letter()]), { size: 2 ** 30 + 1 })).toMatchObject({
    ack: { status: 2, tableBytes: 0, fileCount: 0 },
    lines: ['P.zip.gpg: the package is past the limit of 1 GiB for an encrypted package'],
  });
});

test('a failing disk is never an answer to the partner', async () => {
  const failure = Object.assign(new Error('EIO'), { syscall: 'read' });
  const scratch = (content, use) =>
    diskScratch(content, (file) => use({ ...file, read: () => Promise.reject(failure) }));
  await expect(inspect(bfjPackage([letter()]), { scratch })).rejects.toBe(failure);
});

test('the digest follows names and contents, and not the packing', async () => {
  const parcel = bfjPackage([letter()]);
  const digestOf = async (files, ...options) =>
    (await inspect(parcel, { archive: infoZip(files, ...options) })).content.digest;
  const wrapped = Object.fromEntries(
    Object.entries(parcel.files)
      .reverse()
      .map(([name, content]) => [`folder/${name}`, content]),
  );
  const digest = await digestOf(parcel.files);
  expect(await digestOf(wrapped, '-0')).toBe(digest);
  expect(await digestOf({ ...parcel.files, [parcel.rows[0].docNameBfj]: pdf(2, { noise: 1 }) })).not.toBe(
    digest,
  );
});

test('UTF-8 where ANSI is set gives the right text, with a warning', async () => {
  const parcel = bfjPackage([letter({ empfName: 'Łukasz Müller' })]);
  parcel.files[parcel.table] = Buffer.from(tableText(parcel.rows));
  const { content, lines } = await inspect(parcel);
  expect(content.letters[0].fields.empfName).toBe('Łukasz Müller');
  expect(lines).toEqual([
    'P.TSV: is in utf-8 and was read as such, but EHUG is set to windows-1252 (warning)',
  ]);
});

test("files without a row are reported by name, and no row takes another's PDF", async () => {
  const parcel = bfjPackage([
    letter({ docIdBfj: '1', docNameBfj: '2.pdf' }),
    letter({ docIdBfj: '2', docNameBfj: 'gone.pdf' }),
    letter({ docIdBfj: '3', docNameBfj: '3' }),
  ]);
  for (const name of ['gone.pdf', '3']) delete parcel.files[name];
  Object.assign(parcel.files, { '3.pdf': pdf(), 'x\x1b[2J.pdf': pdf(), 'notes.txt': '' });
  expect((await inspect(parcel)).lines.sort()).toEqual([
    'P.TSV line 3, docNameBfj: gone.pdf is not in the package (error 1)',
    'P.TSV line 4, docNameBfj: names no PDF in the package, so 3.pdf is taken, after docIdBfj (warning)',
    'notes.txt: is neither a letter nor the metadata file, and is left out (warning)',
    'x\uFFFD[2J.pdf: has no row in P.TSV (error 2)',
  ]);
});

test('of rows with one identity only the first that can be printed goes out', async () => {
  const rows = [
    letter({ docIdBfj: '1', pdfLayout: '' }),
    letter({ docIdBfj: '1', docNameBfj: 'a.pdf' }),
    letter({ docIdBfj: '1 ', docNameBfj: 'b.pdf' }),
    letter({ docIdBfj: '', docNameBfj: 'c.pdf' }),
  ];
  const { content } = await inspect(bfjPackage(rows));
  expect(content.letters.map(({ hold }) => hold?.reason)).toEqual([
    undefined,
    undefined,
    'is the same as in line 3',
    expect.stringContaining('is empty'),
  ]);
});

test("a row that names another row's PDF is held", async () => {
  const { content } = await inspect(
    bfjPackage([letter({ docIdBfj: '2', docNameBfj: '1.pdf' }), letter({ docIdBfj: '1' })]),
  );
  expect(content.letters.map(({ hold }) => hold?.reason)).toEqual([
    'names the same PDF as line 3',
    undefined,
  ]);
});
