import { type PDF, PdfArray, type PdfDict, PdfStream, PdfString } from '@libpdf/core';
import {
  inherited,
  itemsOf,
  numberOf,
  numbersOf,
  textOf,
  type Value,
  valueAt,
} from '../../../shared/pdf/objects.js';
import { splitLines } from '../../../shared/text.js';

/** What a form field shows, and how. Sizes are in points, and a colour has one, three or four parts. */
export interface Field {
  /** Whether it holds text that someone has typed or chosen, and is no button, box or signature. */
  isTyped: boolean;
  isTicked: boolean;
  lines: string[];
  isMultiline: boolean;
  /** The number of boxes, if the field has one for each character. */
  cells: number | undefined;
  /** 0 is left, 0.5 the middle and 1 right. */
  alignment: number;
  /** Undefined if the text is to be as big as fits. */
  size: number | undefined;
  isBold: boolean;
  colour: number[];
  background: number[];
  border: { colour: number[]; width: number; isUnderline: boolean };
  /** In degrees, to the left. */
  rotation: number;
}

const FLAG = { multiline: 1 << 12, password: 1 << 13, pushButton: 1 << 16, combo: 1 << 17, comb: 1 << 24 };
const LONGEST_VALUE = 20_000;

export function fieldOf(pdf: PDF, widget: PdfDict): Field {
  const form = valueAt(pdf, pdf.getCatalog(), 'AcroForm');
  const own = (key: string): Value => inherited(pdf, widget, key);
  const look = (key: string): Value => valueAt(pdf, widget, 'MK', key);
  const has = (flag: keyof typeof FLAG): boolean => ((numberOf(own('Ff')) ?? 0) & FLAG[flag]) !== 0;
  const type = textOf(own('FT'));
  const [isTyped, isButton] = [type === 'Tx' || type === 'Ch', type === 'Btn' && has('pushButton')];

  const value = isButton ? textOf(look('CA')) : isTyped ? shownValue(pdf, own('V'), own('Opt')) : undefined;
  const text = (value ?? '').slice(0, LONGEST_VALUE);
  const isMultiline = type === 'Ch' ? !has('combo') : has('multiline');
  const style = textOf(own('DA') ?? valueAt(pdf, form, 'DA')) ?? '';
  const [, font = '', size] = /\/(\S+)\s+([\d.]+)\s+Tf/.exec(style) ?? [];
  const [, colour = '0'] = /((?:[\d.]+\s+){1,4})(?:g|rg|k)\b/.exec(style) ?? [];
  const borderColour = numbersOf(pdf, look('BC'));
  const borderWidth = numberOf(valueAt(pdf, widget, 'BS', 'W') ?? itemsOf(pdf, widget.get('Border'))[2]);
  return {
    isTyped,
    isTicked: type === 'Btn' && !isButton && (textOf(own('AS') ?? own('V')) ?? 'Off') !== 'Off',
    lines: isMultiline ? splitLines(text) : [has('password') ? text.replace(/./gsu, '*') : text],
    isMultiline,
    cells: type === 'Tx' && has('comb') ? numberOf(own('MaxLen')) : undefined,
    alignment: isButton ? 0.5 : (numberOf(own('Q') ?? valueAt(pdf, form, 'Q')) ?? 0) / 2,
    size: Number(size) || undefined,
    isBold: /bold/i.test(textOf(valueAt(pdf, form, 'DR', 'Font', font, 'BaseFont')) ?? font),
    colour: colour.trim().split(/\s+/).map(Number),
    background: numbersOf(pdf, look('BG')),
    border: {
      colour: borderColour,
      width: borderColour.length > 0 ? (borderWidth ?? 1) : 0,
      isUnderline: textOf(valueAt(pdf, widget, 'BS', 'S')) === 'U',
    },
    rotation: Math.trunc((numberOf(look('R')) ?? 0) / 90) * 90,
  };
}

/** A choice may store a key, for which its options have the words. Several chosen ones come a line each. */
function shownValue(pdf: PDF, value: Value, options: Value): string {
  const pairs = itemsOf(pdf, options).flatMap((option) =>
    option instanceof PdfArray ? [itemsOf(pdf, option).map(textOf)] : [],
  );
  return itemsOf(pdf, value)
    .map((one) => textOf(one instanceof PdfStream ? PdfString.fromBytes(one.getDecodedData()) : one) ?? '')
    .map((text) => pairs.find(([key]) => key === text)?.[1] ?? text)
    .join('\n');
}
