import { accountName, type Mismatch } from '../../shared/config/fields.js';
import { Dn } from '../../shared/dn.js';
import { isAtTrustStores } from './active-directory.js';
import type { ExportJob } from './export.js';
import { type LdapServer, urlsOf } from './fields.js';
import type { Central, DirectoryConfig, Subscription } from './schema.js';
import { ldapServersOf } from './servers.js';

export function directoryMismatches(directory: DirectoryConfig, production: boolean): Mismatch[] {
  const { central, exports, subscriptions } = directory;
  const isIdle = !central && exports.length + subscriptions.length === 0;
  return [
    ...(isIdle ? [{ path: [], message: 'needs "central", "exports" or "subscriptions"' }] : []),
    ...ldapServersOf(directory).flatMap(([path, server]) => [...wrongTls(path, server, production)]),
    ...(central ? clashingDomains(central) : []),
    ...exports.flatMap((job, index) => [...wrongExport(job, exports.slice(0, index))]),
    ...subscriptions.flatMap((job) => [...slowSubscription(job), ...wrongPlaces(job)]),
  ].map(({ path, message }) => ({ path: ['directory', ...path], message }));
}

function* wrongTls(path: string[], server: LdapServer, production: boolean): Iterable<Mismatch> {
  const protocols = urlsOf(server).map((url) => new URL(url).protocol);
  if (server.startTls && protocols.includes('ldaps:'))
    yield { path: [...path, 'startTls'], message: 'is for ldap://, and this is ldaps://' };
  if (production && !server.startTls && protocols.includes('ldap:'))
    yield { path: [...path, 'url'], message: 'must use ldaps:// or startTls in production' };
}

function* clashingDomains({ domains }: Central): Iterable<Mismatch> {
  for (const [index, { name, account, site }] of domains.entries()) {
    const path = ['central', 'domains', name];
    if (!accountName.safeParse(account).success)
      yield { path, message: 'is too short to name an SFTP account, so it needs "account"' };
    if (domains.slice(0, index).some((other) => other.site === site))
      yield { path: [...path, 'site'], message: "is another domain's too" };
  }
}

function* wrongExport(job: ExportJob, earlier: ExportJob[]): Iterable<Mismatch> {
  const at = (setting: string): string[] => ['exports', job.name, setting];
  const groupOf = ({ file, type }: ExportJob): string =>
    [file.domain, type, file.service, file.subtree].join('/');
  const sourceOf = ({ server, type, subtree }: ExportJob): string =>
    [urlsOf(server).sort(), type, Dn.parse(subtree).key].join('/');
  const rootOf = ({ targetRoot, subtree }: ExportJob): Dn => Dn.parse(targetRoot ?? subtree);
  for (const other of earlier) {
    const overlaps = rootOf(job).isWithin(rootOf(other)) || rootOf(other).isWithin(rootOf(job));
    if (overlaps && job.type === 'EE' && other.type === 'EE' && (job.leavers.delete || other.leavers.delete))
      yield {
        path: at('targetRoot'),
        message: `overlaps that of ${other.name}, so one would delete as a leaver whoever moves to the other; give each an ou of its own, or turn leavers.delete off in both`,
      };
    if (groupOf(other) === groupOf(job))
      yield { path: at('file'), message: `names the same entry group as the export ${other.name}` };
    if (sourceOf(other) === sourceOf(job))
      yield { path: at('subtree'), message: `is exported by ${other.name} already` };
  }
  if (!job.activeDirectory && !job.visible && !job.public && !job.filter)
    yield {
      path: at('visible'),
      message: 'is missing, and so are "public" and "filter": one must say which entries go',
    };
  const keepsItsNames = job.type === 'CA' && job.constraints === 'none';
  const root = rootOf(job);
  if (keepsItsNames && !Dn.parse(job.subtree).isWithin(root))
    yield {
      path: at('targetRoot'),
      message: 'must hold the subtree: CAs keep their DNs, unless constraints is W2K',
    };
  if (!root.isWithin(Dn.parse('c=de')))
    yield { path: at('targetRoot'), message: 'must be given, and end in c=DE' };
}

function* slowSubscription({ name, groups, everyMinutes }: Subscription): Iterable<Mismatch> {
  if (everyMinutes > 30 && mayHaveAuthorities(groups)) {
    yield {
      path: ['subscriptions', name, 'everyMinutes'],
      message: 'must be at most 30, unless each of the groups has "-ee-": CRLs may not wait longer',
    };
  }
}

export const mayHaveAuthorities = (groups: string[]): boolean =>
  !groups.every((pattern) => /-ee-/i.test(pattern));

function* wrongPlaces(job: Subscription): Iterable<Mismatch> {
  if (!job.activeDirectory) return;
  const at = (setting: string): string[] => ['subscriptions', job.name, setting];
  if (!job.root) yield { path: at('root'), message: 'is missing: name the OU that the contacts go below' };
  if (job.constraints === 'W2K')
    yield {
      path: at('constraints'),
      message: 'is for an extended schema, and so does not go with activeDirectory',
    };
  for (const setting of ['root', 'caRoot'] as const) {
    if (isAtTrustStores(Dn.parse(job[setting] ?? '')))
      yield {
        path: at(setting),
        message:
          "is at Public Key Services, where Windows would trust other domains' CAs; name a container of your own",
      };
  }
}
