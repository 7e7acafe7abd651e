// Gives OpenPGP.js quicker ways through a streamed message. It has no setting for them, so this module wraps its methods, and its version is pinned.
// Keys, signatures, the order of packets and the limit on the unpacked size are still checked by the library.
import { pipeline, Readable } from 'node:stream';
import { ReadableStream } from 'node:stream/web';
import { createInflate, createInflateRaw } from 'node:zlib';
import * as openpgp from 'openpgp';
import type { ByteStream } from '../../shared/storage.js';
import { CHUNK_BYTES, inBigChunks } from './big-chunks.js';
import { bunzip2 } from './bzip2.js';
import { decryptAes } from './pgp-aes.js';

const { enums, CompressedDataPacket, LiteralDataPacket, SymEncryptedIntegrityProtectedDataPacket } = openpgp;

/** Replaces a method of one of the library's classes. `replacement` gets the object, the original and the arguments. */
function wrap<Self, Given extends unknown[]>(
  { prototype }: { prototype: object },
  method: string,
  replacement: (self: Self, original: (...given: Given) => unknown, ...given: Given) => unknown,
): void {
  const original: (...given: Given) => unknown = Reflect.get(prototype, method);
  Reflect.set(prototype, method, function (this: Self, ...given: Given) {
    return replacement(this, original.bind(this), ...given);
  });
}

// GnuPG writes a compressed or piped message in parts of 8 KB, and each layer spends more time on a part than on its bytes.
wrap<unknown, [data: unknown, format: unknown]>(LiteralDataPacket, 'setBytes', (_, setBytes, data, format) =>
  setBytes(data instanceof ReadableStream ? ReadableStream.from(inBigChunks(data)) : data, format),
);

// The library's DecompressionStream gives small chunks, and takes thousands before it pushes back.
const ZLIB_OPTIONS = { chunkSize: CHUNK_BYTES, rejectGarbageAfterEnd: true };

const inflating = (create: typeof createInflate) =>
  async function* (packed: ByteStream): ByteStream {
    // Any error is thrown where the last stream is read.
    yield* pipeline(inBigChunks(packed), create(ZLIB_OPTIONS), () => undefined);
  };

/** The library refuses an unknown method without reading the packet, and then waits for ever if that is big. */
const refusing = (method: number) => (packed: ByteStream) =>
  Readable.from(packed).map(() => Promise.reject(new Error(`unknown compression ${method}`)));

const UNPACKERS = new Map<number, (packed: ByteStream) => ByteStream>([
  [enums.compression.uncompressed, (packed) => packed],
  [enums.compression.zip, inflating(createInflateRaw)],
  [enums.compression.zlib, inflating(createInflate)],
  [enums.compression.bzip2, bunzip2],
]);

wrap<{ algorithm: number; compressed: unknown }, [config: unknown]>(
  CompressedDataPacket,
  'decompress',
  (packet, decompress, config) => {
    const unpack = UNPACKERS.get(packet.algorithm) ?? refusing(packet.algorithm);
    if (packet.compressed instanceof ReadableStream) {
      packet.compressed = ReadableStream.from(unpack(packet.compressed));
      packet.algorithm = enums.compression.uncompressed;
    }
    return decompress(config);
  },
);

const AES_KEY_BYTES = new Map([
  [enums.symmetric.aes128, 16],
  [enums.symmetric.aes192, 24],
  [enums.symmetric.aes256, 32],
]);
const decryptedByUs = new WeakSet<object>();

wrap<
  { version: number; encrypted: unknown; packets: unknown },
  [cipher: openpgp.enums.symmetric, key: Uint8Array, config: openpgp.Config]
>(SymEncryptedIntegrityProtectedDataPacket, 'decrypt', async (packet, decrypt, cipher, key, config) => {
  const isAes = packet.version === 1 && AES_KEY_BYTES.get(cipher) === key.length;
  if (!isAes || !config.allowUnauthenticatedStream || !(packet.encrypted instanceof ReadableStream))
    return decrypt(cipher, key, config);
  // The library tries each session key that it has found, and then cancels the copy that is left.
  const [encrypted, copy] = packet.encrypted.tee();
  packet.encrypted = copy;
  const binaryMessage = ReadableStream.from(decryptAes(encrypted, key));
  decryptedByUs.add(binaryMessage);
  packet.packets = (await openpgp.readMessage({ binaryMessage, config })).packets;
  return true;
});

const PACKETS_WITHIN = {
  [enums.packet.literalData]: LiteralDataPacket,
  [enums.packet.compressedData]: CompressedDataPacket,
  [enums.packet.onePassSignature]: openpgp.OnePassSignaturePacket,
  [enums.packet.signature]: openpgp.SignaturePacket,
};

// What we have decrypted is read as the library reads its own: only those packets are allowed, and a fault in them is
// reported only if the integrity check passes, so that the error tells nothing about a changed message's content.
wrap<unknown, [bytes: object, allowed: unknown, config: unknown, grammar: unknown, delaysErrors: boolean]>(
  openpgp.PacketList,
  'read',
  (_, read, bytes, allowed, config, grammar, delaysErrors) =>
    decryptedByUs.has(bytes)
      ? read(bytes, PACKETS_WITHIN, config, grammar, true)
      : read(bytes, allowed, config, grammar, delaysErrors),
);
