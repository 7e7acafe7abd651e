import { whyGarbled } from '../../shared/garbled.js';
import { COMMON } from '../../shared/phrases/common.js';
import type { Text } from '../../shared/phrases/phrase.js';
import { whyLost, withoutTextMarker } from '../../shared/spreadsheet.js';
import type { BillField } from '../config/document.js';
import { FINDINGS } from '../phrases/findings.js';

/** What is wrong with a value, as the end of a sentence that begins with that value. */
export interface Wrong {
  why: Text;
}

/** The value as the XML has it. */
type Reading = string | Wrong;

const READERS: Record<BillField['kind'], (text: string, field: BillField) => Reading> = {
  text: readText,
  digits: readDigits,
  amount: readAmount,
  cents: readCents,
  date: readDate,
  month: readMonth,
};

/** Reads a cell that is trimmed and not empty. */
export function readValue(field: BillField, cell: string): Reading {
  // Only a text can begin with an apostrophe of its own.
  const text = (
    field.kind !== 'text' && cell.startsWith("'") ? cell.slice(1) : withoutTextMarker(cell)
  ).trim();
  const value = READERS[field.kind](text, field);
  const lost = (field.kind === 'text' || typeof value !== 'string') && whyLost(text);
  if (lost) return { why: lost };
  if (typeof value !== 'string' || !field.values || field.values.includes(value)) return value;
  return { why: FINDINGS.notOneOf({ values: field.values.join(', ') }) };
}

const LONGEST_TEXT = 500;

function readText(text: string): Reading {
  if (text.length > LONGEST_TEXT) return { why: COMMON.tooManyCharacters({ most: LONGEST_TEXT }) };
  const garbled = whyGarbled(text);
  if (garbled) return { why: garbled };
  if (!/[\p{Cc}\uFFFD-\uFFFF]/u.test(text)) return text;
  const oneLine = text.replace(/\s*[\n\t]\s*/g, ' ');
  return /[\p{Cc}\uFFFD-\uFFFF]/u.test(oneLine) ? { why: FINDINGS.noText } : oneLine;
}

function readDigits(text: string, { padTo = 0 }: BillField): Reading {
  if (/^\d{1,40}$/.test(text)) return text.padStart(padTo, '0');
  // A spreadsheet may take digits for a number, and give it decimals.
  const [, digits] = /^(\d{1,15})[.,]00?$/.exec(text) ?? [];
  return digits?.padStart(padTo, '0') ?? { why: FINDINGS.noDigits };
}

const AS_WRITTEN = /^(?!-0\.00)-?(?:0|[1-9]\d{0,12})\.\d\d$/;
const AS_IN_GERMAN = /^(?!-0,00)-?(?:0|[1-9]\d{0,12}|[1-9]\d{0,2}(?:\.\d{3}){1,3}),\d\d$/;
const SIGNED = /^(?:[-−–](.+)|(.+)-|\((.+)\))$/;
const GROUPED = /^[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*$/;
// "100,-" and "100,--" are whole euros, and not negative.
const DASH_FOR_CENTS = /(?<=\d)([.,]) ?[-−–—]{1,2}(?= ?\)?$)/;
// What is left when a program subtracts equal sums in floating point: "-1,13687E-13".
const NEXT_TO_NOTHING = /^-?\d(?:[.,]\d+)?E-(?:0?9|[1-9]\d)$/i;

/** `25.508,75` is `25508.75`. */
function fromGerman(text: string): string {
  let amount = `.${text.slice(-2)}`;
  let end = text.length - 3;
  for (; end > 4 && text[end - 4] === '.'; end -= 4) amount = text.slice(end - 3, end) + amount;
  return text.slice(0, end) + amount;
}

function readAmount(text: string): Reading {
  if (AS_IN_GERMAN.test(text)) return fromGerman(text);
  if (AS_WRITTEN.test(text)) return text;
  if (NEXT_TO_NOTHING.test(text)) return '0.00';
  const bare = text.replace(/€|EUR/i, '').replace(/\s+/g, ' ').trim().replace(DASH_FOR_CENTS, '$100');
  // The accounting format shows zero as a dash.
  if (/^[-−–]$/.test(bare)) return '0.00';
  const negative = SIGNED.exec(bare)?.slice(1).find(Boolean);
  const number = (negative ?? bare.replace(/^\+/, '')).trim();
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(number))
    return {
      why: FINDINGS.ambiguousAmount,
    };

  const [, whole = number, mark, decimals = ''] = GROUPED.test(number)
    ? []
    : (/^(.*)([.,])(\d+)$/.exec(number) ?? []);
  const isNumber = /^\d*$/.test(whole)
    ? whole || mark
    : GROUPED.test(whole) && !(mark && whole.includes(mark));
  if (!isNumber) return { why: FINDINGS.noAmount };
  const digits = whole.replace(/\D/g, '') + decimals.padEnd(2, '0').slice(0, 2);
  const fraction = decimals.slice(2);
  if (/[1-9]/.test(fraction) && !isFloatNoise(digits, fraction)) return { why: FINDINGS.fractionOfCent };
  return fromCents(fraction.startsWith('9') ? String(BigInt(digits) + 1n) : digits, negative !== undefined);
}

