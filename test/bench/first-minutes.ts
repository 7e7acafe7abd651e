// What a new user meets, in clones of this commit and of an earlier one. Prints figures, and judges none of them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { S3Bucket } from '../../functions/shared/adapters/s3-bucket.js';
import { isolateProcess } from '../../localstack/isolation.js';
import { MACHINE, median, timedCall } from '../support/bench.js';
import { COMMITS, cloneOf, freshClone, runIn, usedClone } from '../support/clones.js';
import { folderWith } from '../support/files.js';

const CLI = 'node scripts/poststelle.js';
const SHOWN = ['status 22', 'The same bytes are now at', 'Signature: valid', 'its size and MD5 agree'];

test('the demo from a fresh clone', async () => {
  const report = [MACHINE];
  for (const commit of COMMITS) {
    await freshClone(commit);
    const { lines, seconds } = await runIn(commit, 'npm run demo');
    const when = (pattern) => lines.find(({ text }) => text.match(pattern))?.seconds.toFixed(0);
    for (const words of SHOWN) expect(when(words), words).toBeDefined();
    report.push(
      `${commit}: ${seconds.toFixed(0)} s; npm's packages after ${when('^added')} s, the first result after ` +
        `${when('^(Meanwhile|The deployed Lambdas)')} s, the acknowledgement after ${when('^The deployed Lambdas')} s`,
    );
  }
  console.log(report.join('\n'));
});

test('local up, with all installed', async () => {
  const report = [MACHINE];
  for (const commit of COMMITS) await usedClone(commit);
  for (const commit of COMMITS) {
    const { lines, seconds } = await runIn(commit, `${CLI} local up`);
    await runIn(commit, `${CLI} local down`);
    expect(lines[0].text).toContain('The local stack is up');
    report.push(`${commit}: ${seconds.toFixed(1)} s`);
  }
  console.log(report.join('\n'));
});

/** The processor time of a stack's supervisor and of all below it, with that of processes that have ended. For Linux. */
function cpuSecondsOf(folder) {
  const processes = readdirSync('/proc').flatMap((pid) => {
    try {
      const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
      const ticks = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
      return { pid, parent: fields[1], ticks, command: readFileSync(`/proc/${pid}/cmdline`, 'utf8') };
    } catch {
      return [];
    }
  });
  const ticksFrom = ({ pid, ticks }) =>
    processes.filter(({ parent }) => parent === pid).reduce((sum, child) => sum + ticksFrom(child), ticks);
  return ticksFrom(processes.find(({ command }) => command.endsWith(`supervisor.js\0${folder}\0`))) / 100;
}

/** Plays the BfJ on a clone's stack. Each drop gives the seconds until the stack has dealt with it. */
function partnerOf(commit) {
  const read = (file) => JSON.parse(readFileSync(join(cloneOf(commit), '.local', file), 'utf8'));
  const env = read('env.json');
  isolateProcess(read('run/plan.json'));
  const bucket = new S3Bucket(env.bucket);
  const until = (key, isThere) =>
    timedCall(async () => {
      while ((await bucket.list(key)).length > 0 !== isThere) await sleep(50);
    });
  return {
    async dropPackage() {
      // A package is named by its second, and an earlier one's acknowledgement must not count for it.
      await sleep(1000);
      const out = folderWith();
      await runIn(
        commit,
        `${CLI} letters pack --sample 1 --key '${env.pgp.gatewayPublicKey}' --out '${out}'`,
      );
      const names = readdirSync(out).sort().reverse();
      for (const name of names) await bucket.write(`letters/in/EHUG/${name}`, readFileSync(join(out, name)));
      return until(`letters/out/EHUG/${names[0].replace('.zip.gpg', '.ack')}`, true);
    },
    async dropLoneFile(day) {
      const key = `letters/in/EHUG/PZU_EHUG_2027010${day}120000.ACK`;
      await bucket.write(key, Buffer.from('S000000100000001\r\n'));
      return until(key, false);
    },
  };
}

test.each(COMMITS)('an idle stack of %s, and the drops that follow', async (commit) => {
  await usedClone(commit);
  await runIn(commit, `${CLI} local up`);
  onTestFinished(() => runIn(commit, `${CLI} local down`));
  const partner = partnerOf(commit);
  // The functions have started, and their work has ended, before anything is measured.
  await partner.dropPackage();
  await partner.dropLoneFile(1);
  await sleep(45_000);

  const folder = join(cloneOf(commit), '.local');
  const before = cpuSecondsOf(folder);
  const minute = await timedCall(() => sleep(60_000));
  const cores = (cpuSecondsOf(folder) - before) / minute.seconds;
  const lone = await partner.dropLoneFile(2);
  const packages = [];
  while (packages.length < 5) packages.push(await partner.dropPackage());

  expect(cores).toBeGreaterThan(0);
  console.log(
    `${commit}: ${cores.toFixed(3)} of a core while idle; a file that must settle is taken after ` +
      `${lone.seconds.toFixed(1)} s, and a package acknowledged after ${median(packages).toFixed(2)} s`,
  );
});

test('the size of an install', async () => {
  const report = [];
  for (const commit of COMMITS) {
    const sizes = async (cwd, paths = 'node_modules') =>
      (await runIn(commit, `du -sm ${paths} | sort -rn | head -24`, cwd)).lines.map(({ text }) =>
        text.replace('\t', ' MB: '),
      );
    const install = '--ignore-scripts --no-audit --no-fund';
    await usedClone(commit);
    report.push(commit, `  after the demo: ${await sizes()}`);
    await runIn(commit, `npm ci ${install}`);
    report.push(`  npm ci: ${await sizes()}`);
    const tarballs = folderWith();
    await runIn(commit, `npm pack --pack-destination '${tarballs}'`);
    for (const option of ['--omit=peer', '']) {
      const cwd = folderWith({ 'package.json': '{ "private": true }' });
      await runIn(commit, `npm install ${install} --prefer-offline ${option} '${tarballs}'/*.tgz`, cwd);
      const { lines } = await runIn(
        commit,
        'npx --no poststelle init && npx --no poststelle config check',
        cwd,
      );
      expect(lines.at(-1).text).toContain('is valid');
      report.push(`  the tarball ${option}: ${await sizes(cwd)}`);
      if (!option) report.push(`    ${(await sizes(join(cwd, 'node_modules'), '*')).join(', ')}`);
    }
  }
  console.log(report.join('\n'));
});
