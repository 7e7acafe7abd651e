// Windows keeps a CA in `AIA`, and a root CA also in `Certification Authorities`. Table 24 gives both the same DN.
import { Dn, dnFault, matchingForm } from '../../shared/dn.js';
import type { ExportJob } from '../config/export.js';
import { attributesOf, fieldsOf, type LdifRecord } from '../formats/ldif.js';
import { readSourceTime } from './convert.js';

export const joinsAuthorities = ({ type, constraints }: ExportJob): boolean =>
  type === 'CA' && constraints === 'W2K';

/** The name that a CA's DN in the exchange directory is made from. Undefined for any other record. */
export function authorityName(record: LdifRecord, job: ExportJob): string | undefined {
  const attributes = attributesOf(record);
  if (
    record.changeType === 'delete' ||
    dnFault(record.dn) ||
    !attributes.hasText('objectClass', job.classes.ca)
  )
    return undefined;
  const name = Dn.parse(record.dn).leaf.find(({ type }) => type === 'cn')?.value ?? attributes.texts('cn')[0];
  return name && matchingForm(name);
}

/** One record with each value that either has, and the later of their times. */
export function joinAuthorities(first: LdifRecord, second: LdifRecord, job: ExportJob): LdifRecord {
  const joined = attributesOf(first);
  for (const [name, values] of attributesOf(second))
    for (const value of values)
      if (!joined.values(name).some((other) => other.equals(value))) joined.append(name, value);
  const { lastModified } = job.attributes;
  const instantOf = (text: string): number => Number(readSourceTime(text, job) ?? 0);
  joined.set(
    lastModified,
    joined
      .texts(lastModified)
      .sort((a, b) => instantOf(a) - instantOf(b))
      .slice(-1),
  );
  return { dn: first.dn, changeType: 'add', fields: fieldsOf(joined) };
}
