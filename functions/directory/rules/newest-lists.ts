// Keeps an older CRL from replacing a newer one, whatever the times of their entries and files say.
import { sha256 } from '../../shared/digest.js';
import { Attributes } from '../formats/attributes.js';
import type { Signer } from '../formats/certificate.js';
import { REVOCATION_LISTS, readCrl } from '../formats/crl.js';
import { signatureOf } from './pki-values.js';

/** CRLs by their series. Those of one series agree in attribute, issuer, scope and key, and in whether they have a number. */
export type ListsBySeries = Map<string, Buffer>;

interface List {
  attribute: string;
  der: Buffer;
  /** What a CRL shares with all that it may replace: attribute, issuer and scope. */
  place: string;
  series: string;
  keyId?: string | undefined;
}

function listOf(attribute: string, der: Buffer): List {
  const crl = readCrl(der);
  const place = `${attribute}-${sha256(crl ? JSON.stringify([crl.issuer, crl.scope, crl.isDelta]) : der).slice(0, 16)}`;
  const series = `${place}-${sha256(`${crl?.keyId} ${crl?.number === undefined}`).slice(0, 8)}`;
  return { attribute, der, place, series, keyId: crl?.keyId };
}

function listsIn(attributes: Attributes | undefined): List[] {
  return REVOCATION_LISTS.flatMap(
    (attribute) => attributes?.values(attribute).map((der) => listOf(attribute, der)) ?? [],
  );
}

/**
 * The CRL with the highest number and then the latest thisUpdate, unless one without a number is later. One with a
 * wrong signature always loses, so that its number cannot keep the CA's own out.
 */
function newestOf(all: Buffer[], signers: Signer[]): Buffer | undefined {
  const lists = all.flatMap((der) => {
    const crl = readCrl(der);
    return crl ? { ...crl, der } : [];
  });
  const signed = lists.length > 1 ? lists.filter((crl) => signatureOf(crl, signers) !== 'wrong') : lists;
  const byTime = (signed.length > 0 ? signed : lists).sort(
    (a, b) => +a.thisUpdate - +b.thisUpdate || a.der.compare(b.der),
  );
  const highest = byTime
    .filter(({ number }) => number !== undefined)
    .sort((a, b) => Number((a.number ?? 0n) - (b.number ?? 0n)))
    .at(-1);
  return byTime.findLast((crl) => crl === highest || crl.number === undefined)?.der ?? all[0];
}

/**
 * The winning state of an entry says which lists it shows, and each is the newest from anywhere. A CA has a list for each
 * of its keys. The newest of each series that is not shown is set aside, since a later state may need it, and the order
 * of files must not matter.
 */
export function newestLists(
  states: { winner: Attributes; loser?: Attributes },
  setAside: ListsBySeries,
  signers: Signer[],
): { shown: Attributes; toSetAside: ListsBySeries } {
  const wanted = listsIn(states.winner);
  const kept = [...setAside].map(([series, der]) => listOf(series.replace(/-.*/, ''), der));
  const all = [...wanted, ...listsIn(states.loser), ...kept];
  const newestWhere = (matches: (list: List) => boolean) =>
    newestOf(
      all.filter(matches).map(({ der }) => der),
      signers,
    );

  const shown = new Attributes();
  const isShown = (attribute: string, der: Buffer): boolean =>
    shown.values(attribute).some((one) => one.equals(der));
  for (const { attribute, place, keyId } of wanted) {
    const der = newestWhere(
      (other) => other.place === place && (!keyId || !other.keyId || other.keyId === keyId),
    );
    if (der && !isShown(attribute, der)) shown.append(`${attribute};binary`, der);
  }
  const toSetAside: ListsBySeries = new Map();
  for (const { attribute, series } of all) {
    const der = newestWhere((other) => other.series === series);
    if (der && !isShown(attribute, der) && !setAside.get(series)?.equals(der)) toSetAside.set(series, der);
  }
  return { shown, toSetAside };
}
