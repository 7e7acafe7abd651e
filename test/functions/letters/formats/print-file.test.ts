import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { ORDERS } from '../../../../functions/letters/formats/print/form-front.js';
import { PrintFile } from '../../../../functions/letters/formats/print/print-file.js';
import { writeTestSheet } from '../../../../functions/letters/formats/print/test-sheet.js';
import { envelopeOf } from '../../../../functions/letters/rules/envelope.js';
import { examinePdf } from '../../../support/examine.js';
import { expectedOfSamples, fileWith, SAMPLES, sample } from '../../../support/files.js';
import { FONTS } from '../../../support/letters.js';
import { letter, pdf } from '../../../support/packages.js';
import { dataMatrixIn, printed, printSettings, SID } from '../../../support/print-jobs.js';
import { qpdf, rendered, textOfPages } from '../../../support/programs.js';

const print = printSettings();

const zbar = (page) =>
  String(spawnSync('zbarimg', ['--quiet', '--raw', '--oneshot', '-Sbinary', fileWith(page, 'p.pgm')]).stdout);

/** The darkness of a square, from 0 to 1. Positions are in millimetres. */
function darkness(page, left = 0, top = 0, size = 400) {
  const [header, width, height] = /^P5\s(\d+) (\d+)\s255\s/.exec(page.toString('latin1', 0, 30));
  const scale = width / 210;
  const rows = Array.from({ length: Math.min(height, size * scale) }, (_, row) => {
    const start = header.length + Math.round(top * scale + row) * width + Math.round(left * scale);
    return [...page.subarray(start, start + Math.min(width, size * scale))];
  }).flat();
  return 1 - rows.reduce((sum, grey) => sum + grey, 0) / rows.length / 255;
}

describe('the proof of service', () => {
  test('has its barcode, which zbar reads', async () => {
    expect(zbar(rendered(await printed(letter({ pzuBc: 'XF123456789DE' })), 1)).trim()).toBe('XF123456789DE');
  });

  test('has file number, Dok-ID and address in Polish, Czech and Turkish letters, and its back', async () => {
    const row = letter({
      empfName: 'Łukasz Żółć',
      empfVorname: 'Jiří Dvořák',
      empfStr: 'Doğan-İşçi-Weg 1',
      pzuErsatzZustellung: ') Tj (Şık',
    });
    const [front, back] = textOfPages(await printed(row));
    for (const field of ['docAz', 'docIdBfj', 'empfName', 'empfVorname', 'empfStr', 'pzuErsatzZustellung'])
      expect(front).toContain(row[field]);
    expect(back).toContain('Unterschrift des Zustellers');
    expect(front + back).not.toContain('?');
  });

  test.each([0, 1, 2, 3, 4, 5, 6])('has a cross in box %i alone, where pzuKreuze says so', async (place) => {
    const page = rendered(await printed(letter({ pzuKreuze: 'X'.padStart(place + 1).padEnd(7) })), 1, 100);
    expect(
      ORDERS.flatMap(([left, top], index) => (darkness(page, left + 1, top + 1, 1.6) > 0.2 ? [index] : [])),
    ).toEqual([place]);
  });

  test('never cuts the file number', async () => {
    const docAz = `EHUG - ${'0123456789/'.repeat(21)} - ENDE`;
    expect(textOfPages(await printed(letter({ docAz })))[0].replace(/\s/g, '')).toContain(
      docAz.replace(/\s/g, ''),
    );
  });

  test('names the characters that its font lacks', async () => {
    const row = letter({ empfOrt: '北京' });
    expect(await new PrintFile(FONTS, print).add(row, pdf(), envelopeOf(row, SID, print).sheets)).toEqual([
      '北',
      '京',
    ]);
  });
});

test('the transfer slip has a GiroCode, which zbar reads, if the account is an IBAN', async () => {
  const payment = {
    pzuBc: '',
    zvvEmpfName: 'Bundeskasse Köln',
    zvvEmpfBlz: 'COBADEFFXXX',
    zvvBetrag: '2.603,50',
    zvvZweck: 'Az. 1/27',
  };
  const slipOf = async (zvvEmpfKto) => rendered(await printed(letter({ ...payment, zvvEmpfKto })), 3);
  expect(zbar(await slipOf('DE89 3704 0044 0532 0130 00'))).toBe(
    'BCD\n002\n1\nSCT\nCOBADEFFXXX\nBundeskasse Köln\nDE89370400440532013000\nEUR2603.50\n\n\nAz. 1/27',
  );
  expect(zbar(await slipOf('532013000'))).toBe('');
});

