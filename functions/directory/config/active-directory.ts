import { overlay } from '../../shared/config/overlay.js';
import { Dn } from '../../shared/dn.js';

const EXPORT_DEFAULTS = {
  constraints: 'W2K',
  classes: { person: 'user' },
  attributes: { mail: 'mail', lastModified: 'whenChanged' },
  leavers: { delete: true },
};

/** Lays an export's own settings over those that `activeDirectory: true` stands for. */
export function withActiveDirectoryDefaults(given: unknown): unknown {
  const isAsked =
    typeof given === 'object' && given !== null && Reflect.get(given, 'activeDirectory') === true;
  return isAsked ? overlay(EXPORT_DEFAULTS, given) : given;
}

/** Where Windows keeps the CAs that it trusts, below the forest's root. */
export const PUBLIC_KEY_SERVICES = 'cn=Public Key Services,cn=Services,cn=Configuration';

/** The forest's root or a domain's: the `dc` parts at the top of a DN. */
export function domainRootOf(dn: Dn): Dn {
  return dn.path.findLast(({ rdns }) => rdns.flat().every(({ type }) => type === 'dc')) ?? Dn.ROOT;
}

/** Whether a node lies in the trust stores, or right above them, so that what is made below it could. */
export function isAtTrustStores(dn: Dn): boolean {
  const forest = domainRootOf(dn);
  const stores = Dn.parse(PUBLIC_KEY_SERVICES).moved(Dn.ROOT, forest);
  return dn.isWithin(stores) || dn.key === stores.parent.key;
}