/** As in "24548.750000000004": within a millionth of a cent, or wrong only from the 14th digit on. */
function isFloatNoise(cents: string, fraction: string): boolean {
  const run = /^(?:0+|9+)/.exec(fraction)?.[0].length ?? 0;
  return run >= 6 || (run >= 2 && cents.replace(/^0+/, '').length + run >= 13);
}

function readCents(text: string): Reading {
  const [, before, digits, behind] = /^(?:([-+]) *)?(\d+)([-+])?$/.exec(text) ?? [];
  return digits && !(before && behind)
    ? fromCents(digits, before === '-' || behind === '-')
    : { why: FINDINGS.noCents };
}

function fromCents(digits: string, isNegative: boolean): Reading {
  const amount = writeAmount(isNegative ? -BigInt(digits) : BigInt(digits));
  return AS_WRITTEN.test(amount) ? amount : { why: FINDINGS.amountTooBig };
}

export function writeAmount(cents: bigint): string {
  const digits = String(cents < 0n ? -cents : cents).padStart(3, '0');
  return `${cents < 0n ? '-' : ''}${digits.slice(0, -2)}.${digits.slice(-2)}`;
}

const ZERO = 0x30;

/** The cents of an amount as the XML has it. An empty amount is 0. */
export function centsOf(amount: string): bigint {
  return BigInt(centsAsNumber(amount));
}

/** An amount has at most 15 digits, which are a safe integer. A sum of many may not be one. */
export function centsAsNumber(amount: string): number {
  let cents = 0;
  for (let at = 0; at < amount.length; at++) {
    const digit = amount.charCodeAt(at) - ZERO;
    if (digit >= 0) cents = cents * 10 + digit;
  }
  return amount.startsWith('-') ? -cents : cents;
}

const DATES = [
  /^(?<day>\d\d?)\. ?(?<month>\d\d?)\. ?(?<year>\d{4}|\d\d)$/,
  /^(?<year>\d{4})([-/.])(?<month>\d\d?)\2(?<day>\d\d?)$/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)$/,
];

function readDate(text: string): Reading {
  const date = text.replace(/(?:,? |T)0?0:00(?::00(?:\.0+)?)?Z?$/, '');
  for (const pattern of DATES) {
    const { day, month, year } = pattern.exec(date)?.groups ?? {};
    if (year) return writeDate(Number(day), Number(month), Number(year.padStart(4, '20')));
  }
  const [first = 0, second = 0, year] =
    /^(\d\d?)[-/](\d\d?)[-/](\d{4})$/.exec(date)?.slice(1).map(Number) ?? [];
  if (!year) return { why: FINDINGS.noDate };
  if (first !== second && first <= 12 && second <= 12) return { why: FINDINGS.ambiguousDate };
  return writeDate(Math.max(first, second), Math.min(first, second), year);
}

function writeDate(day: number, month: number, year: number): Reading {
  const exists =
    year >= 1900 && year < 2200 && new Date(Date.UTC(year, month - 1, day)).getUTCMonth() === month - 1;
  return exists && day > 0 ? `${day}.${month}.${year}` : { why: FINDINGS.noSuchDay };
}

function readMonth(text: string): Reading {
  const month = text
    .replace(/^(\d{6})[.,]00?$/, '$1')
    .replace(/^(\d{4})[-/](\d\d)$/, '$1$2')
    .replace(/^(\d\d)[./](\d{4})$/, '$2$1');
  return /^(19|2[01])\d\d(0[1-9]|1[0-2])$/.test(month) ? month : { why: FINDINGS.noMonth };
}

/** An amount of the XML as it is written in Austria: `25.508,75`. */
export function germanAmount(amount: string): string {
  return amount.replace('.', ',').replace(/\B(?=(\d{3})+,)/g, '.');
}
