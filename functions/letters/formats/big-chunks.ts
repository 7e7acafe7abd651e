import type { ByteStream } from '../../shared/storage.js';

// OpenPGP.js and the disk both need much less time with a few big chunks than with many small ones.
// Node writes up to this many bytes in one go.
export const CHUNK_BYTES = 512 * 1024;

/** Joins small chunks. One that is nearly big enough is passed on without a copy. */
export async function* inBigChunks(content: ByteStream): AsyncGenerator<Buffer> {
  let pending: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of content) {
    pending.push(chunk);
    size += chunk.length;
    if (size < CHUNK_BYTES / 2) continue;
    yield pending.length === 1 ? Buffer.from(chunk.buffer, chunk.byteOffset, size) : Buffer.concat(pending);
    [pending, size] = [[], 0];
  }
  if (size > 0) yield Buffer.concat(pending);
}
