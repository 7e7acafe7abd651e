// What the PDF library opens without complaint, though its pages are not the document.
import { type PDF, PdfStream } from '@libpdf/core';
import { readFragment } from '../xml.js';
import { dictAt, isTrue, itemsOf, valueAt } from './objects.js';

/** The PDF parser would take the rest of a cut-off file, or an earlier revision in it, for the whole document. */
export function isCutOff(bytes: Buffer): boolean {
  const end = Math.max(bytes.lastIndexOf('startxref'), bytes.lastIndexOf('%%EOF'));
  return end < 0 || bytes.includes(' obj', end);
}

/** A dynamic XFA form is laid out by Adobe's viewer alone. Its pages only ask the reader to wait for that. */
export function isDynamicForm(pdf: PDF): boolean {
  const form = dictAt(pdf, pdf.getCatalog(), 'AcroForm');
  if (!form?.has('XFA')) return false;
  const asksForLayout = (): boolean =>
    itemsOf(pdf, form.get('XFA')).some(
      (part) =>
        part instanceof PdfStream && dynamicRenderIn(Buffer.from(part.getDecodedData())) === 'required',
    );
  const hasFields = itemsOf(pdf, form.get('Fields')).length > 0;
  return isTrue(valueAt(pdf, pdf.getCatalog(), 'NeedsRendering')) || (!hasFields && asksForLayout());
}

const LONGEST_SETTING = 1000;

/** The value of XFA's setting `dynamicRender`. Only that element is parsed, since the form's XML may be many MB. */
function dynamicRenderIn(xml: Buffer): string | undefined {
  const [start, end] = [xml.indexOf('<dynamicRender'), xml.indexOf('</dynamicRender')];
  if (start < 0 || end < start || end - start > LONGEST_SETTING) return undefined;
  try {
    return readFragment(`${xml.subarray(start, end)}</dynamicRender>`)[0]?.content.trim();
  } catch {
    // A damaged setting asks for nothing, and does no harm to the pages.
    return undefined;
  }
}
