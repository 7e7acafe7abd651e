// What the doctor tries, in a stage and on premises. It writes nothing but an export's `timeEntry`.
import { Dn } from '../../shared/dn.js';
import { type Check, checkResult, runCheck } from '../../shared/doctor/check.js';
import { messageOf } from '../../shared/errors.js';
import { inEnglish } from '../../shared/phrases/phrase.js';
import { counted } from '../../shared/text.js';
import { SECOND } from '../../shared/time.js';
import type { ExportJob } from '../config/export.js';
import { type SftpServer, urlsOf } from '../config/fields.js';
import type { DirectoryConfig, Subscription } from '../config/schema.js';
import { ldapServersOf } from '../config/servers.js';
import { whyNoFiles } from '../rules/generations.js';
import { searchBases } from '../rules/search-bases.js';
import { exportFilter } from '../rules/search-filter.js';
import { searchAll } from './export/retrieve.js';
import { askTime, MOST_SKEW } from './export/server-time.js';
import { type Directory, type DirectoryServices, using } from './services.js';

/** Tries each server of these settings, and then what each job asks of it. */
export async function examine(services: DirectoryServices, directory: DirectoryConfig): Promise<Check[]> {
  const logins = ldapServersOf(directory).flatMap(([path, server]) =>
    urlsOf(server).map((url, _, all) =>
      runCheck(`the LDAP server of ${path.join('.')}${all.length > 1 ? ` at ${url}` : ''}`, async () =>
        (await services.connect({ ...server, url })).close(),
      ),
    ),
  );
  const jobs = [
    ...directory.exports.map((job) => examineExport(services, job)),
    ...directory.subscriptions.map((job) => examineSubscription(services, job)),
  ];
  return [...(await Promise.all(logins)), ...(await Promise.all(jobs)).flat()];
}

async function examined(subject: string, probe: () => Promise<Omit<Check, 'subject'>>): Promise<Check> {
  return { subject, ...(await probe().catch((error: unknown) => checkResult(subject, messageOf(error)))) };
}

/** A server that takes no login has its own line, and gets no more. */
async function onceLoggedIn(
  opening: Promise<Directory>,
  use: (directory: Directory) => Promise<Check[]>,
): Promise<Check[]> {
  const directory = await opening.catch(() => undefined);
  return directory ? using(opening, use) : [];
}

const folderOf = ({ account, host, folder }: SftpServer): string =>
  `the SFTP folder ${account}@${host}:${folder}`;

async function examineExport(services: DirectoryServices, job: ExportJob): Promise<Check[]> {
  const inDirectory = await onceLoggedIn(services.connect(job.server), async (directory) => [
    await examined(`the search of ${job.name}`, async () => {
      const filter = exportFilter(job);
      let count = 0;
      for await (const _ of searchAll(directory, job, filter, ['objectClass'])) count++;
      const detail = `finds ${count.toLocaleString('en')} below ${searchBases(job).join('; ')} with ${filter}`;
      return { result: count > 0 ? 'ok' : 'warning', detail };
    }),
    await examined(`the server's clock for ${job.name}`, async () => {
      const skew = +(await askTime(directory, job)).time - +services.now();
      const detail = `is within ${counted(Math.ceil(Math.abs(skew) / SECOND), 'second')} of this machine's`;
      if (Math.abs(skew) <= MOST_SKEW) return { result: 'ok', detail };
      return {
        result: 'problem',
        detail: `${detail}, and central refuses or reports a file that is dated wrongly`,
      };
    }),
  ]);
  return [
    ...inDirectory,
    await runCheck(folderOf(job.to), () => using(services.dial(job.to), (remote) => remote.list())),
  ];
}

async function examineSubscription(services: DirectoryServices, job: Subscription): Promise<Check[]> {
  const roots = await onceLoggedIn(services.connect(job.server), (directory) =>
    Promise.all(
      [job.root ?? [], job.caRoot ?? []]
        .flat()
        .map((root) =>
          examined(`the root ${root} of ${job.name}`, async () =>
            (await directory.read(Dn.parse(root), ['objectClass']))
              ? { result: 'ok' }
              : { result: 'problem', detail: 'does not exist, and must be made by hand' },
          ),
        ),
    ),
  );
  const files = await examined(folderOf(job.from), async () => {
    const why = whyNoFiles(await using(services.dial(job.from), (remote) => remote.list()), job.groups);
    return why ? { result: 'warning', detail: inEnglish(why) } : { result: 'ok' };
  });
  return [...roots, files];
}
