import type { ExportJob } from '../config/export.js';
import { MAIL_TYPES } from './person-name.js';

/** Escapes a value for an LDAP filter (RFC 4515), so that it cannot change the filter's meaning. */
function filterValue(text: string): string {
  return text.replace(/[*()\\\0]/g, (one) => `\\${Buffer.from(one).toString('hex')}`);
}

function allOf(conditions: string[]): string {
  return conditions.length === 1 ? conditions.join('') : `(&${conditions.join('')})`;
}

// The OID is Active Directory's rule for "has these bits", and bit 2 of userAccountControl is "disabled".
const NOT_DISABLED = '(!(userAccountControl:1.2.840.113556.1.4.803:=2))';

/** What an entry of an Active Directory must be, whatever its marks. A computer is a `user` too, but no `person`. */
function activeDirectoryConditions({ type, classes, attributes }: ExportJob): string[] {
  if (type === 'CA') return [`(|(objectClass=${classes.ca})(objectClass=${classes.cdp}))`];
  return [
    '(objectCategory=person)',
    `(objectClass=${classes.person})`,
    NOT_DISABLED,
    `(${attributes.mail}=*)`,
  ];
}

/** Undefined if all that the other conditions leave is exported. */
function markCondition(job: ExportJob): string | undefined {
  if (job.filter) return job.filter.trim().replace(/^[^(].*/s, '($&)');
  if (job.activeDirectory && !job.visible)
    return job.type === 'EE' ? `(${job.attributes.certificate}=*)` : undefined;
  const marked = [job.visible, job.public].flatMap(
    (marking) => marking?.values.map((value) => `(${marking.attribute}=${filterValue(value)})`) ?? [],
  );
  return `(|${marked.join('')})`;
}

/** D.2.5.2: the entries that are marked for export. With `watermark`, those of them that were changed since. */
export function exportFilter(job: ExportJob, watermark?: string): string {
  return allOf(
    [
      job.activeDirectory ? activeDirectoryConditions(job) : [],
      markCondition(job) ?? [],
      watermark ? `(${job.attributes.lastModified}>=${filterValue(watermark)})` : [],
    ].flat(),
  );
}

/** The filter for people who are marked for export and have one of these mail addresses. */
export function addressFilter(job: ExportJob, addresses: string[]): string {
  const types = job.attributes.mail ? [job.attributes.mail] : MAIL_TYPES;
  const any = types.flatMap((type) => addresses.map((address) => `(${type}=${filterValue(address)})`));
  return `(&${exportFilter(job)}(|${any.join('')}))`;
}
