// Prints figures, and judges none of them. What it asserts is only that both sides did the whole job.
import { expect, test } from 'vitest';
import { MACHINE, median, peak, runsInTurn, timed, timedCli } from '../support/bench.js';
import { folderWith } from '../support/files.js';
import { heavyPackage } from '../support/packages.js';
import { gnupg, infoZip } from '../support/programs.js';

const RUNS = 3;

const tools = gnupg();
const key = tools.newKey(
  'gateway',
  'Key-Type: RSA\nKey-Length: 3072\nSubkey-Type: RSA\nSubkey-Length: 3072\nPreferences: AES256 SHA256 ZLIB',
);
const asAFile = (archive) => tools.encrypt(archive, key.publicFile, '--compress-algo', 'none');
const fromAPipe = (method) => (archive) =>
  tools.encryptPiped(archive, key.publicFile, '--compress-algo', method);

function sent(count, encrypt) {
  const { name, files, control } = heavyPackage(count);
  const cwd = folderWith({ [`${name}.zip.gpg`]: encrypt(infoZip(files)), [`${name}.zip.ctrl`]: control() });
  return {
    shell: (script) => timed('sh', ['-c', script, tools.home], cwd),
    async check() {
      const run = await timedCli(['letters', 'check', `${name}.zip.ctrl`, '--key', key.secretFile], cwd);
      expect(run.stdout).toContain(`status 0; ${count} of`);
      return run;
    },
  };
}

const DECRYPT = 'gpg --homedir "$0" --batch --yes -qo a.zip -d *.gpg';

test.each([
  ['as a file', asAFile],
  ['from a pipe, with zlib', fromAPipe('zlib')],
  ['from a pipe, with bzip2', fromAPipe('bzip2')],
])('check 1,000 letters, 100 MB, encrypted %s', async (how, encrypt) => {
  const [whole, least] = [sent(1000, encrypt), sent(1, encrypt)];
  const [ours, starts, peers, floors] = [[], [], [], []];
  while (ours.length < RUNS) {
    ours.push(await whole.check());
    starts.push(await least.check());
    peers.push(await whole.shell(`${DECRYPT} && unzip -qo a.zip && for f in *.pdf; do pdfinfo $f; done`));
    floors.push(await whole.shell(DECRYPT));
  }
  for (const { stdout } of peers) expect(stdout.match(/^Pages: +2$/gm)).toHaveLength(1000);
  const [own, other] = [median(ours) - median(starts), median(peers)];
  console.log(
    `${MACHINE}, encrypted ${how}\nletters check ${own.toFixed(1)} s after a start of ${median(starts).toFixed(1)} s, peak ${peak(ours)} MB; ` +
      `gpg + unzip + pdfinfo ${other.toFixed(1)} s; ratio ${(own / other).toFixed(2)}; floor, gpg alone, ${median(floors).toFixed(1)} s`,
  );
});

test('check ten times as many', { timeout: 900_000 }, async () => {
  const checks = [1, 1000, 10_000].map((count) => sent(count, asAFile).check);
  const runs = await runsInTurn(RUNS, checks);
  const [start, usual, tenfold] = runs.map(median);
  console.log(
    `10,000 letters: ${tenfold.toFixed(1)} s, ${((tenfold - start) / (usual - start)).toFixed(1)} times that of 1,000; peak ${peak(runs[2])} MB`,
  );
});
