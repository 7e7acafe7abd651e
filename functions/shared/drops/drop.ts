import * as z from 'zod';
import { sha256 } from '../digest.js';
import { type Change, type ItemOf, internalKey, Kind, type TimelineEvent } from '../ledger/items.js';
import { load } from '../ledger/ledger.js';
import { expiryOf } from '../retention/expiry.js';
import type { StoredFile } from '../storage.js';
import type { Services } from '../work/services.js';
import type { Role } from './inbox.js';

const keptFile = z.object({
  /** The file as it lay in the inbox. */
  source: z.object({ key: z.string(), size: z.int(), etag: z.string(), modifiedAt: z.string() }),
  /** Our copy in the private bucket. */
  key: z.string(),
  /** Undefined in a drop of format 1, in one that a restore has entered, and for a file of more than 5 GB. */
  sha256: z.string().optional(),
});
export type KeptFile = z.output<typeof keptFile>;

/** One arrival of a partner's files. If the same name comes again, that is a new drop with the next `sequence`. */
export const drops = new Kind({
  name: 'drop',
  states: {
    taken: ['waiting', 'checked', 'done'],
    waiting: ['checked', 'done'],
    checked: ['done'],
    done: [],
    incomplete: [],
  },
  data: z.object({
    inbox: z.string(),
    partner: z.string().optional(),
    /** Whether the whole drop was refused. The balance then counts it as failed. */
    isRefused: z.boolean().optional(),
    type: z.string().optional(),
    /** Whether our copies were erased before their retention ended, so that no later file can be paired with one of them. */
    isErased: z.boolean().optional(),
    /** Whether a restore has found that it may have been dealt with before. See `arrivalTime`. */
    isReplay: z.boolean().optional(),
    name: z.string(),
    sequence: z.int(),
    /** Whether one of the files is reused from the previous drop of this name. Its replacement may still be on its way. */
    isHalfNew: z.boolean(),
    files: z.object({ data: keptFile.optional(), control: keptFile.optional() }),
  }),
  summary: ({ inbox, name, files }) => ({ inbox, name, bytes: files.data?.source.size }),
  // A drop that was used is found through what it brought.
  searchTexts: ({ state, data }) => (state === 'incomplete' || data.isRefused ? [data.name] : []),
  outcome: ({ state, data }) =>
    state === 'incomplete' || data.isRefused ? 'failed' : state === 'done' ? 'finished' : 'open',
  partners: ({ inbox, partner = inbox }) => [partner],
});

export type Drop = ItemOf<typeof drops>;
export type KeptFiles = Drop['data']['files'];

/** Whether a restore has entered the drop, and it waits for an operator. */
export function isStopped({ state, due, data }: Drop): boolean {
  return state === 'taken' && !due && Boolean(data.isReplay);
}

/** The time that counts for what a drop's files say. A replay keeps the time of the first reading, and so its deadlines and invoices. */
export function arrivalTime({ now }: Services, { data, receivedAt }: Drop): Date {
  return data.isReplay && receivedAt ? new Date(receivedAt) : now();
}

/** The prefix of the IDs of all drops with the same inbox, type and name. It also serves as their look-up key. */
export function dropSeries(inbox: string, type: string | undefined, name: string): string {
  return `drop-${sha256(`${inbox}/${type}/${name}`).slice(0, 16)}`;
}

/** The sequence is padded with zeros, so that the latest drop of a series has the ID that sorts highest. */
export function dropId(series: string, sequence: number): string {
  return `${series}-${String(sequence).padStart(6, '0')}`;
}

export function dropKeys(series: string, name: string, files: StoredFile[]): string[] {
  return [internalKey(series), name, ...files.map(({ key }) => key.slice(key.lastIndexOf('/') + 1))];
}

export async function lastDropOf({ ledger }: Services, series: string): Promise<Drop | undefined> {
  const [id] = await ledger.find(internalKey(series), 1);
  return id ? load(ledger, drops, id) : undefined;
}

export function dropFolder({ exchange }: Services, id: string): string {
  return `${exchange}/drops/${id}/`;
}

/** The key of our copy of a file. It depends on the ETag, so that two collectors which saw different uploads never share one. */
export function copyKey(services: Services, id: string, role: Role, { etag }: StoredFile): string {
  return `${dropFolder(services, id)}${role}-${sha256(etag).slice(0, 12)}`;
}

/** The changes that mark a drop as done, and start the retention period of its files. */
export function closeDrop(
  services: Services,
  drop: Drop,
  events: TimelineEvent[],
  data: { isRefused?: boolean } = {},
): Change[] {
  return [
    drops.advance(drop, { state: 'done', data, events, dueAt: null }),
    expiryOf(services, drop.id, { private: [dropFolder(services, drop.id)] }),
  ];
}
