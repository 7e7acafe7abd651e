import { type EmbeddedFont, type PDF, PdfDict, PdfStream } from '@libpdf/core';
import type { Fonts } from '../../../shared/fonts.js';
import { itemsOf, valueAt } from '../../../shared/pdf/objects.js';

/** Embeds those letters of the fonts that have been drawn. */
export function embedSubsets(pdf: PDF, fonts: Fonts): void {
  pdf.fonts.finalize(true);
  // Later parts of PDF/A want no CIDSet, and veraPDF judges one by other rules there.
  if (claimsPdfA1(pdf)) for (const font of Object.values(fonts)) addCidSet(pdf, font);
}

/** PDF/A-1 forbids a filter on the metadata, so that need not be unpacked. */
function claimsPdfA1(pdf: PDF): boolean {
  const metadata = valueAt(pdf, pdf.getCatalog(), 'Metadata');
  return (
    metadata instanceof PdfStream &&
    /pdfaid:part\b[^<>=]{0,200}(>|=\s*["'])\s*1\b/.test(Buffer.from(metadata.data).toString('latin1'))
  );
}

/** PDF/A-1 wants a subset font to list its characters, a bit for each, which the PDF library does not do. */
function addCidSet(pdf: PDF, font: EmbeddedFont): void {
  const [descendant] = itemsOf(pdf, valueAt(pdf, font.ref, 'DescendantFonts'));
  const descriptor = valueAt(pdf, descendant, 'FontDescriptor');
  // The subset also holds the parts of composed letters, so its own map is asked, which has two bytes for each character.
  const map = valueAt(pdf, descendant, 'CIDToGIDMap');
  const glyphs = Buffer.from(map instanceof PdfStream ? map.data : []);
  const used = Array.from({ length: glyphs.length / 2 }, (_, cid) => cid).filter(
    (cid) => cid === 0 || glyphs.readUInt16BE(2 * cid) > 0,
  );
  const bits = Buffer.alloc(Math.ceil(glyphs.length / 16));
  for (const cid of used) bits[cid >> 3] = (bits[cid >> 3] ?? 0) | (0x80 >> (cid & 7));
  if (descriptor instanceof PdfDict)
    descriptor.set('CIDSet', pdf.register(new PdfStream(new PdfDict(), bits)));
}
