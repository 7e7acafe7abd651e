import { Dn, matchingForm, type NamePart } from '../../shared/dn.js';
import { InputError } from '../../shared/errors.js';
import { excerpt } from '../../shared/text.js';
import { after, DAY } from '../../shared/time.js';
import { Attributes, attributeKey } from '../formats/attributes.js';
import { ldapTime, readLdapTime } from '../formats/ldap-time.js';
import { attributesOf, type LdifRecord } from '../formats/ldif.js';
import { FINDINGS } from '../phrases/findings.js';
import type { FileFacts } from './consistency.js';
import type { EntryKind } from './exchange-schema.js';
import type { MergeContext } from './merge.js';
import { pkiRemarks } from './pki-values.js';
import { error, type Remark, warning } from './remark.js';

/** What one record of a file asks for its entry. */
export type EntryRequest =
  | { type: 'add'; dn: Dn; kind: EntryKind; attributes: Attributes; modifiedAt: Date }
  | { type: 'delete'; dn: Dn }
  /** Only marks a person as active. Their record is faulty, but they exist at the source and must not be cleaned up. */
  | { type: 'mention'; dn: Dn };

export interface Admission {
  /** Undefined if the record is skipped, and is not that of a person within the file's root. */
  request?: EntryRequest;
  remarks: Remark[];
}

// OpenLDAP answers a longer RDN as if the whole server had failed, which would hold up the rest of the file.
const LONGEST_RDN_BYTES = 240;

/** Checks a record as far as that is possible without a directory: Table 32, steps 6 and 8.3, and the schema. */
export function admit(record: LdifRecord, context: MergeContext): Admission {
  const { file, inactiveBefore } = context;
  const { changeType = 'add' } = record;
  let dn: Dn | undefined;
  try {
    dn = permittedDn(record.dn, file);
    if (changeType === 'add') return admitEntry(dn, attributesOf(record), context);
    if (changeType !== 'delete')
      throw new InputError(FINDINGS.changeType({ changeType: excerpt(changeType, 20) }));
    if (file.name.type === 'CA' && !inactiveBefore) throw new InputError(FINDINGS.deletedByHand);
    return { request: { type: 'delete', dn }, remarks: [] };
  } catch (fault) {
    if (!(fault instanceof InputError)) throw fault;
    const request: EntryRequest | undefined =
      dn && file.name.type === 'EE' && changeType === 'add' ? { type: 'mention', dn } : undefined;
    return { request, remarks: [error(fault.wording)] };
  }
}

function permittedDn(text: string, { root }: FileFacts): Dn {
  const dn = Dn.parse(text);
  if (!dn.isWithin(root)) throw new InputError(FINDINGS.outsideRoot);
  // OpenLDAP stores a special character in a DN as three (`\XX`), and its limit applies to that form.
  const sizeOf = ({ type, value }: NamePart): number =>
    Buffer.byteLength(`${type}=${value.replace(/[\0"#+,;<=>\\]/g, '\\XX')}`);
  const lengths = dn.rdns.map((rdn) => rdn.reduce((sum, part) => sum + sizeOf(part), rdn.length - 1));
  if (lengths.some((length) => length > LONGEST_RDN_BYTES))
    throw new InputError(FINDINGS.rdnTooLong({ most: LONGEST_RDN_BYTES }));
  return dn;
}

function admitEntry(dn: Dn, given: Attributes, { file, schema, signers = [] }: MergeContext): Admission {
  const { names } = schema;
  const kind = schema.kindOf(given);
  if (!kind) throw new InputError(FINDINGS.unknownClass({ person: names.person }));
  if ((kind === 'person') !== (file.name.type === 'EE'))
    throw new InputError(kind === 'person' ? FINDINGS.personInCaFile : FINDINGS.caInPeopleFile);

  // Only what the schema has goes in, so no domain can plant a password, a referral or an alias.
  const attributes = Attributes.of({ objectClass: schema.classesOf(kind) });
  const ours = ['objectClass', names.activeIndicator, names.sourceFile].map(attributeKey);
  const remarks: Remark[] = [];
  for (const [name, values] of given) {
    const spelled = schema.spellingOf(kind, name);
    if (spelled) attributes.set(spelled, distinct(spelled, values));
    else if (!ours.includes(attributeKey(name)))
      remarks.push(warning(FINDINGS.notInSchema({ attribute: name })));
  }
  for (const { type, value } of dn.leaf) {
    const spelled = schema.spellingOf(kind, type);
    if (!spelled) throw new InputError(FINDINGS.namedWrongly({ type }));
    attributes.include(spelled, value);
  }

  for (const remark of pkiRemarks(attributes, signers)) {
    if (remark.level === 'error') throw new InputError(remark.phrase ?? remark.message);
    remarks.push(remark);
  }

  if (!given.has(names.lastModified))
    remarks.push(warning(FINDINGS.noTime({ attribute: names.lastModified })));
  const modifiedAt = given.has(names.lastModified)
    ? readLdapTime(given.only(names.lastModified))
    : file.createdAt;
  if (!modifiedAt) throw new InputError(FINDINGS.notOneTime({ attribute: names.lastModified }));
  // An entry that is dated in the future would win against every later file, and so could not be updated.
  if (modifiedAt > after(file.createdAt, DAY))
    throw new InputError(FINDINGS.timeAhead({ attribute: names.lastModified }));
  attributes.set(names.lastModified, [ldapTime(modifiedAt)]);
  attributes.set(names.publicVisible, [schema.isPublic(given) ? 'TRUE' : 'FALSE']);
  return { request: { type: 'add', dn, kind, attributes, modifiedAt }, remarks };
}

/** An attribute's values without duplicates, since a directory refuses the whole entry if a value is there twice. */
function distinct(name: string, values: Buffer[]): Buffer[] {
  if (values.length === 1) return values;
  const form = (value: Buffer): string =>
    name.endsWith(';binary') ? value.toString('latin1') : matchingForm(String(value));
  return [...new Map(values.map((value) => [form(value), value])).values()];
}
