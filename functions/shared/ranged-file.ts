import { buffer } from 'node:stream/consumers';
import type { Bucket, SeekableFile, StoredFile } from './storage.js';

// A ZIP's directory is at its end, and is read in many small pieces. That of 20,000 files takes about 2 MB.
const TAIL_BYTES = 4 * 1024 ** 2;

/** A file in a bucket, of which only the ranges are fetched that are read. Its end is fetched at once. */
export async function rangedFile(bucket: Bucket, file: StoredFile): Promise<SeekableFile> {
  const { size } = file;
  const fetch = (start: number, end: number): Promise<Buffer> => buffer(bucket.read(file, { start, end }));
  const tailStart = Math.max(0, size - TAIL_BYTES);
  const tail = await fetch(tailStart, size);
  return {
    size,
    async read(position, length, into) {
      const end = Math.min(position + length, size);
      if (end <= position) return Buffer.alloc(0);
      const bytes =
        position >= tailStart
          ? tail.subarray(position - tailStart, end - tailStart)
          : await fetch(position, end);
      return into ? into.subarray(0, bytes.copy(into)) : bytes;
    },
    stream: () => bucket.read(file),
  };
}
