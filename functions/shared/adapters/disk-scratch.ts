import { randomUUID } from 'node:crypto';
import { readSync } from 'node:fs';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ByteStream, Scratch, SeekableFile } from '../storage.js';

const CHUNK_BYTES = 1024 * 1024;

export const diskScratch: Scratch = async (content, use) => {
  const path = join(tmpdir(), `poststelle-${randomUUID()}`);
  const handle = await open(path, 'wx+', 0o600);
  try {
    // The open file is unlinked at once, so that decrypted content disappears with the process, even after a time-out.
    await unlink(path);
    await append(handle, content);
    return await use(seekable(handle, (await handle.stat()).size));
  } finally {
    await handle.close();
  }
};

/** Writes each chunk while the next is being made. */
async function append(handle: FileHandle, content: ByteStream): Promise<void> {
  let writing = Promise.resolve();
  for await (const chunk of content) {
    await writing;
    writing = handle.appendFile(chunk);
    // A failure is met at the next chunk, and must not end the process as unhandled before that.
    writing.catch(() => undefined);
  }
  await writing;
}

function seekable(handle: FileHandle, size: number): SeekableFile {
  const read = async (position: number, length: number, into?: Buffer): Promise<Buffer> => {
    const wanted = Math.max(0, Math.min(length, size - position));
    const buffer = into ?? Buffer.allocUnsafe(wanted);
    // The read is synchronous: a ZIP needs four small reads per file from the page cache, and the thread pool would
    // cost more than they do.
    return buffer.subarray(0, readSync(handle.fd, buffer, 0, wanted, position));
  };
  return {
    size,
    read,
    async *stream() {
      for (let position = 0; position < size; position += CHUNK_BYTES)
        yield await read(position, CHUNK_BYTES);
    },
  };
}
