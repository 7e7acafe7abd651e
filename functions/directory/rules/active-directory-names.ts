// The DNs that a subscriber's entries get in Active Directory. Each follows from the exchange DN alone, as a delete has no more.
import { sha256 } from '../../shared/digest.js';
import { type Dn, matchingForm, type NamePart } from '../../shared/dn.js';

// Active Directory's limit on a `cn` or an `ou`.
const LONGEST_NAME = 64;

/** At most so many UTF-16 units of a text, which is how Active Directory counts, and never half a character. */
export function clipped(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
}

function withDigest(name: string, of: string): string {
  const digest = sha256(of).slice(0, 8);
  return `${clipped(name, LONGEST_NAME - digest.length - 1).trimEnd()} ${digest}`;
}

const textOf = (rdn: readonly NamePart[]): string => rdn.map(({ value }) => value).join('+');

function nameOf(rdn: readonly NamePart[]): string {
  const name = textOf(rdn);
  return name.length > LONGEST_NAME ? withDigest(name, matchingForm(name)) : name;
}

const UNITS = ['o', 'ou', 'l', 'st', 'dc'];

/** `mail=eva@example.org,ou=Amt,o=Bayern,c=DE` becomes `cn=eva@example.org,ou=Amt,ou=Bayern,<root>`. */
export function contactDn(dn: Dn, root: Dn): Dn {
  return dn.rdns
    .filter(([part]) => part?.type !== 'c')
    .reduceRight(
      (parent, rdn) => parent.child(UNITS.includes(rdn[0]?.type ?? '') ? 'ou' : 'cn', nameOf(rdn)),
      root,
    );
}

/**
 * Active Directory takes CAs and CDPs only in a container, and none below another. So all those of one unit lie side
 * by side in a container of its name, and a digest of the exchange DN keeps their names apart.
 */
export function authorityDn(dn: Dn, caRoot: Dn): Dn {
  const unit = dn.rdns.find(([part]) => part?.type !== 'cn');
  const container = unit ? caRoot.child('cn', nameOf(unit)) : caRoot;
  // Table 25 puts a whole DN into a Windows CDP's name. That of its CA says as much, and can be typed.
  const name = /^CDP\w+=/.test(textOf(dn.leaf)) ? `CDP ${textOf(dn.parent.leaf)}` : textOf(dn.leaf);
  return unit === dn.leaf ? container : container.child('cn', withDigest(name, dn.key));
}
