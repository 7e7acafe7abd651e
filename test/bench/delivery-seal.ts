// Prints figures, and judges none of them. What it asserts is only that both sides did the whole job.
import { randomBytes } from 'node:crypto';
import { PDF } from '@libpdf/core';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { installedFonts } from '../../functions/shared/adapters/font-files.js';
import { textPdf } from '../../functions/shared/text-pdf.js';
import { MACHINE, median, timedCall } from '../support/bench.js';
import { pyHanko } from '../support/pyhanko/index.js';
import { RSA, sealed, validByPdfsig } from '../support/seals.js';

const [WARM_UP, RUNS] = [20, 31];
const peer = await pyHanko();

/** Pages of text, with room on the last, and a photograph on one of them. */
async function decision(photographOn) {
  const text =
    'Gegen diesen Bescheid kann binnen vier Wochen nach seiner Zustellung Beschwerde erhoben werden. '.repeat(
      5,
    );
  const pdf = await PDF.load(
    await textPdf(installedFonts(), 'Bescheid', Array(78).fill({ text, spaceAbove: 3 })),
  );
  const raw = { width: 1200, height: 1200, channels: 3 };
  const image = pdf.embedImage(
    await sharp(randomBytes(1200 * 1200 * 3), { raw })
      .jpeg({ quality: 76 })
      .toBuffer(),
  );
  pdf.getPages().at(photographOn).drawImage(image, { x: 300, y: 600, width: 200, height: 200 });
  return Buffer.from(await pdf.save());
}

test.each([
  ['first', 0],
  ['last', -1],
])('seal a PDF of 1 MB, with a photograph on its %s page', async (which, index) => {
  const pdf = await decision(index);
  const [own, other] = [[], []];
  const result = await sealed(pdf);
  while (own.length < WARM_UP + RUNS) {
    own.push(await timedCall(() => sealed(pdf)));
    other.push(await peer.sign(pdf, RSA, { visible: true }));
  }
  const [ours, theirs] = [own, other].map((runs) => median(runs.slice(WARM_UP)) * 1000);
  console.log(
    `${MACHINE}, seal ${(pdf.length / 1e6).toFixed(2)} MB in ${result.page} pages, photograph on the ${which}\nours ${ours.toFixed(1)} ms; pyHanko ${theirs.toFixed(1)} ms; ratio ${(ours / theirs).toFixed(2)}`,
  );
  expect([result.isOwnPage, validByPdfsig(result.content), validByPdfsig(other[0].content)]).toEqual([
    false,
    1,
    1,
  ]);
});
