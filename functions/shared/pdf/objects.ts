// Reads the objects of a PDF. Any value may be a reference, be missing, or have the wrong type.
import {
  PDF,
  PdfArray,
  PdfDict,
  PdfName,
  PdfNumber,
  type PdfObject,
  PdfRef,
  PdfStream,
  PdfString,
} from '@libpdf/core';

export type Value = PdfObject | undefined;

const DEEPEST_TREE = 64;

export function openPdf(bytes: Buffer): Promise<PDF> {
  return PDF.load(bytes.subarray(bytes.indexOf('%PDF-')));
}

export function resolved(pdf: PDF, value: Value): Value {
  const object = value instanceof PdfRef ? pdf.getObject(value) : value;
  return object && object.type !== 'null' ? object : undefined;
}

/** The value at the end of a path of keys. */
export function valueAt(pdf: PDF, start: Value, ...path: string[]): Value {
  return path.reduce<Value>(
    (holder, key) => (holder instanceof PdfDict ? resolved(pdf, holder.get(key)) : undefined),
    resolved(pdf, start),
  );
}

export function dictAt(pdf: PDF, start: Value, ...path: string[]): PdfDict | undefined {
  const value = valueAt(pdf, start, ...path);
  return value instanceof PdfDict ? value : undefined;
}

/** The entry that a page or a form field has itself, or from a parent. A reference is not followed. */
export function inheritedEntry(pdf: PDF, start: PdfDict, key: string): Value {
  let node: PdfDict | undefined = start;
  for (let depth = 0; node && depth < DEEPEST_TREE; depth++) {
    const entry = node.get(key);
    if (entry && entry.type !== 'null') return entry;
    node = dictAt(pdf, node, 'Parent');
  }
  return undefined;
}

export function inherited(pdf: PDF, start: PdfDict, key: string): Value {
  return resolved(pdf, inheritedEntry(pdf, start, key));
}

/** The items of an array. Any other value counts as an array of one. */
export function itemsOf(pdf: PDF, value: Value): Value[] {
  const object = resolved(pdf, value);
  return object instanceof PdfArray ? [...object].map((item) => resolved(pdf, item)) : value ? [object] : [];
}

export function entriesOf(pdf: PDF, dict: PdfDict | undefined): [string, Value][] {
  return [...(dict ?? [])].map(([key, value]) => [key.value, resolved(pdf, value)]);
}

export function numbersOf(pdf: PDF, value: Value): number[] {
  return itemsOf(pdf, value).map((item) => numberOf(item) ?? 0);
}

export function numberOf(value: Value): number | undefined {
  return value instanceof PdfNumber ? value.value : undefined;
}

/** The text of a name or a string. */
export function textOf(value: Value): string | undefined {
  return value instanceof PdfName ? value.value : value instanceof PdfString ? value.asString() : undefined;
}

export function isTrue(value: Value): boolean {
  return value?.type === 'bool' && value.value;
}

export function numberArray(numbers: readonly number[]): PdfArray {
  return new PdfArray(numbers.map((number) => PdfNumber.of(number)));
}

export function contentsOf(pdf: PDF, page: PdfDict): Value[] {
  const contents = page.get('Contents');
  return contents?.type === 'null' ? [] : itemsOf(pdf, contents);
}

/** The forms and patterns among these resources, each of which has content and resources of its own. */
export function drawingsIn(pdf: PDF, resources: PdfDict | undefined): PdfStream[] {
  return ['XObject', 'Pattern']
    .flatMap((category) => entriesOf(pdf, dictAt(pdf, resources, category)))
    .flatMap(([, entry]) =>
      entry instanceof PdfStream && textOf(valueAt(pdf, entry, 'Subtype')) !== 'Image' ? [entry] : [],
    );
}
