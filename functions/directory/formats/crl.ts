// Certificate revocation lists (RFC 5280, section 5).
import { constants, verify } from 'node:crypto';
import * as rsa from '@peculiar/asn1-rsa';
import { AsnConvert } from '@peculiar/asn1-schema';
import * as x509 from '@peculiar/asn1-x509';
import { BerReader, BerWriter } from 'ldapts';
import { comparableName, type Signer } from './certificate.js';
import { elementsOf, TAGS } from './der.js';

export const REVOCATION_LISTS = [
  'certificateRevocationList',
  'authorityRevocationList',
  'deltaRevocationList',
];

export interface Crl {
  issuer: string;
  /** Which of the issuer's keys it is signed with, if it says. */
  keyId: string | undefined;
  /** Which certificates it covers: its issuing distribution point in hex, or empty for all. */
  scope: string;
  isDelta: boolean;
  number: bigint | undefined;
  thisUpdate: Date;
  nextUpdate: Date | undefined;
  signed: { content: Buffer; algorithm: x509.AlgorithmIdentifier; signature: Buffer };
}

// Several rules look at each CRL, and walking one of 10 MB takes a tenth of a second.
const read = new WeakMap<Buffer, Crl | undefined>();

/** Undefined unless the bytes are exactly one CRL in DER. */
export function readCrl(der: Buffer): Crl | undefined {
  try {
    if (!read.has(der)) read.set(der, parse(der));
  } catch {
    read.set(der, undefined);
  }
  return read.get(der);
}

function parse(der: Buffer): Crl {
  const [content, algorithm, signature, ...surplus] = elementsOf(der);
  if (der[0] !== TAGS.sequence || !content || !algorithm || !signature || surplus.length > 0)
    throw new RangeError('not three parts');
  const whole = sequenceOf([withoutEntries(content), algorithm, signature]);
  const { tbsCertList: head, ...outer } = AsnConvert.parse(whole, x509.CertificateList);
  const extension = (id: string): Buffer | undefined => {
    const value = head.crlExtensions?.find(({ extnID }) => extnID === id)?.extnValue;
    return value && Buffer.from(value.buffer);
  };
  const [key, number] = [x509.id_ce_authorityKeyIdentifier, x509.id_ce_cRLNumber].map(extension);
  const keyId = key && AsnConvert.parse(key, x509.AuthorityKeyIdentifier).keyIdentifier;
  const [thisUpdate, nextUpdate] = [head.thisUpdate.getTime(), head.nextUpdate?.getTime()];
  if (Number.isNaN(+thisUpdate + +(nextUpdate ?? 0))) throw new RangeError('no time');
  return {
    issuer: comparableName(head.issuer),
    keyId: keyId && Buffer.from(keyId.buffer).toString('hex'),
    scope: extension(x509.id_ce_issuingDistributionPoint)?.toString('hex') ?? '',
    isDelta: extension(x509.id_ce_deltaCRLIndicator) !== undefined,
    // A CRL number has up to 20 bytes, which no `number` holds.
    number: number && BigInt(`0x${new BerReader(number).readString(TAGS.integer, true)?.toString('hex')}`),
    thisUpdate,
    nextUpdate,
    signed: { content, algorithm: outer.signatureAlgorithm, signature: Buffer.from(outer.signature) },
  };
}

const isTime = (element?: Buffer): boolean =>
  [TAGS.utcTime, TAGS.generalizedTime].includes(element?.[0] ?? 0);

/** The signed part without its revoked certificates. They are only walked, as decoding them would take gigabytes. */
function withoutEntries(content: Buffer): Buffer {
  const fields = [...elementsOf(content)];
  const entries = fields.find((field, index) => field[0] === TAGS.sequence && isTime(fields[index - 1]));
  for (const entry of entries ? elementsOf(entries) : []) {
    const [serialNumber, date] = elementsOf(entry);
    if (serialNumber?.[0] !== TAGS.integer || !isTime(date)) throw new RangeError('no revoked certificate');
  }
  return sequenceOf(fields.filter((field) => field !== entries));
}

function sequenceOf(elements: Buffer[]): Buffer {
  const writer = new BerWriter();
  writer.writeBuffer(Buffer.concat(elements), TAGS.sequence);
  return writer.buffer;
}

const ECDSA_WITH_SHA2 = '1.2.840.10045.4.3';

/** The hash of each signature algorithm, and of each that RSASSA-PSS may name. EdDSA needs none. */
const HASHES: Record<string, string | null> = {
  [rsa.id_sha1WithRSAEncryption]: 'sha1',
  [rsa.id_sha224WithRSAEncryption]: 'sha224',
  [rsa.id_sha256WithRSAEncryption]: 'sha256',
  [rsa.id_sha384WithRSAEncryption]: 'sha384',
  [rsa.id_sha512WithRSAEncryption]: 'sha512',
  [rsa.id_sha1]: 'sha1',
  [rsa.id_sha224]: 'sha224',
  [rsa.id_sha256]: 'sha256',
  [rsa.id_sha384]: 'sha384',
  [rsa.id_sha512]: 'sha512',
  '1.2.840.10045.4.1': 'sha1',
  [`${ECDSA_WITH_SHA2}.1`]: 'sha224',
  [`${ECDSA_WITH_SHA2}.2`]: 'sha256',
  [`${ECDSA_WITH_SHA2}.3`]: 'sha384',
  [`${ECDSA_WITH_SHA2}.4`]: 'sha512',
  '1.3.101.112': null,
  '1.3.101.113': null,
};

/** Undefined if the CRL is signed with an algorithm that is not known here. */
export function isSignedBy({ signed }: Crl, { key }: Signer): boolean | undefined {
  const { algorithm, parameters } = signed.algorithm;
  try {
    const pss =
      algorithm === rsa.id_RSASSA_PSS && parameters && AsnConvert.parse(parameters, rsa.RsaSaPssParams);
    const hash = HASHES[pss ? pss.hashAlgorithm.algorithm : algorithm];
    if (hash === undefined) return undefined;
    const padding = pss && { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: pss.saltLength };
    return verify(hash, signed.content, { key, ...padding }, signed.signature);
  } catch {
    // OpenSSL throws if the key is of another type than the algorithm.
    return false;
  }
}
