import { isUtf8 } from 'node:buffer';
import { InputError, textOf } from './errors.js';
import { FINDINGS } from './phrases/findings.js';
import type { Text } from './phrases/phrase.js';
import { excerpt } from './text.js';

/** One `type=value` pair of a distinguished name. */
export interface NamePart {
  type: string;
  value: string;
}

const SHORT_TYPES = new Map(
  Object.entries({
    c: ['countryname', '2.5.4.6'],
    cn: ['commonname', '2.5.4.3'],
    dc: ['domaincomponent', '0.9.2342.19200300.100.1.25'],
    emailaddress: ['1.2.840.113549.1.9.1'],
    givenname: ['gn', '2.5.4.42'],
    l: ['localityname', '2.5.4.7'],
    mail: ['rfc822mailbox', '0.9.2342.19200300.100.1.3'],
    o: ['organizationname', '2.5.4.10'],
    ou: ['organizationalunitname', '2.5.4.11'],
    serialnumber: ['2.5.4.5'],
    sn: ['surname', '2.5.4.4'],
  }).flatMap(([type, aliases]) => aliases.map((alias) => [alias, type])),
);

/** One spelling for all names of an attribute type: `commonName`, `CN` and `2.5.4.3` are `cn`. */
export function shortType(type: string): string {
  const lower = type.toLowerCase();
  return SHORT_TYPES.get(lower) ?? lower;
}

/** The form in which a directory compares text: case, composition and runs of blanks do not count. */
export function matchingForm(value: string): string {
  return value.normalize('NFKC').toLowerCase().replace(/ +/g, ' ').trim();
}

// Matches one `type=value` as RFC 4514 has it, or as RFC 1779 allowed: blanks around separators, ";", quotes and "OID.".
const PART =
  / *(?:oid\.)?([a-z][a-z\d-]*|\d+(?:\.\d+)+) *= *(?:"((?:[^"\\]|\\.)*)" *|((?:[^,;+"\\]|\\.)*))([,;+]|$)/isy;

// OpenLDAP's own limit on the length of a DN.
const LONGEST_DN = 8192;

/** A distinguished name. Two are the same if their `key`s are, however they were spelled. */
export class Dn {
  readonly key: string;

  /** In `rdns`, the entry's own RDN comes first, and the topmost one last. */
  private constructor(
    readonly rdns: readonly (readonly NamePart[])[],
    private readonly rdnKeys: readonly string[] = rdns.map(keyOf),
  ) {
    this.key = rdnKeys.join(',');
  }

  static readonly ROOT = new Dn([]);

  /** Throws an `InputError` for a malformed DN. The error never quotes the DN, since that may hold a person's name. */
  static parse(text: string): Dn {
    if (text.length > LONGEST_DN) throw new InputError(FINDINGS.dnTooLong);
    if (text.trim() === '') return Dn.ROOT;
    const rdns: NamePart[][] = [];
    let separator = ',';
    for (let position = 0; separator; position = PART.lastIndex) {
      PART.lastIndex = position;
      const match = PART.exec(text);
      if (!match) throw new InputError(FINDINGS.dnMalformed({ position: position + 1 }));
      const [, type = '', quoted, plain = '', next = ''] = match;
      const value = quoted === undefined ? plainValue(plain) : unescaped(quoted);
      if (!value) throw new InputError(FINDINGS.dnValue({ type: excerpt(type, 40) }));
      if (separator !== '+') rdns.push([]);
      rdns.at(-1)?.push({ type: shortType(type), value });
      separator = next;
    }
    return new Dn(rdns);
  }

  get depth(): number {
    return this.rdns.length;
  }

  get leaf(): readonly NamePart[] {
    return this.rdns[0] ?? [];
  }

  get parent(): Dn {
    return new Dn(this.rdns.slice(1), this.rdnKeys.slice(1));
  }

  /** This DN and all its ancestors, from the top down. */
  get path(): Dn[] {
    return this.depth === 0 ? [] : [...this.parent.path, this];
  }

  child(type: string, value: string): Dn {
    return new Dn([[{ type, value }], ...this.rdns]);
  }

  /** The values that this DN has for one attribute type, from the top down. */
  valuesOf(type: string): string[] {
    return this.rdns
      .toReversed()
      .flatMap((rdn) => rdn.flatMap((part) => (part.type === type ? part.value : [])));
  }

  /** Whether this DN is `root` itself or lies below it. */
  isWithin(root: Dn): boolean {
    const extra = this.depth - root.depth;
    return extra >= 0 && root.rdnKeys.every((key, index) => key === this.rdnKeys[extra + index]);
  }

  /** This DN with its ancestor `from` replaced by `to`. A DN that is not within `from` is returned unchanged. */
  moved(from: Dn, to: Dn): Dn {
    return this.isWithin(from) ? new Dn([...this.rdns.slice(0, this.depth - from.depth), ...to.rdns]) : this;
  }

  /** `alsoEscaped` matches characters that are escaped though RFC 4514 does not demand it. */
  toString(alsoEscaped?: RegExp): string {
    return this.rdns
      .map((rdn) => rdn.map(({ type, value }) => `${type}=${escaped(value, alsoEscaped)}`).join('+'))
      .join(',');
  }
}

function keyOf(rdn: readonly NamePart[]): string {
  return rdn
    .map(({ type, value }) => `${type}=${escaped(matchingForm(value))}`)
    .sort()
    .join('+');
}

const SPECIAL = /["+,;<>\\]|^[ #]| $|(?=\p{ASCII})\p{Cc}/gu;

function escaped(value: string, also?: RegExp): string {
  const special = also?.test(value) ? new RegExp(`${SPECIAL.source}|${also.source}`, 'gu') : SPECIAL;
  return value.replace(special, (character) =>
    /\p{Cc}/u.test(character) ? `\\${Buffer.from(character).toString('hex')}` : `\\${character}`,
  );
}

function plainValue(text: string): string | undefined {
  const bare = text.endsWith(' ') ? (/^(?:\\.|[^\\ ]| +(?=[^ ]))*/s.exec(text)?.[0] ?? '') : text;
  if (!/^#([\da-f]{2})+$/i.test(bare)) return unescaped(bare);
  // A value that begins with "#" is the hex of a BER string: one byte of tag, one of length, and the text.
  const bytes = Buffer.from(bare.slice(1), 'hex');
  return bytes[1] === bytes.length - 2 ? utf8Of(bytes.subarray(2)) : undefined;
}

function unescaped(text: string): string | undefined {
  if (!text.includes('\\')) return text;
  const bytes = Buffer.from(text)
    .toString('latin1')
    .replace(/\\(?:([\da-f]{2})|(.))/gis, (_, hex, character) =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : character,
    );
  return utf8Of(Buffer.from(bytes, 'latin1'));
}

function utf8Of(bytes: Buffer): string | undefined {
  return isUtf8(bytes) ? bytes.toString() : undefined;
}

/** Why a text is not the DN of an entry. Undefined if it is one. */
export function dnFault(text: string): Text | undefined {
  try {
    return Dn.parse(text).depth > 0 ? undefined : FINDINGS.dnEmpty;
  } catch (error) {
    return textOf(error);
  }
}

export function isDn(text: string): boolean {
  return dnFault(text) === undefined;
}
