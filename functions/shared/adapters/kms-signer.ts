import { createHash, createPublicKey } from 'node:crypto';
import { evidenceKeyAlias } from '../config/names.js';
import type { Config } from '../config/schema.js';
import type { Signer } from '../seals/signer.js';

// Every function is handed a signer and few use it, so the SDK's client is imported on first use.
const kms = () => import('@aws-sdk/client-kms');

export function kmsSigner(config: Config): Signer {
  const KeyId = evidenceKeyAlias(config);
  return {
    async sign(data) {
      const { KMSClient, SignCommand } = await kms();
      const command = new SignCommand({
        KeyId,
        Message: createHash('sha256').update(data).digest(),
        MessageType: 'DIGEST',
        SigningAlgorithm: 'RSASSA_PKCS1_V1_5_SHA_256',
      });
      return Buffer.from((await new KMSClient().send(command)).Signature ?? []);
    },

    async publicKey() {
      const { KMSClient, GetPublicKeyCommand } = await kms();
      const { PublicKey = [] } = await new KMSClient().send(new GetPublicKeyCommand({ KeyId }));
      const key = createPublicKey({ key: Buffer.from(PublicKey), format: 'der', type: 'spki' });
      return String(key.export({ type: 'spki', format: 'pem' }));
    },
  };
}
