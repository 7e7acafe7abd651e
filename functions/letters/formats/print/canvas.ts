import type { EmbeddedFont, Matrix } from '@libpdf/core';
import bwip from 'bwip-js/generic';
import { drawable, type Fonts } from '../../../shared/fonts.js';
import { withoutControls, wrap } from '../../../shared/text.js';
import type { Modules } from './data-matrix.js';
import { A4, type Box, POINTS_PER_MM, type Square } from './places.js';

export interface TextStyle {
  size?: number;
  weight?: keyof Fonts;
  centred?: boolean;
}

const LINE_HEIGHT = 1.2;
const PADDING = 1;

const rounded = (value: number): number => Math.round(value * 1000) / 1000;
const numbers = (...values: number[]): string => values.map(rounded).join(' ');

/** Content that is drawn under a matrix, and leaves no trace in the graphics state. */
export function under(matrix: Matrix, content: string): string {
  const values = matrix.toArray().map((value) => value.toFixed(6));
  return `q ${values.join(' ')} cm\n${content}\nQ\n`;
}

/** `id` is in hex, and `width` in thousandths of the font's size. */
type Glyph = { id: string; width: number };
const GLYPHS = new WeakMap<EmbeddedFont, Map<string, Glyph>>();

/** The font is asked once for each character, since it is slow in noting each use for its subset. */
function glyphOf(character: string, font: EmbeddedFont): Glyph {
  const known = GLYPHS.get(font)?.get(character);
  if (known) return known;
  const [id = 0] = font.encodeTextToGids(character);
  const glyph = { id: id.toString(16).padStart(4, '0'), width: font.widthOfTextAtSize(character, 1000) };
  GLYPHS.set(font, (GLYPHS.get(font) ?? new Map()).set(character, glyph));
  return glyph;
}

/** In millimetres. */
function widthOf(text: string, font: EmbeddedFont, points: number): number {
  let width = 0;
  for (const character of text) width += glyphOf(character, font).width;
  return (width * points) / 1000 / POINTS_PER_MM;
}

const COLOUR_OPERATORS: Record<number, string> = { 1: 'g', 3: 'rg', 4: 'k' };

/** Draws into a PDF content stream, in millimetres from the top left of a page that is `height` tall. */
export class Canvas {
  /** Characters that the font lacks. They are drawn as "?". */
  readonly missing = new Set<string>();
  private readonly operations: string[];

  constructor(
    private readonly fonts: Fonts,
    height = A4.height,
  ) {
    this.operations = [
      `${numbers(POINTS_PER_MM, 0, 0, -POINTS_PER_MM, 0, height * POINTS_PER_MM)} cm 0 g 0 G`,
    ];
  }

  content(): string {
    return `q\n${this.operations.join('\n')}\nQ\n`;
  }

  /** Moves all that is drawn from here on. */
  shift({ right, down }: Record<'right' | 'down', number>): void {
    this.operations.push(`1 0 0 1 ${numbers(right, down)} cm`);
  }

  clip(box: Box): void {
    this.operations.push(`${numbers(...box)} re W n`);
  }

  /** Sets the colour of what follows, by its grey, its RGB or its CMYK. */
  colour(parts: number[]): void {
    const operator = COLOUR_OPERATORS[parts.length];
    if (operator && parts.every(Number.isFinite))
      this.operations.push(`${numbers(...parts)} ${operator} ${numbers(...parts)} ${operator.toUpperCase()}`);
  }

  paint(box: Box, colour: number[]): void {
    this.operations.push('q');
    this.colour(colour);
    this.operations.push(`${numbers(...box)} re f Q`);
  }

  erase(box: Box): void {
    this.paint(box, [1]);
  }

  frame(box: Box, thickness = 0.2): void {
    this.operations.push(`${numbers(thickness)} w ${numbers(...box)} re S`);
  }

  cross([left, top, width, height]: Box): void {
    const [x1, y1, x2, y2] = [left + 0.6, top + 0.6, left + width - 0.6, top + height - 0.6];
    this.operations.push(
      `0.5 w ${numbers(x1, y1)} m ${numbers(x2, y2)} l ${numbers(x1, y2)} m ${numbers(x2, y1)} l S`,
    );
  }

