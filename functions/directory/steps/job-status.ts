import { Dn } from '../../shared/dn.js';
import { load } from '../../shared/ledger/ledger.js';
import type { Services } from '../../shared/work/services.js';
import type { ExportJob } from '../config/export.js';
import type { Domain, Subscription } from '../config/schema.js';
import {
  domainId,
  domains,
  type End,
  exportId,
  exportJobs,
  pullId,
  pullJobs,
  watches,
  watchId,
} from '../model.js';
import { endSymptoms, lastSuccessOf, runSymptoms, type Symptom } from '../rules/job-health.js';
import { subscriberTarget } from '../rules/targets.js';
import { isCertificateEnd, isSilent } from '../rules/watch.js';
import { waitingIn } from './upload/apply-waiting.js';
import { heldDeletions } from './upload/release.js';

/** What the ledger knows of a job. No server is asked. */
export interface JobStatus {
  job: string;
  lastSuccessAt: string | undefined;
  nearestCrl: End | undefined;
  symptoms: Symptom[];
}

function statusOf(
  { now }: Services,
  job: string,
  lastSuccessAt: string | undefined,
  ends: End[] = [],
  symptoms: Symptom[] = [],
): JobStatus {
  const nearestCrl = ends.find((end) => !isCertificateEnd(end));
  return { job, lastSuccessAt, nearestCrl, symptoms: [...symptoms, ...endSymptoms(ends, now())] };
}

async function heldFor(services: Services, target: string): Promise<Symptom[]> {
  return (await heldDeletions(services))
    .filter(({ data }) => data.target === target)
    .map(({ id }) => ({ health: 'WARNING', text: `deletions are held in ${id}` }));
}

export async function exportStatus(
  services: Services,
  { name, everyMinutes }: ExportJob,
): Promise<JobStatus> {
  const { data } = (await load(services.ledger, exportJobs, exportId(name))) ?? {};
  return statusOf(services, `export ${name}`, lastSuccessOf(data ?? {}), data?.ends, [
    ...runSymptoms(data ?? {}, everyMinutes, services.now()),
    ...(await heldFor(services, exportId(name))),
  ]);
}

export async function subscriptionStatus(services: Services, job: Subscription): Promise<JobStatus> {
  const { ledger, now } = services;
  const target = subscriberTarget(job);
  const runs = (await load(ledger, pullJobs, pullId(job.name)))?.data ?? {};
  const watch = await load(ledger, watches, watchId(job.name));
  const stuck = (await waitingIn(services, target.lockOf(Dn.ROOT))).filter(({ data }) => data.trouble);
  return statusOf(services, `subscription ${job.name}`, lastSuccessOf(runs), watch?.data.ends, [
    ...runSymptoms(runs, job.everyMinutes, now()),
    ...stuck
      .slice(0, 5)
      .map(({ data }): Symptom => ({ health: 'CRITICAL', text: `${data.file} waits: ${data.trouble}` })),
    ...(await heldFor(services, target.id)),
  ]);
}

/** At central, a domain's last success is its last file. */
export async function domainStatus(services: Services, domain: Domain): Promise<JobStatus> {
  const { lastFileAt, ends } = (await load(services.ledger, domains, domainId(domain.name)))?.data ?? {};
  const symptoms: Symptom[] = isSilent(domain, lastFileAt, services.now())
    ? [{ health: 'WARNING', text: 'has fallen silent' }]
    : [];
  return statusOf(services, `domain ${domain.name}`, lastFileAt, ends, symptoms);
}
