import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import { StreamDigest } from '../digest.js';
import { ConflictError } from '../errors.js';
import type { Change } from '../ledger/items.js';
import { commitOne } from '../ledger/ledger.js';
import { expiryOf, expiryOfRepeats } from '../retention/expiry.js';
import type { ByteStream } from '../storage.js';
import { after } from '../time.js';
import { AT_ONCE, commitAndWake, type Services } from '../work/services.js';
import { type Batch, type BatchKind, batchFolder, membersOf } from './batch.js';

export interface Output {
  name: string;
  content: Uint8Array | ByteStream;
  /** The prefix in the exchange bucket under which the file is published. Without one, the file stays private. */
  folder?: string;
}

/** What differs between types of batch. After a crash, each method may be called again for the same batch. */
export interface BatchStrategy {
  /** Builds the batch's files, in the order of publication. A control file must come last. */
  build(batch: Batch, members: string[]): Promise<Output[]>;
  /** Records on one member that it went out with this batch. `position` is its place among the members, from 0. */
  record(batch: Batch, member: string, position: number): Promise<unknown>;
  /** Further changes to commit in the same transaction that marks the batch as done. */
  conclude?(batch: Batch, members: string[]): Promise<Change[]>;
  /** If set, the batch is due again this long after it is done, and the step that runs then must start its retention. */
  followUpMs?: number | undefined;
}

/** Builds, publishes and records a batch, going on from its present state. Once built, only those bytes are ever published. */
export async function finishBatch(
  services: Services,
  kind: BatchKind,
  start: Batch,
  strategy: BatchStrategy,
): Promise<void> {
  if (start.state === 'done') return;
  const { ledger, now } = services;
  const members = await membersOf(services, start);
  let batch = start;
  if (batch.state === 'frozen') {
    const files = await store(services, batch, await strategy.build(batch, members));
    batch = await commitOne(
      ledger,
      kind.advance(batch, { state: 'built', data: { files }, keys: files.map(({ name }) => name) }),
    );
  }

  if (batch.state === 'built') batch = await publish(services, kind, batch);
  if (batch.state === 'published') {
    await pMap(members, (member, position) => strategy.record(batch, member, position), AT_ONCE);
    const dueAt = strategy.followUpMs ? after(now(), strategy.followUpMs) : null;
    await commitAndWake(
      services,
      kind.advance(batch, { state: 'done', events: [{ event: 'done' }], dueAt }),
      ...(dueAt ? [] : [expiryOfBatch(services, batch)]),
      ...((await strategy.conclude?.(batch, members)) ?? []),
    );
  }
}

async function publish(services: Services, kind: BatchKind, batch: Batch): Promise<Batch> {
  const { exchangeBucket, privateBucket, ledger } = services;
  const written: string[] = [];
  for (const { key, target } of batch.data.files) {
    // The partner may have fetched and deleted the file since a crash, and `writeOnce` alone would then publish it again.
    if (!target || (await exchangeBucket.hasEverHeld(target))) continue;
    await exchangeBucket.writeOnce(target, privateBucket.read(key));
    written.push(target);
  }
  const events = batch.data.files.flatMap(({ target, sha256 }) =>
    target ? { event: 'published', detail: target, sha256: [sha256] } : [],
  );
  try {
    return await commitOne(ledger, kind.advance(batch, { state: 'published', events }));
  } catch (error) {
    // Another worker has overtaken this one. If the partner has fetched that one's file, ours is a second copy.
    if (error instanceof ConflictError && written.length > 0)
      await commitAndWake(services, expiryOfRepeats(services, batch.id, written));
    throw error;
  }
}

function targetsOf({ data }: Batch): string[] {
  return data.files.flatMap(({ target }) => target ?? []);
}

export function expiryOfBatch(services: Services, batch: Batch): Change {
  return expiryOf(services, batch.id, {
    private: [batchFolder(services, batch.id)],
    exchange: targetsOf(batch),
  });
}

async function store(services: Services, batch: Batch, outputs: Output[]): Promise<Batch['data']['files']> {
  // Each attempt has its own folder, so that a worker which outlived its lease cannot overwrite the files that were committed.
  const attempt = `${batchFolder(services, batch.id)}${randomUUID()}/`;
  const files: Batch['data']['files'] = [];
  for (const { name, content, folder } of outputs) {
    const meter = new StreamDigest();
    await services.privateBucket.write(
      attempt + name,
      meter.pass(content instanceof Uint8Array ? [content] : content),
    );
    files.push({ name, key: attempt + name, sha256: meter.hex(), target: folder && folder + name });
  }
  return files;
}
