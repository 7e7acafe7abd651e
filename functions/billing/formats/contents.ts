import * as z from 'zod';
import { type BillDocument, FIELD_KINDS, isAmount } from '../config/document.js';
import type { Issue } from '../model.js';
import type { Row } from './bill-xml.js';
import { centsOf, writeAmount } from './values.js';

export const ROWS_PER_PAGE = 200;

export const BILL_FILES = { xml: 'bill.xml', csv: 'bill.csv', contents: 'contents.json' };

/** What the portal needs to show any page of a bill, even if its type has changed since. */
export const contentsSchema = z.object({
  columns: z.array(z.object({ label: z.string(), kind: z.enum(FIELD_KINDS), total: z.string().optional() })),
  /** At which byte of the XML each page begins. */
  pages: z.array(z.int()),
});
export type Contents = z.output<typeof contentsSchema>;

export interface TablePage {
  columns: Contents['columns'];
  /** Each record, with its number in the whole bill. */
  rows: { number: number; values: Row }[];
  /** What the rows were searched for, or "". */
  search: string;
  /** The pages that were read. Only a search reads more than one. */
  first: number;
  last: number;
  count: number;
}

/** Counts a bill's records, page offsets, totals and due dates while its XML is written. */
export class Tally {
  records = 0;
  private readonly pages: number[] = [];
  private readonly totals: Map<number, bigint>;
  private readonly dueDates = new Set<string | undefined>();
  private readonly quarters = new Set<string | undefined>();
  private readonly places: Record<'dueDate' | 'quarter', number>;

  constructor(private readonly document: BillDocument) {
    this.totals = new Map(document.fields.flatMap((field, index) => (isAmount(field) ? [[index, 0n]] : [])));
    // These are the names in the spec's document. A declared one may use them too.
    this.places = {
      dueDate: document.fields.findIndex(({ name, kind }) => name === 'faelligkeitsdatum' && kind === 'date'),
      quarter: document.fields.findIndex(({ name }) => name === 'quartal'),
    };
  }

  add(row: Row, offset: number): void {
    if (this.records++ % ROWS_PER_PAGE === 0) this.pages.push(offset);
    for (const [index, total] of this.totals) this.totals.set(index, total + centsOf(row[index] ?? ''));
    this.dueDates.add(row[this.places.dueDate]);
    if (this.quarters.size < 2) this.quarters.add(row[this.places.quarter]);
  }

  period(): Pick<Issue, 'due' | 'quarter'> {
    const isoDay = (date: string): string =>
      date
        .split('.')
        .reverse()
        .map((part) => part.padStart(2, '0'))
        .join('-');
    const days = [...this.dueDates].flatMap((date) => (date ? isoDay(date) : [])).sort();
    const [first, last] = [days[0], days.at(-1)];
    const [quarter = ''] = this.quarters;
    return {
      ...(first && last && { due: { first, last } }),
      ...(this.quarters.size === 1 && /^0?[1-4]$/.test(quarter) && { quarter: Number(quarter) }),
    };
  }

  totalOf(name: string | undefined): string | undefined {
    const total = this.totals.get(this.document.fields.findIndex((field) => field.name === name));
    return total === undefined ? undefined : writeAmount(total);
  }

  contents(): Contents {
    const columns = this.document.fields.map(({ name, label, kind }) => ({
      label,
      kind,
      total: this.totalOf(name),
    }));
    return { columns, pages: this.pages };
  }
}
