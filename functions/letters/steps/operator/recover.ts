// After a restore: enters the jobs and the answers that have been published since, so that none is made again.
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { recoveredKey } from '../../../shared/batches/series.js';
import { load } from '../../../shared/ledger/ledger.js';
import { raiseDoubt } from '../../../shared/restore/doubt.js';
import {
  type PublishedBatch,
  publishedBatches,
  recoverBatch,
} from '../../../shared/restore/published-batches.js';
import type { Traces } from '../../../shared/restore/traces.js';
import { isSmoke } from '../../../shared/smoke.js';
import type { Services } from '../../../shared/work/services.js';
import { answers, jobs, packages, postingLists, pullLists } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { proceduresOf } from '../../rules/inboxes.js';
import { CONFIRMATION_TIME, SERIES_TYPES, seriesPrefix } from '../../rules/returns.js';
import { nextSid, reserveSids } from '../production/jobs.js';
import { postJob } from '../production/published-job.js';
import { recordRecoveredJobs, recoveredJobsKey, releasedAsKey } from '../production/recovered-jobs.js';

const JOB_ID = /^JOB_(\w+)_(\d+)$/;

export async function recoverLetters(services: Services, traces: Traces): Promise<void> {
  await skipUsedSids(services, traces);
  for (const batch of await publishedBatches(services, traces)) {
    const [, procedure, firstSid] = JOB_ID.exec(batch.id) ?? [];
    await (procedure && firstSid
      ? recoverJob(services, batch, procedure, firstSid)
      : recoverOfSeries(services, batch));
  }
}

/** A job is named after its first SID. A new job under a used name would count as published, and never be printed. */
async function skipUsedSids(services: Services, traces: Traces): Promise<void> {
  const { ledger, privateBucket, exchange } = services;
  const starts = traces.in('batches').flatMap(({ owner }) => {
    const [, , firstSid] = JOB_ID.exec(owner) ?? [];
    return firstSid ? { owner, firstSid: Number(firstSid) } : [];
  });
  const last = starts.sort((a, b) => a.firstSid - b.firstSid).at(-1);
  for (const { key } of last ? await privateBucket.list(`${exchange}/members/${last.owner}/`) : []) {
    const size = z.array(z.string()).parse(await json(privateBucket.read(key))).length;
    const used = (last?.firstSid ?? 0) + size - (await nextSid(services));
    if (used > 0) await ledger.commit((await reserveSids(services, used)).change);
  }
}

async function recoverJob(
  services: Services,
  job: PublishedBatch,
  owner: string,
  firstSid: string,
): Promise<void> {
  const { ledger } = services;
  const { id, at, members } = job;
  const name = members[0]?.replace(/-\d+$/, '') ?? '';
  const [, hash] = /\d{14}-([\da-f]{8})$/.exec(name) ?? [];
  const keys = [name, recoveredJobsKey(name), ...(hash ? [releasedAsKey(hash)] : [])];
  const about = { type: 'print', owner, details: { package: name, firstSid }, keys };
  const changes = await recoverBatch(services, jobs, job, about);
  if (changes.length === 0) return;
  // A job that goes on from where it was is put on the day's posting list when it is done.
  const isDone = changes[0]?.item.state === 'done';
  await ledger.commit(
    ...changes,
    ...(isDone ? await postJob(services, { id, data: { owner, files: job.files } }) : []),
  );

  const known = await load(ledger, packages, name);
  if (known) return void (await recordRecoveredJobs(services, known));
  const why = EVENTS.jobWithoutPackage({
    job: id,
    count: members.length,
    name,
    condition: hash ? EVENTS.onceReleasedAgain : EVENTS.onceDropReleased,
  });
  if (!isSmoke(owner)) await raiseDoubt(services, at, { about: id, why });
}

/** A status message is none of these. It needs no entry, since it is made under the same name again, and then not published. */
async function recoverOfSeries(services: Services, batch: PublishedBatch): Promise<void> {
  const all = proceduresOf(services.config).flatMap((procedure) =>
    SERIES_TYPES.map((type) => ({ procedure, type })),
  );
  const found = all.find(
    ({ procedure, type }) => seriesPrefix(type, procedure) === batch.id.replace(/\d{14}$/, ''),
  );
  if (!found) return;
  const name = { type: found.type, owner: found.procedure.name };
  const kind = found.type === 'recall' ? pullLists : found.type === 'posting' ? postingLists : answers;
  const changes = await recoverBatch(services, kind, batch, {
    ...name,
    details: {},
    followUpMs: found.type === 'pzu' ? CONFIRMATION_TIME : undefined,
    keys: [recoveredKey(name)],
  });
  if (changes.length > 0) await services.ledger.commit(...changes);
}
