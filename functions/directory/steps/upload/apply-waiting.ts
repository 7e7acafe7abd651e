import { textOf } from '../../../shared/errors.js';
import type { Item } from '../../../shared/ledger/items.js';
import { need, needAll, retryOnConflict } from '../../../shared/ledger/ledger.js';
import { inEnglish } from '../../../shared/phrases/phrase.js';
import { excerptOf, phraseOf } from '../../../shared/phrases/stored.js';
import { after, MINUTE } from '../../../shared/time.js';
import type { Services } from '../../../shared/work/services.js';
import { subtreeLocks, type Upload, uploads, waitingKey } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { byPriority } from '../../rules/priority.js';
import { severe } from '../../rules/remark.js';
import type { DirectoryServices } from '../services.js';
import { logOf, UploadRun } from './upload-run.js';

const MOST_WAITING = 100_000;

export async function waitingIn({ ledger }: Services, lock: string): Promise<Upload[]> {
  return byPriority(await needAll(ledger, uploads, await ledger.find(waitingKey(lock), MOST_WAITING)));
}

/**
 * The scheduler of D.4.5.1. It holds a subtree lock, and applies the files that wait for that lock, by
 * priority. A long file makes way at its next checkpoint for a more urgent one, and a file that fails holds
 * up no other.
 */
export function applyWaitingUploads(given: DirectoryServices, { id }: Item): Promise<void> {
  const services = rememberingFailedServers(given);
  const { ledger, now, budgetMs } = services;
  const start = now();
  const isOutOfTime = (): boolean => +now() - +start > budgetMs;
  const failed = new Set<string>();
  const waiting = async (): Promise<Upload[]> =>
    (await waitingIn(services, id)).filter((upload) => !failed.has(upload.id));

  // Each new file changes the lock's version, so the last commit fails, and all is read again, if one came unseen.
  return retryOnConflict(async () => {
    let lock = await need(ledger, subtreeLocks, id);
    let queue = await waiting();
    const lookAgain = async (): Promise<void> => {
      const latest = await need(ledger, subtreeLocks, id);
      if (latest.version !== lock.version) [lock, queue] = [latest, await waiting()];
    };
    for (let next = queue[0]; next && !isOutOfTime(); next = queue[0]) {
      const { id: current } = next;
      const mustYield = async (): Promise<boolean> => {
        await lookAgain();
        return isOutOfTime() || queue[0]?.id !== current;
      };
      try {
        const isDone = await new UploadRun(services, await need(ledger, uploads, current), mustYield).run();
        if (!isDone) continue;
      } catch (error) {
        // If another worker has finished the upload, that is the error's likely cause, and nothing has failed.
        const upload = await need(ledger, uploads, current);
        if (upload.state !== 'done') {
          failed.add(current);
          await recordTrouble(services, upload, error);
        }
      }
      queue = queue.filter((upload) => upload.id !== current);
      await lookAgain();
    }
    const dueAt = queue.length > 0 ? now() : failed.size > 0 ? after(now(), MINUTE) : null;
    await ledger.commit(subtreeLocks.advance(lock, { dueAt }));
  });
}

/** Services that try an unreachable LDAP server only once. Otherwise each waiting file would cost its own time-out. */
function rememberingFailedServers(services: DirectoryServices): DirectoryServices {
  const failures = new Map<string, unknown>();
  return {
    ...services,
    async connect(server) {
      const address = String(server.url);
      if (failures.has(address)) throw failures.get(address);
      return services.connect(server).catch((error: unknown) => {
        failures.set(address, error);
        throw error;
      });
    },
  };
}

async function recordTrouble(services: Services, upload: Upload, error: unknown): Promise<void> {
  const { id } = upload;
  const cause = excerptOf(textOf(error), 500);
  const trouble = inEnglish(cause);
  services.log.error('upload put off', { id, trouble });
  if (upload.data.trouble === trouble) return;
  const log = logOf(services, upload);
  log.remark(severe(cause));
  await log.finish(id, '', EVENTS.waits);
  await services.ledger.commit(
    uploads.advance(upload, {
      data: { trouble, troublePhrase: phraseOf(cause) },
      events: [{ event: 'put off', detail: cause }],
    }),
  );
}
