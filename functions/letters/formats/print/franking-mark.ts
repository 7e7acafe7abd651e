// The Data Matrix of Deutsche Post's DV-Freimachung. Its layout is from secondary sources: see docs/franking.md.
import { DAY } from '../../../shared/time.js';
import type { Franking } from '../../config/franking.js';
import type { PrintSettings } from '../../config/print.js';
import type { Canvas } from './canvas.js';
import { binaryMatrix } from './data-matrix.js';
import { frankingPlace } from './places.js';

export interface FrankingMark {
  /** The day of franking, as `2027-01-04`. */
  day: string;
  productKey: number;
  cents: number;
  /** The number of the Entgeltabrechnung, and the running number within it. */
  statement: number;
  item: number;
}

const DV_FREIMACHUNG = 0x12;
const BYTES = 42;

export function frankingBytes(
  { day, productKey, cents, statement, item }: FrankingMark,
  {
    customerNumber,
    participation,
    priceList,
  }: Pick<Franking, 'customerNumber' | 'participation' | 'priceList'>,
): Buffer {
  const dayOfYear = (Date.parse(day) - Date.parse(day.slice(0, 4))) / DAY + 1;
  const fields = [
    [DV_FREIMACHUNG, 1],
    [priceList, 1],
    [Number(customerNumber), 5],
    [cents, 2],
    [dayOfYear * 100 + Number(day.slice(2, 4)), 2],
    [productKey, 2],
    [item, 3],
    [participation, 1],
    [statement, 2],
  ] as const;
  const bytes = Buffer.alloc(BYTES);
  let offset = bytes.write('DEA');
  for (const [value, length] of fields) offset = bytes.writeUIntBE(value, offset, length);
  return bytes;
}

export const euros = (cents: number): string =>
  (cents / 100).toLocaleString('de-DE', { minimumFractionDigits: 2 });

export function drawFrankingMark(canvas: Canvas, mark: FrankingMark, print: PrintSettings): void {
  if (!print.franking) return;
  const { code, whole } = frankingPlace(print);
  canvas.erase(whole);
  canvas.matrix(binaryMatrix(frankingBytes(mark, print.franking)), code);
  const caption = [`DV ${mark.day.slice(5, 7)}.${mark.day.slice(2, 4)}`, `${euros(mark.cents)} EUR`];
  for (const [index, line] of caption.entries())
    canvas.text(line, code.left + code.size + 2, code.top + 4.5 + 3.5 * index, { size: 7 });
}
