import { type Exchange, sectionOf } from '../exchange.js';
import { sftpAccounts } from './accounts.js';
import { consoleMismatches } from './console.js';
import type { Mismatch } from './fields.js';
import { hasSftpServer } from './names.js';
import type { Config, Settings } from './schema.js';

/** Finds settings that are each valid but do not go together. */
export function* findMismatches(settings: Settings, exchanges: Exchange[]): Iterable<Mismatch> {
  const { sftp, production, jira } = settings;
  const used = sftpAccounts(settings, exchanges).map((account) => account.name);
  const unused = `no exchange gives this account a folder (in use: ${used.join(', ')})`;
  for (const name of Object.keys(sftp.accounts))
    if (!used.includes(name)) yield { path: ['sftp', 'accounts', name], message: unused };
  if (production && jira && new URL(jira.url).protocol !== 'https:')
    yield { path: ['jira', 'url'], message: 'must use https in production' };
  yield* consoleMismatches(settings, exchanges);
  for (const exchange of exchanges) {
    const { retentionDays = 0, eraseAfterDays = retentionDays } = sectionOf(settings, exchange.name) ?? {};
    if (eraseAfterDays < retentionDays)
      yield {
        path: [exchange.name, 'eraseAfterDays'],
        message: `must be at least retentionDays (${retentionDays}), for which the files are kept`,
      };
    yield* exchange.configMismatches?.(settings) ?? [];
  }
}

/** Describes settings that are valid, but probably not what the operator meant. */
export function* warningsOn(config: Config, exchanges: Exchange[]): Iterable<string> {
  for (const { name, publicKeys } of hasSftpServer(config) ? sftpAccounts(config, exchanges) : [])
    if (publicKeys.length === 0)
      yield `the SFTP account ${name} has no public key, so nobody can log in to it`;
  if (config.production && config.mail.alarms.length === 0)
    yield 'mail.alarms is empty, so no alarm is mailed';
  for (const { name } of config.production ? exchanges : []) {
    const section = sectionOf(config, name);
    if (section && !section.eraseAfterDays)
      yield `${name}.eraseAfterDays is not set, so personal data stays in the ledger for ever`;
  }
}
