import { execFileSync } from 'node:child_process';
import { createWriteStream, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { describe, expect, test } from 'vitest';
import { sealTimeStamper } from '../../../functions/shared/adapters/time-stamp-authority.js';
import { sha256 } from '../../../functions/shared/digest.js';
import { collect } from '../../../functions/shared/drops/collect.js';
import { exchangeClient } from '../../../functions/shared/operations/client.js';
import { evidenceZip } from '../../../functions/shared/operations/evidence.js';
import { withoutDetails } from '../../../functions/shared/timelines/details.js';
import { poststelle } from '../../support/cli.js';
import { followNote, unpacked } from '../../support/evidence.js';
import { fileWith, folderWith } from '../../support/files.js';
import { FONTS } from '../../support/letters.js';
import { newSigner, SIGNER } from '../../support/memory/signer.js';
import { textOfPages } from '../../support/programs.js';
import { sealingServices, sealsOf } from '../../support/sealing.js';
import { authority } from '../../support/seals.js';

const tsa = await authority();
const timeStamp = sealTimeStamper({ evidence: { timeStamping: { url: tsa.url } } });
const signerFile = fileWith(await SIGNER.publicKey(), 'signer.pem');
const verify = (zip, ...options) => poststelle(['evidence', '--verify', zip, ...options]);

async function evidenceOn(services, id) {
  const zip = join(folderWith(), 'e.zip');
  const client = exchangeClient({ ...services, actor: 'test', fonts: FONTS });
  await pipeline(evidenceZip(client, await services.ledger.get(id), 'de'), createWriteStream(zip));
  return zip;
}

/** Two entries under the first seal, one under the second, and one under none. */
async function withHistory() {
  const services = await sealingServices({ timeStamp });
  for (const id of 'abcde') await services.note(id, 'taken', `from "Müller \\ Söhne"\n in  Dresden ${id}`);
  await services.note('c', 'printed');
  await services.nextDay();
  await services.note('c', 'served', 'in person');
  await services.nextDay();
  await services.note('c', 'closed');
  return services;
}

const services = await withHistory();
const zip = await evidenceOn(services, 'c');
const [first, second] = await sealsOf(services);
const pdfOf = (file) => textOfPages(readFileSync(join(unpacked(file), 'timeline.pdf'))).join(' ');

test('evidence verifies, and says since when each entry is protected', async () => {
  const run = await verify(zip, '--signer', signerFile, '--json');
  expect([run.code, run.json()]).toMatchObject([
    0,
    {
      isIntact: true,
      isSignerChecked: true,
      seals: [
        { number: 1, entries: 2, sealedAt: first.sealed, timeStampedAt: expect.any(String) },
        { number: 2, entries: 3, sealedAt: second.sealed },
      ],
      unsealed: [{ event: 'closed' }],
    },
  ]);
  expect(pdfOf(zip).match(/durch Siegel \d|Noch nicht versiegelt/g)).toEqual([
    'durch Siegel 1',
    'durch Siegel 1',
    'durch Siegel 2',
    'Noch nicht versiegelt',
  ]);
});

test('its note can be followed with openssl and sha256sum alone, and shows the key that --verify does', async () => {
  const said = followNote(unpacked(zip), tsa.certificateFile);
  expect(said).not.toMatch(/FEHLER|not found/);
  expect(said).toContain(`Zeilen 1 bis 2: versiegelt seit ${first.sealed}`);
  expect(said).toContain(`Zeilen 1 bis 3: versiegelt seit ${second.sealed}`);
  expect([/Verified OK/g, /Text: OK/g, /Verification: OK/g].map((ok) => said.match(ok).length)).toEqual([
    3, 2, 2,
  ]);
  const { stdout } = await verify(zip);
  expect(stdout).toContain(`/letters. Its key is ${said.slice(0, 64)}.\nWhose key that is was not checked`);
});

test('evidence from before the first seal is signed, verifies, and says that nothing is sealed yet', async () => {
  const fresh = await sealingServices();
  await fresh.note('a', 'taken');
  const early = await evidenceOn(fresh, 'a');
  expect(await verify(early)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Not sealed yet: \S+ taken/),
  });
  expect(followNote(unpacked(early))).not.toMatch(/FEHLER|versiegelt/);
});

test('after an erasure, evidence has no details, and the same seals', async () => {
  const erased = await withHistory();
  await erased.timelines.rewrite('c', (await erased.timelines.rowsOf('c')).map(withoutDetails));
  const later = await evidenceOn(erased, 'c');
  expect((await verify(later, '--json')).json()).toMatchObject({ isIntact: true, seals: [{}, {}] });
  expect(followNote(unpacked(later), tsa.certificateFile)).not.toContain('FEHLER');
  expect(String(execFileSync('unzip', ['-p', later]))).not.toContain('Dresden');
});

test('evidence on a timeline that was changed in the table says so, and does not verify', async () => {
  const changed = await withHistory();
  changed.tamper('c', (row, index) => (index === 1 ? { ...row, by: 'nobody' } : row));
  const later = await evidenceOn(changed, 'c');
  expect(await verify(later)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('not the one that was sealed'),
  });
  expect(pdfOf(later)).toContain('ACHTUNG');
});

