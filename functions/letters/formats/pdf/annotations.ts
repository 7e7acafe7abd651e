import { type PDF, PdfDict, PdfStream } from '@libpdf/core';
import {
  dictAt,
  inherited,
  isTrue,
  itemsOf,
  numberOf,
  textOf,
  valueAt,
} from '../../../shared/pdf/objects.js';
import { type Rectangle, rectangleOf } from '../../../shared/pdf/rectangles.js';
import { type Field, fieldOf } from './fields.js';
import { isPrinted } from './layers.js';

/** A form field, a stamp, a comment or the like that comes out on paper. */
export interface Annotation {
  dict: PdfDict;
  rectangle: Rectangle;
  /** How it looks. Undefined if the PDF leaves that to whoever prints it. */
  appearance: PdfStream | undefined;
  field: Field | undefined;
}

const HIDDEN_FLAG = 2;
export const PRINT_FLAG = 4;

export function leavesFieldsToViewer(pdf: PDF): boolean {
  return isTrue(valueAt(pdf, pdf.getCatalog(), 'AcroForm', 'NeedAppearances'));
}

export function printedAnnotations(pdf: PDF, page: PdfDict): Annotation[] {
  return itemsOf(pdf, page.get('Annots')).flatMap((dict): Annotation[] => {
    if (!(dict instanceof PdfDict)) return [];
    const flags = numberOf(valueAt(pdf, dict, 'F')) ?? 0;
    const subtype = textOf(valueAt(pdf, dict, 'Subtype'));
    const rectangle = rectangleOf(pdf, dict.get('Rect'));
    const isOnPaper =
      flags & PRINT_FLAG && !(flags & HIDDEN_FLAG) && isPrinted(pdf, valueAt(pdf, dict, 'OC'));
    if (!rectangle || !isOnPaper || subtype === 'Popup') return [];

    const field = subtype === 'Widget' ? fieldOf(pdf, dict) : undefined;
    const normal = dictAt(pdf, dict, 'AP', 'N');
    const state = textOf(valueAt(pdf, dict, 'AS') ?? inherited(pdf, dict, 'V')) ?? 'Off';
    const appearance = normal instanceof PdfStream ? normal : valueAt(pdf, normal, state);
    // In a form that asks for new appearances, the old one of a typed value may show what stood there before.
    // One that a script has formatted is kept, since the bare value would lose its form: 2500.5 for 2.500,50 EUR.
    const isStale =
      field?.isTyped && leavesFieldsToViewer(pdf) && !valueAt(pdf, inherited(pdf, dict, 'AA'), 'F');
    if (!normal || isStale) return [{ dict, rectangle, field, appearance: undefined }];
    // A box that has appearances, but none for its state, shows nothing.
    return appearance instanceof PdfStream ? [{ dict, rectangle, field, appearance }] : [];
  });
}
