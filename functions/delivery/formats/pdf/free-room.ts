// Where the block covers nothing. A page is measured as it is shown, from its top left corner, and scaled so that its
// shorter side is that of A4. So the block grows and shrinks with the page.
import { Matrix, type PDF, type PdfDict } from '@libpdf/core';
import { messageOf, PoststelleError } from '../../../shared/errors.js';
import { itemsOf, valueAt } from '../../../shared/pdf/objects.js';
import {
  clockwise,
  mapping,
  type Rectangle,
  rectangleOf,
  transformed,
  viewOf,
} from '../../../shared/pdf/rectangles.js';
import { inkedRows } from '../../../shared/pdf/renderer.js';
import { SEAL } from '../../phrases/seal.js';
import { BLOCK_WIDTH } from './block.js';
import { cannotSeal } from './open.js';

export const A4 = { width: 595, height: 842 };

/** What the block keeps free: between itself and content, and at the page's edges. */
export const MARGINS = { usual: { gap: 20, top: 50, bottom: 80 }, tight: { gap: 4, top: 14, bottom: 14 } };
type Margins = (typeof MARGINS)['usual'];

const SIDE_MARGIN = 50;
const SIDE_GAP = 4;
// What begins in the lowest fifth of a page, below free room, is taken for its footer.
const FOOTER_SHARE = 0.2;
// The short side of A5, in points. On a smaller page the block could not be read.
const SHORTEST_SIDE = 415;
const LONGEST_SIDE = 10 * A4.height;

export interface Sheet {
  width: number;
  height: number;
  /** Whether the block can be put on a page of this size at all. */
  isUsable: boolean;
  /** Sets a drawing upright on the page. */
  turn: Matrix;
  /** Between the page's units and the sheet's, which count up from its bottom here, as a PDF does. */
  toSheet: Matrix;
  toPage: Matrix;
}

export function sheetOf(pdf: PDF, page: PdfDict): Sheet {
  const { visible, rotation, pointsPerUnit } = viewOf(pdf, page);
  const [left, bottom, right, top] = transformed(visible, clockwise(rotation));
  const shorter = Math.min(right - left, top - bottom);
  const [width, height] = [((right - left) / shorter) * A4.width, ((top - bottom) / shorter) * A4.width];
  const whole: Rectangle = [0, 0, width, height];
  const turn = clockwise(-rotation);
  return {
    width: Math.round(width),
    height: Math.round(height),
    isUsable: shorter * pointsPerUnit >= SHORTEST_SIDE && Math.max(width, height) <= LONGEST_SIDE,
    turn,
    toSheet: mapping(visible, clockwise(rotation), whole),
    toPage: mapping(whole, turn, visible),
  };
}

/** The block's rectangle in the units of the page. */
export function rectangleAt({ height, toPage }: Sheet, top: number, blockHeight: number): Rectangle {
  const upright: Rectangle = [SIDE_MARGIN, -blockHeight, SIDE_MARGIN + BLOCK_WIDTH, 0];
  return transformed(upright, Matrix.translate(0, height - top).multiply(toPage));
}

const COLUMNS = { left: SIDE_MARGIN - SIDE_GAP, right: SIDE_MARGIN + BLOCK_WIDTH + SIDE_GAP };

/** For each row of a sheet, whether it has ink where the block would stand. */
export async function rowsWithInk(bytes: Buffer, page: number, { width, height }: Sheet): Promise<boolean[]> {
  const rows = await inkedRows(bytes, { page, width, height, ...COLUMNS }).catch((cause: unknown) => {
    // The renderer throws only if it cannot run, which is no fault of the PDF's.
    throw new PoststelleError(`the PDF renderer has failed: ${messageOf(cause)}`, { cause });
  });
  if (!rows) throw cannotSeal(SEAL.notRendered({ page: page + 1 }));
  return rows;
}

/** Marks the rows of annotations as taken too, since an empty field or a link has no ink. */
export function withAnnotations(
  rows: boolean[],
  pdf: PDF,
  page: PdfDict,
  { height, toSheet }: Sheet,
): boolean[] {
  const taken = [...rows];
  for (const annotation of itemsOf(pdf, page.get('Annots'))) {
    const rectangle = rectangleOf(pdf, valueAt(pdf, annotation, 'Rect'));
    if (!rectangle) continue;
    const [left, bottom, right, top] = transformed(rectangle, toSheet);
    const row = (y: number) => Math.max(0, height - y);
    if (left < COLUMNS.right && right > COLUMNS.left)
      taken.fill(true, Math.floor(row(top)), Math.ceil(row(bottom)));
  }
  return taken;
}

/** The top of the lowest place with room for a block. With `isAtEnd`, nothing but a footer may stand below it. */
export function freeRoom(
  taken: boolean[],
  blockHeight: number,
  margins: Margins,
  isAtEnd: boolean,
): number | undefined {
  const highestEnd = isAtEnd ? taken.length * (1 - FOOTER_SHARE) : 0;
  // Each turn looks at one run of free rows, from `start` to before `end`.
  for (let end = taken.length; end > highestEnd; ) {
    const start = taken.lastIndexOf(true, end - 1) + 1;
    const top = start === 0 ? margins.top : Math.max(start + margins.gap, margins.top);
    if (top + blockHeight <= Math.min(end - margins.gap, taken.length - margins.bottom)) return top;
    end = start - 1;
  }
  return undefined;
}