test('a seal is made while the authority is down, and gets its time-stamp later', async () => {
  const own = await sealingServices({ timeStamp });
  const stamps = async () =>
    (await verify(await evidenceOn(own, 'a'), '--json')).json().seals.map((seal) => 'timeStampedAt' in seal);
  await own.note('a', 'taken');
  writeFileSync(join(tsa.folder, 'down'), '');
  await expect(own.nextDay()).rejects.toThrow('no time-stamp for a seal: HTTP 503');
  rmSync(join(tsa.folder, 'down'));
  expect(await stamps()).toEqual([false]);
  await own.step();
  expect(await stamps()).toEqual([true]);
});

test("a drop's evidence has the SHA-256 that was noted as it came in, also when the file is gone", async () => {
  const own = await sealingServices();
  const inbox = { id: 'x', prefix: 'letters/in/x/', conventions: [] };
  await own.exchangeBucket.write(`${inbox.prefix}odd.txt`, Buffer.from('content'));
  await collect(own, inbox);
  await collect(own, inbox, new Date('2100-01-01'));
  await collect(own, inbox, new Date('2100-01-01'));
  const [id] = await own.ledger.find('odd.txt', 1);
  await own.privateBucket.erase('letters/drops/');
  const folder = unpacked(await evidenceOn(own, id));
  expect(readFileSync(join(folder, 'chain.txt'), 'utf8')).toContain(`"sha256":["${sha256('content')}"]`);
  expect(JSON.parse(readFileSync(join(folder, 'record.json'), 'utf8')).files).toMatchObject([
    { fate: 'deleted', noted: `SHA-256 ${sha256('content')}` },
  ]);
});

describe('a forgery', () => {
  const edit = (path, from, to) => (folder) =>
    writeFileSync(join(folder, path), readFileSync(join(folder, path), 'utf8').replace(from, to));
  const sumAnew = (folder) => {
    const paths = readdirSync(folder, { recursive: true }).filter((path) => /^(?!SHA).*\./.test(path));
    writeFileSync(join(folder, 'SHA256SUMS'), execFileSync('sha256sum', paths, { cwd: folder }));
  };
  const signAnew = (signer) => async (folder) => {
    writeFileSync(join(folder, 'signer.pem'), await signer.publicKey());
    sumAnew(folder);
    writeFileSync(
      join(folder, 'SHA256SUMS.sig'),
      await signer.sign(readFileSync(join(folder, 'SHA256SUMS'))),
    );
  };
  const [town, byOperator] = [edit('record.json', 'Dresden', 'Leipzig'), signAnew(SIGNER)];
  const remove = (path) => (folder) => rmSync(join(folder, path));
  const swapStamp = (folder) =>
    writeFileSync(
      join(folder, 'seals/00000001/seal.tst'),
      readFileSync(join(folder, 'seals/00000002/seal.tst')),
    );

  test.each([
    ['record.json was changed', [town], true],
    ['SHA256SUMS is not what was signed', [town, sumAnew], true],
    ['timeline.pdf was removed', [remove('timeline.pdf')], true],
    ['SHA256SUMS.sig is missing', [remove('SHA256SUMS.sig')], true],
    ['more.txt was added', [(folder) => writeFileSync(join(folder, 'more.txt'), 'x')], false],
    ['signer.pem is not the key that was given', [signAnew(newSigner())], true],
    ['the timeline in record.json is not that of chain.txt', [town, byOperator], false],
    [
      'details.txt line 1 is not the text',
      [town, edit('details.txt', 'Dresden', 'Leipzig'), byOperator],
      true,
    ],
    ['chain.txt is not the one that was sealed', [edit('chain.txt', 'printed', 'lost'), byOperator], true],
    [
      'seals/00000002/seal.txt is no seal',
      [edit('seals/00000002/seal.txt', 'sealed 2', 'sealed 1'), byOperator],
      true,
    ],
    ['seals/00000001/seal.tst is no time-stamp of this seal', [swapStamp, byOperator], true],
  ])('is named: %s', async (wanted, changes, isSeenByNote) => {
    const folder = unpacked(zip);
    for (const change of changes) await change(folder);
    execFileSync('zip', ['-qr', '../forged.zip', '.'], { cwd: folder });
    expect(await verify(join(folder, '../forged.zip'), '--signer', signerFile)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(wanted),
    });
    expect(followNote(folder, tsa.certificateFile).includes('FEHLER')).toBe(isSeenByNote);
  });
});

test('wrong usage is told apart from evidence that does not hold', async () => {
  const runs = [
    await poststelle(['evidence']),
    await poststelle(['evidence', 'a', '--verify', zip]),
    await poststelle(['evidence', 'a', '--signer', signerFile]),
    await verify(zip, '--signer', zip),
    await verify(signerFile),
  ];
  expect(runs.map(({ code }) => code)).toEqual([2, 2, 2, 2, 1]);
  expect(runs[4].stderr).toContain('cannot be read as a ZIP');
});
