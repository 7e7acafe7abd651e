// Translates between the exchange directory's entries and the objects of an Active Directory with its schema unchanged.
import { Attributes, attributeKey } from '../formats/attributes.js';
import { readCrl } from '../formats/crl.js';
import { clipped } from './active-directory-names.js';
import type { EntryKind, ExchangeSchema } from './exchange-schema.js';

export const OBJECT_CLASSES: Record<EntryKind, string> = {
  person: 'contact',
  ca: 'certificationAuthority',
  cdp: 'cRLDistributionPoint',
};

/** Each text attribute's longest value, and whether it may have several. */
const TEXTS: Record<string, [length: number, isList?: true]> = {
  cn: [256],
  mail: [256],
  givenname: [64],
  sn: [64],
  l: [128],
  o: [64, true],
  ou: [64, true],
  serialnumber: [64, true],
};

/** Active Directory demands both lists of each CA, and Windows fills an empty place with one zero byte. */
const FILLED = ['certificateRevocationList', 'authorityRevocationList'];
const FILLER = Buffer.of(0);

export const withoutFillers = (values: Buffer[]): Buffer[] => values.filter((value) => value.length > 1);

// An object's `cn` is the name in its DN, and cannot change. A mail client shows and searches `displayName`.
export const objectAttribute = (name: string): string =>
  attributeKey(name) === 'cn' ? 'displayName' : name.replace(';binary', '');

export function kindOfObject(object: Attributes): EntryKind | undefined {
  return (['person', 'ca', 'cdp'] as const).find((kind) =>
    object.hasText('objectClass', OBJECT_CLASSES[kind]),
  );
}

const issuedAt = (list: Buffer): number => Number(readCrl(list)?.thisUpdate ?? 0);

/** The attributes to write for an entry's content, or for the changes to it. */
export function asObject(content: Attributes, kind: EntryKind): Attributes {
  const object = new Attributes();
  for (const [name, values] of content) {
    const attribute = objectAttribute(name);
    const [length, isList] = TEXTS[attributeKey(name)] ?? [];
    if (length) {
      object.set(attribute, []);
      for (const value of isList ? values : values.slice(0, 1))
        object.include(attribute, clipped(String(value), length));
    } else if (kind === 'ca' && FILLED.includes(attribute) && values.length === 0)
      object.set(attribute, [FILLER]);
    // This is the one list of which Active Directory holds only a single value.
    else if (attribute === 'certificateRevocationList')
      object.set(attribute, values.toSorted((a, b) => issuedAt(a) - issuedAt(b)).slice(-1));
    else object.set(attribute, values);
  }
  return object;
}

export function newObject(content: Attributes, kind: EntryKind): Attributes {
  const object = asObject(content, kind);
  object.set('objectClass', [OBJECT_CLASSES[kind]]);
  for (const name of kind === 'ca' ? FILLED : []) if (!object.has(name)) object.set(name, [FILLER]);
  return object;
}

/** An object as the entry that it stands for, without the control attributes. */
export function asEntry(object: Attributes, schema: ExchangeSchema): Attributes {
  const kind = kindOfObject(object);
  if (!kind) {
    const classes = object.hasText('objectClass', 'container')
      ? 'organizationalRole'
      : object.texts('objectClass');
    return Attributes.of({ objectClass: classes });
  }
  const entry = Attributes.of({ objectClass: schema.classesOf(kind) });
  for (const name of schema.attributesOf(kind)) {
    const values = object.values(objectAttribute(name));
    entry.set(name, name.endsWith(';binary') ? withoutFillers(values) : values);
  }
  return entry;
}
