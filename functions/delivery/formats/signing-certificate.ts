// What a seal says of its certificate.
import type { X509Certificate } from 'node:crypto';
import { AsnConvert } from '@peculiar/asn1-schema';
import { Certificate, GeneralName, GeneralNames } from '@peculiar/asn1-x509';
import type { Text } from '../../shared/phrases/phrase.js';
import { SEAL } from '../phrases/seal.js';
import { der, framed, TAGS } from './der.js';

export const VERWALTUNGSEIGENSCHAFT = '1.2.40.0.10.1.1.1';
const NAME_PARTS = { commonName: '2.5.4.3', organization: '2.5.4.10', title: '2.5.4.12' };

export const parseCertificate = ({ raw }: X509Certificate): Certificate => AsnConvert.parse(raw, Certificate);

/** § 19 (1) E-GovG wants an attribute in the certificate. Undefined if it is there, whatever its value. */
export function whyNoAmtssignatur(certificate: X509Certificate): Text | undefined {
  const { extensions } = parseCertificate(certificate).tbsCertificate;
  return extensions?.some(({ extnID }) => extnID === VERWALTUNGSEIGENSCHAFT)
    ? undefined
    : SEAL.noAttribute({ oid: VERWALTUNGSEIGENSCHAFT });
}

/** The title and the common name. A seal's certificate may have no common name, and then its organisation stands in. */
export function signerName(certificate: X509Certificate): string {
  const subject = [...parseCertificate(certificate).tbsCertificate.subject].flatMap((part) => [...part]);
  const part = (oid: string) => subject.find(({ type }) => type === oid)?.value.toString();
  const name = part(NAME_PARTS.commonName) ?? part(NAME_PARTS.organization);
  return name
    ? [part(NAME_PARTS.title), name].filter(Boolean).join(' ')
    : subject.map(({ value }) => value).join(', ');
}

/** The IssuerSerial of RFC 5035, in DER. @peculiar/asn1-ess is not used, since it fails on a serial number of the usual length. */
export function issuerSerialOf({ tbsCertificate: { issuer, serialNumber } }: Certificate): Buffer {
  const names = new GeneralNames([new GeneralName({ directoryName: issuer })]);
  return Buffer.concat(framed(TAGS.sequence, der(names), framed(TAGS.integer, Buffer.from(serialNumber))));
}
