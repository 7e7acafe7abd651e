import { stringify } from 'csv-stringify/sync';
import Papa from 'papaparse';
import { type Encoding, encodeText } from './encodings.js';
import { InputError, LimitError } from './errors.js';
import { whyGarbled } from './garbled.js';
import { type Lines, LONGEST_LINE, lineBatches } from './lines.js';
import { COMMON } from './phrases/common.js';
import { FINDINGS } from './phrases/findings.js';
import type { Text } from './phrases/phrase.js';
import { opensQuotation, withoutQuoting, withoutTextMarker } from './spreadsheet.js';
import { comparable, withoutControls } from './text.js';

export interface CsvRow<Column extends string> {
  line: number;
  values: Record<Column, string>;
  /** The row's filled cells in columns that were not asked for. A column with no name is called by its number. */
  others: { column: string; value: string }[];
}

export interface CsvHeader {
  line: number;
  delimiter: string;
  names: string[];
}

export interface CsvRecord {
  line: number;
  cells: string[];
  /** Whether this is the last record and no line end follows it, so that the file may have been cut off. */
  isUnended: boolean;
}

export interface CsvBatch {
  header: CsvHeader;
  records: CsvRecord[];
}

const DELIMITERS = [';', ',', '\t'];
// A title or Excel's "sep=" line may stand above the header.
const HEADER_WITHIN_LINES = 10;
const MOST_LINES_IN_A_CELL = 100;
/** The most rows that a table may have if it is read into memory as a whole. */
export const MOST_ROWS = 200_000;

export function tooManyRows(): LimitError {
  return new LimitError(FINDINGS.tooManyRows({ most: MOST_ROWS }));
}

/**
 * Reads a table as a spreadsheet saves it: any of the usual delimiters and encodings, empty rows, columns in any
 * order and case. The header is the first line that has all `required` columns. Values are trimmed, and lose their text markers.
 */
export function readCsv<Column extends string>(
  bytes: Uint8Array,
  required: Column[],
  optional: Column[] = [],
  otherNames: Partial<Record<Column, string[]>> = {},
): CsvRow<Column>[] {
  const namesOf = (column: Column): string[] => [column, ...(otherNames[column] ?? [])].map(comparable);
  const reader = new CsvReader((names) =>
    required.every((column) => names.some((name) => namesOf(column).includes(comparable(name)))),
  );
  const rows: CsvRow<Column>[] = [];
  let indexes: Map<Column, number> | undefined;
  for (const lines of lineBatches(bytes, 'utf-8')) {
    const batch = reader.read(lines);
    if (reader.hasGivenUp) break;
    if (!batch) continue;
    const { header, records } = batch;
    indexes ??= new Map(
      [...required, ...optional].map((column) => [column, columnIndex(column, namesOf(column), header)]),
    );
    for (const record of records)
      if (rows.push(rowOf(record, header, indexes)) > MOST_ROWS) throw tooManyRows();
  }
  reader.end();
  if (!indexes)
    throw new InputError(
      FINDINGS.noHeader({
        columns: required.reduce<Text>((one, other) => (one ? FINDINGS.and({ one, other }) : other), ''),
      }),
    );
  return rows;
}

/** The index of a column in the header, or -1. Of its `wanted` names, the first that the header has is used. */
function columnIndex(column: string, wanted: string[], { names, line }: CsvHeader): number {
  const keys = names.map(comparable);
  const name = wanted.find((one) => keys.includes(one));
  if (name === undefined) return -1;
  if (keys.indexOf(name) !== keys.lastIndexOf(name))
    throw new InputError(COMMON.twoColumns({ column }), { line });
  return keys.indexOf(name);
}

function rowOf<Column extends string>(
  { line, cells }: CsvRecord,
  { names }: CsvHeader,
  indexes: Map<Column, number>,
): CsvRow<Column> {
  const valueAt = (index: number): string => withoutTextMarker(cells[index]?.trim() ?? '').trim();
  const values = Object.fromEntries([...indexes].map(([column, index]) => [column, valueAt(index)]));
  const taken = [...indexes.values()];
  const others = cells.flatMap((cell, index) =>
    cell.trim() && !taken.includes(index)
      ? { column: names[index] || `column ${index + 1}`, value: valueAt(index) }
      : [],
  );
  return { line, values: values as Record<Column, string>, others };
}

/** Reads a table of any size, a batch of raw records at a time. Yields nothing if no header is found. */
export async function* streamCsv(
  batches: AsyncIterable<Lines>,
  isHeader: (names: string[]) => boolean,
): AsyncIterable<CsvBatch> {
  const reader = new CsvReader(isHeader);
  for await (const lines of batches) {
    const batch = reader.read(lines);
    if (reader.hasGivenUp) return;
    if (batch) yield batch;
  }
  reader.end();
}

/** Reads back all rows of a file that `writeCsv` made, without trimming or changing any value. */
export function readOwnCsv(bytes: Buffer): string[][] {
  return Papa.parse<string[]>(bytes.toString(), { delimiter: ';', newline: '\r\n', skipEmptyLines: true })
    .data;
}

type Split = (text: string) => string[] | undefined;

