import { withAdapters } from '../../functions/directory/adapters/index.js';
import { directoryInboxes } from '../../functions/directory/rules/inboxes.js';
import { parseConfig } from '../../functions/exchanges.js';
import { CAS, PEOPLE } from './ldif.js';
import { MAIL, stepByStep } from './step-by-step.js';

export { MAIL };
export const NO_SERVER = { url: 'ldap://127.0.0.1:1', bindDn: 'cn=admin', password: 'ldap' };
export const NO_SFTP = {
  host: '127.0.0.1',
  port: 1,
  hostKey: 'ssh-ed25519 AAAA',
  account: 'bayern',
  key: 'ssh',
  folder: '/',
};
export const DOMAINS = { bayern: { subtrees: [PEOPLE, CAS] }, hamburg: { subtrees: ['o=Hamburg,c=DE'] } };

export const EXPORT = {
  type: 'EE',
  file: { domain: 'bayern', service: 'ldap1', subtree: 'all' },
  server: NO_SERVER,
  timeEntry: 'cn=clock,dc=bayern,dc=de',
  subtree: 'dc=people,dc=bayern,dc=de',
  targetRoot: PEOPLE,
  visible: { attribute: 'employeeType', values: ['intern'] },
  public: { attribute: 'employeeType', values: ['public', 'press'] },
  to: NO_SFTP,
};

export const configWith = (directory) => parseConfig(JSON.stringify({ mail: MAIL, directory }), 'test')[0];

export function gateway(directory, secrets = {}, place = stepByStep) {
  const config = configWith(directory);
  const base = place('directory', config, (plain) =>
    withAdapters(plain, { read: async (name) => secrets[name] }),
  );

  /** Up to where the file waits for its subtree lock. */
  async function drop({ name, content, domain }) {
    await base.put(
      directoryInboxes(config).find(({ id }) => id === domain),
      name,
      content,
    );
    await base.run('drop');
  }

  const settle = () => base.run('group', 'deletion', 'lane', 'domain', 'notice');
  return {
    ...base,
    drop,
    settle,
    async send(...files) {
      for (const file of files) await drop(file);
      await settle();
    },
    upload: ({ name }) => base.services.ledger.get(`central-${name}`),
    logOf: ({ name }) => base.privateText(`logs/central/${name.replace('.LDIF', '.LOG')}`),
  };
}

/** Central on these real servers. */
export function central(ldap, settings = {}, mirror?, place?) {
  const secrets = Object.fromEntries(
    [ldap, mirror ?? ldap].map(({ server, password }) => [server.password, password]),
  );
  return gateway(
    { central: { server: ldap.server, publicServer: mirror?.server, domains: DOMAINS, ...settings } },
    secrets,
    place,
  );
}
