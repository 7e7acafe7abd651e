export type ByteStream = AsyncIterable<Uint8Array>;

export interface StoredFile {
  key: string;
  size: number;
  etag: string;
  modifiedAt: string;
}

/** One write to a key, or its deletion. */
export interface FileVersion extends StoredFile {
  isDeletion: boolean;
}

/** A range of bytes that includes `start` and excludes `end`. */
export type ByteRange = Record<'start' | 'end', number>;

/** Keeps a file's version from being deleted before `until`. */
export interface FileLock {
  mode: 'governance' | 'compliance';
  until: Date;
}

/** A versioned store of files. A method that takes a `StoredFile` acts on exactly that content, never on a later upload. */
export interface Bucket {
  readonly name: string;
  list(prefix: string): Promise<StoredFile[]>;
  /** Throws a `ConflictError` if the given `StoredFile` was replaced or removed. */
  read(file: string | StoredFile, range?: ByteRange): ByteStream;
  write(key: string, content: Uint8Array | ByteStream): Promise<void>;
  /** Writes a file, unless one exists under this key. */
  writeOnce(key: string, content: ByteStream, lock?: FileLock): Promise<void>;
  /** Whether a file is there under this key, or was until somebody deleted it. */
  hasEverHeld(key: string): Promise<boolean>;
  /** Every version of every file whose key begins with `prefix`, also of those that were deleted. */
  history(prefix: string): Promise<FileVersion[]>;
  /** Deletes all that was written to a key after its first content. If that was deleted, it stays so. */
  eraseRepeats(key: string): Promise<void>;
  /** Deletes every version of every file whose key begins with `prefix`. */
  erase(prefix: string): Promise<void>;
  /** Deletes the versions of one key that were written up to `time`. Returns when the newest remaining one was written. */
  eraseUpTo(key: string, time: Date): Promise<Date | undefined>;
  /** Copies `file` from `source` to `key`. Throws a `ConflictError` if the file was replaced or removed. */
  copyFrom(source: Bucket, file: StoredFile, key: string): Promise<void>;
  /** Removes a file, unless it was replaced or removed since it was listed. */
  remove(file: StoredFile): Promise<void>;
}

/** A file that can be read in any order, as a ZIP must be. */
export interface SeekableFile {
  readonly size: number;
  /** Reads up to `length` bytes at `position`. With `into`, that buffer is reused and no new one is allocated. */
  read(position: number, length: number, into?: Buffer): Promise<Buffer>;
  stream(): ByteStream;
}

/** Holds content that is too big for memory while `use` runs. `use` runs only if the stream ended cleanly. */
export type Scratch = <T>(content: ByteStream, use: (file: SeekableFile) => Promise<T>) => Promise<T>;

export interface Secrets {
  /** Throws a `ConfigError` if there is no such secret. */
  read(name: string): Promise<string>;
}

/** Reads at most `limit` bytes of a stream, for files that should be small but that a partner could send at any size. */
export async function readHead(content: ByteStream, limit: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of content) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= limit) break;
  }
  return Buffer.concat(chunks).subarray(0, limit);
}
