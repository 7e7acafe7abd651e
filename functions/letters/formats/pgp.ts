import { ReadableStream } from 'node:stream/web';
import * as openpgp from 'openpgp';
import { InputError, messageOf, PoststelleError } from '../../shared/errors.js';
import { pastLimit } from '../../shared/limits.js';
import { COMMON } from '../../shared/phrases/common.js';
import type { Text } from '../../shared/phrases/phrase.js';
import type { ByteStream } from '../../shared/storage.js';
import { excerpt } from '../../shared/text.js';
import { after, MINUTE } from '../../shared/time.js';
import { FINDINGS } from '../phrases/findings.js';
import { inBigChunks } from './big-chunks.js';
import { enforce, LIMITS } from './limits.js';
import { watchCiphers, withAnyCipher } from './pgp-ciphers.js';
import './pgp-packets.js';
import { requireSignature } from './pgp-signature.js';
import { StallWatch } from './stall-watch.js';

const ARMOR_START = '-----BEGIN PGP MESSAGE-----';

// A signature must not seem to come from the future because the partner's clock is fast.
const CLOCK_SKEW = 120 * MINUTE;

type Message = Awaited<ReturnType<typeof readMessage>>;

export interface Decryption {
  keys: openpgp.PrivateKey[];
  allowLegacy: boolean;
  /** If given, the message must be signed with one of these keys. */
  signers?: openpgp.Key[] | undefined;
}

/**
 * Decrypts a message, binary or armored. Its integrity and its signature are known only at the end:
 * use nothing of the output unless the stream ends without an error.
 */
export async function* decrypt(
  encrypted: ByteStream,
  { keys, allowLegacy, signers }: Decryption,
): ByteStream {
  const config = {
    allowUnauthenticatedStream: true,
    allowUnauthenticatedMessages: allowLegacy,
    allowInsecureDecryptionWithSigningKeys: allowLegacy,
    allowMissingKeyFlags: true,
    allowInsecureVerificationWithReformattedKeys: true,
    enableParsingV5Entities: true,
    maxDecompressedMessageSize: LIMITS.unpackedBytes.most,
  };
  const watch = new StallWatch();
  // An error in reading the input is not the partner's fault, and must not be reported as a damaged message.
  let readFailure: unknown;
  async function* input(): AsyncGenerator<Buffer> {
    try {
      yield* watch.input(inBigChunks(encrypted));
    } catch (error) {
      readFailure = error;
      throw error;
    }
  }
  let message: Message | undefined;
  let lackingCipher: ReturnType<typeof watchCiphers> | undefined;
  try {
    message = await watch.wait(readMessage(input(), config));
    lackingCipher = watchCiphers(message.packets);
    const decrypting = openpgp.decrypt({
      message,
      decryptionKeys: keys.map(withAnyCipher),
      verificationKeys: signers ?? [],
      date: after(new Date(), CLOCK_SKEW),
      format: 'binary',
      config,
    });
    const { data, signatures } = await watch.wait(decrypting);
    let size = 0;
    for await (const chunk of inBigChunks(watch.output(data as ByteStream))) {
      size += chunk.length;
      enforce(LIMITS.unpackedBytes, size, FINDINGS.theDecryptedPackage);
      yield chunk;
    }
    if (signers) await requireSignature(signatures, signers);
  } catch (error) {
    throw readFailure ?? lackingCipher?.() ?? (await explain(error, message, keys));
  }
}

async function readMessage(chunks: AsyncGenerator<Buffer>, config: openpgp.PartialConfig) {
  const { value: first } = await chunks.next();
  if (!(first instanceof Buffer)) throw new InputError(COMMON.empty);
  if (first.toString('latin1', 0, 2) === 'PK') throw new InputError(FINDINGS.plainZip);
  const armorAt = first.subarray(0, 1024).indexOf(ARMOR_START);
  async function* whole<T>(convert: (chunk: Buffer) => T): AsyncGenerator<T> {
    yield convert(first.subarray(Math.max(armorAt, 0)));
    for await (const chunk of chunks) yield convert(chunk);
  }
  return armorAt < 0
    ? openpgp.readMessage({ binaryMessage: ReadableStream.from(whole((chunk) => chunk)), config })
    : openpgp.readMessage({
        armoredMessage: ReadableStream.from(whole((chunk) => chunk.toString('latin1'))),
        config,
      });
}

async function explain(
  error: unknown,
  message: Message | undefined,
  keys: openpgp.PrivateKey[],
): Promise<unknown> {
  if (error instanceof PoststelleError) return error;
  const reason = messageOf(error);
  if (/Maximum decompressed/.test(reason))
    return pastLimit(LIMITS.unpackedBytes, FINDINGS.theDecryptedPackage);
  const refusal = (text: Text): InputError => new InputError(text, { cause: error });
  if (!message) return refusal(FINDINGS.noPgp);
  if (/not authenticated/.test(reason)) return refusal(FINDINGS.noIntegrity);

  const recipients = message.getEncryptionKeyIDs();
  const ours = recipients.filter(
    (id) => id.toHex() === '0'.repeat(16) || keys.some((key) => key.getKeys(id).length > 0),
  );
  const names = (ids: openpgp.KeyID[]): string => ids.map((id) => id.toHex().toUpperCase()).join(', ');
  if (recipients.length === 0) return refusal(FINDINGS.noPublicKey);
  if (ours.length === 0) return refusal(FINDINGS.foreignKey({ keys: excerpt(names(recipients), 200) }));
  if (/No decryption key packets/.test(reason)) {
    return refusal(FINDINGS.signOnlyKey({ keys: names(ours) }));
  }
  return refusal(FINDINGS.undecryptable({ cause: excerpt(reason, 120) }));
}

/** Encrypts a file without PGP compression, because the BfJ's reader may expect a literal packet. */
export async function encrypt(
  content: ByteStream,
  key: openpgp.Key,
  fileName: string,
  signer?: openpgp.PrivateKey,
): Promise<ByteStream> {
  const message = await openpgp.createMessage({
    binary: ReadableStream.from(inBigChunks(content)),
    filename: fileName,
  });
  const config = { preferredCompressionAlgorithm: openpgp.enums.compression.uncompressed };
  const keys = { encryptionKeys: key, signingKeys: signer ?? [] };
  return (await openpgp.encrypt({ message, ...keys, format: 'binary', config })) as ByteStream;
}
