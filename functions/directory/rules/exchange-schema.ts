import type { SchemaNames } from '../config/schema.js';
import { type Attributes, attributeKey } from '../formats/attributes.js';
import { REVOCATION_LISTS } from '../formats/crl.js';

export type EntryKind = 'person' | 'ca' | 'cdp';

export const PERSON_TEXTS = ['o', 'ou', 'givenName', 'sn', 'l', 'serialNumber'];
export const CA_BINARIES = [
  'cACertificate',
  'certificateRevocationList',
  'authorityRevocationList',
  'crossCertificatePair',
];

const binary = (names: string[]): string[] => names.map((name) => `${name};binary`);

const CONTENT: Record<EntryKind, string[]> = {
  person: ['cn', 'mail', ...PERSON_TEXTS, ...binary(['userCertificate'])],
  ca: ['cn', ...binary(CA_BINARIES)],
  cdp: ['cn', ...binary(REVOCATION_LISTS)],
};

/** What the entries of the exchange directory look like (Tables 18 to 21), under the names that are set. */
export class ExchangeSchema {
  private readonly spellings: Record<EntryKind, Map<string, string>>;

  constructor(readonly names: SchemaNames) {
    const control = [names.publicVisible, names.lastModified, names.notification];
    const byKey = (kind: EntryKind): Map<string, string> =>
      new Map([...CONTENT[kind], ...control].map((name) => [attributeKey(name), name]));
    this.spellings = { person: byKey('person'), ca: byKey('ca'), cdp: byKey('cdp') };
  }

  classesOf(kind: EntryKind): string[] {
    const own = {
      person: [this.names.person, 'pkiUser'],
      ca: ['organizationalRole', 'pkiCA'],
      cdp: ['cRLDistributionPoint'],
    };
    return [...own[kind], this.names.control];
  }

  kindOf(attributes: Attributes): EntryKind | undefined {
    const classes = attributes.texts('objectClass').map((name) => name.trim().toLowerCase());
    if (classes.includes('crldistributionpoint')) return 'cdp';
    if (classes.includes('pkica') || classes.includes('certificationauthority')) return 'ca';
    return classes.includes(this.names.person.toLowerCase()) ? 'person' : undefined;
  }

  /** The attributes that a file may give to such an entry, as they are written to a directory. */
  attributesOf(kind: EntryKind): Iterable<string> {
    return this.spellings[kind].values();
  }

  spellingOf(kind: EntryKind, name: string): string | undefined {
    return this.spellings[kind].get(attributeKey(name));
  }

  isPublic(attributes: Attributes): boolean {
    return attributes.hasText(this.names.publicVisible, 'TRUE');
  }
}
