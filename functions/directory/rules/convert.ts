// Tables 17 to 25: from the entries of a domain's directory to those of the exchange directory.

import { Dn, dnFault, isDn, matchingForm, shortType } from '../../shared/dn.js';
import { excerpt } from '../../shared/text.js';
import { readTime } from '../../shared/time.js';
import type { ExportJob } from '../config/export.js';
import { Attributes, type Entry } from '../formats/attributes.js';
import type { Signer } from '../formats/certificate.js';
import { REVOCATION_LISTS } from '../formats/crl.js';
import { ldapTime, readLdapTime } from '../formats/ldap-time.js';
import { attributesOf, fieldsOf, type LdifRecord } from '../formats/ldif.js';
import { withoutFillers } from './active-directory-objects.js';
import { CA_BINARIES, type EntryKind, type ExchangeSchema, PERSON_TEXTS } from './exchange-schema.js';
import { MAIL_TYPES, personName, type Roots, rootsOf } from './person-name.js';
import { pkiRemarks } from './pki-values.js';
import { error, type Remark, severe, warning } from './remark.js';

export interface Conversion {
  /** The converted record. Undefined if the entry is not exported. */
  result?: LdifRecord;
  remarks: Remark[];
}

/** A converted entry, before the control attributes are added. */
interface Draft {
  entry?: Entry;
  remarks: Remark[];
}

interface Context {
  job: ExportJob;
  roots: Roots;
  schema: ExchangeSchema;
  signers: Signer[];
}

/** The attributes that the conversion looks at. */
export function sourceAttributes({ type, attributes, public: marking }: ExportJob): string[] {
  const { mail, certificate, lastModified, notification } = attributes;
  const content =
    type === 'EE'
      ? [certificate, mail, ...MAIL_TYPES, ...PERSON_TEXTS]
      : [...CA_BINARIES, ...REVOCATION_LISTS];
  const all = ['objectClass', 'cn', ...content, marking?.attribute, lastModified, notification];
  return [...new Set(all.flatMap((name) => name ?? []))];
}

/** Reads a time from the domain's directory, which is a GeneralizedTime or else ISO 8601. */
export function readSourceTime(text: string | undefined, job: ExportJob): Date | undefined {
  return readLdapTime(text) ?? readTime(text ?? '', job.file.timeZone);
}

export function isPublic(source: Attributes, { allPublic, public: marking }: ExportJob): boolean {
  // A mark may be a group's DN, which the config need not spell as the server does.
  const formOf = (text: string): string => (isDn(text) ? Dn.parse(text).key : matchingForm(text));
  const marks = marking ? source.texts(marking.attribute).map(formOf) : [];
  return allPublic || Boolean(marking?.values.some((value) => marks.includes(formOf(value))));
}

/** `signers` are the certificates of the domain's CAs, which its CRLs are checked with. */
export function converter(
  job: ExportJob,
  schema: ExchangeSchema,
  signers: Signer[] = [],
): (record: LdifRecord) => Conversion {
  const context = { job, schema, signers, roots: rootsOf(job) };
  return (record) => convert(record, context);
}

/** Converts one record of the domain's directory (Table 17). */
function convert(record: LdifRecord, context: Context): Conversion {
  const { changeType = 'add' } = record;
  if (!['add', 'modify', 'delete'].includes(changeType))
    return { remarks: [error(`the changetype ${excerpt(changeType, 20)} is not exchanged`)] };
  const unreadable = dnFault(record.dn);
  if (unreadable) return { remarks: [error(unreadable)] };

  const source = { dn: Dn.parse(record.dn), attributes: attributesOf(record) };
  const kind = kindOf(source.attributes, context.job);
  if (changeType === 'delete') return convertDelete(source, kind, context);
  if (!kind || (kind === 'person') !== (context.job.type === 'EE')) return { remarks: [] };

  const { entry, remarks } = kind === 'person' ? person(source, context) : authority(source, kind, context);
  if (!entry) return { remarks };
  remarks.push(...pkiRemarks(entry.attributes, context.signers));
  const fault =
    remarks.find(({ level }) => level === 'error') ??
    outsideRoot(entry.dn, context) ??
    addControl(entry.attributes, source.attributes, context);
  if (fault) return { remarks: [fault] };
  const classes = Attributes.of({ objectClass: context.schema.classesOf(kind) });
  const fields = [...fieldsOf(classes), ...fieldsOf(entry.attributes)];
  return { result: { dn: String(entry.dn), changeType: 'add', fields }, remarks };
}

