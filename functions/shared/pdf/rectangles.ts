import { Matrix, type PDF, type PdfDict } from '@libpdf/core';
import { inherited, numberOf, numbersOf, type Value, valueAt } from './objects.js';

/** A rectangle as a PDF gives it, in the units of its page. */
export type Rectangle = [left: number, bottom: number, right: number, top: number];

// What viewers assume of a page that has no size.
const US_LETTER: Rectangle = [0, 0, 612, 792];

export function rectangleOf(pdf: PDF, value: Value): Rectangle | undefined {
  const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = numbersOf(pdf, value);
  return x1 === x2 || y1 === y2 ? undefined : transformed([x1, y1, x2, y2], Matrix.identity());
}

/** The smallest upright rectangle around a transformed one. */
export function transformed([left, bottom, right, top]: Rectangle, matrix: Matrix): Rectangle {
  const { a, b, c, d, e, f } = matrix;
  return [
    Math.min(a * left, a * right) + Math.min(c * bottom, c * top) + e,
    Math.min(b * left, b * right) + Math.min(d * bottom, d * top) + f,
    Math.max(a * left, a * right) + Math.max(c * bottom, c * top) + e,
    Math.max(b * left, b * right) + Math.max(d * bottom, d * top) + f,
  ];
}

export function overlapOf(a: Rectangle, b: Rectangle): Rectangle | undefined {
  const [left, bottom] = [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
  const [right, top] = [Math.min(a[2], b[2]), Math.min(a[3], b[3])];
  return left < right && bottom < top ? [left, bottom, right, top] : undefined;
}

/** The matrix that applies `first`, and then moves and stretches the outcome of `source` onto `target`. */
export function mapping(source: Rectangle, first: Matrix, target: Rectangle): Matrix {
  const [left, bottom, right, top] = transformed(source, first);
  return first
    .multiply(Matrix.translate(-left, -bottom))
    .multiply(
      Matrix.scale((target[2] - target[0]) / (right - left), (target[3] - target[1]) / (top - bottom)),
    )
    .multiply(Matrix.translate(target[0], target[1]));
}

export const clockwise = (degrees: number): Matrix => Matrix.rotate((-degrees * Math.PI) / 180);

/** The part of a page that is shown, and the degrees by which it is turned clockwise for that. */
export function viewOf(
  pdf: PDF,
  page: PdfDict,
): { visible: Rectangle; rotation: number; pointsPerUnit: number } {
  const media = rectangleOf(pdf, inherited(pdf, page, 'MediaBox')) ?? US_LETTER;
  const visible = overlapOf(media, rectangleOf(pdf, inherited(pdf, page, 'CropBox')) ?? media) ?? media;
  const rotation = Math.trunc((numberOf(inherited(pdf, page, 'Rotate')) ?? 0) / 90) * 90;
  return { visible, rotation, pointsPerUnit: Math.abs(numberOf(valueAt(pdf, page, 'UserUnit')) ?? 1) || 1 };
}
