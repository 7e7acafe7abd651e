import { oneNamed } from '../../shared/config/fields.js';
import type { Config } from '../../shared/config/schema.js';
import { sha256 } from '../../shared/digest.js';
import { Dn } from '../../shared/dn.js';
import { ConfigError } from '../../shared/errors.js';
import type { LdapServer, UploadSettings } from '../config/fields.js';
import type { Central, DirectoryConfig, Domain, Subscription } from '../config/schema.js';
import type { FileType } from '../formats/file-name.js';
import { authorityDn, contactDn } from './active-directory-names.js';
import { OBJECT_CLASSES } from './active-directory-objects.js';
import type { FileFacts } from './consistency.js';

export const CENTRAL = 'central';
export const COUNTRY = Dn.parse('c=de');
const CA_TREE = Dn.parse('o=PKI-1-Verwaltung,c=de');

/** A directory that files are applied to: central's, or a subscriber's. */
export interface Target extends UploadSettings {
  id: string;
  publicServer?: LdapServer | undefined;
  /** Whether it is an Active Directory with our schema, where attribute names have no `;binary` and times have a fraction. */
  isWindows: boolean;
  /** Whether it is an Active Directory with its schema unchanged. */
  activeDirectory: boolean;
  /** The classes to search the server for. Without `person`, that of the config's `schema`. */
  classes: { person?: string; ca: string };
  /** Nodes that an operator made, and that stay even when they are empty. */
  roots: Dn[];
  /** Translates a DN of the exchange directory into the DN that the entry has in this directory. */
  place(dn: Dn, type: FileType): Dn;
  /** The ID of the subtree lock that covers a DN. */
  lockOf(dn: Dn): string;
}

export function directoryOf({ directory }: Config): DirectoryConfig {
  if (!directory) throw new ConfigError('the config has no section "directory"');
  return directory;
}

export function centralOf(config: Config): Central {
  const { central } = directoryOf(config);
  if (!central) throw new ConfigError('the config has no section "directory.central"');
  return central;
}

export function domainNamed(config: Config, name: string): Domain {
  return oneNamed(centralOf(config).domains, name, 'domain');
}

/** The domain that the files of `poststelle smoke` claim to come from. */
export function smokeDomain({ domains: [first] }: Central): Domain {
  if (!first) throw new ConfigError('the config has no domain');
  return { ...first, name: 'smoke', subtrees: ['o=Funktionstest,c=DE'] };
}

/** The configured subtrees that lie in no other. Each has one subtree lock. */
export function outermostRoots({ domains }: Central): Dn[] {
  const all = domains.flatMap(({ subtrees }) => subtrees.map(Dn.parse));
  const outermost = all.filter(
    (root) => !all.some((other) => other.depth < root.depth && root.isWithin(other)),
  );
  return [...new Map(outermost.map((root) => [root.key, root])).values()];
}

export function centralTarget(central: Central): Target {
  const outermost = outermostRoots(central);
  return {
    ...central,
    id: CENTRAL,
    isWindows: false,
    activeDirectory: false,
    classes: { ca: 'pkiCA' },
    roots: central.domains.flatMap(({ subtrees }) => subtrees.map(Dn.parse)),
    place: (dn) => dn,
    lockOf(dn) {
      // The entries of a domain that has left the config lie under no root, and share one lock.
      const root = outermost.find((one) => dn.isWithin(one));
      return `lane-${root ? sha256(root.key).slice(0, 12) : 'rest'}`;
    },
  };
}

export function subscriberTarget(subscription: Subscription): Target {
  const id = `subscription-${subscription.name}`;
  const root = subscription.root ? Dn.parse(subscription.root) : COUNTRY;
  const caRoot = subscription.caRoot ? Dn.parse(subscription.caRoot) : undefined;
  const inExchangeSchema: Target['place'] = (dn, type) =>
    type === 'CA' && caRoot && dn.isWithin(CA_TREE) ? dn.moved(CA_TREE, caRoot) : dn.moved(COUNTRY, root);
  const inActiveDirectory: Target['place'] = (dn, type) =>
    type === 'CA' ? authorityDn(dn, caRoot ?? root) : contactDn(dn, root);
  return {
    ...subscription,
    id,
    isWindows: subscription.constraints === 'W2K',
    classes: subscription.activeDirectory ? OBJECT_CLASSES : { ca: 'pkiCA' },
    roots: [root, caRoot ?? root],
    place: subscription.activeDirectory ? inActiveDirectory : inExchangeSchema,
    lockOf: () => `lane-${id}`,
  };
}

export const subscriptionOf = (targetId: string): string => targetId.replace('subscription-', '');

export function targetOf(config: Config, id: string): Target {
  if (id === CENTRAL) return centralTarget(centralOf(config));
  return subscriberTarget(oneNamed(directoryOf(config).subscriptions, subscriptionOf(id), 'subscription'));
}

/** Table 32, step 3: the node that an operator must have made. It is the root's `o`, or else the root itself. */
export function anchorOf(root: Dn): Dn {
  return root.path.find(({ leaf }) => leaf.some(({ type }) => type === 'o')) ?? root;
}

/** The nodes that an operator must have made before a file can be uploaded, from the top down. */
export function rootsMadeByHand(target: Target, { name: { type }, root }: FileFacts): Dn[] {
  const { place, roots } = target;
  if (target.activeDirectory) return [ownRootOf(target, type)];
  const aboveAuthorities = root.path.findLast(({ leaf }) => leaf.every((part) => part.type !== 'cn'));
  const own = type === 'CA' && aboveAuthorities ? [place(aboveAuthorities, type)] : [];
  return [place(anchorOf(root), type), ...roots.filter((one) => place(root, type).isWithin(one)), ...own];
}

/** A subscriber's `root`, or for CAs its `caRoot`. In an Active Directory, all below it is made by us. */
export function ownRootOf({ roots }: Target, type: FileType): Dn {
  return roots.at(type === 'EE' ? 0 : -1) ?? COUNTRY;
}
