import { type KeyObject, X509Certificate } from 'node:crypto';
import { AsnConvert } from '@peculiar/asn1-schema';
import {
  Certificate,
  id_ce_subjectKeyIdentifier,
  type Name,
  SubjectKeyIdentifier,
} from '@peculiar/asn1-x509';
import { matchingForm } from '../../shared/dn.js';
import { elementsOf, TAGS } from './der.js';

export interface CertificateFacts {
  subject: string;
  fingerprint: string;
  validFrom: Date;
  validTo: Date;
}

/** Undefined unless the bytes are exactly one certificate in DER, as a directory must hold it. */
export function readCertificate(der: Buffer): CertificateFacts | undefined {
  try {
    const { raw, subject = '', fingerprint256, validFrom, validTo } = new X509Certificate(der);
    if (der[0] !== TAGS.sequence || raw.length !== der.length) return undefined;
    return {
      subject: subject.split('\n').reverse().join(', '),
      fingerprint: fingerprint256,
      validFrom: new Date(validFrom),
      validTo: new Date(validTo),
    };
  } catch {
    return undefined;
  }
}

/** Whether the bytes are a pair of cross certificates (RFC 4523), or a single one, as Windows stores it. */
export function isCertificatePair(der: Buffer): boolean {
  if (readCertificate(der)) return true;
  try {
    const halves = [...elementsOf(der)].flatMap((tagged) => [...elementsOf(tagged)]);
    return halves.length > 0 && halves.every(readCertificate);
  } catch {
    return false;
  }
}

/** What is needed of a CA's certificate to check a CRL. */
export interface Signer {
  name: string;
  keyId: string | undefined;
  key: KeyObject;
}

export function readSigner(der: Buffer): Signer | undefined {
  try {
    const { subject, extensions } = AsnConvert.parse(der, Certificate).tbsCertificate;
    const keyId = extensions?.find(({ extnID }) => extnID === id_ce_subjectKeyIdentifier)?.extnValue;
    return {
      name: comparableName(subject),
      keyId: keyId && Buffer.from(AsnConvert.parse(keyId, SubjectKeyIdentifier).buffer).toString('hex'),
      key: new X509Certificate(der).publicKey,
    };
  } catch {
    return undefined;
  }
}

/** A name in a form that does not depend on its types of string, which a CA's certificate and its CRLs may differ in. */
export function comparableName(name: Name): string {
  return JSON.stringify(
    Array.from(name, (rdn) =>
      Array.from(rdn, ({ type, value }) => `${type}=${matchingForm(String(value))}`).sort(),
    ),
  );
}
