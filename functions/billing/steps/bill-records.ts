// Reads a bill's records for the portal. It reads only the bytes that it needs, so a bill of any size opens at once.
import { buffer, json } from 'node:stream/consumers';
import type { Services } from '../../shared/work/services.js';
import { BILL_FILES, contentsSchema, ROWS_PER_PAGE, type TablePage } from '../formats/contents.js';
import { rowsIn } from '../formats/read-bill-xml.js';
import { billFolder, type Issued } from '../model.js';
import { searchable } from '../rules/search-text.js';

// One request searches 20,000 records, which ends well within the gateway's time limit.
const MOST_PAGES_SEARCHED = 100;
const PAGES_IN_ONE_READ = 10;

/** The page `wanted`. With a `search`, the records from there on that have it in a text or a number, until they fill a page. */
export async function tablePage(
  { privateBucket }: Services,
  { id, data }: Issued,
  wanted: number,
  search = '',
): Promise<TablePage> {
  const { columns, pages } = contentsSchema.parse(
    await json(privateBucket.read(billFolder(id) + BILL_FILES.contents)),
  );
  const text = searchable(search);
  const searched = [...columns.entries()].filter(([, { kind }]) => kind === 'text' || kind === 'digits');
  const isHit = (values: string[]): boolean =>
    !text || searched.some(([place]) => searchable(values[place] ?? '').includes(text));
  const first = Math.min(Math.max(Math.trunc(wanted) || 1, 1), pages.length);
  const end = Math.min(first - 1 + (text ? MOST_PAGES_SEARCHED : 1), pages.length);
  const startOf = (page: number): number => pages[page - 1] ?? data.issue.size;

  const rows: TablePage['rows'] = [];
  let last = first - 1;
  while (last < end && rows.length < ROWS_PER_PAGE) {
    const upTo = Math.min(last + PAGES_IN_ONE_READ, end);
    const range = { start: startOf(last + 1), end: startOf(upTo + 1) };
    const xml = await buffer(privateBucket.read(billFolder(id) + BILL_FILES.xml, range));
    for (; last < upTo && rows.length < ROWS_PER_PAGE; last++) {
      const page = xml.subarray(startOf(last + 1) - range.start, startOf(last + 2) - range.start);
      for (const [index, values] of rowsIn(page).entries())
        if (isHit(values)) rows.push({ number: last * ROWS_PER_PAGE + index + 1, values });
    }
  }
  return { columns, rows, search: text && search, first, last, count: pages.length };
}
