import { generateKeyPairSync, sign } from 'node:crypto';

/** Signs as the key in KMS does. The key is made on first use, since most tests sign nothing. */
export function newSigner() {
  let pair: { publicKey; privateKey };
  const keys = () => (pair ??= generateKeyPairSync('rsa', { modulusLength: 2048 }));
  return {
    sign: async (data) => sign('sha256', data, keys().privateKey),
    publicKey: async () => keys().publicKey.export({ type: 'spki', format: 'pem' }),
  };
}

export const SIGNER = newSigner();
