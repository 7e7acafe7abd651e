import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import type { Config } from '../../../shared/config/schema.js';
import { ConfigError, messageOf, PoststelleError } from '../../../shared/errors.js';
import type { Secrets } from '../../../shared/storage.js';
import { printable } from '../../../shared/text.js';
import { MINUTE } from '../../../shared/time.js';
import { NO_QUEUES } from '../../../shared/work/messages.js';
import type { Log, Services } from '../../../shared/work/services.js';
import type { DirectoryServices } from '../../steps/services.js';
import { withAdapters } from '../index.js';
import { FileLedger } from './file-ledger.js';
import { FolderBucket } from './folder-bucket.js';

/** The job is running in another process. */
export class BusyError extends PoststelleError {
  override readonly name = 'BusyError';

  constructor(
    job: string,
    readonly since: Date,
  ) {
    super(`${job} is running already, since ${since.toISOString()}`);
  }
}

/**
 * Runs `use` with a job's services on this machine alone. The job's state, files and logs lie in a folder of its
 * own, which is locked meanwhile, and each secret is a file in `secrets/` beside it.
 */
export async function onPremises<T>(
  config: Config,
  root: string,
  job: string,
  use: (services: DirectoryServices) => Promise<T>,
): Promise<T> {
  const folder = join(root, job);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const log = overviewLog(join(folder, 'overview.LOG'));
  const unlock = await lock(folder, job, log);
  try {
    const ledger = ledgerIn(folder).compact(({ kind, state }) => kind === 'expiry' && state === 'deleted');
    const services = servicesIn(config, root, job, { ledger, log });
    await services.privateBucket.erase('.unfinished/');
    return await use(services);
  } finally {
    await unlock();
  }
}

/** A job's services without its lock, for a command that writes nothing and must also work while the job runs. */
export function lookOnPremises(config: Config, root: string, job: string): DirectoryServices {
  const ignore = (): undefined => undefined;
  const log = { info: ignore, warn: ignore, error: ignore };
  return servicesIn(config, root, job, { ledger: ledgerIn(join(root, job)), log });
}

const ledgerIn = (folder: string): FileLedger => new FileLedger(join(folder, 'ledger.jsonl'));

function servicesIn(
  config: Config,
  root: string,
  job: string,
  own: Pick<Services, 'ledger' | 'log'>,
): DirectoryServices {
  const folder = join(root, job);
  const files = new FolderBucket(folder);
  const services = {
    ...own,
    exchange: 'directory',
    config,
    exchangeBucket: files,
    privateBucket: files,
    queues: NO_QUEUES,
    now: () => new Date(),
  };
  const freeBytes = async (): Promise<number> => statfs(folder).then(({ bavail, bsize }) => bavail * bsize);
  return { ...withAdapters(services, secretFiles(root), Infinity), premises: { freeBytes } };
}

async function lock(folder: string, job: string, log: Log): Promise<() => Promise<void>> {
  const marker = join(folder, 'last-start');
  try {
    // The holder keeps renewing the lock, so that of a killed process runs out after a minute.
    const unlock = await lockfile.lock(folder, { lockfilePath: join(folder, 'lock'), stale: MINUTE });
    writeFileSync(marker, '');
    return unlock;
  } catch (error) {
    if (!(error instanceof Error && 'code' in error && error.code === 'ELOCKED')) throw error;
    const busy = new BusyError(job, statSync(marker, { throwIfNoEntry: false })?.mtime ?? new Date());
    log.info(`start put off: ${busy.message}`, {});
    throw busy;
  }
}

function overviewLog(path: string): Log {
  const at = (level: string) => (message: string, facts: Record<string, unknown>) => {
    if (message === 'step done') return;
    const details = Object.entries(facts).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}=${messageOf(value)}`,
    );
    appendFileSync(path, `${printable([new Date().toISOString(), level, message, ...details].join(' '))}\n`);
  };
  return { info: at('INFO'), warn: at('WARN'), error: at('ERROR') };
}

export function secretFiles(root: string): Secrets {
  return {
    async read(name) {
      const path = join(root, 'secrets', name);
      const value = existsSync(path) ? readFileSync(path, 'utf8').replace(/^\uFEFF|[\r\n]+$/g, '') : '';
      if (!value) throw new ConfigError(`the secret ${name} is missing: put it in the file ${path}`);
      return value;
    },
  };
}
