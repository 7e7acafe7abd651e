// A subscriber's pull from the exchange service (Table 37).

import { holdOn } from '../../shared/erasure/model.js';
import { textOf } from '../../shared/errors.js';
import { findingText } from '../../shared/findings.js';
import { type Change, type Item, markDue } from '../../shared/ledger/items.js';
import { load } from '../../shared/ledger/ledger.js';
import { inEnglish, joined, type Text } from '../../shared/phrases/phrase.js';
import { excerptOf, phraseOf } from '../../shared/phrases/stored.js';
import { expiryOf } from '../../shared/retention/expiry.js';
import { after, MINUTE } from '../../shared/time.js';
import { leftToTheSweep, type Services, update } from '../../shared/work/services.js';
import { mayHaveAuthorities } from '../config/consistency.js';
import type { Subscription } from '../config/schema.js';
import { groupOf, stampOf, writeFileName } from '../formats/file-name.js';
import { NO_COUNTS, pullId, pullJobs, uploadId, uploads, watches, watchId } from '../model.js';
import { EVENTS } from '../phrases/events.js';
import { MAILS } from '../phrases/mails.js';
import { type RemoteFile, subscribedFiles, whyNoFiles } from '../rules/generations.js';
import { lastSuccessOf } from '../rules/job-health.js';
import { severe, warning } from '../rules/remark.js';
import { directoryOf, subscriberTarget } from '../rules/targets.js';
import type { PrivateCopy } from './intake/enqueue.js';
import { withinLimit } from './intake/inspect.js';
import { placeForCopy, takeCopy } from './intake/take-copy.js';
import { remindAudit, reportIfCutOff } from './monitoring.js';
import { RunLog } from './run-log.js';
import {
  ConnectionLost,
  type DirectoryServices,
  FileVanished,
  type RemoteFolder,
  using,
} from './services.js';

interface Pull {
  services: DirectoryServices;
  job: Subscription;
  remote: RemoteFolder;
  log: RunLog;
}

// How soon a pull is tried again that could not reach the exchange service, or has lost its connection.
const RETRY_MINUTES = 5;

/** Fetches what is new in the exchange service. Whatever happens, it ends by setting its next start. */
export async function runPull(services: DirectoryServices, leased: Item): Promise<void> {
  const { config, now, premises } = services;
  const { id, data } = pullJobs.parse(leased);
  const job = directoryOf(config).subscriptions.find(({ name }) => name === data.job);
  if (!job || job.onPremises !== Boolean(premises)) {
    await update(services, pullJobs, id, (item) => [pullJobs.advance(item, { dueAt: null })]);
    return;
  }

  const start = now();
  const process = MAILS.pullRun({ job: job.name });
  await reportIfCutOff(services, leased, process);
  const log = new RunLog(services, process).belongsTo(id, `${id}-${stampOf(start, 'UTC')}`);
  log.announce('start');
  const minutes = await using(services.dial(job.from), (remote) =>
    fetchNew({ services, job, remote, log }, start),
  ).then(
    (hasMore) => (hasMore ? 1 : job.everyMinutes),
    (error: unknown) => {
      log.remark(severe(textOf(error)));
      return Math.min(job.everyMinutes, RETRY_MINUTES);
    },
  );
  const lastRun = await log.finish(id, '', EVENTS.fetched({ count: log.counts.entries }));
  const lastSuccessAt = lastRun.level === 'severe' ? lastSuccessOf(data) : lastRun.at;
  await update(leftToTheSweep(services), pullJobs, id, async (item) => [
    pullJobs.advance(item, { data: { lastRun, lastSuccessAt }, dueAt: after(start, minutes * MINUTE) }),
    ...(await startWatch(services, job)),
  ]);
}

/** The change that sets the watch on the subscriber's CRLs going, unless it runs already. */
async function startWatch({ ledger, now }: Services, { name, groups }: Subscription): Promise<Change[]> {
  const watch = await ledger.get(watchId(name));
  if (watch?.due || !mayHaveAuthorities(groups)) return [];
  return [
    watch
      ? markDue(watch, now())
      : watches.create(watchId(name), { state: 'watched', data: { job: name }, dueAt: now() }),
  ];
}

