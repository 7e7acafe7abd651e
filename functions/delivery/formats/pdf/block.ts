// The visible block of § 19 (3) E-GovG, laid out as the authorities' own tool PDF-AS recommends. Lengths are in points.
import {
  type EmbeddedFont,
  type Matrix,
  type PDF,
  PdfDict,
  PdfName,
  type PdfRef,
  PdfStream,
} from '@libpdf/core';
import { drawable, type Fonts } from '../../../shared/fonts.js';
import { numberArray } from '../../../shared/pdf/objects.js';
import { wrap } from '../../../shared/text.js';
import type { Bildmarke } from './bildmarke.js';
import { rgb } from './colours.js';
import { embedSubsets } from './subsets.js';

export interface BlockContent {
  signer: string;
  time: Date;
  bildmarke?: Bildmarke | undefined;
  verificationUrl?: string | undefined;
  privateLaw?: boolean | undefined;
}

export const BLOCK_WIDTH = 495;
export const STYLES = { usual: { size: 8, padding: 4 }, small: { size: 5, padding: 1.5 } };
export type Style = (typeof STYLES)['usual'];

const LINE_HEIGHT = 1.2;
const [MARK_WIDTH, LABEL_WIDTH] = [71, 88];

// The wording is German whoever reads it, since it is part of an Austrian authority's document.
export const NOTE = 'Dieses Dokument wurde amtssigniert.';
const PUBLIC_LAW =
  'Auch ein Ausdruck dieses Dokuments hat gemäß § 20 E-Government-Gesetz die Beweiskraft einer öffentlichen Urkunde.';
const VERIFY =
  'Informationen zur Prüfung des elektronischen Siegels bzw. der elektronischen Signatur finden Sie unter: https://www.signaturpruefung.gv.at';
const VERIFY_PRINTOUT = 'Informationen zur Prüfung des Ausdrucks finden Sie unter:';

interface Cell {
  left: number;
  top: number;
  width: number;
  height: number;
  weight: keyof Fonts;
  lines: string[];
}

export interface Block {
  style: Style;
  height: number;
  cells: Cell[];
  /** The Bildmarke stands in the top left corner, in a cell of this height. */
  mark: (Bildmarke & { cellHeight: number }) | undefined;
}

export function layOut(content: BlockContent, fonts: Fonts, style: Style): Block {
  const { signer, time, bildmarke, verificationUrl, privateLaw } = content;
  const { size, padding } = style;
  const cells: Cell[] = [];
  let top = 0;
  const cell = (left: number, width: number, weight: keyof Fonts, paragraphs: string[]) => {
    const fits = (line: string) => fonts[weight].widthOfTextAtSize(line, size) <= width - 2 * padding;
    return {
      left,
      width,
      weight,
      lines: paragraphs.flatMap((text) => wrap(drawable(text, fonts[weight]), fits)),
    };
  };
  const addRow = (left: number, labelWidth: number, label: string, ...paragraphs: string[]): void => {
    const row = [
      cell(left, labelWidth, 'bold', [label]),
      cell(left + labelWidth, BLOCK_WIDTH - left - labelWidth, 'regular', paragraphs),
    ];
    const height = Math.max(...row.map(({ lines }) => lines.length)) * size * LINE_HEIGHT + 2 * padding;
    cells.push(...row.map((one) => ({ ...one, top, height })));
    top += height;
  };

  const left = bildmarke ? MARK_WIDTH : 0;
  addRow(left, LABEL_WIDTH, 'Unterzeichner/ Siegelersteller', signer);
  addRow(left, LABEL_WIDTH, 'Datum/Zeit-UTC', time.toISOString().replace(/\.\d+/, ''));
  addRow(
    left,
    LABEL_WIDTH,
    'Prüfinformation',
    VERIFY,
    ...(verificationUrl ? [`${VERIFY_PRINTOUT} ${verificationUrl}`] : []),
  );
  const mark = bildmarke && { ...bildmarke, cellHeight: top };
  addRow(0, left || LABEL_WIDTH, 'Hinweis', privateLaw ? NOTE : `${NOTE} ${PUBLIC_LAW}`);
  return { style, height: top, cells, mark };
}

const operands = (...numbers: number[]): string =>
  numbers.map((number) => Number(number.toFixed(3))).join(' ');

/** Draws a block as a form, which `turn` sets upright on its page, and embeds what it needs of the fonts. */
export function drawBlock(
  pdf: PDF,
  fonts: Fonts,
  { style, height, cells, mark }: Block,
  turn: Matrix,
): PdfRef {
  const { size, padding } = style;
  const content = [`/RGB cs /RGB CS 0 0 0 sc 0 0 0 SC 0.1 w ${operands(0, 0, BLOCK_WIDTH, height)} re S`];
  for (const { left, top, width, height: own, weight, lines } of cells) {
    const first = height - top - (own - lines.length * size * LINE_HEIGHT) / 2 - size * 0.93;
    content.push(
      `${operands(left, height - top - own, width, own)} re S`,
      `BT /${weight} ${size} Tf ${operands(size * LINE_HEIGHT)} TL ${operands(left + padding, first)} Td`,
      ...lines.map((line) => `<${glyphsOf(line.trimEnd(), fonts[weight])}> Tj T*`),
      'ET',
    );
  }
  if (mark) {
    const scale = Math.min(
      (MARK_WIDTH - 2 * padding) / mark.width,
      (mark.cellHeight - 2 * padding) / mark.height,
    );
    const [across, up] = [mark.width * scale, mark.height * scale];
    const corner = [(MARK_WIDTH - across) / 2, height - (mark.cellHeight + up) / 2];
    content.push(`q ${operands(across, 0, 0, up, ...corner)} cm /Bildmarke Do Q`);
  }

  embedSubsets(pdf, fonts);
  const entries = {
    Type: PdfName.of('XObject'),
    Subtype: PdfName.of('Form'),
    // The box is a little bigger than the table, whose border it would otherwise clip.
    BBox: numberArray([-0.5, -0.5, BLOCK_WIDTH + 0.5, Number((height + 0.5).toFixed(3))]),
    Matrix: numberArray([turn.a, turn.b, turn.c, turn.d, 0, 0].map(Math.round)),
    Resources: PdfDict.of({
      ColorSpace: PdfDict.of({ RGB: rgb() }),
      Font: PdfDict.of({ regular: fonts.regular.ref, bold: fonts.bold.ref }),
      ...(mark && { XObject: PdfDict.of({ Bildmarke: pdf.register(mark.image) }) }),
    }),
  };
  return pdf.register(PdfStream.fromDict(entries, Buffer.from(content.join('\n'))));
}

function glyphsOf(line: string, font: EmbeddedFont): string {
  return font
    .encodeTextToGids(line)
    .map((glyph) => glyph.toString(16).padStart(4, '0'))
    .join('');
}
