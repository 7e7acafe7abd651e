// Keeps an older CRL from replacing a newer one, whatever the times of their entries and files say.
import { sha256 } from '../../shared/digest.js';
import { Attributes } from '../formats/attributes.js';
import type { Signer } from '../formats/certificate.js';
import { REVOCATION_LISTS, readCrl } from '../formats/crl.js';
import { signatureOf } from './pki-values.js';

/** CRLs by their series. Those of one series replace each other: they agree in attribute, issuer, key and scope. */
export type ListsBySeries = Map<string, Buffer>;

function listsIn(attributes: Attributes): { attribute: string; series: string; der: Buffer }[] {
  return REVOCATION_LISTS.flatMap((attribute) =>
    attributes.values(attribute).map((der) => {
      const crl = readCrl(der);
      const identity = crl ? JSON.stringify([crl.issuer, crl.keyId, crl.scope, crl.isDelta]) : der;
      return { attribute, series: `${attribute}-${sha256(identity).slice(0, 16)}`, der };
    }),
  );
}

/** Positive if `a` is the newer. One with a wrong signature always loses, so that its number cannot keep the CA's own out. */
export function compareLists(a: Buffer, b: Buffer, signers: Signer[] = []): number {
  const [one, other] = [readCrl(a), readCrl(b)];
  if (!one || !other || a.equals(b)) return Number(Boolean(one)) - Number(Boolean(other));
  return (
    Number(signatureOf(other, signers) === 'wrong') - Number(signatureOf(one, signers) === 'wrong') ||
    (one.number !== undefined && other.number !== undefined ? Number(one.number - other.number) : 0) ||
    +one.thisUpdate - +other.thisUpdate ||
    a.compare(b)
  );
}

/**
 * The winning state of an entry says which series it shows, and each shows its newest CRL from anywhere. The newest of
 * the other series are set aside, since a later state may show them again, and the order of files must not matter.
 */
export function newestLists(
  states: { winner: Attributes; loser?: Attributes },
  setAside: ListsBySeries,
  signers: Signer[],
): { shown: Attributes; toSetAside: ListsBySeries } {
  const wanted = listsIn(states.winner);
  const newest = new Map(setAside);
  for (const { series, der } of [...wanted, ...(states.loser ? listsIn(states.loser) : [])]) {
    const known = newest.get(series);
    if (!known || compareLists(der, known, signers) > 0) newest.set(series, der);
  }
  const shown = new Attributes();
  for (const { attribute, series } of wanted) {
    const der = newest.get(series);
    if (der) shown.append(`${attribute};binary`, der);
    newest.delete(series);
  }
  return { shown, toSetAside: new Map([...newest].filter(([series, der]) => der !== setAside.get(series))) };
}
