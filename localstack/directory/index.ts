import { readFileSync } from 'node:fs';
import { sftpServersOf } from '../../functions/directory/config/servers.js';
import { SecretStore } from '../../functions/shared/adapters/secret-store.js';
import { EMULATORS } from '../emulators/index.js';
import type { LocalExchange } from '../local-exchange.js';
import { stackPaths } from '../paths.js';
import { ownHost } from '../plan.js';
import { LOOPBACK } from '../ports.js';
import { providePrograms } from '../tools/programs.js';
import { provideDirectories, startDirectories } from './directories.js';
import type { LdapRole } from './local-settings.js';
import { LDAP_ROLES, localDirectorySettings } from './local-settings.js';
import { makeServerCertificate, provideSlapd } from './slapd.js';
import { clientKeyFile, startSftpStandIn } from './stand-ins/sftp-server.js';

declare module '../environment.js' {
  interface LocalEnvironment {
    /** The four LDAP servers. `trust` is a file with the certificate that they share. */
    ldap?: Record<LdapRole, Record<'url' | 'tlsUrl' | 'trust' | 'bindDn' | 'password', string>> | undefined;
  }
}

export const localDirectory: LocalExchange = {
  ports: LDAP_ROLES.flatMap((role) => [`ldap-${role}`, `ldaps-${role}`]),

  async settings(plan, { directory }, { sftpHostKey, progress }) {
    if (!directory) return {};
    // The servers' certificate goes into the config, and so is made first.
    await providePrograms(['openssl'], progress);
    await makeServerCertificate(stackPaths(plan.folder).ldap, [LOOPBACK, ownHost(plan)]);
    return { directory: localDirectorySettings(plan, directory, sftpHostKey) };
  },

  async install(plan, { directory }, progress) {
    if (!directory) return;
    await provideSlapd(progress);
    if (!EMULATORS[plan.emulator].hasSftp) await providePrograms(['sshd'], progress);
  },

  start(plan, config) {
    if (!config.directory) return [];
    const used = sftpServersOf(config.directory);
    const needsStandIn = used.length > 0 && !EMULATORS[plan.emulator].hasSftp;
    return [...startDirectories(plan), ...(needsStandIn ? startSftpStandIn(plan, config, used) : [])];
  },

  beforeDeploy: async (plan, config) => ({ ldap: await provideDirectories(plan, config) }),

  /** The local exports and subscriptions log in to the stack's own SFTP server, so they need its accounts' keys. */
  async afterDeploy(plan, config, { sftp }) {
    for (const { account, key } of config.directory ? sftpServersOf(config.directory) : []) {
      const file = sftp ? sftp.accounts[account] : clientKeyFile(plan);
      if (file) await new SecretStore(config).write(key, readFileSync(file, 'utf8'));
    }
    return {};
  },

  addresses: ({ ldap }) => Object.entries(ldap ?? {}).map(([role, { url }]) => [`LDAP, ${role}`, url]),
};
