// Spec 2.1.6: CMS EnvelopedData (RFC 5652) for one RSA certificate.
import { constants, createCipheriv, publicEncrypt, randomBytes, X509Certificate } from 'node:crypto';
import { IssuerAndSerialNumber, KeyTransRecipientInfo, RecipientIdentifier } from '@peculiar/asn1-cms';
import { AsnConvert, OctetString } from '@peculiar/asn1-schema';
import { AlgorithmIdentifier, Certificate } from '@peculiar/asn1-x509';
import { der, framed, TAGS } from './der.js';
import { base64Entity } from './multipart.js';

const CIPHERS = {
  'aes-256-cbc': { id: '2.16.840.1.101.3.4.1.42', keyBytes: 32, ivBytes: 16 },
  'des-ede3-cbc': { id: '1.2.840.113549.3.7', keyBytes: 24, ivBytes: 8 },
};
const [RSA, DATA, ENVELOPED_DATA] = ['1.2.840.113549.1.1.1', '2a864886f70d010701', '2a864886f70d010703'];

const oid = (hex: string): Buffer[] => framed(TAGS.oid, Buffer.from(hex, 'hex'));

/** Whether a certificate, in base64, has an RSA key and is valid now. */
export function isUsable(certificate: string | undefined, now: Date): boolean {
  try {
    const { publicKey, validFrom, validTo } = new X509Certificate(Buffer.from(certificate ?? '', 'base64'));
    return publicKey.asymmetricKeyType === 'rsa' && new Date(validFrom) <= now && now <= new Date(validTo);
  } catch {
    return false;
  }
}

export function encrypt(entity: Buffer, certificate: Buffer, cipherName: keyof typeof CIPHERS): Buffer {
  const { id, keyBytes, ivBytes } = CIPHERS[cipherName];
  const [key, iv] = [randomBytes(keyBytes), randomBytes(ivBytes)];
  // Some readers insist on the odd parity of a DES key.
  if (cipherName === 'des-ede3-cbc')
    key.set(key.map((byte) => byte ^ (byte.toString(2).split('1').length % 2)));
  const cipher = createCipheriv(cipherName, key, iv);

  const { issuer, serialNumber } = AsnConvert.parse(certificate, Certificate).tbsCertificate;
  const { publicKey } = new X509Certificate(certificate);
  const recipient = new KeyTransRecipientInfo({
    version: 0,
    rid: new RecipientIdentifier({
      issuerAndSerialNumber: new IssuerAndSerialNumber({ issuer, serialNumber }),
    }),
    keyEncryptionAlgorithm: new AlgorithmIdentifier({ algorithm: RSA, parameters: null }),
    encryptedKey: new OctetString(
      publicEncrypt({ key: publicKey, padding: constants.RSA_PKCS1_PADDING }, key),
    ),
  });
  const algorithm = new AlgorithmIdentifier({
    algorithm: id,
    parameters: AsnConvert.serialize(new OctetString(iv)),
  });
  const encrypted = framed(TAGS.implicit0, cipher.update(entity), cipher.final());
  const content = framed(TAGS.sequence, oid(DATA), der(algorithm), encrypted);
  const version = framed(TAGS.integer, Buffer.of(0));
  const enveloped = framed(TAGS.sequence, version, framed(TAGS.set, der(recipient)), content);
  const cms = Buffer.concat(framed(TAGS.sequence, oid(ENVELOPED_DATA), framed(TAGS.explicit0, enveloped)));
  return base64Entity(cms, 'application/pkcs7-mime; smime-type=enveloped-data; name=smime.p7m', 'smime.p7m');
}
