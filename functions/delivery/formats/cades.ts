// The detached CMS signature in a PDF, with the attributes of the PAdES baseline and no others.
import { createHash } from 'node:crypto';
import * as cms from '@peculiar/asn1-cms';
import { OctetString } from '@peculiar/asn1-schema';
import { AlgorithmIdentifier } from '@peculiar/asn1-x509';
import { Integer, ObjectIdentifier } from 'asn1js';
import { SHA256_OID } from '../../shared/time-stamp.js';
import { der, framed, TAGS } from './der.js';
import type { SigningKey, TimeStamper } from './signature.js';
import { issuerSerialOf, parseCertificate } from './signing-certificate.js';

const ATTRIBUTES = {
  contentType: '1.2.840.113549.1.9.3',
  messageDigest: '1.2.840.113549.1.9.4',
  signingCertificateV2: '1.2.840.113549.1.9.16.2.47',
  timeStamp: '1.2.840.113549.1.9.16.2.14',
};
const WITH_RSA = new AlgorithmIdentifier({ algorithm: '1.2.840.113549.1.1.11', parameters: null });
const WITH_ECDSA = new AlgorithmIdentifier({ algorithm: '1.2.840.10045.4.3.2' });

const attribute = (attrType: string, value: Uint8Array): cms.Attribute =>
  new cms.Attribute({ attrType, attrValues: [new Uint8Array(value).buffer] });

/** Signs the content whose SHA-256 is `digest`. */
export async function cadesSignature(
  digest: Buffer,
  key: SigningKey,
  timeStamp?: TimeStamper,
): Promise<Buffer> {
  const certificate = parseCertificate(key.certificate);
  const hash = der(new OctetString(createHash('sha256').update(key.certificate.raw).digest()));
  const certificateIds = framed(TAGS.sequence, framed(TAGS.sequence, hash, issuerSerialOf(certificate)));
  // DER sorts a set by its members' bytes. These begin with their lengths, which rise in this order.
  const signedAttrs = [
    attribute(ATTRIBUTES.contentType, Buffer.from(new ObjectIdentifier({ value: cms.id_data }).toBER())),
    attribute(ATTRIBUTES.messageDigest, der(new OctetString(digest))),
    attribute(ATTRIBUTES.signingCertificateV2, Buffer.concat(framed(TAGS.sequence, certificateIds))),
  ];
  const value = await key.sign(Buffer.concat(framed(TAGS.set, signedAttrs.map(der))));
  const isRsa = key.certificate.publicKey.asymmetricKeyType === 'rsa';
  const signature = isRsa ? value : ecdsaInDer(value);

  const sha256 = new AlgorithmIdentifier({ algorithm: SHA256_OID });
  const { issuer, serialNumber } = certificate.tbsCertificate;
  const signer = new cms.SignerInfo({
    version: cms.CMSVersion.v1,
    sid: new cms.SignerIdentifier({
      issuerAndSerialNumber: new cms.IssuerAndSerialNumber({ issuer, serialNumber }),
    }),
    digestAlgorithm: sha256,
    signedAttrs,
    signatureAlgorithm: isRsa ? WITH_RSA : WITH_ECDSA,
    signature: new OctetString(signature),
    ...(timeStamp && { unsignedAttrs: [attribute(ATTRIBUTES.timeStamp, await timeStamp(signature))] }),
  });
  // The certificates go in as the bytes that they are, since one that is parsed and written again may differ from its hash.
  const certificates = [key.certificate, ...key.issuers].map(({ raw }) => raw).sort(Buffer.compare);
  const signedData = framed(
    TAGS.sequence,
    framed(TAGS.integer, Buffer.of(cms.CMSVersion.v1)),
    framed(TAGS.set, der(sha256)),
    der(new cms.EncapsulatedContentInfo({ eContentType: cms.id_data })),
    framed(TAGS.explicit0, certificates),
    framed(TAGS.set, der(signer)),
  );
  const type = Buffer.from(new ObjectIdentifier({ value: cms.id_signedData }).toBER());
  return Buffer.concat(framed(TAGS.sequence, type, framed(TAGS.explicit0, signedData)));
}

/** CMS wants r and s as a sequence of two integers. */
function ecdsaInDer(pair: Buffer): Buffer {
  const halves = [pair.subarray(0, pair.length / 2), pair.subarray(pair.length / 2)];
  const integers = halves.map((half) =>
    Buffer.from(Integer.fromBigInt(BigInt(`0x${half.toString('hex')}`)).toBER()),
  );
  return Buffer.concat(framed(TAGS.sequence, integers));
}