function kindOf(attributes: Attributes, { classes }: ExportJob): EntryKind | undefined {
  return (['ca', 'cdp', 'person'] as const).find((kind) => attributes.hasText('objectClass', classes[kind]));
}

function convertDelete(source: Entry, kind: EntryKind | undefined, context: Context): Conversion {
  const { job, roots } = context;
  const unnamed = job.type === 'EE' ? 'person' : 'ca';
  const deleted = source.attributes.has('objectClass') ? kind : unnamed;
  if (deleted === 'ca' || deleted === 'cdp')
    return { remarks: [warning('CAs and CDPs are only deleted by hand')] };
  if (!deleted || job.type === 'CA') return { remarks: [] };
  const { dn, remarks } = personName(source, job, roots);
  if (!dn) return { remarks };
  const fault = outsideRoot(dn, context);
  return fault
    ? { remarks: [fault] }
    : { result: { dn: String(dn), changeType: 'delete', fields: [] }, remarks };
}

function outsideRoot(dn: Dn, { roots }: Context): Remark | undefined {
  return dn.isWithin(roots.target) ? undefined : error('the converted DN is not within targetRoot');
}

/** Adds the control attributes to a converted entry (Table 18). Returns an error if it has no time of last change. */
function addControl(result: Attributes, source: Attributes, { job, schema }: Context): Remark | undefined {
  const { lastModified, notification } = job.attributes;
  const modified = readSourceTime(source.only(lastModified), job);
  if (!modified) return error(`${lastModified} is missing, or is no time`);
  result.set(schema.names.publicVisible, [isPublic(source, job) ? 'TRUE' : 'FALSE']);
  result.set(schema.names.lastModified, [ldapTime(modified)]);
  if (notification) result.set(schema.names.notification, source.values(notification));
  return undefined;
}

function ownName({ dn }: Entry): string | undefined {
  return dn.leaf.find(({ type }) => type === 'cn')?.value;
}

/** Converts a CA or a CRL distribution point (Tables 19, 20, 22, 24 and 25). */
function authority(source: Entry, kind: 'ca' | 'cdp', { job, roots }: Context): Draft {
  const names = source.attributes.texts('cn').filter((name) => name.trim());
  const name = ownName(source) ?? names[0];
  if (kind === 'ca' && names.length === 0) return { remarks: [severe('a CA has no cn')] };
  if (!name) return { remarks: [error('a CDP has no cn')] };

  const attributes = Attributes.of({ cn: names });
  for (const attribute of kind === 'ca' ? CA_BINARIES : REVOCATION_LISTS)
    attributes.set(`${attribute};binary`, withoutFillers(source.attributes.values(attribute)));
  if (kind === 'ca' && !attributes.has('cACertificate'))
    return { remarks: [error('a CA has no cACertificate')] };
  if (kind === 'cdp' && !REVOCATION_LISTS.some((list) => attributes.has(list)))
    return { remarks: [error('a CDP has no revocation list')] };

  const belowRoot = roots.target.child('cn', name);
  const windowsDn = kind === 'ca' ? belowRoot : belowRoot.child('cn', `CDP${source.dn}`);
  const dn = job.constraints === 'W2K' ? windowsDn : source.dn;
  for (const { type, value } of dn.leaf) if (type === 'cn') attributes.include('cn', value);
  return { entry: { dn, attributes }, remarks: [] };
}

/** Converts a person (Tables 21 and 23). */
function person(source: Entry, { job, roots }: Context): Draft {
  const { dn, remarks } = personName(source, job, roots);
  if (!dn) return { remarks };
  // A cn higher up in the DN is the last resort, as it is often a container, such as Active Directory's CN=Users.
  const cn = ownName(source) ?? source.attributes.only('cn') ?? source.dn.valuesOf('cn').at(-1);
  if (!cn) return { remarks: [error('there is no cn in the DN, and not exactly one in the entry')] };

  const attributes = Attributes.of({ cn, mail: dn.valuesOf('mail') });
  for (const name of PERSON_TEXTS) {
    const inDns = [source.dn, dn].flatMap((one) => one.valuesOf(shortType(name)));
    for (const text of [...source.attributes.texts(name), ...inDns]) attributes.include(name, text);
  }
  const { certificate } = job.attributes;
  attributes.set('userCertificate;binary', source.attributes.values(certificate));
  // A person with no certificate is exported too. Otherwise one that was withdrawn in the domain would stay at central.
  const lack = source.attributes.has(certificate) ? [] : [warning(`there is no ${certificate}`)];
  return { entry: { dn, attributes }, remarks: [...remarks, ...lack] };
}
