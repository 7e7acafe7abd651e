// Whether a layer is printed stands in a PDF's catalog, which is lost when pages are merged, here or in the print
// shop. So what is not printed is taken out of the pages, and the rest belongs to no layer any more.
import { type PDF, PdfArray, PdfDict, type PdfStream } from '@libpdf/core';
import {
  dictAt,
  drawingsIn,
  entriesOf,
  itemsOf,
  textOf,
  type Value,
  valueAt,
} from '../../../shared/pdf/objects.js';
import { replaceContent, type UnpackBudget, unpackContent } from '../../../shared/pdf/streams.js';
import { operationsOf, resourceName } from './content.js';

const DEEPEST_EXPRESSION = 16;

export function hasLayers(pdf: PDF): boolean {
  return dictAt(pdf, pdf.getCatalog(), 'OCProperties') !== undefined;
}

/** Whether what belongs to this layer, or to this rule over several layers, is printed. What belongs to none is. */
export function isPrinted(pdf: PDF, owner: Value, depth = 0): boolean {
  if (!hasLayers(pdf) || depth > DEEPEST_EXPRESSION) return true;
  const statesOf = (layers: Value[]): boolean[] =>
    layers.filter(Boolean).map((layer) => isPrinted(pdf, layer, depth + 1));
  if (owner instanceof PdfArray) {
    const [operator, ...operands] = itemsOf(pdf, owner);
    const states = statesOf(operands);
    if (textOf(operator) === 'Not') return !states[0];
    return textOf(operator) === 'And' ? !states.includes(false) : states.includes(true);
  }
  if (!(owner instanceof PdfDict)) return true;
  if (textOf(valueAt(pdf, owner, 'Type')) !== 'OCMD') return isLayerPrinted(pdf, owner);

  const expression = valueAt(pdf, owner, 'VE');
  if (expression) return isPrinted(pdf, expression, depth + 1);
  const states = statesOf(itemsOf(pdf, owner.get('OCGs')));
  const policy = textOf(valueAt(pdf, owner, 'P')) ?? 'AnyOn';
  const isWanted = (state: boolean): boolean => state === policy.endsWith('On');
  return states.length === 0 || (policy.startsWith('All') ? states.every(isWanted) : states.some(isWanted));
}

/** A layer is printed if it is on. Its own state for paper counts instead where the PDF asks for that on printing. */
function isLayerPrinted(pdf: PDF, layer: PdfDict): boolean {
  const defaults = dictAt(pdf, pdf.getCatalog(), 'OCProperties', 'D');
  const isIn = (holder: Value, list: string): boolean =>
    itemsOf(pdf, valueAt(pdf, holder, list)).includes(layer);
  const isSetOnPrinting = itemsOf(pdf, defaults?.get('AS')).some(
    (rule) => textOf(valueAt(pdf, rule, 'Event')) === 'Print' && isIn(rule, 'OCGs'),
  );
  const onPaper = isSetOnPrinting && textOf(valueAt(pdf, layer, 'Usage', 'Print', 'PrintState'));
  if (onPaper) return onPaper !== 'OFF';
  return (
    !isIn(defaults, 'OFF') && (isIn(defaults, 'ON') || textOf(valueAt(pdf, defaults, 'BaseState')) !== 'OFF')
  );
}

/** Undefined for a damaged drawing. It is left as it is, since it may never be drawn. */
function contentOf(pdf: PDF, drawing: PdfStream, budget: UnpackBudget): string | undefined {
  try {
    return unpackContent(pdf, drawing, budget).toString('latin1');
  } catch {
    if (budget.passed) throw budget.passed;
    return undefined;
  }
}

