// Makes a letter's pages into pages of A4 that show what the original would print, and depend on nothing around them.
import { Matrix, type PDF, PdfArray, PdfDict, PdfName, type PdfObject, PdfStream } from '@libpdf/core';
import {
  contentsOf,
  dictAt,
  inheritedEntry,
  itemsOf,
  numberArray,
  numbersOf,
  textOf,
  valueAt,
} from '../../../shared/pdf/objects.js';
import {
  mapping,
  overlapOf,
  type Rectangle,
  rectangleOf,
  transformed,
} from '../../../shared/pdf/rectangles.js';
import { contentStream, PDF_LIMITS, UnpackBudget, unpackContent } from '../../../shared/pdf/streams.js';
import { type Annotation, printedAnnotations } from '../pdf/annotations.js';
import type { Field } from '../pdf/fields.js';
import { placementOf } from '../pdf/geometry.js';
import { flattenLayers } from '../pdf/layers.js';
import { refuseDynamicForm } from '../pdf/xfa.js';
import { under } from './canvas.js';
import { A4_POINTS } from './drawn-pdf.js';

/** A page of a job whose content is not written yet, so that marks can be added to it. */
export interface Draft {
  dict: PdfDict;
  content: string;
  /** The forms that the content draws, by name. */
  forms: PdfDict;
}

/** Gives the content that draws a field with no appearance, in the units of its page. */
type DrawField = (field: Field, place: Rectangle) => string;

export const A4_BOX = [0, 0, A4_POINTS.width, A4_POINTS.height];

/** Adds the pages of `source` at the end of `target`. `source` is changed on the way. */
export async function copyLetterPages(source: PDF, target: PDF, drawField: DrawField): Promise<Draft[]> {
  refuseDynamicForm(source);
  const budget = new UnpackBudget();
  const prepared = source.getPages().map(({ dict }) => prepare(source, dict, drawField, budget));
  flattenLayers(
    source,
    prepared.flatMap(({ drawings }) => drawings),
    new UnpackBudget(),
  );
  // The source's streams are already decrypted. If it counted as encrypted, the library would recode and spoil images.
  Object.defineProperty(source, 'isEncrypted', { value: false });
  return (await target.copyPagesFrom(source, [...prepared.keys()])).map(({ dict }, index) => ({
    dict,
    content: prepared[index]?.content ?? '',
    forms: dictAt(target, dict, 'Resources', 'XObject') ?? new PdfDict(),
  }));
}

/** Turns a page into one of A4 that has the original and its annotations as forms. `content` draws them. */
function prepare(
  pdf: PDF,
  page: PdfDict,
  drawField: DrawField,
  budget: UnpackBudget,
): { content: string; drawings: PdfStream[] } {
  const { visible, matrix } = placementOf(pdf, page);
  const annotations = printedAnnotations(pdf, page).filter(({ rectangle }) => overlapOf(rectangle, visible));
  const parts = [
    { form: asForm(pdf, page, visible, budget), matrix: Matrix.identity() },
    ...annotations.flatMap((annotation) => appearanceOf(pdf, annotation)),
  ];
  const undrawn = annotations.filter(({ appearance }) => !appearance);
  const comments = undrawn.flatMap(({ dict, field }) => (field ? [] : [moved(pdf, dict, matrix)]));

  // The group says in which colours transparent objects are blended.
  for (const { value: key } of [...page.keys()]) if (key !== 'Type' && key !== 'Group') page.delete(key);
  const forms = parts.map(({ form }, index) => [`Part${index}`, pdf.register(form)]);
  page.set('Resources', PdfDict.of({ XObject: PdfDict.of(Object.fromEntries(forms)) }));
  page.set('MediaBox', numberArray(A4_BOX));
  if (comments.length > 0) page.set('Annots', new PdfArray(comments.map((one) => pdf.register(one))));
  const content = [
    `${asPath(visible)} W n\n`,
    ...parts.map((part, index) => under(part.matrix, `/Part${index} Do`)),
    ...undrawn.map(({ field, rectangle }) => (field ? drawField(field, rectangle) : '')),
  ];
  return { content: under(matrix, content.join('')), drawings: parts.map(({ form }) => form) };
}