/** Fetches each new file. Returns true if time ran out before all were fetched. */
async function fetchNew(pull: Pull, start: Date): Promise<boolean> {
  const { services, job, remote, log } = pull;
  const tried = new Set<string>();
  const listing = await remote.list();
  const why = whyNoFiles(listing, job.groups);
  if (why) log.remark(warning(why));
  let wanted = await listNew(pull, listing);
  if (wanted.some(({ name }) => name.scope === 'voll'))
    await remindAudit(services, pullId(job.name), pullId(job.name));
  for (let file = wanted.shift(); file; file = wanted.shift()) {
    // No file is begun after half of the time budget, since one file may take as long as all before it.
    if (+services.now() - +start > services.budgetMs / 2) return true;
    if (tried.has(file.remote)) continue;
    tried.add(file.remote);
    try {
      await fetchOne(pull, file);
    } catch (error) {
      if (error instanceof ConnectionLost) throw error;
      const { name } = file;
      if (error instanceof FileVanished) wanted = await listNew(pull, await remote.list());
      const isReplaced = (other: RemoteFile): boolean =>
        groupOf(other.name) === groupOf(name) && other.name.scope === 'voll' && other.name.stamp > name.stamp;
      if (error instanceof FileVanished && wanted.some(isReplaced))
        log.announce(`${file.remote} has made way for a new generation`);
      else log.remark(severe(joined([file.remote, textOf(error)], ': ')));
    }
  }
  return false;
}

/** The subscribed files that the ledger does not have yet, followed by those that were refused and are tried again. */
async function listNew({ services, job }: Pull, listing: string[]): Promise<RemoteFile[]> {
  const offered = subscribedFiles(listing, job.groups);
  const target = subscriberTarget(job).id;
  const idOf = ({ name }: RemoteFile): string => uploadId(target, writeFileName(name));
  const states = new Map(
    (await services.ledger.getMany(offered.map(idOf))).map((item) => [
      item.id,
      uploads.parse(item).data.lane ? 'taken' : 'refused',
    ]),
  );
  return [undefined, 'refused'].flatMap((state) =>
    offered.filter((file) => states.get(idOf(file)) === state),
  );
}

async function fetchOne(pull: Pull, { remote: remoteName, name }: RemoteFile): Promise<void> {
  const { services, job, remote, log } = pull;
  const fileName = writeFileName(name);
  const stored = placeForCopy(subscriberTarget(job).id, fileName);
  const content = withinLimit(remote.read(remoteName));
  const timeoutMs = Math.min((job.everyMinutes * MINUTE) / 2, services.budgetMs / 4);
  try {
    await services.privateBucket.write(
      stored.key,
      job.hook
        ? services.runHook({ command: job.hook, fileName, scope: name.scope, timeoutMs }, content)
        : content,
    );
  } catch (error) {
    if (error instanceof FileVanished || error instanceof ConnectionLost) throw error;
    return recordRefusal(pull, fileName, stored, joined([fileName, excerptOf(textOf(error), 500)], ': '));
  }
  const refusal = await takeCopy(services, job, fileName, stored);
  if (refusal)
    return recordRefusal(
      pull,
      fileName,
      stored,
      EVENTS.keptAs({ finding: findingText(refusal), key: stored.key }),
    );
  log.counts.entries++;
  log.announce(`fetched ${fileName}`);
}

/** Records that a fetched file is refused. Only its latest copy is kept, since each pull fetches it again. */
async function recordRefusal(
  { services, job, log }: Pull,
  file: string,
  stored: PrivateCopy,
  trouble: Text,
): Promise<void> {
  const { ledger, privateBucket, now } = services;
  log.remark(severe(trouble));
  const target = subscriberTarget(job).id;
  const id = uploadId(target, file);
  const earlier = await load(ledger, uploads, id);
  const blank = { lane: '', sha256: '', root: '', position: 0, counts: NO_COUNTS };
  const data = {
    ...blank,
    ...stored,
    file,
    target,
    trouble: inEnglish(trouble),
    troublePhrase: phraseOf(trouble),
    createdAt: now().toISOString(),
  };
  const events = [{ event: 'refused', detail: trouble }];
  const change = earlier
    ? uploads.advance(earlier, { data, events: earlier.data.trouble === data.trouble ? [] : events })
    : uploads.create(id, { state: 'refused', receivedAt: services.now(), data, keys: [file], events });
  await ledger.commit(
    change,
    expiryOf(services, `${id}-${change.item.version}-copy`, { private: [stored.folder] }),
  );
  if (earlier && !(await holdOn(ledger, id))) await privateBucket.erase(earlier.data.folder);
}
