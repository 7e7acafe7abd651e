import { InputError, LimitError, PoststelleError } from '../../shared/errors.js';
import { type Finding, findingText, refusalOf } from '../../shared/findings.js';
import { COMMON } from '../../shared/phrases/common.js';
import { inEnglish, type Text } from '../../shared/phrases/phrase.js';
import { worded } from '../../shared/phrases/stored.js';
import { withoutTextMarker } from '../../shared/spreadsheet.js';
import type { ByteStream } from '../../shared/storage.js';
import { excerpt } from '../../shared/text.js';
import type { BillDocument, BillField } from '../config/document.js';
import type { BillType } from '../config/schema.js';
import { readTable, type TableRow } from '../formats/bill-table.js';
import type { Row } from '../formats/bill-xml.js';
import { centsAsNumber, centsOf, readValue, writeAmount } from '../formats/values.js';
import { FINDINGS } from '../phrases/findings.js';

export const LIMITS = { bytes: 200 * 1024 ** 2, findings: 10_000, ranges: 100_000 };

export class BillRefused extends PoststelleError {
  override readonly name = 'BillRefused';

  /** `more` are the lines that are bad too, once there are too many findings to list, as ranges. */
  constructor(
    readonly findings: Finding[],
    readonly more: [from: number, to: number][] = [],
  ) {
    super('the file is refused');
  }

  describe(): string[] {
    return this.lines().map(inEnglish);
  }

  lines(): Text[] {
    const ranges = this.more.map(([from, to]) => (from === to ? from : `${from}-${to}`));
    return [
      ...this.findings.map(findingText),
      ...(ranges.length > 0 ? [FINDINGS.moreBadLines({ lines: ranges.join(', ') })] : []),
    ];
  }
}

export interface BillFile {
  name: string;
  size: number;
  content: ByteStream;
}

/** It is worded only if it becomes a finding, since a file may have millions. */
type Fault = Pick<Finding, 'field'> & { message: Text };

/**
 * A supplier's file as rows for the XML. After a bad row it yields no more, but reads on to find the others, and then
 * throws `BillRefused`. So nothing that was made of the rows may be used before they have ended.
 */
export async function* checkedRows(
  type: BillType,
  { name, size, content }: BillFile,
  warnings: Finding[] = [],
): AsyncIterable<Row[]> {
  const file = excerpt(name);
  const refusal = new BillRefused([]);
  const warn = (line: number, message: Text, field?: string): void =>
    void warnings.push({ severity: 'warning', file, line, field, ...worded(message) });
  const check = rowChecker(type.document, warn);
  let count = 0;
  try {
    if (size > LIMITS.bytes) throw new LimitError(FINDINGS.tooBig);
    for await (const batch of readTable(type, content, warn)) {
      const rows: Row[] = [];
      for (const given of batch) {
        const faults: Fault[] = [];
        rows.push(check(given, faults));
        if (faults.length > 0) note(refusal, file, given.line, faults);
      }
      count += rows.length;
      if (refusal.findings.length === 0) yield rows;
    }
    if (count === 0) throw new InputError(COMMON.noRows);
  } catch (error) {
    refusal.findings.unshift(refusalOf(name, error));
  }
  if (refusal.findings.length > 0) throw refusal;
}

function note({ findings, more }: BillRefused, file: string, line: number, faults: Fault[]): void {
  const last = more.at(-1);
  if (findings.length < LIMITS.findings)
    findings.push(
      ...faults.map(({ message, ...place }) => ({
        severity: 'error' as const,
        file,
        line,
        ...place,
        ...worded(message),
      })),
    );
  else if (last?.[1] === line - 1) last[1] = line;
  else if (more.push([line, line]) >= LIMITS.ranges) throw new InputError(FINDINGS.tooManyBadRows, { line });
}

/** A field, with its cell in the latest row and what was read from that. */
interface Column {
  field: BillField;
  cell: string;
  value: string | undefined;
}

function rowChecker(
  { fields, sum }: BillDocument,
  warn: (line: number, message: Text, field: string) => void,
): (given: TableRow, faults: Fault[]) => Row {
  const placeOf = (name: string): number => fields.findIndex((field) => field.name === name);
  const [totalAt, partsAt] = [placeOf(sum?.total ?? ''), sum?.of.map(placeOf) ?? []];
  const padded = new Set<string>();
  // Dates, banks and zeros mostly repeat from row to row, and need reading only once.
  const columns = fields.map((field): Column => ({ field, cell: '', value: undefined }));

  /** Undefined if the cell has a fault. */
  const read = (field: BillField, cell: string, line: number, faults: Fault[]): string | undefined => {
    const text = cell.trim();
    const bare = withoutTextMarker(text).trim();
    const value = bare ? readValue(field, text) : field.optional ? '' : undefined;
    if (typeof value !== 'string') {
      faults.push({
        field: field.name,
        message: value ? FINDINGS.value({ value: excerpt(text, 40), why: value.why }) : COMMON.empty,
      });
      return undefined;
    }
    if (field.padTo && value.length > bare.length && !padded.has(field.name)) {
      padded.add(field.name);
      warn(line, FINDINGS.padded({ digits: field.padTo }), field.name);
    }
    return value;
  };

  return (given, faults) => {
    if ('fault' in given) {
      faults.push({ message: given.fault });
      return [];
    }
    let canAdd = sum !== undefined;
    const row = columns.map((column, index) => {
      const cell = given.cells[index] ?? '';
      if (cell !== column.cell || column.value === undefined) {
        column.cell = cell;
        column.value = read(column.field, cell, given.line, faults);
      }
      if (column.value === undefined && (index === totalAt || partsAt.includes(index))) canAdd = false;
      return column.value ?? '';
    });
    if (canAdd && !addsUp(row, partsAt, totalAt))
      faults.push({
        field: sum?.total,
        message: FINDINGS.wrongSum({
          total: row[totalAt] || FINDINGS.nothing,
          sum: writeAmount(sumOf(row, partsAt)),
        }),
      });
    return row;
  };
}

function sumOf(row: Row, places: number[]): bigint {
  return places.reduce((cents, place) => cents + centsOf(row[place] ?? ''), 0n);
}

/** Numbers add up faster than BigInts, and exactly as long as they stay safe integers. */
function addsUp(row: Row, partsAt: number[], totalAt: number): boolean {
  let rest = centsAsNumber(row[totalAt] ?? '');
  for (const place of partsAt) {
    rest -= centsAsNumber(row[place] ?? '');
    if (!Number.isSafeInteger(rest)) return sumOf(row, partsAt) === centsOf(row[totalAt] ?? '');
  }
  return rest === 0;
}
