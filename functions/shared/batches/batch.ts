import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { sha256 } from '../digest.js';
import { byState } from '../ledger/index-attributes.js';
import { type Change, type Extras, type ItemOf, Kind } from '../ledger/items.js';
import { EVENTS } from '../phrases/events.js';
import type { Services } from '../work/services.js';

const batchData = z.object({
  type: z.string(),
  /** The partner that the batch belongs to. A pause of that partner stops the batch. */
  owner: z.string(),
  size: z.int(),
  /** The key of the list of member IDs in the private bucket. The list may be too long for a ledger item. */
  membersKey: z.string(),
  /** Further values that this type of batch needs to build its files. */
  details: z.record(z.string(), z.string()),
  /** The built files, in the order of publication. `target` is the key in the exchange bucket; without it, a file stays private. */
  files: z.array(
    z.object({ name: z.string(), key: z.string(), sha256: z.string(), target: z.string().optional() }),
  ),
});

/**
 * Defines a kind of batch: items that go out together in the same files. Each kind has one worker, so batches that need
 * different IAM rights must be of different kinds.
 */
export function batchKind(name: string) {
  return new Kind({
    name,
    states: { frozen: ['built'], built: ['published'], published: ['done'], done: [] },
    data: batchData,
    summary: ({ type, owner, size, details }) => ({ type, owner, members: size, ...details }),
    outcome: byState({ done: 'finished' }),
    partners: ({ owner }) => [owner],
  });
}

export type BatchKind = ReturnType<typeof batchKind>;
export type Batch = ItemOf<BatchKind>;

export function batchFolder({ exchange }: Services, id: string): string {
  return `${exchange}/batches/${id}/`;
}

export interface BatchDraft extends Pick<Batch['data'], 'type' | 'owner'>, Pick<Extras, 'dueAt' | 'keys'> {
  id: string;
  members: string[];
  details?: Record<string, string>;
}

/** Stores the list of members, and returns the change that creates the batch. Once committed, its ID and members are final. */
export async function freeze(services: Services, kind: BatchKind, draft: BatchDraft): Promise<Change<Batch>> {
  const { id, type, owner, members, details = {}, dueAt, keys = [] } = draft;
  const list = JSON.stringify(members);
  const membersKey = `${services.exchange}/members/${id}/${sha256(list).slice(0, 16)}.json`;
  await services.privateBucket.write(membersKey, Buffer.from(list));
  return kind.create(id, {
    state: 'frozen',
    receivedAt: services.now(),
    data: { type, owner, size: members.length, membersKey, details, files: [] },
    keys: [id, ...keys],
    events: [{ event: 'frozen', detail: EVENTS.members({ count: members.length }) }],
    dueAt,
  });
}

export async function membersOf({ privateBucket }: Services, batch: Batch): Promise<string[]> {
  return z.array(z.string()).parse(await json(privateBucket.read(batch.data.membersKey)));
}
