// Chooses the block's page, place and size.
import { PdfDict, PdfName, PdfNumber } from '@libpdf/core';
import { ConfigError } from '../../../shared/errors.js';
import { numberArray } from '../../../shared/pdf/objects.js';
import type { UnpackBudget } from '../../../shared/pdf/streams.js';
import { SEAL } from '../../phrases/seal.js';
import { type Block, STYLES, type Style } from './block.js';
import { A4, freeRoom, MARGINS, rowsWithInk, type Sheet, sheetOf, withAnnotations } from './free-room.js';
import type { Held, Update } from './update.js';

export interface Place {
  page: Held;
  /** Counts from 1. */
  pageNumber: number;
  isOwnPage: boolean;
  sheet: Sheet;
  top: number;
  block: Block;
}

const AT_THE_END = { style: STYLES.usual, margins: MARGINS.usual, isAtEnd: true };
// Validators take a new page for a change to what was signed before. So in a signed PDF, any free room is better.
const IN_A_SIGNED_PDF = [
  AT_THE_END,
  { style: STYLES.usual, margins: MARGINS.tight, isAtEnd: true },
  { style: STYLES.small, margins: MARGINS.tight, isAtEnd: true },
  { style: STYLES.small, margins: MARGINS.tight, isAtEnd: false },
];
const MOST_PAGES_SEARCHED = 10;

export async function placeBlock(
  update: Update,
  { bytes, isSigned, budget }: { bytes: Buffer; isSigned: boolean; budget: UnpackBudget },
  blockIn: (style: Style) => Block,
): Promise<Place> {
  const { pdf } = update;
  const pages = pdf.getPages();
  for (const { dict, ref, index } of pages.slice(isSigned ? -MOST_PAGES_SEARCHED : -1).reverse()) {
    const sheet = budget.cover(() => sheetOf(pdf, dict));
    if (!sheet.isUsable) continue;
    const inked = await rowsWithInk(bytes, index, sheet);
    const taken = budget.cover(() => withAnnotations(inked, pdf, dict, sheet));
    for (const { style, margins, isAtEnd } of isSigned ? IN_A_SIGNED_PDF : [AT_THE_END]) {
      const block = blockIn(style);
      const top = freeRoom(taken, block.height, margins, isAtEnd);
      if (top !== undefined)
        return { page: { dict, holder: ref }, pageNumber: index + 1, isOwnPage: false, sheet, top, block };
    }
  }
  const [block, { top, bottom }] = [blockIn(STYLES.usual), MARGINS.usual];
  if (top + block.height + bottom > A4.height) throw new ConfigError(SEAL.blockTooLong);
  const page = addPage(update, pages.length + 1);
  return { page, pageNumber: pages.length + 1, isOwnPage: true, sheet: sheetOf(pdf, page.dict), top, block };
}

/** The library's `addPage` would flatten the page tree, and so lose what pages inherit from it. */
function addPage(update: Update, count: number): Held {
  const tree = update.dictIn(update.catalog, 'Pages');
  const box = () => numberArray([0, 0, A4.width, A4.height]);
  // All that a page can inherit is set, so that it inherits nothing.
  const dict = PdfDict.of({
    Type: PdfName.of('Page'),
    Parent: tree.holder,
    MediaBox: box(),
    CropBox: box(),
    Rotate: PdfNumber.of(0),
    Resources: new PdfDict(),
  });
  const holder = update.pdf.register(dict);
  update.append(tree, 'Kids', holder);
  update.set(tree, 'Count', PdfNumber.of(count));
  return { dict, holder };
}
