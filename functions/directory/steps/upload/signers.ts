import type { ByteStream } from '../../../shared/storage.js';
import type { Signer } from '../../formats/certificate.js';
import { attributesOf, readLdif } from '../../formats/ldif.js';
import { signersIn } from '../../rules/pki-values.js';
import { authoritiesIn } from '../authorities.js';
import type { Directory } from '../services.js';
import type { UploadContext } from './batches.js';

export async function signersInFile(content: ByteStream): Promise<Signer[]> {
  const signers: Signer[] = [];
  for await (const record of readLdif(content)) signers.push(...signersIn(attributesOf(record)));
  return signers;
}

/**
 * Adds the CA certificates that a file's CRLs are checked with: its own, and those that the directory has within its
 * root. Any other is another domain's, which must have no say.
 */
export async function withSigners(
  context: UploadContext,
  directory: Directory,
  read: () => ByteStream,
): Promise<UploadContext> {
  const { file, target, inactiveBefore } = context;
  if (file.name.type !== 'CA' || inactiveBefore) return context;
  const signers = await signersInFile(read());
  const root = target.place(file.root, 'CA');
  for await (const { attributes } of authoritiesIn(directory, target, [root], ['cACertificate']))
    signers.push(...signersIn(attributes));
  return { ...context, signers };
}
