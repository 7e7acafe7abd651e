// A package at the limit of 20,000 files, from its drop to its status message, through the deployed functions.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { timedCall } from '../../support/bench.js';
import { linesLoggedSince } from '../../support/function-logs.js';
import { functionsDeployed } from '../../support/functions.js';
import { bfjPackage, crlf, letter, pdf } from '../../support/packages.js';
import { bfj, bucket, env, eventsOf, fetchFile, find, show, waitFor } from '../../support/stack.js';

const COUNT = 19_999;
const PATIENCE = 3600;

/** The peak resident size of each function's processes, in MB, as Linux has it. */
function watchMemory() {
  const peaks = {};
  const sample = (pid) => {
    const variables = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
    const wiring = variables.find((one) => one.startsWith('POSTSTELLE_WIRING='));
    if (!wiring || !variables.some((one) => one.endsWith(`:${new URL(env.aws.endpoint).port}`))) return;
    const { exchange, name } = JSON.parse(wiring.slice(wiring.indexOf('=') + 1));
    const kilobytes = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];
    if (exchange === 'letters')
      peaks[name] = Math.max(peaks[name] ?? 0, Math.round((kilobytes * 1024) / 1e6));
  };
  const timer = setInterval(() => {
    for (const pid of readdirSync('/proc').filter(Number))
      try {
        sample(pid);
      } catch {
        // The process has ended, or is somebody else's.
      }
  }, 2000);
  onTestFinished(() => clearInterval(timer));
  return peaks;
}

test(`${COUNT} letters`, { timeout: 3 * PATIENCE * 1000 }, async () => {
  const [partner, start, peaks] = [bfj(), Date.now(), watchMemory()];
  // The postcodes make each job take letters from all over the archive.
  const rows = Array.from({ length: COUNT }, (_, index) =>
    letter({ PLZ: String(10_000 + ((index * 7919) % 89_999)) }),
  );
  const parcel = bfjPackage(rows);
  for (const row of rows) parcel.files[row.docNameBfj] = pdf(2, { noise: 50_000 });
  const sealed = partner.seal(parcel.files, '-z', '0');
  const report = async (what, act) =>
    console.log(`${what} after ${(await timedCall(act)).seconds.toFixed(0)} s`);

  await partner.put(parcel, '.zip.gpg', sealed);
  await partner.put(parcel, '.zip.ctrl', parcel.control());
  await report(`${Math.round(sealed.length / 1e6)} MB acknowledged`, async () =>
    expect(String(await fetchFile(`letters/out/EHUG/${parcel.name}.ack`, PATIENCE))).toBe(parcel.ack(0)),
  );
  const doneJobs = async () => (await find(parcel.name, 'job')).filter(({ state }) => state === 'done');
  const isPrinted = async () => (await doneJobs()).reduce((sum, { members }) => sum + members, 0) === COUNT;
  await report('With the print shop', () => waitFor('jobs', isPrinted, PATIENCE));

  const dispatch = Buffer.from(crlf('id;status', `${parcel.name};8`));
  await bucket.write('letters/print/status/all.csv', dispatch);
  await bucket.write('letters/print/status/all.csv.ctrl', Buffer.from(crlf('all.csv', dispatch.length)));
  const isReported = async () => (await show(`${parcel.name}-status`))?.state === 'done';
  await report('Status message done', () => waitFor('status message', isReported, PATIENCE));

  const { key } = (await bucket.list(`letters/out/EHUG/${parcel.name}`)).find((file) =>
    file.key.endsWith('.gpg'),
  );
  const [table] = Object.values(partner.open(await fetchFile(key)));
  const reported = table.toString('latin1').trimEnd().split('\r\n').slice(1);
  expect(reported.map((line) => line.split('\t')[0])).toEqual(rows.map(({ docIdBfj }) => docIdBfj));
  const steps = [
    ...(await find(parcel.name, 'drop')),
    ...(await find('all.csv', 'drop')),
    ...(await doneJobs()),
  ];
  const events = await Promise.all(
    [parcel.name, `${parcel.name}-status`, ...steps.map(({ id }) => id)].map(eventsOf),
  );
  expect(events.flat().filter((event) => ['put off', 'interrupted'].includes(event))).toEqual([]);

  for (const {
    exchange,
    name,
    FunctionName,
    MemorySize,
    Timeout,
    LoggingConfig,
  } of await functionsDeployed()) {
    if (exchange !== 'letters' || !['intake', 'produce', 'answer'].includes(name)) continue;
    const lines = await linesLoggedSince(start, LoggingConfig?.LogGroup ?? `/aws/lambda/${FunctionName}`);
    const longest =
      Math.max(...lines.map((line) => Number(/\tDuration: ([\d.]+) ms/.exec(line)?.[1] ?? 0))) / 1000;
    console.log(
      `${name}: at most ${longest.toFixed(0)} s of ${Timeout}, and ${peaks[name]} MB of ${MemorySize} MiB`,
    );
    expect(peaks[name]).toBeLessThan(MemorySize);
  }
});
