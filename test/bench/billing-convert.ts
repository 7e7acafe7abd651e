// Prints figures, and judges none of them. What it asserts is only that both sides did the whole job.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sampleBill } from '../../localstack/billing/sample-bills.js';
import { MACHINE, median, peak, runsInTurn, timed, timedCli } from '../support/bench.js';
import { folderWith } from '../support/files.js';

const RECORDS = 100_000;
const RUNS = 5;

const bill = sampleBill(RECORDS);

test.each([
  ['as a spreadsheet saves it', bill],
  [
    'with every cell in quotation marks',
    Buffer.from(bill.toString('latin1').replace(/[^;\r\n]+/g, '"$&"'), 'latin1'),
  ],
])('convert 100,000 records, %s', async (how, content) => {
  const cwd = folderWith({ 'bill.csv': content });
  const rounds = [];
  while (rounds.length < RUNS)
    rounds.push([
      await timedCli(['billing', 'convert', 'bill.csv', '--type', 'mu'], cwd, 'bill.xml'),
      await timed('xmllint', ['--stream', '--nonet', '--noout', 'bill.xml'], cwd),
      await timed('cp', ['bill.xml', 'copy.xml'], cwd),
    ]);

  expect(readFileSync(join(cwd, 'bill.xml'), 'latin1').match(/<lastschriftanzeige>/g)).toHaveLength(RECORDS);
  const [own, other, floor] = [0, 1, 2].map((side) => median(rounds.map((round) => round[side])));
  console.log(
    `${MACHINE}, ${how}\nbilling convert ${own.toFixed(2)} s, peak ${peak(rounds.map(([run]) => run))} MB; xmllint --stream ${other.toFixed(2)} s; ratio ${(own / other).toFixed(2)}; floor, a copy of the XML, ${floor.toFixed(2)} s`,
  );
});

test('convert ten times as many', async () => {
  const cwd = folderWith({ least: sampleBill(1), usual: bill, tenfold: sampleBill(10 * RECORDS) });
  const convert = (name) => () => timedCli(['billing', 'convert', name, '--type', 'mu'], cwd, '/dev/null');
  const runs = await runsInTurn(RUNS, ['least', 'usual', 'tenfold'].map(convert));
  const [start, usual, tenfold] = runs.map(median);
  console.log(
    `1,000,000 records: ${tenfold.toFixed(1)} s, ${((tenfold - start) / (usual - start)).toFixed(1)} times that of 100,000; peak ${peak(runs[2])} MB`,
  );
});