/** Splits one record at a time, so that each keeps its line number. The splitter returns undefined while a quotation is open. */
function splitterFor(delimiter: string): Split {
  const parser = new Papa.Parser({ delimiter, newline: '\n' });
  const literal = new Papa.Parser({ delimiter, newline: '\n', fastMode: true });
  return (text) => {
    const plain = plainCells(text, delimiter);
    if (plain) return plain;
    const { data, errors }: Papa.ParseResult<string[]> = parser.parse(text, 0, false);
    if (errors.length === 0) return data[0] ?? [];
    if (errors[0]?.code === 'MissingQuotes' || text.includes('\n')) return undefined;
    // A program that never quotes writes `"Adler" GmbH` as it is, so split literally, unless a cell has an unclosed quotation.
    const cells: string[] = literal.parse(text, 0, false).data[0];
    return cells.some(opensQuotation) ? undefined : cells.map(withoutQuoting);
  };
}

const QUOTE = 0x22;

/**
 * The cells of a record in which quotation marks only enclose whole cells. Undefined for any other record. Papa Parse
 * sets itself up for each record, and alone would use half of the time that converting bills may take.
 */
function plainCells(text: string, delimiter: string): string[] | undefined {
  if (text.includes('\n')) return undefined;
  const mark = delimiter.charCodeAt(0);
  const cells: string[] = [];
  for (let at = 0; at <= text.length; at++) {
    const isQuoted = at < text.length && text.charCodeAt(at) === QUOTE;
    const start = isQuoted ? ++at : at;
    const closing = isQuoted ? QUOTE : mark;
    while (at < text.length && text.charCodeAt(at) !== closing) at++;
    cells.push(text.slice(start, at));
    if (!isQuoted) continue;
    if (++at > text.length || (at < text.length && text.charCodeAt(at) !== mark)) return undefined;
  }
  return cells;
}

class CsvReader {
  private readonly above: string[] = [];
  private found: { header: CsvHeader; split: Split } | undefined;
  /** The record whose quotation is not closed yet. */
  private open: { line: number; text: string } | undefined;

  constructor(private readonly isHeader: (names: string[]) => boolean) {}

  get hasGivenUp(): boolean {
    return !this.found && this.above.length >= HEADER_WITHIN_LINES;
  }

  /** The records in these lines. Undefined as long as no header has been found. */
  read({ first, lines, isUnended }: Lines): CsvBatch | undefined {
    const records: CsvRecord[] = [];
    for (const [index, text] of lines.entries()) {
      if (this.hasGivenUp) break;
      if (!this.found) {
        this.lookForHeader(text, first + index);
        continue;
      }
      const { header, split } = this.found;
      const { open } = this;
      const line = open ? open.line : first + index;
      const whole = open ? `${open.text}\n${text}` : text;
      const cells = split(whole);
      this.open = cells ? undefined : { line, text: whole };
      if (open && (first + index - line > MOST_LINES_IN_A_CELL || whole.length > LONGEST_LINE))
        throw unclosedQuotation(line);
      if (open && cells?.some((cell) => holdsRows(cell, header))) throw unclosedQuotation(line);
      if (cells?.some((cell) => cell.trim())) records.push({ line, cells, isUnended });
    }
    return this.found && { header: this.found.header, records };
  }

  end(): void {
    if (this.open) throw unclosedQuotation(this.open.line);
  }

  private lookForHeader(text: string, line: number): void {
    for (const delimiter of DELIMITERS) {
      const split = splitterFor(delimiter);
      const cellsOf = (one: string) => (split(one) ?? []).map((cell) => withoutQuoting(cell.trim()).trim());
      const names = cellsOf(text);
      if (!this.isHeader(names)) continue;
      // A line above the header is a title if it has few cells. With more than half filled it is data, which must not be skipped.
      const isRow = (one: string) => cellsOf(one).filter(Boolean).length > Math.max(2, names.length / 2);
      const misplaced = this.above.findIndex(isRow);
      if (misplaced >= 0)
        throw new InputError(FINDINGS.rowAboveHeader({ line }), {
          line: misplaced + 1,
        });
      // A garbled header is refused, since the column with the garbled name would count as missing or be ignored.
      const garbled = whyGarbled(text);
      if (garbled) throw new InputError(garbled, { line });
      this.found = { header: { line, delimiter, names }, split };
      return;
    }
    this.above.push(text);
  }
}

/** Whether a cell seems to contain whole rows, as when two stray quotation marks enclose the rows between them. */
function holdsRows(cell: string, { delimiter, names }: CsvHeader): boolean {
  return names.length > 2 && cell.includes('\n') && cell.split(delimiter).length >= names.length;
}

function unclosedQuotation(line: number): InputError {
  return new InputError(FINDINGS.unclosedQuotation, { line });
}

/**
 * Writes CSV with ";" and CRLF. Control characters become blanks, and a "'" goes before what a spreadsheet would run as
 * a formula.
 */
export function writeCsv(rows: (string | number)[][], encoding: Encoding): Buffer {
  const clean = rows.map((row) =>
    row.map((cell) => (typeof cell === 'string' ? withoutControls(cell) : cell)),
  );
  const text = stringify(clean, { delimiter: ';', record_delimiter: 'windows', escape_formulas: true });
  return encodeText(text, encoding).bytes;
}
