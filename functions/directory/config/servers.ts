import type { LdapServer, SftpServer } from './fields.js';
import type { DirectoryConfig } from './schema.js';

/** The settings without the jobs that cron runs on premises. */
export function inLambda(directory: DirectoryConfig): DirectoryConfig {
  return {
    ...directory,
    exports: directory.exports.filter(({ onPremises }) => !onPremises),
    subscriptions: directory.subscriptions.filter(({ onPremises }) => !onPremises),
  };
}

/** The settings with those jobs alone. */
export function onPremisesOnly(directory: DirectoryConfig): DirectoryConfig {
  return {
    ...directory,
    central: undefined,
    exports: directory.exports.filter(({ onPremises }) => onPremises),
    subscriptions: directory.subscriptions.filter(({ onPremises }) => onPremises),
  };
}

type NamedServer = [path: string[], server: LdapServer];

/** Every LDAP server in the settings, each with the path of the setting that names it. */
export function ldapServersOf({ central, exports, subscriptions }: DirectoryConfig): NamedServer[] {
  const at = (path: string[], server?: LdapServer): NamedServer[] => (server ? [[path, server]] : []);
  return [
    ...at(['central', 'server'], central?.server),
    ...at(['central', 'publicServer'], central?.publicServer),
    ...exports.flatMap(({ name, server }) => at(['exports', name, 'server'], server)),
    ...subscriptions.flatMap(({ name, server }) => at(['subscriptions', name, 'server'], server)),
  ];
}

export function sftpServersOf({ exports, subscriptions }: DirectoryConfig): SftpServer[] {
  return [...exports.map(({ to }) => to), ...subscriptions.map(({ from }) => from)];
}

export function directorySecrets(directory: DirectoryConfig): Map<string, 'password' | 'ssh-key'> {
  const sftp = sftpServersOf(directory);
  const passwords = [
    ...ldapServersOf(directory).map(([, { password }]) => password),
    ...sftp.flatMap(({ passphrase }) => passphrase ?? []),
  ];
  return new Map([
    ...passwords.map((name) => [name, 'password'] as const),
    ...sftp.map(({ key }) => [key, 'ssh-key'] as const),
  ]);
}