  /** Draws one line of text. `size` is in points, and `baseline` in millimetres from the top. */
  text(
    text: string,
    left: number,
    baseline: number,
    { size = 8, weight = 'regular', centred = false }: TextStyle = {},
  ): void {
    const shown = this.drawable(text);
    const start = centred ? left - this.widthOf(shown, { size, weight }) / 2 : left;
    let glyphs = '';
    for (const character of shown) glyphs += glyphOf(character, this.fonts[weight]).id;
    this.operations.push(
      `BT /${weight} ${numbers(size / POINTS_PER_MM)} Tf 1 0 0 -1 ${numbers(start, baseline)} Tm <${glyphs}> Tj ET`,
    );
  }

  /** Puts all of the text inside the box: it is wrapped, and made as small as it must be, but never cut. */
  fill(
    paragraphs: string[],
    [left, top, width, height]: Box,
    { size = 10, weight = 'regular' }: TextStyle = {},
  ): void {
    const texts = paragraphs.map((text) => this.drawable(text).trim()).filter(Boolean);
    const inner = width - 2 * PADDING;
    const fits = (text: string, points: number): boolean =>
      widthOf(text, this.fonts[weight], points) <= inner;
    // A line that is only a little too long reads better smaller than broken.
    let points =
      [1, 0.9, 0.8, 0.7].map((share) => share * size).find((one) => texts.every((text) => fits(text, one))) ??
      size;
    for (; ; points *= 0.93) {
      const lines = texts.flatMap((text) => wrap(text, (line) => fits(line, points)));
      const step = (points * LINE_HEIGHT) / POINTS_PER_MM;
      if (lines.length * step > height - PADDING) continue;
      const first = top + Math.min((height - lines.length * step) / 2, 3 * PADDING) + 0.8 * step;
      for (const [index, line] of lines.entries())
        this.text(line, left + PADDING, first + index * step, { size: points, weight });
      return;
    }
  }

  /** Draws a Code 128 barcode, with bars no wider than a scanner needs. */
  barcode(text: string, [left, top, width, height]: Box): void {
    const [symbol] = bwip.raw('code128', text, {});
    const widths = symbol && 'sbs' in symbol ? symbol.sbs : [];
    const module = Math.min(0.38, width / widths.reduce((sum, one) => sum + one, 0));
    const [y, tall] = [numbers(top), numbers(height)];
    let x = left;
    const bars = widths.map((modules, index) => {
      x += modules * module;
      if (index % 2 === 1) return '';
      return `${rounded(x - modules * module)} ${y} ${rounded(modules * module)} ${tall} re `;
    });
    this.operations.push(`${bars.join('')}f`);
  }

  qrCode(text: string, place: Square): void {
    // The GiroCode's standard asks for error correction M.
    const [symbol] = bwip.raw('qrcode', text, 'eclevel=M fixedeclevel');
    if (!symbol || !('pixs' in symbol)) throw new TypeError('bwip-js gave no matrix code');
    this.matrix({ width: symbol.pixx, dark: symbol.pixs }, place);
  }

  /** Draws a square code, with one rectangle for each run of dark modules in a row. */
  matrix({ width, dark }: Modules, { left, top, size }: Square): void {
    let runs = '';
    for (let row = 0; row < width; row++) {
      for (let column = 0; column < width; column++) {
        const start = column;
        while (column < width && dark[row * width + column]) column++;
        if (column > start) runs += `${start} ${row} ${column - start} 1 re `;
      }
    }
    this.operations.push(`q ${numbers(size / width, 0, 0, size / width, left, top)} cm ${runs}f Q`);
  }

  widthOf(text: string, { size = 8, weight = 'regular' }: TextStyle): number {
    return widthOf(this.drawable(text), this.fonts[weight], size);
  }

  private drawable(text: string): string {
    return drawable(withoutControls(text), this.fonts.regular, this.missing);
  }
}
