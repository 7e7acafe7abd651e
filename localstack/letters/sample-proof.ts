import sharp from 'sharp';
import type { Scan } from '../../functions/letters/model.js';
import { escapeXml } from '../../functions/shared/xml-escape.js';

const [WIDTH, HEIGHT] = [1654, 2338];

/** A made-up proof of service, as a carrier's scanner would save it. */
export function drawnScan(scan: Scan): Promise<Buffer> {
  const text = (x: number, y: number, size: number, content = ''): string =>
    `<text x="${x}" y="${y}" font-size="${size}">${escapeXml(content)}</text>`;
  const box = (x: number, y: number, width: number, height: number): string =>
    `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="none" stroke="#000" stroke-width="3"/>`;
  const choices = ['übergeben', 'in den Briefkasten eingelegt', 'niedergelegt', 'Annahme verweigert'];
  const parts = [
    text(130, 220, 72, 'Zustellungsurkunde (Muster)'),
    text(130, 330, 40, scan.TTBarcode),
    box(130, 400, 1390, 140),
    text(155, 445, 26, 'Aktenzeichen'),
    text(155, 505, 44, scan.GeschaeftsNr),
    box(130, 580, 1390, 320),
    ...[scan.Name1, scan.StrasseHNrAdres, `${scan.PLZAdres} ${scan.OrtAdres}`].map((line, index) =>
      text(155, 680 + 70 * index, 48, line),
    ),
    ...choices.flatMap((choice, index) => [
      box(130, 1000 + 110 * index, 56, 56),
      text(220, 1044 + 110 * index, 40, choice),
    ]),
    '<path d="M136 1004l48 50m0-52l-46 54M900 1620c60-140 70 90 130-20s60 70 120 0s90 20 220-30" fill="none" stroke="#000" stroke-width="6"/>',
    box(130, 1500, 1390, 200),
    text(155, 1545, 26, 'Datum und Unterschrift des Zustellers'),
  ];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" font-family="sans-serif">
    <g transform="rotate(0.4)">${parts.join('')}</g></svg>`;
  return sharp(Buffer.from(svg))
    .flatten({ background: '#fff' })
    .threshold()
    .toColourspace('b-w')
    .tiff({ compression: 'ccittfax4', bitdepth: 1, miniswhite: true, predictor: 'none' })
    .toBuffer();
}