export function asPath([left, bottom, right, top]: Rectangle): string {
  return `${[left, bottom, right - left, top - bottom].map((length) => length.toFixed(4)).join(' ')} re`;
}

/** A page's content as a form. Whatever matrix, clip or colour it leaves behind ends with the form. */
function asForm(pdf: PDF, page: PdfDict, visible: Rectangle, budget: UnpackBudget): PdfStream {
  const entries = {
    Subtype: PdfName.of('Form'),
    BBox: numberArray(visible),
    Resources: inheritedEntry(pdf, page, 'Resources') ?? new PdfDict(),
  };
  const parts = contentsOf(pdf, page).filter((part) => part instanceof PdfStream);
  const [only] = parts;
  if (only && parts.length === 1) {
    // Pages may share their content, and each gets a copy.
    budget.spend(PDF_LIMITS.content, only.data.length);
    return new PdfStream([...only, ...Object.entries(entries)], only.data);
  }
  const joined = parts.flatMap((part) => [unpackContent(pdf, part, budget), Buffer.from('\n')]);
  return contentStream(Buffer.concat(joined), entries);
}

function appearanceOf(
  pdf: PDF,
  { dict, appearance: form, rectangle }: Annotation,
): { form: PdfStream; matrix: Matrix }[] {
  const box = form && rectangleOf(pdf, form.get('BBox'));
  if (!form || !box) return [];
  form.set('Subtype', PdfName.of('Form'));
  const shared = dictAt(pdf, pdf.getCatalog(), 'AcroForm', 'DR');
  if (!form.has('Resources')) form.set('Resources', shared ?? new PdfDict());
  // Drawing a form applies its own matrix, so that is only needed to find out where it ends up.
  const own = numbersOf(pdf, form.get('Matrix'));
  const drawn = own.length === 6 ? transformed(box, Matrix.fromArray(own)) : box;
  const isHighlight = textOf(valueAt(pdf, dict, 'Subtype')) === 'Highlight';
  const mode = dict.get('BM') ?? (isHighlight ? PdfName.of('Multiply') : undefined);
  const matrix = mapping(drawn, Matrix.identity(), rectangle);
  return [{ form: mode ? blended(pdf, form, drawn, mode) : form, matrix }];
}

/** A form that draws another in a blend mode, such as the one that lets text show through a highlight. */
function blended(pdf: PDF, form: PdfStream, box: Rectangle, mode: PdfObject): PdfStream {
  const resources = PdfDict.of({
    ExtGState: PdfDict.of({ Blend: PdfDict.of({ BM: mode }) }),
    XObject: PdfDict.of({ Form: pdf.register(form) }),
  });
  const entries = { Subtype: PdfName.of('Form'), BBox: numberArray(box), Resources: resources };
  return contentStream(Buffer.from('/Blend gs /Form Do'), entries);
}

const LOOKS = ['Subtype', 'F', 'C', 'IC', 'CA', 'BM', 'BS', 'BE', 'Border', 'LE', 'RD', 'Name', 'IT'];
const TEXT = ['Contents', 'DA', 'DS', 'Q', 'Cap', 'LL', 'LLE'];
const POINTS = ['QuadPoints', 'Vertices', 'L', 'CL'];

/** A comment with no appearance stays one, in its new place, so that the printer draws it as it would the original. */
function moved(pdf: PDF, comment: PdfDict, matrix: Matrix): PdfDict {
  const movedPoints = (numbers: number[]): PdfArray =>
    numberArray(
      numbers.flatMap((x, index) =>
        index % 2 === 0 ? Object.values(matrix.transformPoint(x, numbers[index + 1] ?? 0)) : [],
      ),
    );
  const copy = PdfDict.of({ Type: PdfName.of('Annot') });
  for (const [{ value: key }, value] of comment) {
    if (LOOKS.includes(key) || TEXT.includes(key)) copy.set(key, value);
    if (POINTS.includes(key)) copy.set(key, movedPoints(numbersOf(pdf, value)));
    if (key === 'InkList')
      copy.set(key, new PdfArray(itemsOf(pdf, value).map((stroke) => movedPoints(numbersOf(pdf, stroke)))));
    if (key === 'Rect')
      copy.set(key, numberArray(transformed(rectangleOf(pdf, value) ?? [0, 0, 0, 0], matrix)));
  }
  return copy;
}
