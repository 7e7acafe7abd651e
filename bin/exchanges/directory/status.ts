import { accessSync } from 'node:fs';
import { lookOnPremises } from '../../../functions/directory/adapters/premises/premises.js';
import { inLambda, onPremisesOnly } from '../../../functions/directory/config/servers.js';
import { HEALTH, worstOf } from '../../../functions/directory/rules/job-health.js';
import { directoryOf } from '../../../functions/directory/rules/targets.js';
import {
  domainStatus,
  exportStatus,
  type JobStatus,
  subscriptionStatus,
} from '../../../functions/directory/steps/job-status.js';
import { messageOf } from '../../../functions/shared/errors.js';
import { counted } from '../../../functions/shared/text.js';
import { SECOND } from '../../../functions/shared/time.js';
import { servicesOf } from '../../cli/clients.js';
import { command } from '../../cli/command.js';
import { columns, report } from '../../cli/output.js';
import { enterStage } from '../../cli/stage.js';
import { configOnPremises, type ExecutionOptions } from './execution-target.js';
import { where } from './options.js';

export const commands = [
  command(
    'status',
    "each job's last success and nearest CRL end, for monitoring: exits with 0 OK, 1 warning, 2 critical, 3 unknown",
    ...where,
  ).action(status),
];

const UNKNOWN = 3;

async function status(options: ExecutionOptions): Promise<void> {
  try {
    const jobs = await (options.folder ? inFolder(options.folder, options) : inStage(options));
    const health = worstOf(jobs.flatMap(({ symptoms }) => symptoms));
    const rows = jobs.map(({ job, lastSuccessAt, nearestCrl, symptoms }) => [
      worstOf(symptoms),
      job,
      lastSuccessAt ?? 'never',
      nearestCrl ? `${nearestCrl.at}  ${nearestCrl.dn}` : '-',
    ]);
    const lines = [
      ...columns([['', '', 'last success', 'nearest end of a CRL'], ...rows]),
      ...jobs.flatMap(({ job, symptoms }) => symptoms.map(({ text }) => `${job}: ${text}`)),
    ];
    report(options, { health, jobs }, [
      `${firstLine(jobs)} | ${measures(jobs)}`.replace(/ \| $/, ''),
      ...lines.map(plain),
    ]);
    process.exitCode = HEALTH.indexOf(health);
  } catch (error) {
    const cause = messageOf(error);
    report(options, { health: 'UNKNOWN', cause }, `POSTSTELLE UNKNOWN - ${plain(cause)}`.split('\n'));
    process.exitCode = UNKNOWN;
  }
}

/** A monitoring system reads all after a `|` as measures, and a DN or a filter may hold one. */
const plain = (text: string): string => text.replaceAll('|', '¦');

function firstLine(jobs: JobStatus[]): string {
  const all = jobs.flatMap(({ job, symptoms }) => symptoms.map((one) => ({ ...one, job })));
  const health = worstOf(all);
  const worst = all.find((one) => one.health === health);
  const more = all.length > 1 ? ` (and ${all.length - 1} more)` : '';
  const [nearest] = jobs.flatMap(({ nearestCrl }) => nearestCrl?.at ?? []).sort();
  const fine = `${counted(jobs.length, 'job')}${nearest ? `, the nearest CRL ends at ${nearest}` : ''}`;
  return `POSTSTELLE ${health} - ${plain(worst ? `${worst.job}: ${worst.text}${more}` : fine)}`;
}

function measures(jobs: JobStatus[]): string {
  const seconds = (label: string, time: string | undefined, sign: number): string[] =>
    time ? [`'${label}'=${Math.round((sign * (Date.parse(time) - Date.now())) / SECOND)}s`] : [];
  return jobs
    .flatMap(({ job, lastSuccessAt, nearestCrl }) => [
      ...seconds(`${job} age`, lastSuccessAt, -1),
      ...seconds(`${job} crl`, nearestCrl?.at, 1),
    ])
    .join(' ');
}

function inFolder(folder: string, options: ExecutionOptions): Promise<JobStatus[]> {
  const config = configOnPremises(options);
  accessSync(folder);
  const { exports, subscriptions } = onPremisesOnly(directoryOf(config));
  return Promise.all([
    ...exports.map((job) => exportStatus(lookOnPremises(config, folder, `export-${job.name}`), job)),
    ...subscriptions.map((job) =>
      subscriptionStatus(lookOnPremises(config, folder, `subscription-${job.name}`), job),
    ),
  ]);
}

async function inStage(options: ExecutionOptions): Promise<JobStatus[]> {
  const services = await servicesOf(await enterStage(options), 'directory');
  const { central, exports, subscriptions } = inLambda(directoryOf(services.config));
  return Promise.all([
    ...exports.map((job) => exportStatus(services, job)),
    ...subscriptions.map((job) => subscriptionStatus(services, job)),
    ...(central?.domains ?? []).map((domain) => domainStatus(services, domain)),
  ]);
}
