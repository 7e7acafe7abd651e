import { type PDF, PdfArray, PdfDict, type PdfObject, PdfRef, PdfStream } from '@libpdf/core';
import { InputError } from '../../../shared/errors.js';
import type { Limit } from '../../../shared/limits.js';
import { PastLimitError } from '../../../shared/limits.js';
import { isCutOff } from '../../../shared/pdf/defects.js';
import { contentsOf, dictAt, inheritedEntry, openPdf, resolved } from '../../../shared/pdf/objects.js';
import { roomForAPdf } from '../../../shared/pdf/renderer.js';
import { filtersOf, PDF_LIMITS, UnpackBudget, unpackStream } from '../../../shared/pdf/streams.js';
import { COMMON } from '../../../shared/phrases/common.js';
import type { Text } from '../../../shared/phrases/phrase.js';
import type { PrintSettings } from '../../config/print.js';
import { FINDINGS } from '../../phrases/findings.js';
import type { Orientation } from '../layout.js';
import { leavesFieldsToViewer } from './annotations.js';
import { placementOf } from './geometry.js';
import { type Outline, outlineOf, type PageSurvey, surveyPages } from './survey.js';
import { refuseDynamicForm } from './xfa.js';

/** The orientation of each page of a PDF, or why it cannot be printed. A square page fits either orientation. */
export type PdfFacts =
  { pages: (Orientation | 'square')[]; survey?: PageSurvey[] | undefined } | { damage: Text };

export interface Preflight {
  print: PrintSettings;
  /** No PDF is begun to be rendered after this time, by `performance.now()`. */
  renderUntil: number;
}

/**
 * Opens a PDF as leniently as a viewer does, and then makes sure that nothing of it is missing or too big.
 * With `preflight`, its pages are surveyed too. It returns while they are being rendered, so that the next can be opened.
 */
export async function beginExamination(
  bytes: Buffer,
  preflight?: Preflight,
): Promise<{ facts: PdfFacts | Promise<PdfFacts> }> {
  const budget = new UnpackBudget();
  let pages: (Orientation | 'square')[];
  let outline: Outline | undefined;
  await roomForAPdf();
  try {
    checkEnvelope(bytes);
    const pdf = await budget.cover(() => openPdf(bytes));
    pages = budget.cover(() => soundPages(pdf, budget));
    outline = preflight && (await budget.cover(() => outlineOf(pdf, bytes, preflight.print)));
    if (budget.passed) throw budget.passed;
  } catch (error) {
    return { facts: { damage: damageOf(budget.passed ?? error, bytes) } };
  }
  return { facts: preflight && outline ? surveyed(pages, outline, preflight) : { pages } };
}

async function surveyed(
  pages: (Orientation | 'square')[],
  outline: Outline,
  { renderUntil }: Preflight,
): Promise<PdfFacts> {
  return { pages, survey: await surveyPages(outline, renderUntil) };
}

function damageOf(error: unknown, bytes: Buffer): Text {
  if (error instanceof PastLimitError) return FINDINGS.pastLimit({ limit: error.limit.words });
  if (error instanceof InputError) return error.wording;
  // The parser's own message is not passed on, because it can quote personal data from the letter.
  return bytes.includes('/Encrypt') ? FINDINGS.pdfLockedOrDamaged : FINDINGS.pdfBeyondRepair;
}

function soundPages(pdf: PDF, budget: UnpackBudget): (Orientation | 'square')[] {
  if (pdf.isEncrypted && !pdf.isAuthenticated) throw new InputError(FINDINGS.pdfLocked);
  refuseDynamicForm(pdf);
  const pages = pdf.getPages().map((page) => page.dict);
  checkPageCount(pdf, pages.length);
  const seen = new Set<PdfObject>();
  const unpacked = new Set<PdfStream>();
  const unpacks = (stream: PdfStream, limit: Limit = PDF_LIMITS.content): boolean => {
    if (unpacked.has(stream) || stream.data.length === 0) return true;
    unpacked.add(stream);
    const filters = filtersOf(stream, (value) => resolved(pdf, value));
    try {
      unpackStream(stream.data, filters, budget, limit, { checksum: true });
      return true;
    } catch {
      // Only a failure of zlib proves damage. A stream with another filter passes, as a print job copies it unchanged.
      return !budget.passed && filters[0]?.name !== 'FlateDecode';
    }
  };
  for (const [index, page] of pages.entries()) {
    if (
      !contentsOf(pdf, page).every((part) => part instanceof PdfStream && unpacks(part)) ||
      (pdf.recoveredViaBruteForce && !isWhole(pdf, inheritedEntry(pdf, page, 'Resources'), seen))
    ) {
      throw new InputError(FINDINGS.pdfDamagedPage({ page: index + 1 }));
    }
  }

  // A print job opens each object stream that a page refers to, and whoever draws a form's fields unpacks its
  // streams. The same is done here, so that a PDF which is past a limit fails at intake.
  const form = dictAt(pdf, pdf.getCatalog(), 'AcroForm');
  const drawsFields = leavesFieldsToViewer(pdf);
  if (drawsFields || budget.spentOf(PDF_LIMITS.objects) > 0 || budget.spentOf(PDF_LIMITS.structure) > 0) {
    const streams = streamsBelow(pdf, form && drawsFields ? [form, ...pages] : pages);
    for (const stream of drawsFields ? streams : []) {
      const subtype = stream.getName('Subtype')?.value ?? (stream.has('Length1') ? 'Font' : 'Form');
      if (subtype !== 'Image') unpacks(stream, PDF_LIMITS[subtype === 'Form' ? 'structure' : 'content']);
    }
  }
  return pages.map((page) => placementOf(pdf, page).orientation);
}

/** The streams that `roots` refer to, directly or not. Finding them loads every object on the way. */
function streamsBelow(pdf: PDF, roots: PdfDict[]): PdfStream[] {
  const found = new Set<PdfDict | PdfArray>(roots);
  for (const holder of found) {
    for (const value of holder instanceof PdfArray ? holder : [...holder].map(([, entry]) => entry)) {
      const object = resolved(pdf, value);
      if (object instanceof PdfDict || object instanceof PdfArray) found.add(object);
    }
  }
  return [...found].filter((object) => object instanceof PdfStream);
}

function checkEnvelope(bytes: Buffer): void {
  if (bytes.length === 0) throw new InputError(COMMON.empty);
  if (!bytes.subarray(0, 4096).includes('%PDF-')) throw new InputError(FINDINGS.notPdf);
  if (isCutOff(bytes)) throw new InputError(FINDINGS.pdfCutOff);
}

function checkPageCount(pdf: PDF, found: number): void {
  const resolve = (ref: PdfRef) => pdf.getObject(ref);
  const declared = pdf.getCatalog().getDict('Pages', resolve)?.getNumber('Count', resolve)?.value ?? found;
  if (found === 0) throw new InputError(FINDINGS.pdfNoPages);
  if (found < declared) throw new InputError(FINDINGS.pdfLacksPages({ found, declared }));
}

/** Whether all that `value` refers to, fonts and images among it, survived a repair. */
function isWhole(pdf: PDF, value: PdfObject | undefined, seen: Set<PdfObject>): boolean {
  if (value === undefined || seen.has(value)) return true;
  seen.add(value);
  if (value instanceof PdfRef) {
    const target = pdf.getObject(value);
    return target !== null && isWhole(pdf, target, seen);
  }
  if (value instanceof PdfArray) return [...value].every((item) => isWhole(pdf, item, seen));
  return !(value instanceof PdfDict) || [...value].every(([, entry]) => isWhole(pdf, entry, seen));
}
