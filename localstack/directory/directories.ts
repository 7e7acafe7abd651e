// The four LDAP servers of a local stack.
import { join } from 'node:path';
import { LdapDirectory } from '../../functions/directory/adapters/ldap-directory.js';
import type { DirectoryConfig } from '../../functions/directory/config/schema.js';
import { Attributes } from '../../functions/directory/formats/attributes.js';
import { subscriberTarget } from '../../functions/directory/rules/targets.js';
import { type Directory, using } from '../../functions/directory/steps/services.js';
import { SecretStore } from '../../functions/shared/adapters/secret-store.js';
import type { Config } from '../../functions/shared/config/schema.js';
import { Dn } from '../../functions/shared/dn.js';
import type { LocalEnvironment } from '../environment.js';
import { stackPaths } from '../paths.js';
import type { Plan } from '../plan.js';
import { LOOPBACK } from '../ports.js';
import { waitFor } from '../run.js';
import type { Running } from '../running.js';
import { LDAP_ROLES, type LdapRole, passwordName, serverIn } from './local-settings.js';
import { ADMIN, certificateIn, startSlapd } from './slapd.js';

export function startDirectories(plan: Plan): Running[] {
  const { ldap } = stackPaths(plan.folder);
  // `dbnosync` is safe here, since the directories are discarded when the stack goes down.
  return LDAP_ROLES.map((role) =>
    startSlapd({
      ...serverIn(plan, role),
      folder: join(ldap, role),
      certificates: ldap,
      settings: ['dbnosync'],
    }),
  );
}

export function connectAsAdmin({ url, password }: { url: string; password: string }): Promise<Directory> {
  return LdapDirectory.connect(
    { url, startTls: false, bindDn: ADMIN, password: 'admin' },
    { read: async () => password },
  );
}

/** Does what the operators do when a domain joins: makes its roots, and stores the passwords. */
export async function provideDirectories(plan: Plan, config: Config): Promise<LocalEnvironment['ldap']> {
  if (!config.directory) return undefined;
  const roots = rootsOf(config.directory);
  const provide = async (role: LdapRole) => {
    const { port, tlsPort, password } = serverIn(plan, role);
    const [url, tlsUrl] = [`ldap://${LOOPBACK}:${port}`, `ldaps://${LOOPBACK}:${tlsPort}`];
    const answer = waitFor(
      `answer from the LDAP server "${role}"`,
      () => connectAsAdmin({ url, password }).catch(() => undefined),
      30,
    );
    await using(answer, (directory) => makeNodes(directory, roots[role]));
    await new SecretStore(config).write(passwordName(role), password);
    return { url, tlsUrl, trust: certificateIn(stackPaths(plan.folder).ldap), bindDn: ADMIN, password };
  };
  const [domain, central, publication, subscriber] = await Promise.all([
    provide('domain'),
    provide('central'),
    provide('public'),
    provide('subscriber'),
  ]);
  return { domain, central, public: publication, subscriber };
}

function rootsOf({ central, exports, subscriptions }: DirectoryConfig): Record<LdapRole, Dn[]> {
  const permitted = (central?.domains ?? []).flatMap(({ subtrees }) => subtrees.map(Dn.parse));
  return {
    domain: exports.flatMap(({ subtree, timeEntry }) => [subtree, timeEntry ?? subtree].map(Dn.parse)),
    central: permitted,
    public: permitted,
    subscriber: subscriptions
      .map(subscriberTarget)
      .flatMap((target) => permitted.map((root) => target.place(root, 'CA'))),
  };
}

const CLASSES: Record<string, string> = {
  c: 'country',
  dc: 'domain',
  l: 'locality',
  o: 'organization',
  ou: 'organizationalUnit',
};

/** Makes those of the nodes that are missing, and all their missing parents. */
export async function makeNodes(directory: Directory, nodes: Dn[]): Promise<void> {
  for (const node of nodes.flatMap(({ path }) => path)) {
    const [{ type = 'cn', value = '' } = {}] = node.leaf;
    if (await directory.read(node)) continue;
    await directory.add(
      node,
      Attributes.of({ objectClass: CLASSES[type] ?? 'organizationalRole', [type]: value }),
    );
  }
}
