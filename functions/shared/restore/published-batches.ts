import { json } from 'node:stream/consumers';
import pMap from 'p-map';
import * as z from 'zod';
import type { Batch, BatchKind } from '../batches/batch.js';
import { type BatchStrategy, expiryOfBatch } from '../batches/finish.js';
import { sha256OfStream } from '../digest.js';
import type { Change } from '../ledger/items.js';
import { load } from '../ledger/ledger.js';
import type { StoredFile } from '../storage.js';
import { after } from '../time.js';
import { AT_ONCE, type Services } from '../work/services.js';
import { RECOVERED } from './records.js';
import type { Trace, Traces } from './traces.js';

/** A batch that has gone out, wholly or in part, as the buckets show it. */
export interface PublishedBatch extends Pick<Batch['data'], 'files' | 'membersKey'> {
  id: string;
  at: string;
  members: string[];
  isWhole: boolean;
}

const nameOf = (key: string): string => key.slice(key.lastIndexOf('/') + 1);
const folderOf = (key: string): string => key.slice(0, key.lastIndexOf('/') + 1);

/** The published batches of which the ledger does not have the files. */
export async function publishedBatches(services: Services, traces: Traces): Promise<PublishedBatch[]> {
  const { exchange, privateBucket } = services;
  const targets = new Map(traces.exchanged.map(({ key, size }) => [`${nameOf(key)} ${size}`, key]));
  const targetOf = ({ key, size }: StoredFile): string | undefined => targets.get(`${nameOf(key)} ${size}`);
  const mailed = new Set(traces.in('notices').map(({ owner }) => owner));

  const published = async ({ owner: id, at, files: attempts }: Trace): Promise<PublishedBatch[]> => {
    // Each attempt to build a batch has a folder of its own. A batch with no target goes out as a mail's attachment.
    const sent = attempts.findLast(targetOf) ?? (mailed.has(`notice-${id}`) ? attempts.at(-1) : undefined);
    const lists = await privateBucket.list(`${exchange}/members/${id}/`);
    const list = lists.sort((a, b) => a.modifiedAt.localeCompare(b.modifiedAt)).at(-1);
    if (!sent || !list) return [];
    const target = targetOf(sent);
    const own = attempts.filter(({ key }) => folderOf(key) === folderOf(sent.key));
    const files: PublishedBatch['files'] = [];
    for (const { key } of own) {
      const sha256 = await sha256OfStream(privateBucket.read(key));
      files.push({ name: nameOf(key), key, sha256, target: target && folderOf(target) + nameOf(key) });
    }
    // A control file comes last, and S3's times are too coarse to tell the order.
    files.sort((a, b) => Number(CONTROL_FILE.test(a.name)) - Number(CONTROL_FILE.test(b.name)));
    const members = z.array(z.string()).parse(await json(privateBucket.read(list.key)));
    return [{ id, at, files, members, membersKey: list.key, isWhole: !target || own.every(targetOf) }];
  };
  // From the state `built` on, the ledger has a batch's files, and publishes none of them twice.
  const built = await services.ledger.getMany(traces.in('batches').map(({ owner }) => owner));
  const isBuilt = new Set(built.flatMap(({ id, state }) => (state === 'frozen' ? [] : id)));
  const lacking = traces.in('batches').filter(({ owner }) => !isBuilt.has(owner));
  return (await pMap(lacking, published, AT_ONCE)).flat();
}

const CONTROL_FILE = /\.(ctrl|control)$/i;

/**
 * The changes that enter a published batch with the very files that went out. One that the ledger has as frozen goes on
 * from there. One that it lacks is entered as done, and `keys` lets its members be recorded once they are in the ledger.
 */
export async function recoverBatch(
  services: Services,
  kind: BatchKind,
  { id, at, files, members, membersKey, isWhole }: PublishedBatch,
  {
    keys,
    followUpMs,
    ...about
  }: Pick<Batch['data'], 'type' | 'owner' | 'details'> &
    Pick<BatchStrategy, 'followUpMs'> & { keys: string[] },
): Promise<Change[]> {
  const known = await load(services.ledger, kind, id);
  const extras = { keys: [...keys, ...files.map(({ name }) => name)], events: [RECOVERED] };
  if (known?.state === 'frozen') {
    const details = { ...known.data.details, ...about.details };
    return [kind.advance(known, { ...extras, state: 'built', data: { files, details } })];
  }
  // A partner takes no notice of files whose control file has not come.
  if (known || !isWhole) return [];
  const data = { ...about, files, membersKey, size: members.length };
  const dueAt = followUpMs ? after(new Date(at), followUpMs) : null;
  const created = kind.create(id, { ...extras, state: 'done', data, receivedAt: new Date(at), dueAt });
  return dueAt ? [created] : [created, expiryOfBatch(services, created.item)];
}
