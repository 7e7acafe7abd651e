import { createPublicKey, verify } from 'node:crypto';
import { sha256 } from '../digest.js';

/** The stage's key for seals and evidence. */
export interface Signer {
  /** RSASSA-PKCS1-v1_5 with SHA-256, which is what `openssl dgst -sha256 -verify` expects. */
  sign(data: Buffer): Promise<Buffer>;
  /** In PEM. */
  publicKey(): Promise<string>;
}

/** Resolves to the token that a time-stamp authority gives for `data`. */
export type TimeStamper = (data: Buffer) => Promise<Buffer>;

/** The SHA-256 of a public key in DER. `pem` may also be a certificate. Throws if it is neither. */
export function fingerprintOf(pem: string | Buffer): string {
  return sha256(createPublicKey(pem).export({ type: 'spki', format: 'der' }));
}

export function isSignedBy(pem: string | Buffer, data: Buffer, signature: Buffer): boolean {
  try {
    return verify('sha256', data, pem, signature);
  } catch {
    // What is no key has signed nothing.
    return false;
  }
}
