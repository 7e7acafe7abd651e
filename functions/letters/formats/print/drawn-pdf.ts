import { PDF, PdfDict, type PdfRef, PdfStream } from '@libpdf/core';
import { embedFonts, type FontFiles, type Fonts } from '../../../shared/fonts.js';
import { contentStream } from '../../../shared/pdf/streams.js';
import { Canvas } from './canvas.js';
import { A4, POINTS_PER_MM } from './places.js';

export const A4_POINTS = { width: A4.width * POINTS_PER_MM, height: A4.height * POINTS_PER_MM };

// Most pages only place a form, and compressing so little would cost time and save nothing.
const SHORTEST_COMPRESSED = 256;

/** A new PDF with our fonts, on whose pages of A4 a `Canvas` draws. */
export class DrawnPdf {
  readonly pdf = PDF.create();
  readonly fonts: Fonts;
  private readonly fontResources: PdfRef;

  constructor(files: FontFiles) {
    this.fonts = embedFonts(this.pdf, files);
    const fonts = Object.entries(this.fonts).map(([name, font]) => [name, this.pdf.getFontRef(font)]);
    this.fontResources = this.pdf.register(PdfDict.of(Object.fromEntries(fonts)));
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
    return PdfDict.of({ Font: this.fontResources, XObject: forms });
  }

  stream(content: string, entries: Parameters<typeof contentStream>[1] = {}): PdfRef {
    const bytes = Buffer.from(content);
    return this.pdf.register(
      bytes.length < SHORTEST_COMPRESSED ? PdfStream.fromDict(entries, bytes) : contentStream(bytes, entries),
    );
  }

  /** `expectedBytes` spares the library from doubling and copying its buffer until the file fits. */
  save(expectedBytes = 0): Promise<Uint8Array> {
    // The library takes its buffer's first size from the file that it was loaded from, and has no option for it.
    Object.assign(this.pdf, { originalBytes: new Uint8Array(expectedBytes) });
    // Streams are not compressed on saving: ours already are, and the BfJ's would take most of a job's time.
    return this.pdf.save({ subsetFonts: true, compressStreams: false });
  }
}
