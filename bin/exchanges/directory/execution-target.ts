import { withAdapters } from '../../../functions/directory/adapters/index.js';
import { doDueWork } from '../../../functions/directory/adapters/premises/due-work.js';
import {
  type BusyError,
  lookOnPremises,
  onPremises,
} from '../../../functions/directory/adapters/premises/premises.js';
import { onPremisesOnly } from '../../../functions/directory/config/servers.js';
import { MAILS } from '../../../functions/directory/phrases/mails.js';
import { directoryOf } from '../../../functions/directory/rules/targets.js';
import { reportToMonitoring } from '../../../functions/directory/steps/monitoring.js';
import type { DirectoryServices } from '../../../functions/directory/steps/services.js';
import { oneNamed } from '../../../functions/shared/config/fields.js';
import type { Config } from '../../../functions/shared/config/schema.js';
import { ConfigError } from '../../../functions/shared/errors.js';
import type { Channels } from '../../../functions/shared/notices/send.js';
import { printable, splitLines } from '../../../functions/shared/text.js';
import { waitFor } from '../../../localstack/run.js';
import { servicesOf } from '../../cli/clients.js';
import { CONFIG_FILE_NAME, loadStage } from '../../cli/config-file.js';
import { type JsonOption, progress, UsageError } from '../../cli/output.js';
import type { StageOptions } from '../../cli/stage.js';
import { enterStage } from '../../cli/stage.js';

export type ExecutionOptions = StageOptions & JsonOption & { folder?: string };

export interface JobName {
  sort: 'export' | 'subscription';
  name: string;
}

export function subscriptionIn({ subscription: name }: { subscription?: string }): JobName | undefined {
  return name ? { sort: 'subscription', name } : undefined;
}

export function jobIn(options: { export?: string; subscription?: string }): JobName | undefined {
  return options.export ? { sort: 'export', name: options.export } : subscriptionIn(options);
}

/** Where a command works: in a deployed stage, or in a folder on premises. */
export interface ExecutionTarget {
  services: DirectoryServices;
  /**
   * Gets an answer from `ask`: in a stage by polling while the Lambdas work, on premises after doing the due
   * work itself.
   */
  outcome<T>(
    what: string,
    ask: () => Promise<T | undefined>,
    options?: { withJobs: boolean },
  ): Promise<T | undefined>;
}

const LONGEST_WAIT_SECONDS = 3600;

type Use = (place: ExecutionTarget) => Promise<void>;

export function withExecutionTarget(options: ExecutionOptions, job: JobName | undefined, use: Use) {
  return options.folder ? inFolder(options.folder, options, job, use) : inStage(options, job, use);
}

/** The services for a command that changes nothing. On premises it takes no lock, and so never holds up cron. */
export async function readOnlyServices(
  options: ExecutionOptions,
  job: JobName | undefined,
): Promise<DirectoryServices> {
  if (!options.folder) return servicesInStage(options, job);
  const [config, name] = jobOnPremises(options, job);
  return lookOnPremises(config, options.folder, name);
}

export function configOnPremises(options: StageOptions): Config {
  const config = loadStage(options.config ?? CONFIG_FILE_NAME, options.stage);
  const { exports, subscriptions } = onPremisesOnly(directoryOf(config));
  if (exports.length + subscriptions.length > 0) return config;
  throw new ConfigError('no export or subscription of the config has "onPremises"');
}

/** The config, and the name of the job's own folder. */
function jobOnPremises(options: StageOptions, job: JobName | undefined): [Config, string] {
  if (!job)
    throw new UsageError(
      '--folder needs --subscription, or for leavers --export: central runs only in a stage',
    );
  const config = loadStage(options.config ?? CONFIG_FILE_NAME, options.stage);
  checkWhereJobRuns(config, job, true);
  return [config, `${job.sort}-${job.name}`];
}

function checkWhereJobRuns(config: Config, { sort, name }: JobName, isOnPremises: boolean): void {
  const { exports, subscriptions } = directoryOf(config);
  const job = oneNamed<{ name: string; onPremises: boolean }>(
    sort === 'export' ? exports : subscriptions,
    name,
    sort,
  );
  if (job.onPremises === isOnPremises) return;
  throw new ConfigError(
    job.onPremises
      ? `${name} runs on premises, so it needs --folder`
      : `${name} runs in Lambda; set its "onPremises" to run it in a folder`,
  );
}

async function servicesInStage(options: StageOptions, job: JobName | undefined): Promise<DirectoryServices> {
  // Loaded only here, so that a machine on premises never loads the AWS SDK.
  const { SecretStore } = await import('../../../functions/shared/adapters/secret-store.js');
  const config = await enterStage(options);
  if (job) checkWhereJobRuns(config, job, false);
  return withAdapters(await servicesOf(config, 'directory'), new SecretStore(config));
}

async function inStage(options: StageOptions, job: JobName | undefined, use: Use): Promise<void> {
  await use({
    services: await servicesInStage(options, job),
    outcome(what, ask) {
      progress(`Waiting for the ${what}`);
      return waitFor(what, ask, LONGEST_WAIT_SECONDS);
    },
  });
}

async function inFolder(
  folder: string,
  options: StageOptions,
  job: JobName | undefined,
  use: Use,
): Promise<void> {
  const [config, name] = jobOnPremises(options, job);
  await onPremises(config, folder, name, (services) =>
    use({
      services,
      async outcome(_what, ask, which = { withJobs: false }) {
        await doDueWork({ ...services, channels: channelsOf(config) }, which);
        return ask();
      },
    }),
  );
}

/** Tells monitoring of a run that hangs. That run holds the job's ledger, so the mail has one of its own in `reports/`. */
export async function reportHanging(
  folder: string,
  options: StageOptions,
  job: JobName,
  { since }: BusyError,
): Promise<void> {
  const [config, name] = jobOnPremises(options, job);
  const [subject, text] = [
    MAILS.hangsSubject({ job: name }),
    MAILS.hangs({ job: name, at: since.toISOString() }),
  ];
  await onPremises(config, folder, `${name}/reports`, async (services) => {
    await reportToMonitoring(services, { topic: `hangs ${since.toISOString()}`, about: name, subject, text });
    await doDueWork({ ...services, channels: channelsOf(config) }, { withJobs: false });
  });
}

function channelsOf(config: Config): Channels {
  const { smtp } = directoryOf(config);
  return {
    async mail({ id, subject, text }, to) {
      if (!smtp) {
        // With no mail relay, the text goes to standard error, which cron sends by mail.
        console.error([subject, ...splitLines(text)].map(printable).join('\n'));
        return 'standard error';
      }
      const { createTransport } = await import('nodemailer');
      const headers = { 'X-Poststelle-Id': id, 'Auto-Submitted': 'auto-generated' };
      return (await createTransport(smtp).sendMail({ from: config.mail.from, to, subject, text, headers }))
        .messageId;
    },
    jira: () => Promise.reject(new ConfigError('a job on premises writes no tickets')),
  };
}
