// The record of who has seen or searched for what in the hosted console.
import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import type { Page } from '../../ledger/search.js';
import { comparable } from '../../text.js';
import { instantOf, localDay } from '../../time.js';
import type { HostedServices } from './services.js';
import type { Person } from './sessions.js';

export const accessSchema = z.object({
  /** Begins with `at`, so that IDs sort by time. */
  id: z.string(),
  at: z.string(),
  personId: z.string(),
  name: z.string(),
  event: z.enum([
    'logged in',
    'login refused',
    'logged out',
    'searched',
    'viewed',
    'downloaded',
    'posted',
    'denied',
  ]),
  /** The page's path and query, so also what was searched for. */
  address: z.string(),
  /** The IDs of the items that the page has shown or named. */
  items: z.array(z.string()),
});
export type Access = z.output<typeof accessSchema>;

/** The partition of the console's table that holds the record. */
export const ACCESS_PARTITION = 'access';

export interface AccessRecord {
  add(access: Access): Promise<void>;
  /** The entries whose IDs lie between these two, the newest first. */
  between(after: string, before: string): AsyncIterable<Access>;
}

export function recordAccess(
  { accessRecord, now }: HostedServices,
  { id: personId, name }: Person,
  { event, address = '', items = [] }: Pick<Access, 'event'> & Partial<Access>,
): Promise<void> {
  const at = now().toISOString();
  return accessRecord.add({
    id: `${at}-${randomBytes(6).toString('hex')}`,
    at,
    personId,
    name,
    event,
    address,
    items,
  });
}

export interface AccessFilter {
  /** Days such as 2027-01-14. Both are included. */
  from?: string | undefined;
  until?: string | undefined;
  /** A part of a person's name or ID, of a search, or of an item's ID. */
  text?: string | undefined;
  /** The `next` of the page before. */
  before?: string | undefined;
}

/** The newest entries that fit. A page ends early once `mostRead` entries have been read. */
export async function pageOfAccesses(
  record: AccessRecord,
  { from, until, text = '', before }: AccessFilter,
  {
    timeZone,
    limit,
    mostRead = Number.POSITIVE_INFINITY,
  }: { timeZone: string; limit: number; mostRead?: number },
): Promise<Page<Access>> {
  const startOf = (day: string): string => instantOf(`${day} 00:00:00`, timeZone).toISOString();
  const end = before ?? (until ? startOf(localDay(new Date(until), 'UTC', 1)) : '9');
  const [start, wanted] = [from ? startOf(from) : '0', comparable(text)];
  const rows: Access[] = [];
  if (start >= end) return { rows, next: undefined };
  let read = 0;
  for await (const access of record.between(start, end)) {
    const { id, personId, name, address, items } = access;
    if ([personId, name, address, ...items].some((one) => comparable(one).includes(wanted)))
      rows.push(access);
    if (rows.length === limit || ++read === mostRead) return { rows, next: id };
  }
  return { rows, next: undefined };
}
