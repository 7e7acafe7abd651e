import type { ByteStream } from '../../shared/storage.js';

// OpenPGP.js and the disk both need much less time with a few big chunks than with many small ones.
// Node writes up to this many bytes in one go.
export const CHUNK_BYTES = 512 * 1024;

const MOST_WASTE = 128;

/** Joins small chunks. One that is nearly big enough is passed on without a copy. */
export async function* inBigChunks(content: ByteStream): AsyncGenerator<Buffer> {
  let pending: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of content) {
    // A view keeps its whole buffer alive, so many tiny ones could take any amount of memory.
    pending.push(chunk.buffer.byteLength > MOST_WASTE * chunk.length ? new Uint8Array(chunk) : chunk);
    size += chunk.length;
    if (size < CHUNK_BYTES / 2) continue;
    yield pending.length === 1 ? Buffer.from(chunk.buffer, chunk.byteOffset, size) : Buffer.concat(pending);
    [pending, size] = [[], 0];
  }
  if (size > 0) yield Buffer.concat(pending);
}