test('simplex and odd duplex pages get an empty back, and all pages stand upright', async () => {
  const row = letter({ pzuBc: '', pdfLayout: '1HS, 2HD, 2QD, 2HD, 1QS' });
  const job = await printed(row, qpdf(pdf(5), '--rotate=90:3,5'));
  const pages = [1, 2, 3, 4, 5, 6, 7, 8];
  expect(pages.filter((page) => darkness(rendered(job, page, 20)) > 0)).toEqual([1, 3, 4, 5, 7]);
  expect(await examinePdf(job)).toEqual({ pages: pages.map(() => 'portrait') });
});

test.each([
  ['upright', '/MediaBox [0 0 595 842]'],
  ['landscape', '/MediaBox [0 0 842 595]'],
  ['turned', '/MediaBox [0 0 842 595] /Rotate 90'],
  ['upside down, off its origin', '/MediaBox [50 50 645 892] /Rotate 180'],
])(
  'the DataMatrix of a page that is %s is in its place, and says SID, sheet and inserts',
  async (_, inherited) => {
    const job = await printed(letter({ beilage: '010000' }), pdf(2, { inherited }));
    expect(String(dataMatrixIn(job, 3, [3, 148, 11, 11]))).toBe(`${SID}002002010000`);
  },
);

test('a letter that cannot be added leaves no page behind', async () => {
  const file = new PrintFile(FONTS, print);
  const add = (row, pages) => file.add(row, pdf(pages), envelopeOf(row, SID, print).sheets);
  await expect(add(letter(), 3)).rejects.toThrow('more pages than its layout');
  await add(letter(), 2);
  expect(textOfPages(await file.save())).toHaveLength(4);
});

test("the PZU's sheet has a second code, which no other sheet has", async () => {
  const job = await printed(letter());
  const codesOn = (page) => [148, 168].map((top) => String(dataMatrixIn(job, page, [3, top, 11, 11])));
  expect([1, 3].map(codesOn)).toEqual([
    [`${SID}001002000000`, `PZU${SID}`],
    [`${SID}002002000000`, ''],
  ]);
});

describe('on preprinted paper', () => {
  const row = letter({ pzuBc: 'XF123456789DE', zvvEmpfName: 'Musterkasse' });
  const preprinted = (offset) =>
    printSettings({ formPaper: { preprinted: true, offset }, slipPaper: { preprinted: true, offset } });
  /** Where Poppler finds a word, in millimetres. */
  const placeOf = (document, word) => {
    const { stdout } = spawnSync('pdftotext', ['-bbox', fileWith(document), '-']);
    const [, ...points] = new RegExp(`xMin="(.*?)" yMin="(.*?)".*>${word}<`).exec(stdout);
    return points.map((value) => (value / 72) * 25.4);
  };
  const shiftOf = ([before, after], word) =>
    placeOf(after, word).map((value, index) => Math.round((value - placeOf(before, word)[index]) * 10) / 10);

  test('only the values are printed, moved by the offset, and the marks stay', async () => {
    const jobs = [await printed(row), await printed(row, pdf(), preprinted({ right: 1.5, down: -2 }))];
    const [front, back, , , slip] = textOfPages(jobs[1]);
    expect(front + back + slip).not.toMatch(/Zustell|Zahlungsempfänger/);
    expect(darkness(rendered(jobs[1], 2, 20))).toBe(0);
    for (const word of ['Dresden', 'XF123456789DE', 'Musterkasse'])
      expect(shiftOf(jobs, word)).toEqual([1.5, -2]);
    expect(String(dataMatrixIn(jobs[1], 1, [3, 148, 11, 11]))).toBe(`${SID}001003000000`);
  });

  test('the test sheet has its values where a job has them', async () => {
    const settings = preprinted({ right: -3, down: 4 });
    const both = [await printed(row, pdf(), settings), await writeTestSheet(FONTS, settings)];
    expect(shiftOf(both, 'Musterkasse')).toEqual([0, 0]);
    expect(shiftOf(both, 'Bonn')).toEqual([0, 0]);
    expect(textOfPages(both[1])[0]).toContain('right: -3, down: 4');
  });
});

describe.skipIf(!SAMPLES)('an owner password changes nothing in the job of a public sample', () => {
  const openable = expectedOfSamples('.pdf').filter(
    ([path, { pagesPdfinfo }]) => pagesPdfinfo && !path.startsWith('moa-ss'),
  );

  test.each(openable)('%s', async (path, { pagesPdfinfo }) => {
    const row = letter({ pzuBc: '', pdfLayout: Array(pagesPdfinfo).fill('1HD').join() });
    const plain = await printed(row, sample(path));
    const locked = await printed(
      row,
      qpdf(sample(path), '--warning-exit-0', '--encrypt', '', 'owner', '256'),
    );
    for (let page = 1; page <= pagesPdfinfo; page++)
      expect(rendered(locked, page, 40).equals(rendered(plain, page, 40)), `page ${page}`).toBe(true);
  });
});
