// The signature field, which shows the block on its page.
import {
  PdfArray,
  PdfDict,
  PdfName,
  PdfNumber,
  type PdfObject,
  type PdfRef,
  PdfStream,
  PdfString,
} from '@libpdf/core';
import { isTrue, numberArray, numberOf, valueAt } from '../../../shared/pdf/objects.js';
import { NOTE } from './block.js';
import { rectangleAt } from './free-room.js';
import type { OpenPdf } from './open.js';
import type { Place } from './place-block.js';
import type { Held, Update } from './update.js';

const [PRINTED, READ_ONLY, LOCKED] = [4, 64, 128];
const SIGNED_AND_APPEND_ONLY = 3;
const FIELD_NAME = 'Amtssignatur';

export function addField(
  update: Update,
  { pdf, fieldNames, isSigned }: OpenPdf,
  place: Place,
  block: PdfRef,
  signature: PdfRef,
): void {
  const rectangle = rectangleAt(place.sheet, place.top, place.block.height).map((side) =>
    Number(side.toFixed(3)),
  );
  if (!isSigned) makeAnnotationsIndirect(update, place.page);
  const annotate = (subtype: string, appearance: PdfRef, entries: Record<string, PdfObject>): PdfRef => {
    const annotation = pdf.register(
      PdfDict.of({
        Type: PdfName.of('Annot'),
        Subtype: PdfName.of(subtype),
        P: place.page.holder,
        Rect: numberArray(rectangle),
        AP: PdfDict.of({ N: appearance }),
        ...entries,
      }),
    );
    update.append(place.page, 'Annots', annotation);
    return annotation;
  };

  // A form may ask viewers to draw all its fields anew, and some then leave a signature's field blank. So a stamp shows
  // the block there, unless there is an earlier signature, for which a new stamp would count as a change.
  const form = update.dictIn(update.catalog, 'AcroForm');
  const asStamp = !isSigned && isTrue(valueAt(pdf, form.dict, 'NeedAppearances'));
  const note = PdfString.fromString(NOTE);
  if (asStamp) annotate('Stamp', block, { F: PdfNumber.of(PRINTED | READ_ONLY | LOCKED), Contents: note });

  let name = FIELD_NAME;
  for (let number = 2; fieldNames.has(name); number++) name = `${FIELD_NAME} ${number}`;
  const field = annotate('Widget', asStamp ? pdf.register(blank()) : block, {
    FT: PdfName.of('Sig'),
    T: PdfString.fromString(name),
    // A screen reader says this in place of the block.
    TU: note,
    V: signature,
    F: PdfNumber.of(PRINTED | LOCKED),
  });
  update.append(form, 'Fields', field);
  const flags = numberOf(valueAt(pdf, form.dict, 'SigFlags')) ?? 0;
  update.set(form, 'SigFlags', PdfNumber.of(flags | SIGNED_AND_APPEND_ONLY));
}

/** Annotations should be objects of their own. pyHanko lets no later signature onto a page that has others. */
function makeAnnotationsIndirect(update: Update, page: Held): void {
  const { pdf } = update;
  const annotations = valueAt(pdf, page.dict, 'Annots');
  if (!(annotations instanceof PdfArray)) return;
  update.set(
    page,
    'Annots',
    new PdfArray([...annotations].map((one) => (one instanceof PdfDict ? pdf.register(one) : one))),
  );
}

function blank(): PdfStream {
  const entries = {
    Type: PdfName.of('XObject'),
    Subtype: PdfName.of('Form'),
    BBox: numberArray([0, 0, 1, 1]),
    Resources: new PdfDict(),
  };
  return PdfStream.fromDict(entries, new Uint8Array());
}
