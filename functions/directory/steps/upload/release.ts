import { Dn } from '../../../shared/dn.js';
import { PoststelleError } from '../../../shared/errors.js';
import { type Item, internalKey, markDue } from '../../../shared/ledger/items.js';
import { need, retryOnConflict } from '../../../shared/ledger/ledger.js';
import { pageOfList } from '../../../shared/ledger/search.js';
import { COMMON } from '../../../shared/phrases/common.js';
import { expiryOf } from '../../../shared/retention/expiry.js';
import { commitAndWake, type Services, update } from '../../../shared/work/services.js';
import { groupOf, needFileName } from '../../formats/file-name.js';
import {
  type Deletion,
  deletions,
  exportId,
  exportJobs,
  NO_COUNTS,
  type Upload,
  uploadId,
} from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { enqueue } from '../intake/enqueue.js';
import type { DirectoryServices } from '../services.js';
import { fillRemoval } from './removal.js';

/** The uploads that carry out a deletion list: one for each subtree lock that covers some of its entries. */
export function uploadsOf(deletion: Deletion['data']): { id: string; data: Upload['data'] }[] {
  const { lanes, entries, brake, brakePhrase, exportJob, authority, ...list } = deletion;
  return lanes.map((lock) => ({
    id: `${uploadId(list.target, list.file)}-${lock}`,
    data: { ...list, lane: lock, folder: list.key, sha256: '', position: 0, counts: NO_COUNTS },
  }));
}

/** Queues a deletion list's uploads one by one, as one commit cannot hold them all. A rerun adds the missing ones. */
export async function startDeleting(services: Services, list: Deletion['data']): Promise<void> {
  for (const { id, data } of uploadsOf(list)) {
    await retryOnConflict(async () => {
      const changes = await enqueue(services, data, EVENTS.checkedAgain, id);
      // Looked up last, since `enqueue` would repeat an upload that another worker has just queued and finished.
      if (!(await services.ledger.get(id))) await commitAndWake(services, ...changes);
    });
  }
}

/** The look-up key shared by held deletion lists about the same entries, by which a newer list finds older ones. */
export function seriesKey(target: string, file: string): string {
  const name = needFileName(file);
  return internalKey('held', target, name.status === 'gendels' ? groupOf(name) : 'all');
}

export async function heldDeletions({ ledger }: Services): Promise<Deletion[]> {
  return (await pageOfList(ledger, 'deletions', 1000)).rows.map((item) => deletions.parse(item));
}

/** Releases a held deletion list in one commit. A worker then queues its uploads, or its export sends the deletes. */
export async function release(services: Services, id: string, reason: string): Promise<void> {
  await update(services, deletions, id, async (item) => {
    if (item.state !== 'held')
      throw new PoststelleError(COMMON.wrongState({ id, state: item.state, wanted: 'held' }));
    const withdrawnKeys = [seriesKey(item.data.target, item.data.file)];
    const events = [{ event: 'released', detail: reason }];
    const { exportJob } = item.data;
    if (exportJob) {
      const job = await need(services.ledger, exportJobs, exportId(exportJob));
      return [deletions.advance(item, { state: 'released', events }), markDue(job, services.now())];
    }
    return [deletions.advance(item, { state: 'released', events, withdrawnKeys, dueAt: services.now() })];
  });
}

export async function startReleased(services: DirectoryServices, item: Item): Promise<void> {
  const given = deletions.parse(item);
  const { authority, entries } = given.data;
  const list = authority && entries === 0 ? await fillRemoval(services, given, Dn.parse(authority)) : given;
  await startDeleting(services, list.data);
  await services.ledger.commit(deletions.advance(list, { dueAt: null }));
}

/** Discards a held deletion list, so nobody is deleted. The next full file lists those who are still inactive again. */
export async function discardDeletions(services: Services, id: string, reason: string): Promise<void> {
  await update(services, deletions, id, (item) => {
    if (item.state !== 'held')
      throw new PoststelleError(COMMON.wrongState({ id, state: item.state, wanted: 'held' }));
    const { target, file, key } = item.data;
    const events = [{ event: 'discarded', detail: reason }];
    return [
      deletions.advance(item, { state: 'discarded', events, withdrawnKeys: [seriesKey(target, file)] }),
      expiryOf(services, id, { private: [key] }),
    ];
  });
}
