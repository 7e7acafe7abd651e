import { createPrivateKey, sign, verify, X509Certificate } from 'node:crypto';
import { ConfigError, messageOf } from '../../shared/errors.js';
import type { SigningKey } from '../formats/signature.js';

const XMLDSIG_ENCODING = { dsaEncoding: 'ieee-p1363' } as const;

/** `pem` has the certificate, and the private key unless `signer` is given. Each signature is verified before it is used. */
export function signingKeyFrom(pem: string, what: string, signer?: SigningKey['sign']): SigningKey {
  try {
    const certificate = new X509Certificate(pem);
    const now = new Date();
    if (new Date(certificate.validFrom) > now || new Date(certificate.validTo) < now)
      throw new Error('its certificate is not valid today');
    if (!['rsa', 'ec'].includes(certificate.publicKey.asymmetricKeyType ?? ''))
      throw new Error('its key is neither RSA nor ECDSA');
    const [, ...issuers] = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
    const key = signer ? undefined : createPrivateKey(pem);
    return {
      certificate,
      issuers: issuers.map((one) => new X509Certificate(one)),
      async sign(data) {
        const signature = key ? sign('sha256', data, { key, ...XMLDSIG_ENCODING }) : await signer?.(data);
        if (
          signature &&
          verify('sha256', data, { key: certificate.publicKey, ...XMLDSIG_ENCODING }, signature)
        )
          return signature;
        throw new ConfigError(`the certificate in ${what} is not that of the key`);
      },
    };
  } catch (cause) {
    throw new ConfigError(`${what} cannot be used to sign: ${messageOf(cause)}`, { cause });
  }
}
