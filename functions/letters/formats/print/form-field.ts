// Draws a field of a PDF form that leaves its appearance to the viewer. Our font is used, as the form's own may be
// a subset without the letters that were typed in.
import type { Fonts } from '../../../shared/fonts.js';
import { clockwise, mapping, type Rectangle } from '../../../shared/pdf/rectangles.js';
import { wrap } from '../../../shared/text.js';
import type { Field } from '../pdf/fields.js';
import { Canvas, type TextStyle, under } from './canvas.js';
import { POINTS_PER_MM } from './places.js';

const PADDING_POINTS = 2;
const BIGGEST_OF_SEVERAL_LINES = 12;
const SMALLEST = 4;

const mm = (points: number): number => points / POINTS_PER_MM;

/** The content that draws a field in the units of its page, and the characters that the font lacks. */
export function drawField(
  fonts: Fonts,
  field: Field,
  place: Rectangle,
): { content: string; missing: Set<string> } {
  const [across, up] = [place[2] - place[0], place[3] - place[1]];
  const [width, height] = field.rotation % 180 === 0 ? [across, up] : [up, across];
  const canvas = new Canvas(fonts, mm(height));
  const { background, border } = field;
  const box = [0, 0, mm(width), mm(height)] as const;
  const edge = mm(border.width);

  canvas.clip(box);
  if (background.length > 0) canvas.paint(box, background);
  if (edge > 0 && border.isUnderline) canvas.paint([0, box[3] - edge, box[2], edge], border.colour);
  canvas.colour(border.colour);
  // Half of the line lies outside of the clip.
  if (edge > 0 && !border.isUnderline) canvas.frame(box, 2 * edge);
  canvas.colour(field.colour);
  const side = Math.min(box[2], box[3]);
  if (field.isTicked) canvas.cross([(box[2] - side) / 2, (box[3] - side) / 2, side, side]);
  else drawText(canvas, field, box[2], box[3]);

  const matrix = mapping([0, 0, width, height], clockwise(-field.rotation), place);
  return { content: under(matrix, canvas.content()), missing: canvas.missing };
}

function drawText(canvas: Canvas, field: Field, width: number, height: number): void {
  const { isMultiline, cells, alignment } = field;
  const padding = mm(field.border.width + PADDING_POINTS);
  const room = { width: width - 2 * padding, height: height - 2 * mm(field.border.width) };
  const styleOf = (size: number): TextStyle => ({ size, weight: field.isBold ? 'bold' : 'regular' });
  const fits = (line: string, size: number): boolean => canvas.widthOf(line, styleOf(size)) <= room.width;
  const linesAt = (size: number): string[] =>
    isMultiline ? field.lines.flatMap((line) => wrap(line, (part) => fits(part, size))) : field.lines;
  const allFit = (size: number): boolean =>
    linesAt(size).length * mm(size) <= room.height &&
    linesAt(size).every((line) => fits(line.trimEnd(), size));

  let size = field.size ?? (isMultiline ? BIGGEST_OF_SEVERAL_LINES : Math.floor(room.height * POINTS_PER_MM));
  while (!field.size && size > SMALLEST && !allFit(size)) size = Math.floor(size * 0.95);
  const style = styleOf(size);
  const first = isMultiline ? padding + mm(size) : height / 2 + 0.4 * mm(size);
  for (const [index, line] of linesAt(size).entries()) {
    const baseline = first + index * mm(size);
    if (!cells) {
      const spare = room.width - canvas.widthOf(line.trimEnd(), style);
      if (line.trim()) canvas.text(line, padding + alignment * spare, baseline, style);
      continue;
    }
    const characters = [...line];
    const skipped = Math.floor(alignment * (cells - characters.length));
    for (const [cell, character] of characters.entries())
      canvas.text(character, ((skipped + cell + 0.5) * width) / cells, baseline, { ...style, centred: true });
  }
}
