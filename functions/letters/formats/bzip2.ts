// Unpacks bzip2. It is hand-made because the decoder in OpenPGP.js takes 28 s for 100 MB, and gpg 8 s. The
// builds of libbz2 for WebAssembly do not stream, and need the unpacked size in advance.
import type { ByteStream } from '../../shared/storage.js';
import { CHUNK_BYTES, inBigChunks } from './big-chunks.js';
import { BitReader, damaged, MOST_PACKED_BYTES, readBlock } from './bzip2-block.js';

const STREAM_MARK = 0x425a68;
const BLOCK_MARK = 0x3141_5926_5359;
const END_MARK = 0x1772_4538_5090;
const BYTES_FOR_A_LEVEL = 100_000;
const LONGEST_RUN = 255;

/** Throws if the data is damaged or cut off. Several streams may follow each other. */
export async function* bunzip2(packed: ByteStream): ByteStream {
  const chunks = inBigChunks(packed);
  const bits = new BitReader();
  const mostRoom = new Uint32Array(9 * BYTES_FOR_A_LEVEL);
  // A block is read without waiting, so as much is fetched as it can take up.
  const fetchBlock = async (): Promise<void> => {
    const more: Uint8Array[] = [];
    for (let size = bits.bytesLeft; size < MOST_PACKED_BYTES; ) {
      const next = await chunks.next();
      if (next.done) break;
      more.push(next.value);
      size += next.value.length;
    }
    bits.append(more);
  };
  try {
    await fetchBlock();
    do {
      const level = bits.read(24) === STREAM_MARK ? bits.read(8) - '0'.charCodeAt(0) : 0;
      if (level < 1 || level > 9) throw damaged('no header');
      const room = mostRoom.subarray(0, level * BYTES_FOR_A_LEVEL);
      for (let total = 0; ; ) {
        const mark = bits.read(24) * 2 ** 24 + bits.read(24);
        const checksum = (bits.read(16) << 16) | bits.read(16);
        if (mark === END_MARK && checksum === total) break;
        if (mark !== BLOCK_MARK) throw damaged(mark === END_MARK ? 'wrong checksum' : 'no block');
        yield* expanded(readBlock(bits, room), checksum);
        total = ((total << 1) | (total >>> 31)) ^ checksum;
        await fetchBlock();
      }
      bits.skipToByte();
      await fetchBlock();
    } while (bits.bytesLeft > 0);
  } finally {
    await chunks.return(undefined);
  }
}

/** In a block, four equal bytes are followed by the number of further ones. So 900 KB may stand for 46 MB. */
function* expanded(block: Uint8Array, checksum: number): Iterable<Uint8Array> {
  let crc = -1;
  for (let at = 0; at < block.length; ) {
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, (block.length + 2) * (LONGEST_RUN + 4)));
    const [next, size] = expand(block, at, chunk);
    at = next;
    crc = crcOf(chunk.subarray(0, size), crc);
    if (at >= block.length && ~crc !== checksum) throw damaged('wrong checksum');
    yield chunk.subarray(0, size);
  }
}

/** Stops at the block's end, or after a run when the chunk is nearly full. Gives where it is in both. */
function expand(block: Uint8Array, start: number, chunk: Uint8Array): [at: number, size: number] {
  const full = chunk.length - LONGEST_RUN - 4;
  let at = start;
  let size = 0;
  while (at < block.length && size < full) {
    const byte = block[at++] ?? 0;
    let run = 1;
    chunk[size++] = byte;
    for (; run < 4 && block[at] === byte; run++, at++) chunk[size++] = byte;
    if (run < 4) continue;
    const more = block[at++] ?? 0;
    chunk.fill(byte, size, size + more);
    size += more;
  }
  return [at, size];
}

// bzip2's CRC-32 takes the bits in the opposite order to zlib's.
const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 24;
  for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc < 0 ? 0x04c11db7 : 0);
  return crc;
});

function crcOf(bytes: Uint8Array, before: number): number {
  let crc = before;
  for (let at = 0; at < bytes.length; at++)
    crc = (crc << 8) ^ (CRC_TABLE[(crc >>> 24) ^ (bytes[at] ?? 0)] ?? 0);
  return crc;
}
