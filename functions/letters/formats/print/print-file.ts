import { type PDF, PdfDict, PdfName, PdfNumber, type PdfRef } from '@libpdf/core';
import type { FontFiles } from '../../../shared/fonts.js';
import { numberArray, openPdf } from '../../../shared/pdf/objects.js';
import type { PrintSettings } from '../../config/print.js';
import type { Fields } from '../letter-table.js';
import { PRINT_FLAG } from '../pdf/annotations.js';
import { Canvas } from './canvas.js';
import { textMatrix } from './data-matrix.js';
import { A4_POINTS, DrawnPdf } from './drawn-pdf.js';
import { BACK } from './form-back.js';
import { drawField } from './form-field.js';
import { FRONT } from './form-front.js';
import { drawFormPage, type FormPage } from './form-page.js';
import { drawFrankingMark, type FrankingMark } from './franking-mark.js';
import { A4_BOX, copyLetterPages, type Draft } from './letter-pages.js';
import { type Square, withQuietZone } from './places.js';
import { fillProofForm } from './proof-form.js';
import { fillTransferSlip, SLIP } from './transfer-slip.js';

/** A side of a sheet: the index of a page of the letter, or one that we draw. */
export type Side = number | 'form-front' | 'form-back' | 'slip' | 'blank';

/** A sheet, with the marks on its front. */
export interface PrintSheet {
  front: Side;
  back: Side;
  /** The text of the DataMatrix code that the inserter reads. */
  mark: string;
  /** The text of a second code, which only the sheet of a PZU has. */
  formMark?: string;
  franking?: FrankingMark;
}

const OUR_BYTES_FOR_A_PAGE = 4096;

/** One PDF for a whole job, to be printed duplex throughout: each sheet is two upright pages of A4. */
export class PrintFile {
  private readonly file: DrawnPdf;
  private readonly pdf: PDF;
  private readonly blankForms = new Map<FormPage, PdfRef>();
  private documentBytes = 0;

  constructor(
    fonts: FontFiles,
    private readonly settings: PrintSettings,
  ) {
    this.file = new DrawnPdf(fonts);
    this.pdf = this.file.pdf;
  }

  /** Adds all sheets of a letter, or none if it throws. Returns the characters that the font lacks. */
  async add(fields: Fields, document: Buffer, sheets: PrintSheet[]): Promise<string[]> {
    const start = this.pdf.getPageCount();
    try {
      const missing = new Set<string>();
      const pages = await this.copyPages(document, missing);
      const sides = sheets.flatMap((sheet) => [
        { side: sheet.front, marks: this.marksOf(sheet) },
        { side: sheet.back, marks: '' },
      ]);
      for (const [offset, { side, marks }] of sides.entries()) {
        // The letter's own pages are in place and in order, so ours only have to go between them.
        const page =
          typeof side === 'number' ? pages[side] : this.drawnPage(start + offset, side, fields, missing);
        if (!page) throw new RangeError(`the PDF has no page ${Number(side) + 1}`);
        if (side !== 'blank') this.finish(page, marks);
      }
      if (this.pdf.getPageCount() !== start + sides.length)
        throw new RangeError('the PDF has more pages than its layout');
      this.documentBytes += document.length;
      return [...missing];
    } catch (error) {
      while (this.pdf.getPageCount() > start) this.pdf.removePage(start);
      throw error;
    }
  }

  save(): Promise<Uint8Array> {
    return this.file.save(this.documentBytes + this.pdf.getPageCount() * OUR_BYTES_FOR_A_PAGE);
  }

  private async copyPages(document: Buffer, missing: Set<string>): Promise<Draft[]> {
    return copyLetterPages(await openPdf(document), this.pdf, (field, place) => {
      const drawn = drawField(this.file.fonts, field, place);
      for (const character of drawn.missing) missing.add(character);
      return drawn.content;
    });
  }

  private finish({ dict, content, forms }: Draft, marks: string): void {
    dict.set('Resources', this.file.resources(forms));
    dict.set('Contents', this.file.stream(content + marks));
    // Comments are printed after the content, so the marks are printed once more after them.
    if (!marks) return;
    dict.getArray('Annots')?.push(
      this.pdf.register(
        PdfDict.of({
          Subtype: PdfName.of('Stamp'),
          F: PdfNumber.of(PRINT_FLAG),
          Rect: numberArray(A4_BOX),
          AP: PdfDict.of({ N: this.asForm(marks) }),
        }),
      ),
    );
  }

  private asForm(content: string): PdfRef {
    const entries = {
      Subtype: PdfName.of('Form'),
      BBox: numberArray(A4_BOX),
      Resources: this.file.resources(),
    };
    return this.file.stream(content, entries);
  }

  private drawnPage(index: number, side: Side, fields: Fields, missing: Set<string>): Draft {
    const { dict } = this.pdf.addPage({ ...A4_POINTS, insertAt: index });
    if (side === 'blank') return { dict, forms: new PdfDict(), content: '' };
    const { formPaper, slipPaper, returnAddress } = this.settings;
    const { preprinted, offset } = side === 'slip' ? slipPaper : formPaper;
    const canvas = new Canvas(this.file.fonts);
    if (preprinted) canvas.shift(offset);
    if (side === 'form-front') fillProofForm(canvas, fields, returnAddress);
    if (side === 'slip') fillTransferSlip(canvas, fields);
    for (const character of canvas.missing) missing.add(character);
    if (preprinted) return { dict, forms: new PdfDict(), content: canvas.content() };
    const blank = this.blankForm(side === 'slip' ? SLIP : side === 'form-front' ? FRONT : BACK);
    return { dict, forms: PdfDict.of({ Form: blank }), content: `/Form Do\n${canvas.content()}` };
  }

  /** A blank form as an XObject, which is drawn once and shared by all pages of the job. */
  private blankForm(form: FormPage): PdfRef {
    const known = this.blankForms.get(form);
    if (known) return known;
    const canvas = new Canvas(this.file.fonts);
    drawFormPage(canvas, form);
    const drawn = this.asForm(canvas.content());
    this.blankForms.set(form, drawn);
    return drawn;
  }

  /** Each mark is drawn on white, so that it can be read whatever the page has in its place. */
  private marksOf({ mark, formMark, franking }: PrintSheet): string {
    const { dataMatrix, formMark: formPlace } = this.settings;
    const canvas = new Canvas(this.file.fonts);
    const draw = (text: string, place: Square): void => {
      canvas.erase(withQuietZone(place));
      canvas.matrix(textMatrix(text), place);
    };
    if (dataMatrix.enabled) draw(mark, dataMatrix);
    if (dataMatrix.enabled && formPlace.enabled && formMark) draw(formMark, formPlace);
    if (franking) drawFrankingMark(canvas, franking, this.settings);
    return canvas.content();
  }
}
