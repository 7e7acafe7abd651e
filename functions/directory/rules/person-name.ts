import { Dn } from '../../shared/dn.js';
import type { ExportJob } from '../config/export.js';
import type { Entry } from '../formats/attributes.js';
import { error, type Remark, warning } from './remark.js';

export const MAIL_TYPES = ['mail', 'email', 'rfc822', 'emailaddress'];

export interface Roots {
  source: Dn;
  target: Dn;
}

export function rootsOf({ subtree, sourceRoot = subtree, targetRoot = subtree }: ExportJob): Roots {
  return { source: Dn.parse(sourceRoot), target: Dn.parse(targetRoot) };
}

/** Table 26: a person's DN in the exchange directory is `mail=…,ou=…,o=…,c=de`. */
export function personName(entry: Entry, job: ExportJob, roots: Roots): { dn?: Dn; remarks: Remark[] } {
  const { attributes } = entry;
  const moved = entry.dn.moved(roots.source, roots.target);
  const refuse = (message: string) => ({ remarks: [error(message)] });
  if (moved.valuesOf('c')[0]?.toLowerCase() !== 'de') return refuse('the DN does not end in c=DE');

  const organizations = moved.valuesOf('o');
  const organization = organizations[0] ?? attributes.only('o');
  if (!organization) return refuse('there is no o in the DN, and not exactly one in the entry');

  // Active Directory's users seldom have an `ou` of their own, and many lie in CN=Users.
  const container = job.activeDirectory ? entry.dn.parent.leaf[0]?.value : undefined;
  const units = moved.valuesOf('ou');
  const unit = units.length > 0 ? units[job.unitRank - 1] : (attributes.only('ou') ?? container);
  if (!unit && units.length > 0) return refuse(`the DN has no ou of rank ${job.unitRank}`);
  if (!unit) return refuse('there is no ou in the DN, and not exactly one in the entry');

  const mail = addressOf(entry, job.attributes.mail)?.trim();
  if (!mail) return refuse(`there is not exactly one value of ${job.attributes.mail ?? 'a mail attribute'}`);

  return {
    dn: Dn.ROOT.child('c', 'de').child('o', organization).child('ou', unit).child('mail', mail),
    remarks:
      organizations.length > 1 ? [warning('the DN has more than one o, and the highest is taken')] : [],
  };
}

function addressOf({ dn, attributes }: Entry, setAttribute: string | undefined): string | undefined {
  if (setAttribute) return attributes.only(setAttribute);
  const inDn = MAIL_TYPES.map((type) => dn.valuesOf(type).at(-1));
  return [...inDn, ...MAIL_TYPES.map((type) => attributes.only(type))].find(Boolean);
}
