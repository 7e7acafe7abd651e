import pMap from 'p-map';
import type { ByteStream } from '../../../shared/storage.js';
import { readLdif } from '../../formats/ldif.js';
import { type Admission, admit, type EntryRequest } from '../../rules/admission.js';
import type { MergeContext } from '../../rules/merge.js';
import type { Target } from '../../rules/targets.js';

/** One file, as it is to be applied to one directory. */
export interface UploadContext extends MergeContext {
  target: Target;
  /** The ID of the subtree lock under which the file is applied. */
  lockId: string;
}

export interface BatchRecord extends Admission {
  /** Where the record is in the file, for the log. */
  place: { line: number; dn: string };
}

export interface Batch {
  records: BatchRecord[];
  /** How many of the file's records are done once this batch is, which is the upload's checkpoint. */
  position: number;
}

const MOST_RECORDS = 1000;
const MOST_BYTES = 4 * 1024 ** 2;

/**
 * Runs `act` on each request: people 32 at a time, a CA file in its order, since its entries lie below each
 * other. After a failure no more are started, and those under way are awaited, so that none writes once the
 * lock is released.
 */
export async function forEachRequest(
  records: BatchRecord[],
  { file }: UploadContext,
  act: (request: EntryRequest, place: BatchRecord['place']) => Promise<void>,
): Promise<void> {
  const failures: unknown[] = [];
  const actUnlessFailed = async ({ request, place }: BatchRecord): Promise<void> => {
    if (request && failures.length === 0)
      await act(request, place).catch((failure: unknown) => failures.push(failure));
  };
  await pMap(records, actUnlessFailed, { concurrency: file.name.type === 'EE' ? 32 : 1 });
  if (failures.length > 0) throw failures[0];
}

/** Batches the records after the first `skipped`, with DNs as the target has them. No batch names an entry twice. */
export async function* batchesOf(
  content: ByteStream,
  context: UploadContext,
  skipped = 0,
): AsyncIterable<Batch> {
  const { file, target, inactiveBefore } = context;
  let open = { records: [] as BatchRecord[], names: new Set<string>(), bytes: 0 };
  let position = 0;
  for await (const record of readLdif(content)) {
    if (++position <= skipped) continue;
    const { request, remarks } = admit(record, context);
    // A deletion list already has the target's DNs. An entry under another subtree lock is skipped
    // here, since the list is uploaded once for each lock.
    if (request && inactiveBefore && target.lockOf(request.dn) !== context.lockId) continue;
    if (request && !inactiveBefore) request.dn = target.place(request.dn, file.name.type);

    const isFull = open.records.length === MOST_RECORDS || open.bytes > MOST_BYTES;
    if (isFull || (request && open.names.has(request.dn.key))) {
      yield { records: open.records, position: position - 1 };
      open = { records: [], names: new Set(), bytes: 0 };
    }
    open.records.push({ request, remarks, place: { line: record.line, dn: record.dn } });
    open.bytes += record.bytes;
    if (request) open.names.add(request.dn.key);
  }
  if (open.records.length > 0) yield { records: open.records, position };
}
