import { PDF, PdfDict, type PdfRef } from '@libpdf/core';
import { embedFonts, type FontFiles, type Fonts } from '../../../shared/fonts.js';
import { contentStream } from '../../../shared/pdf/streams.js';
import { Canvas } from './canvas.js';
import { A4, POINTS_PER_MM } from './places.js';

export const A4_POINTS = { width: A4.width * POINTS_PER_MM, height: A4.height * POINTS_PER_MM };

/** A new PDF with our fonts, on whose pages of A4 a `Canvas` draws. */
export class DrawnPdf {
  readonly pdf = PDF.create();
  readonly fonts: Fonts;

  constructor(files: FontFiles) {
    this.fonts = embedFonts(this.pdf, files);
  }

  /** Adds a page at the end, and draws it. */
  addPage(draw: (canvas: Canvas) => void): void {
    const canvas = new Canvas(this.fonts);
    draw(canvas);
    const { dict } = this.pdf.addPage(A4_POINTS);
    dict.set('Resources', this.resources());
    dict.set('Contents', this.stream(canvas.content()));
  }

  /** What a page or form needs for a canvas's content, beside these forms. */
  resources(forms = new PdfDict()): PdfDict {
    const fonts = Object.entries(this.fonts).map(([name, font]) => [name, this.pdf.getFontRef(font)]);
    return PdfDict.of({ Font: PdfDict.of(Object.fromEntries(fonts)), XObject: forms });
  }

  stream(content: string, entries?: Parameters<typeof contentStream>[1]): PdfRef {
    return this.pdf.register(contentStream(Buffer.from(content), entries));
  }

  save(): Promise<Uint8Array> {
    // Streams are not compressed on saving: ours already are, and the BfJ's would take most of a job's time.
    return this.pdf.save({ subsetFonts: true, compressStreams: false });
  }
}
