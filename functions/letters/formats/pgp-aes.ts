// Decrypts the data of an integrity-protected packet of version 1 (RFC 9580, 5.13.1) with AES, as nearly all packages
// have it. It is hand-made because OpenPGP.js copies each byte four times and has OpenSSL do one block after the other,
// which takes 0.6 s for 100 MB: over a third of what a check may take beside gpg in docs/performance.md.
import { createCipheriv, createHash, timingSafeEqual } from 'node:crypto';
import type { ByteStream } from '../../shared/storage.js';
import { CHUNK_BYTES } from './big-chunks.js';

const BLOCK_BYTES = 16;
const PREFIX_BYTES = BLOCK_BYTES + 2;
const HASH_BYTES = 20;
// The data ends with the two bytes of a packet's header and the hash. So much is held back, in whole blocks.
const TRAILER_BYTES = 2 + HASH_BYTES;
const HELD_BYTES = 2 * BLOCK_BYTES;

/** Gives the packets within. Whether they were changed is known only at the end, where it throws if so. */
export async function* decryptAes(encrypted: ByteStream, key: Uint8Array): ByteStream {
  const cipher = createCipheriv(`aes-${key.length * 8}-ecb`, key, null).setAutoPadding(false);
  const hash = createHash('sha1');
  // The block before, which at first is zeros, and then what is not decrypted yet.
  const waiting = Buffer.alloc(BLOCK_BYTES + CHUNK_BYTES + HELD_BYTES);
  let end = BLOCK_BYTES;
  let start = PREFIX_BYTES;

  // In CFB mode, a block is masked with the encryption of the encrypted block before. So all masks can be made at once.
  const unmasked = (length: number): Buffer => {
    const masks = cipher.update(waiting.subarray(0, Math.ceil(length / BLOCK_BYTES) * BLOCK_BYTES));
    xor(wordsOf(masks), wordsOf(waiting.subarray(BLOCK_BYTES)));
    return masks.subarray(0, length);
  };

  for await (const chunk of encrypted) {
    for (let taken = 0; taken < chunk.length; ) {
      const part = chunk.subarray(taken, taken + waiting.length - end);
      waiting.set(part, end);
      taken += part.length;
      end += part.length;
      if (end < waiting.length) break;
      const plain = unmasked(CHUNK_BYTES);
      hash.update(plain);
      waiting.copyWithin(0, CHUNK_BYTES);
      end -= CHUNK_BYTES;
      yield plain.subarray(start);
      start = 0;
    }
  }

  const last = unmasked(end - BLOCK_BYTES);
  const isIntact =
    last.length >= start + TRAILER_BYTES &&
    timingSafeEqual(hash.update(last.subarray(0, -HASH_BYTES)).digest(), last.subarray(-HASH_BYTES));
  if (!isIntact) throw new Error('Modification detected.');
  yield last.subarray(start, -TRAILER_BYTES);
}

const wordsOf = ({ buffer, byteOffset, length }: Buffer): Int32Array =>
  new Int32Array(buffer, byteOffset, length / Int32Array.BYTES_PER_ELEMENT);

function xor(target: Int32Array, other: Int32Array): void {
  for (let at = 0; at < target.length; at++) target[at] = (target[at] ?? 0) ^ (other[at] ?? 0);
}
