import { InputError } from '../../../shared/errors.js';
import { type Change, markDue } from '../../../shared/ledger/items.js';
import { load } from '../../../shared/ledger/ledger.js';
import type { Text } from '../../../shared/phrases/phrase.js';
import type { Services } from '../../../shared/work/services.js';
import { groupOf, needFileName, writeFileName } from '../../formats/file-name.js';
import { NO_COUNTS, subtreeLocks, type Upload, uploadId, uploads, waitingKey } from '../../model.js';
import { FINDINGS } from '../../phrases/findings.js';
import type { FileFacts } from '../../rules/consistency.js';
import type { Target } from '../../rules/targets.js';

/** Our copy of a file in the private bucket, and the folder that is deleted when its retention is over. */
export interface PrivateCopy {
  key: string;
  folder: string;
}

export function uploadData(
  target: Target,
  facts: FileFacts,
  stored: PrivateCopy,
  sha256: string,
): Upload['data'] {
  return {
    key: stored.key,
    folder: stored.folder,
    sha256,
    file: writeFileName(facts.name),
    target: target.id,
    lane: target.lockOf(facts.root),
    root: String(facts.root),
    createdAt: facts.createdAt.toISOString(),
    position: 0,
    counts: NO_COUNTS,
  };
}

/** The changes that queue a file under its subtree lock. None, if it is already waiting or being applied. */
export async function enqueue(
  services: Services,
  data: Upload['data'],
  detail: Text,
  id = uploadId(data.target, data.file),
): Promise<Change[]> {
  const { ledger, now } = services;
  const [earlier, lock] = await Promise.all([
    load(ledger, uploads, id),
    load(ledger, subtreeLocks, data.lane),
  ]);
  const taken = earlier?.state === 'refused' ? undefined : earlier;
  // An abandoned file keeps its name taken too, since the exchange service has offered its content under that name.
  if (earlier?.data.lane && earlier.data.sha256 !== data.sha256) throw new InputError(FINDINGS.nameTaken);
  if (taken && taken.state !== 'done') return [];

  const next = {
    state: 'waiting' as const,
    data: { ...data, startedAt: undefined, trouble: undefined, troublePhrase: undefined },
    keys: [waitingKey(data.lane), data.file, groupOf(needFileName(data.file))],
    events: [
      { event: taken ? 'repeated' : 'accepted', detail, ...(data.sha256 && { sha256: [data.sha256] }) },
    ],
  };
  return [
    earlier ? uploads.advance(earlier, next) : uploads.create(id, { ...next, receivedAt: now() }),
    lock
      ? markDue(lock, now())
      : subtreeLocks.create(data.lane, { state: 'open', data: { target: data.target }, dueAt: now() }),
  ];
}
