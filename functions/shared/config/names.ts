import type { Config } from './schema.js';

export function stackName(config: Config, part: string): string {
  return `${config.name}-${config.stage}-${part}`;
}

export function secretId(config: Config, name: string): string {
  return `${config.name}/${config.stage}/${name}`;
}

/** Where a partner's folder lies in the exchange bucket. */
export function folderPrefix(exchange: string, folder: string): string {
  return `${exchange}/${folder}/`;
}

export function hasSftpServer(config: Config): boolean {
  return config.sftp.enabled ?? config.production;
}

export function usesKms({ kms, production }: Config): boolean {
  return kms.enabled ?? (production || kms.keyArn !== undefined);
}

/** The KMS key that signs seals and evidence. */
export function evidenceKeyAlias(config: Config): string {
  return `alias/${stackName(config, 'core')}/evidence`;
}
