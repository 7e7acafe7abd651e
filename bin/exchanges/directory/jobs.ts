import { Option } from 'commander';
import { BusyError } from '../../../functions/directory/adapters/premises/premises.js';
import {
  type ExportState,
  exportId,
  exportJobs,
  pullId,
  pullJobs,
  type Upload,
} from '../../../functions/directory/model.js';
import { directoryOf, subscriberTarget } from '../../../functions/directory/rules/targets.js';
import { orderExport, orderPull, startJobs } from '../../../functions/directory/steps/schedule.js';
import { waitingIn } from '../../../functions/directory/steps/upload/apply-waiting.js';
import { oneNamed } from '../../../functions/shared/config/fields.js';
import { Dn } from '../../../functions/shared/dn.js';
import { PoststelleError } from '../../../functions/shared/errors.js';
import { load } from '../../../functions/shared/ledger/ledger.js';
import { HOUR } from '../../../functions/shared/time.js';
import { command } from '../../cli/command.js';
import { type JsonOption, report } from '../../cli/output.js';
import {
  type ExecutionOptions,
  type ExecutionTarget,
  type JobName,
  reportHanging,
  withExecutionTarget,
} from './execution-target.js';
import { printExportPreview } from './export-preview.js';
import { where } from './options.js';

export const commands = [
  command('export <name>', "run a domain's export: with --folder if it is due, or else now", ...where)
    .addOption(
      new Option('--scope <scope>', 'run now, and with this scope').choices(['full', 'voll', 'diff']),
    )
    .option('--dry-run', 'show what it would send, entry by entry, and send nothing')
    .action(runExport),
  command(
    'pull <name>',
    "fetch and apply a subscription's new files: with --folder if it is due, or else now",
    ...where,
  )
    .option('--now', 'also if it is not due')
    .action(runPull),
];

type Run = NonNullable<ExportState['lastRun']>;

export function runExport(
  name: string,
  options: ExecutionOptions & { scope?: string; dryRun?: boolean },
): Promise<void> {
  const scope = options.scope ? (options.scope === 'diff' ? 'diff' : 'voll') : undefined;
  if (options.dryRun) return printExportPreview(name, scope, options);
  const job: JobName = { sort: 'export', name };
  const isByHand = Boolean(scope) || !options.folder;
  return withExecutionTarget(options, job, async (place) => {
    const { services } = place;
    const start = () =>
      isByHand ? orderExport(services, name, scope) : startJobs(services, ['export', name]);
    await awaitExport(place, name, start, options, isByHand);
  }).catch((error: unknown) => ignoreIfBusy(error, options, job, isByHand));
}

export function runPull(name: string, options: ExecutionOptions & { now?: boolean }): Promise<void> {
  const job: JobName = { sort: 'subscription', name };
  const isByHand = Boolean(options.now) || !options.folder;
  return withExecutionTarget(options, job, async (place) => {
    const { services } = place;
    const lastRun = async () => (await load(services.ledger, pullJobs, pullId(name)))?.data.lastRun;
    const start = () => (isByHand ? orderPull(services, name) : startJobs(services, ['pull', name]));
    const run = await nextRun(place, lastRun, start);

    const target = subscriberTarget(
      oneNamed(directoryOf(services.config).subscriptions, name, 'subscription'),
    );
    const stuck = async (): Promise<Upload[] | undefined> => {
      const waiting = await waitingIn(services, target.lockOf(Dn.ROOT));
      return waiting.every(({ data }) => data.trouble) ? waiting : undefined;
    };
    const waiting = options.folder ? await stuck() : await place.outcome('upload', stuck);
    conclude(options, isByHand, run, waiting ?? []);
  }).catch((error: unknown) => ignoreIfBusy(error, options, job, isByHand));
}

/** Does `start`, which makes the export due, and reports on the run that follows. */
export async function awaitExport(
  place: ExecutionTarget,
  name: string,
  start: () => Promise<unknown>,
  options: JsonOption,
  isByHand = true,
): Promise<void> {
  const lastRun = async () => (await load(place.services.ledger, exportJobs, exportId(name)))?.data.lastRun;
  conclude(options, isByHand, await nextRun(place, lastRun, start), []);
}

async function nextRun(
  place: ExecutionTarget,
  lastRun: () => Promise<Run | undefined>,
  start: () => Promise<unknown>,
): Promise<Run | undefined> {
  const before = await lastRun();
  await start();
  const fresh = (run: Run | undefined): Run | undefined => (run?.at === before?.at ? undefined : run);
  return place.outcome('end of the run', async () => fresh(await lastRun()), { withJobs: true });
}

/**
 * Reports on a run. One that cron started prints nothing, as cron would mail it, and monitoring is told of
 * errors anyway.
 */
function conclude(options: JsonOption, isByHand: boolean, run: Run | undefined, stuck: Upload[]): void {
  const waiting = stuck.map(({ data: { file, trouble } }) => ({ file, trouble }));
  const lines = [
    ...(run ? [run.summary] : []),
    ...waiting.map(({ file, trouble }) => `${file} waits: ${trouble}`),
  ];
  report(options, { ran: Boolean(run), ...run, waiting }, isByHand ? lines : []);
  if (run?.level === 'error' || run?.level === 'severe' || stuck.length > 0) process.exitCode = 1;
}

/**
 * Table 14, 2.1 and 7.1: an automatic start that finds the job running ends quietly, unless that run is over
 * an hour old.
 */
async function ignoreIfBusy(
  error: unknown,
  options: ExecutionOptions,
  job: JobName,
  isByHand: boolean,
): Promise<void> {
  if (!(error instanceof BusyError) || isByHand || !options.folder) throw error;
  if (Date.now() - +error.since <= HOUR) return;
  await reportHanging(options.folder, options, job, error);
  throw new PoststelleError(`severe: ${error.message}, which is more than an hour`);
}
