// How big a page is, and where it comes to lie on an upright sheet of A4.
import { Matrix, type PDF, type PdfDict } from '@libpdf/core';
import { clockwise, mapping, type Rectangle, transformed, viewOf } from '../../../shared/pdf/rectangles.js';
import type { Orientation } from '../layout.js';
import { A4, type Box, POINTS_PER_MM } from '../print/places.js';

export interface Placement {
  /** The part of the page that is shown. */
  visible: Rectangle;
  /** The size of that part, as it is shown, in millimetres. */
  size: { width: number; height: number };
  orientation: Orientation | 'square';
  isA4: boolean;
  /** Where that part lies on the sheet. */
  onSheet: Box;
  /** From the units of the page to points on the sheet. */
  matrix: Matrix;
}

// Programs round A4 in different ways. Scaling such a page would only blur it.
const A4_LEEWAY_MM = 2;

/** A page of A4 keeps its scale, and any other is fitted and centred. A landscape page is turned to the left. */
export function placementOf(pdf: PDF, page: PdfDict): Placement {
  const { visible, rotation, pointsPerUnit } = viewOf(pdf, page);
  const unit = pointsPerUnit / POINTS_PER_MM;
  const [across, up] = [(visible[2] - visible[0]) * unit, (visible[3] - visible[1]) * unit];
  const size = rotation % 180 === 0 ? { width: across, height: up } : { width: up, height: across };
  const orientation = across === up ? 'square' : size.width > size.height ? 'landscape' : 'portrait';

  const [short, long] = [Math.min(across, up), Math.max(across, up)];
  const isA4 = Math.max(Math.abs(short - A4.width), Math.abs(long - A4.height)) <= A4_LEEWAY_MM;
  const scale = isA4 ? 1 : Math.min(A4.width / short, A4.height / long);
  const [width, height] = [short * scale, long * scale];
  const onSheet: Box = isA4
    ? [0, 0, width, height]
    : [(A4.width - width) / 2, (A4.height - height) / 2, width, height];
  const turn = clockwise(rotation + (orientation === 'landscape' ? 270 : 0));
  return { visible, size, orientation, isA4, onSheet, matrix: mapping(visible, turn, inPoints(onSheet)) };
}

/** A box on the sheet, in the units of the page that is placed there. */
export function onPage(box: Box, { matrix: { a, b, c, d, e, f } }: Placement): Rectangle {
  const area = a * d - b * c;
  const back = Matrix.translate(-e, -f).multiply(new Matrix(d / area, -b / area, -c / area, a / area, 0, 0));
  return transformed(inPoints(box), back);
}

function inPoints([left, top, width, height]: Box): Rectangle {
  const upright: Rectangle = [left, A4.height - top - height, left + width, A4.height - top];
  return transformed(upright, Matrix.scale(POINTS_PER_MM, POINTS_PER_MM));
}