/** Takes what is not printed out of these drawings, and out of all that they use. */
export function flattenLayers(pdf: PDF, drawings: PdfStream[], budget: UnpackBudget): void {
  if (!hasLayers(pdf)) return;
  const resourcesOf = new Map(drawings.map((drawing) => [drawing, dictAt(pdf, drawing, 'Resources')]));
  const objects = new Set<PdfDict>();
  for (const [drawing, resources] of resourcesOf) {
    for (const inner of drawingsIn(pdf, resources))
      if (!resourcesOf.has(inner)) resourcesOf.set(inner, dictAt(pdf, inner, 'Resources') ?? resources);
    const layered = entriesOf(pdf, dictAt(pdf, resources, 'XObject')).flatMap(([, object]) =>
      object instanceof PdfDict && object.has('OC') ? [object] : [],
    );
    for (const object of layered) objects.add(object);
    if (layered.length === 0 && !dictAt(pdf, resources, 'Properties')) continue;
    const original = contentOf(pdf, drawing, budget);
    if (original === undefined) continue;
    const content = withoutHidden(original, {
      section: (name) => !isPrinted(pdf, valueAt(pdf, resources, 'Properties', name)),
      object: (name) => !isPrinted(pdf, valueAt(pdf, resources, 'XObject', name, 'OC')),
    });
    replaceContent(drawing, Buffer.from(content, 'latin1'));
  }
  for (const object of objects) object.delete('OC');
}

const PAINTS_PATH = new Set(['S', 's', 'f', 'F', 'f*', 'B', 'B*', 'b', 'b*']);
const PAINTS_OBJECT = new Set(['Do', 'sh', 'BI']);
const SHOWS_TEXT = new Set(['Tj', 'TJ', "'", '"']);
const STARTS_LINE = new Set(['BT', 'Td', 'TD', 'Tm', 'T*', "'", '"']);

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Only the painting is taken out: a colour, a clip or a matrix that a hidden section sets holds after it too. */
function withoutHidden(
  content: string,
  isHidden: Record<'section' | 'object', (name: string) => boolean>,
): string {
  const edits: Edit[] = [];
  const hiddenSections: boolean[] = [];
  const textModes = ['0'];
  let droppedFromLine: { edit: Edit; unpainted: string }[] = [];
  for (const { operator, operands, start, end } of operationsOf(content)) {
    const [first = '0', second] = operands;
    const isInHidden = hiddenSections.at(-1) ?? false;
    const replace = (text: string): Edit => {
      const edit = { start, end, text };
      edits.push(edit);
      return edit;
    };
    if (STARTS_LINE.has(operator)) droppedFromLine = [];

    if (operator === 'BDC' || operator === 'BMC') {
      const isLayer = operator === 'BDC' && first === '/OC';
      hiddenSections.push(isInHidden || (isLayer && isHidden.section(resourceName(second))));
      if (isLayer) replace('/Layer BMC');
    } else if (operator === 'EMC') hiddenSections.pop();
    else if (operator === 'q') textModes.push(textModes.at(-1) ?? '0');
    else if (operator === 'Q' && textModes.length > 1) textModes.pop();
    else if (operator === 'Tr') textModes.splice(-1, 1, first);
    else if (isInHidden && PAINTS_PATH.has(operator)) replace('n');
    else if (isInHidden && PAINTS_OBJECT.has(operator)) replace('');
    else if (operator === 'Do' && isHidden.object(resourceName(first))) replace('');
    else if (isInHidden && SHOWS_TEXT.has(operator)) {
      const sideEffects = { "'": 'T*', '"': `${first} Tw ${second} Tc T*` }[operator] ?? '';
      const unpainted = `3 Tr ${content.slice(start, end)} ${textModes.at(-1)} Tr`;
      droppedFromLine.push({ edit: replace(sideEffects), unpainted });
    } else if (SHOWS_TEXT.has(operator)) {
      // Text that is printed begins where the hidden text before it ends, so that must keep its room.
      for (const { edit, unpainted } of droppedFromLine.splice(0)) edit.text = unpainted;
    }
  }
  const edited = edits.map(
    ({ start, text }, index) => `${content.slice(edits[index - 1]?.end, start)} ${text} `,
  );
  return edited.join('') + content.slice(edits.at(-1)?.end);
}
