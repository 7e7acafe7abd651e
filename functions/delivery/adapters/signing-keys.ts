import { createHash } from 'node:crypto';
import { GetPublicKeyCommand, KMSClient, SignCommand } from '@aws-sdk/client-kms';
import type { Config } from '../../shared/config/schema.js';
import type { Secrets } from '../../shared/storage.js';
import type { KeyGroup } from '../config/schema.js';
import type { SigningKey } from '../formats/signature.js';
import { kmsAlias } from '../rules/settings.js';
import { signingKeyFrom } from './pem-key.js';

export { signingKeyFrom };

/** A key group's RSA key, which never leaves KMS. */
export class KmsKey {
  private readonly KeyId: string;

  constructor(
    config: Config,
    keyGroup: string,
    private readonly client = new KMSClient(),
  ) {
    this.KeyId = kmsAlias(config, keyGroup);
  }

  readonly sign = async (data: Buffer): Promise<Buffer> => {
    const Message = createHash('sha256').update(data).digest();
    const command = new SignCommand({
      KeyId: this.KeyId,
      Message,
      MessageType: 'DIGEST',
      SigningAlgorithm: 'RSASSA_PKCS1_V1_5_SHA_256',
    });
    return Buffer.from((await this.client.send(command)).Signature ?? []);
  };

  /** The public key, as DER. */
  async publicKey(): Promise<Buffer> {
    const { PublicKey = [] } = await this.client.send(new GetPublicKeyCommand({ KeyId: this.KeyId }));
    return Buffer.from(PublicKey);
  }
}

export function signingKeys(config: Config, secrets: Secrets): (group: KeyGroup) => Promise<SigningKey> {
  return async ({ name, by, secret = '' }) => {
    const signer = by === 'kms' ? new KmsKey(config, name).sign : undefined;
    return signingKeyFrom(await secrets.read(secret), `the secret ${secret}`, signer);
  };
}
