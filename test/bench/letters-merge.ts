// Prints figures, and judges none of them. What it asserts is only that both sides did the whole job.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { MACHINE, median, peak, timed, timedNode } from '../support/bench.js';
import { folderWith } from '../support/files.js';
import { heavyPackage } from '../support/packages.js';

const RUNS = 3;

const { files, rows } = heavyPackage(1000);
const cwd = folderWith({ ...files, 'rows.json': JSON.stringify(rows) });
const built = (path) => JSON.stringify(resolve('dist/functions', path));

/** What the function does between reading the archive and storing the job. It prints its time, start-up apart. */
const script = (isWhole) => `
  import { readFileSync, writeFileSync } from 'node:fs';
  import { PrintFile } from ${built('letters/formats/print/print-file.js')};
  import { envelopeOf } from ${built('letters/rules/envelope.js')};
  import { installedFonts } from ${built('shared/adapters/font-files.js')};
  import { specProcedures } from ${built('letters/config/schema.js')};
  const [{ print }] = specProcedures();
  print.dataMatrix.enabled = ${isWhole};
  const start = performance.now();
  const file = new PrintFile(installedFonts(), print);
  for (const [index, row] of JSON.parse(readFileSync('rows.json')).entries()) {
    const fields = ${isWhole} ? row : { ...row, pzuBc: '' };
    await file.add(fields, readFileSync(row.docNameBfj), envelopeOf(fields, 1e9 + index, print).sheets);
  }
  writeFileSync('ours', await file.save());
  console.log((performance.now() - start) / 1000);`;

test.each([
  ['alone', false, 2000],
  ['with a form drawn for each, and a mark on each sheet', true, 4000],
])('merge 1,000 PDFs, 100 MB, %s', async (how, isWhole, pages) => {
  const [ours, peers, sparing, floors] = [[], [], [], []];
  while (ours.length < RUNS) {
    const run = await timedNode(['--input-type=module', '--eval', script(isWhole)], cwd);
    ours.push({ ...run, seconds: Number(run.stdout) });
    peers.push(await timed('sh', ['-c', 'qpdf --empty --pages *.pdf -- theirs'], cwd));
    sparing.push(
      await timed('sh', ['-c', 'qpdf --stream-data=preserve --empty --pages *.pdf -- spared'], cwd),
    );
    floors.push(await timed('sh', ['-c', 'cat *.pdf > copy'], cwd));
  }
  expect(
    ['ours', 'theirs'].map((name) => Number(execFileSync('qpdf', ['--show-npages', name], { cwd }))),
  ).toEqual([pages, 2000]);
  const [own, other] = [median(ours), median(peers)];
  console.log(
    `${MACHINE}, merge ${how}\nours ${own.toFixed(1)} s, peak ${peak(ours)} MB; qpdf ${other.toFixed(1)} s; ratio ${(own / other).toFixed(2)}; qpdf that compresses nothing ${median(sparing).toFixed(1)} s; floor, cat, ${median(floors).toFixed(2)} s`,
  );
});
