// Checks that an entry's certificates and CRLs are what they claim to be. Export, check and upload all ask here.
import type { Text } from '../../shared/phrases/phrase.js';
import type { Attributes } from '../formats/attributes.js';
import { isCertificatePair, readCertificate, readSigner, type Signer } from '../formats/certificate.js';
import { type Crl, isSignedBy, REVOCATION_LISTS, readCrl } from '../formats/crl.js';
import { FINDINGS } from '../phrases/findings.js';
import { error, type Remark, warning } from './remark.js';

type Reading = [attribute: string, isSound: (value: Buffer) => unknown, what: Text];

const READINGS: Reading[] = [
  ['userCertificate', readCertificate, FINDINGS.aCertificate],
  ['cACertificate', readCertificate, FINDINGS.aCertificate],
  ['crossCertificatePair', isCertificatePair, FINDINGS.aPair],
  ...REVOCATION_LISTS.map((attribute): Reading => [attribute, readCrl, FINDINGS.aCrl]),
];

export function signersIn(attributes: Attributes): Signer[] {
  return attributes.values('cACertificate').flatMap((der) => readSigner(der) ?? []);
}

/** An error among the remarks keeps the whole record out. `atHand` are the certificates of other entries. */
export function pkiRemarks(attributes: Attributes, atHand: Signer[]): Remark[] {
  for (const [attribute, isSound, what] of READINGS) {
    const junk = attributes.values(attribute).find((value) => !isSound(value));
    if (junk)
      return [error((junk.includes('-----BEGIN') ? FINDINGS.isPem : FINDINGS.isJunk)({ attribute, what }))];
  }
  return REVOCATION_LISTS.flatMap((attribute) =>
    attributes.values(attribute).flatMap((der) => {
      const crl = readCrl(der);
      return (crl && listRemark(attribute, crl, signersIn(attributes), atHand)) ?? [];
    }),
  );
}

function listRemark(attribute: string, crl: Crl, own: Signer[], atHand: Signer[]): Remark | undefined {
  // A client would take a delta CRL in this place for the whole list.
  if (crl.isDelta && attribute !== 'deltaRevocationList')
    return error(FINDINGS.deltaMisplaced({ attribute }));
  const verdict = signatureOf(crl, [...own, ...atHand]);
  // A CA's own entry has the certificates of all its keys. For a CDP, that of a new key may yet come.
  const lacksOwnKey = verdict === 'other key' && own.some(({ name }) => name === crl.issuer);
  if (verdict === 'wrong' || lacksOwnKey) return error(FINDINGS.wrongSignature({ attribute }));
  if (verdict === 'other key') return warning(FINDINGS.unknownKey({ attribute }));
  return verdict === 'unknown algorithm' ? warning(FINDINGS.unknownAlgorithm({ attribute })) : undefined;
}

type Verdict = 'right' | 'wrong' | 'no certificate' | 'other key' | 'unknown algorithm';

export function signatureOf(crl: Crl, signers: Signer[]): Verdict {
  const named = signers.filter(({ name }) => name === crl.issuer);
  if (named.length === 0) return 'no certificate';
  const results = named.map((signer) => isSignedBy(crl, signer));
  if (results.includes(true)) return 'right';
  if (results.includes(undefined)) return 'unknown algorithm';
  return crl.keyId && named.every(({ keyId }) => keyId && keyId !== crl.keyId) ? 'other key' : 'wrong';
}
