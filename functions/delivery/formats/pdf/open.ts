// Opens a PDF for sealing, or says why it cannot be sealed.
import { PDF, PdfDict } from '@libpdf/core';
import { isCutOff, isDynamicForm } from '../../../shared/pdf/defects.js';
import { dictAt, inherited, itemsOf, numberOf, textOf, valueAt } from '../../../shared/pdf/objects.js';
import type { UnpackBudget } from '../../../shared/pdf/streams.js';
import type { Text } from '../../../shared/phrases/phrase.js';
import { SEAL } from '../../phrases/seal.js';
import { Refusal } from '../errors.js';
import './wide-xref.js';

export const cannotSeal = (why: Text): Refusal => new Refusal('signature', why);

export interface OpenPdf {
  pdf: PDF;
  isSigned: boolean;
  /** The names of the form's fields, without their parents' names. */
  fieldNames: Set<string | undefined>;
}

export async function openForSealing(bytes: Buffer, budget: UnpackBudget): Promise<OpenPdf> {
  // With anything before the header, programs disagree on where offsets count from, and so on what is signed.
  if (bytes.toString('latin1', 0, 5) !== '%PDF-') throw cannotSeal(SEAL.notPdf);
  if (isCutOff(bytes)) throw cannotSeal(SEAL.cutOff);
  const pdf = await budget
    .cover(() => PDF.load(bytes))
    .catch((error: unknown) => {
      throw bytes.includes('/Encrypt') ? cannotSeal(SEAL.encrypted) : error;
    });
  return budget.cover(() => examined(pdf));
}

function examined(pdf: PDF): OpenPdf {
  if (pdf.isEncrypted) throw cannotSeal(SEAL.encrypted);
  const catalog = pdf.getCatalog();
  // An update refers to the cross-references before it, so a file that had to be repaired cannot take one.
  const hasAllPages =
    pdf.getPageCount() > 0 && pdf.getPageCount() === numberOf(valueAt(pdf, catalog, 'Pages', 'Count'));
  if (pdf.recoveredViaBruteForce || !hasAllPages) throw cannotSeal(SEAL.damaged);
  if (isDynamicForm(pdf)) throw cannotSeal(SEAL.dynamicForm);

  const fields = fieldsOf(pdf);
  const signed = fields.filter(
    (field) => textOf(inherited(pdf, field, 'FT')) === 'Sig' && dictAt(pdf, field, 'V'),
  );
  if (dictAt(pdf, catalog, 'Perms', 'DocMDP') || signed.some((field) => forbidsChanges(pdf, field)))
    throw cannotSeal(SEAL.certified);
  return {
    pdf,
    isSigned: signed.length > 0,
    fieldNames: new Set(fields.map((field) => textOf(valueAt(pdf, field, 'T')))),
  };
}

function fieldsOf(pdf: PDF): PdfDict[] {
  const found = new Set(itemsOf(pdf, valueAt(pdf, pdf.getCatalog(), 'AcroForm', 'Fields')));
  for (const field of found) for (const kid of itemsOf(pdf, valueAt(pdf, field, 'Kids'))) found.add(kid);
  return [...found].filter((field) => field instanceof PdfDict);
}

/** Since PDF 2.0, any signature may lock the whole document through its field. */
function forbidsChanges(pdf: PDF, field: PdfDict): boolean {
  const references = itemsOf(pdf, valueAt(pdf, field, 'V', 'Reference'));
  return (
    numberOf(valueAt(pdf, field, 'Lock', 'P')) === 1 ||
    references.some((reference) => textOf(valueAt(pdf, reference, 'TransformMethod')) === 'DocMDP')
  );
}
