// Makes print files, and has other programs print and scan them.
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { defaultProcedure } from '../../functions/letters/config/schema.js';
import { PrintFile } from '../../functions/letters/formats/print/print-file.js';
import { envelopeOf } from '../../functions/letters/rules/envelope.js';
import { fileWith, folderWith } from './files.js';
import { FONTS } from './letters.js';
import { pdf } from './packages.js';
import { TEST_CONFIG } from './services.js';

export const SID = 1_000_000_042;

export const printSettings = (print = {}) => defaultProcedure('EHUG', { print }).print;

export const PRINT_SHOP = {
  envelopes: {
    C4: { sheets: 60, grams: 16 },
    'C6/5': { sheets: 8, grams: 4.5, for: 'plain' },
    PZA: { sheets: 7, grams: 11, for: 'pzu' },
  },
  franking: {
    customerNumber: '5028398445',
    priceList: 28,
    firstStatement: 5462,
    products: {
      Gross: { key: 21, cents: 180, grams: 500 },
      Standard: { key: 1, cents: 95, grams: 20, envelopes: ['C6/5'] },
      Kompakt: { key: 11, cents: 110, grams: 50, envelopes: ['C6/5'] },
      PZA: { for: 'pzu', cents: 562 },
      Ausland: { for: 'abroad', cents: 330, grams: 500 },
    },
  },
};

/** The tests' config, with these settings for EHUG as its only procedure. */
export const configWith = (settings) => ({
  ...TEST_CONFIG,
  letters: {
    ...TEST_CONFIG.letters,
    procedures: [defaultProcedure('EHUG', { partnerMail: ['ehug@bfj.example.org'], ...settings })],
  },
});

/** A job of one letter. */
export async function printed(row, document = pdf(), settings = printSettings()) {
  const file = new PrintFile(FONTS, settings);
  await file.add(row, document, envelopeOf(row, SID, settings).sheets);
  return Buffer.from(await file.save());
}

/** What libdmtx reads in an area of a page, which is in millimetres. */
export function dataMatrixIn(document, page, area) {
  const crop = area.flatMap((length, index) => [`-${'xyWH'[index]}`, Math.round((length / 25.4) * 300)]);
  const picture = execFileSync(
    'pdftoppm',
    ['-gray', '-r', 300, '-f', page, '-l', page, ...crop, fileWith(document)].map(String),
  );
  return spawnSync('dmtxread', ['--stop-after=1', fileWith(picture, 'p.pgm')]).stdout;
}

const DPI = 60;
const QUIET = { stdio: 'pipe' };

// Both programs snap thin lines to whole pixels, so they render finer than the sheets are compared.
const FINER = 4;

const RENDER = {
  Poppler(file, dpi, folder) {
    // Only its vector output follows the print flags. That rounds a page to whole points, which spoils a tiny one.
    const paper = dpi > 20 * FINER * DPI ? file : join(folderWith(), 'paper.pdf');
    if (paper !== file)
      execFileSync('pdftocairo', ['-pdf', '-origpagesizes', '-noshrink', '-nocenter', file, paper], QUIET);
    execFileSync('pdftoppm', ['-gray', '-r', String(dpi), paper, join(folder, 'page')], QUIET);
  },
  Ghostscript(file, dpi, folder) {
    const options = `-q -dBATCH -dNOPAUSE -dPrinted -dUseCropBox -sDEVICE=pgmraw -r${dpi}`;
    execFileSync('gs', [...options.split(' '), `-sOutputFile=${folder}/%04d.pgm`, file], QUIET);
  },
};

export const PRINTERS = Object.keys(RENDER);

const inPixels = (millimetres) => Math.round((millimetres / 25.4) * DPI);
const [WIDTH, HEIGHT] = [210, 297].map(inPixels);

const greyPicture = (greys, width, height) =>
  sharp(greys, { raw: { width, height, channels: 1 } })
    .toColourspace('b-w')
    .raw();

/** For each of `printers`, a picture of each sheet of A4. The pages must be upright and of one size, which is fitted and centred. */
export function sheetsOf(document, printers) {
  const file = fileWith(document);
  const points = /Page size: +([\d.]+) x ([\d.]+)/.exec(execFileSync('pdfinfo', [file], QUIET)).slice(1);
  const [across, down] = [Math.min(...points), Math.max(...points)];
  const isA4 = Math.abs(across - 595) < 5 && Math.abs(down - 842) < 5;
  const scale = isA4 ? 1 : Math.min(595.28 / across, 841.89 / down);
  const [left, top] = [595.28 - across * scale, 841.89 - down * scale].map((spare) =>
    isA4 ? 0 : Math.round((spare / 2 / 72) * DPI),
  );
  const onSheet = async (picture) => {
    const bytes = readFileSync(picture);
    rmSync(picture);
    const [header, ...size] = /^P5\s(?:#.*\n)?(\d+) (\d+)\s255\s/.exec(bytes.toString('latin1', 0, 200));
    const [width, height] = size.map((pixels) => Math.floor(pixels / FINER));
    const greys = await greyPicture(bytes.subarray(header.length), ...size.map(Number))
      .extract({ left: 0, top: 0, width: width * FINER, height: height * FINER })
      .resize(width, height)
      .toBuffer();
    const sheet = Buffer.alloc(WIDTH * HEIGHT, 255);
    for (let row = 0; row < Math.min(height, HEIGHT - top); row++)
      greys.copy(sheet, (top + row) * WIDTH + left, row * width, row * width + Math.min(width, WIDTH - left));
    // A line that falls on one row of pixels then looks like one that falls between two.
    return greyPicture(sheet, WIDTH, HEIGHT).blur().toBuffer();
  };
  const printedBy = (printer) => {
    const folder = folderWith();
    RENDER[printer](file, FINER * DPI * scale, folder);
    return Promise.all(
      readdirSync(folder)
        .sort()
        .map((name) => onSheet(join(folder, name))),
    );
  };
  return Promise.all(printers.map(printedBy));
}

// Our mark for the inserter and the white around it.
const [MARK_LEFT, MARK_TOP, MARK_RIGHT, MARK_BOTTOM] = [3, 148, 14, 159].map(inPixels);
const CONTRAST = 45;

/** How many pixels of either sheet have nothing nearly as dark within two pixels, or 0.85 mm, in the other, outside our mark. */
export function differences(one, other) {
  const lacking = (a, b) => {
    let count = 0;
    for (let at = 0; at < a.length; at++)
      if (
        b[at] > a[at] + CONTRAST &&
        !isOnMark(at % WIDTH, at / WIDTH) &&
        darkestNear(b, at) > a[at] + CONTRAST
      )
        count++;
    return count;
  };
  return lacking(one, other) + lacking(other, one);
}

const isOnMark = (x, y) => x > MARK_LEFT && x < MARK_RIGHT && y > MARK_TOP && y < MARK_BOTTOM;

function darkestNear(sheet, at) {
  let darkest = 255;
  for (let down = -2; down <= 2; down++)
    for (let right = -2; right <= 2; right++)
      darkest = Math.min(darkest, sheet[at + down * WIDTH + right] ?? 255);
  return darkest;
}
