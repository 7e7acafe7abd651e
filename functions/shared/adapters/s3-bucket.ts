import { Readable } from 'node:stream';
import {
  type _Object,
  CompleteMultipartUploadCommand,
  CopyObjectCommand,
  CreateMultipartUploadCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectVersionsCommand,
  type PutObjectCommandInput,
  paginateListObjectsV2,
  S3Client,
  S3ServiceException,
  UploadPartCopyCommand,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import pMap from 'p-map';
import { ConflictError } from '../errors.js';
import type { Bucket, ByteRange, ByteStream, FileLock, FileVersion, StoredFile } from '../storage.js';

// S3 copies at most 5 GB in one request.
const COPY_PART_BYTES = 2 * 1024 ** 3;

const LOCK_MODES = { governance: 'GOVERNANCE', compliance: 'COMPLIANCE' } as const;

interface Version extends FileVersion {
  versionId: string | undefined;
}

export class S3Bucket implements Bucket {
  constructor(
    readonly name: string,
    private readonly client = new S3Client(),
    private readonly copyPartBytes = COPY_PART_BYTES,
  ) {}

  async list(prefix: string): Promise<StoredFile[]> {
    const files: StoredFile[] = [];
    const pages = paginateListObjectsV2({ client: this.client }, { Bucket: this.name, Prefix: prefix });
    for await (const { Contents = [] } of pages) files.push(...Contents.map(storedFile));
    return files;
  }

  async *read(file: string | StoredFile, range?: ByteRange): ByteStream {
    const target = typeof file === 'string' ? { Key: file } : { Key: file.key, IfMatch: file.etag };
    const Range = range && `bytes=${range.start}-${range.end - 1}`;
    const request = this.client.send(new GetObjectCommand({ Bucket: this.name, ...target, Range }));
    const { Body } = await (typeof file === 'string' ? request : request.catch(asConflict));
    if (!(Body instanceof Readable)) throw new TypeError('S3 answered without a body');
    yield* Body;
  }

  async write(key: string, content: Uint8Array | ByteStream): Promise<void> {
    await this.upload({ Key: key }, content);
  }

  async writeOnce(key: string, content: ByteStream, lock?: FileLock): Promise<void> {
    const locked = lock && { ObjectLockMode: LOCK_MODES[lock.mode], ObjectLockRetainUntilDate: lock.until };
    await this.upload({ Key: key, IfNoneMatch: '*', ...locked }, content).catch((error: unknown) => {
      if (!(error instanceof S3ServiceException && error.name === 'PreconditionFailed')) throw error;
    });
  }

  async hasEverHeld(key: string): Promise<boolean> {
    const { Versions = [], DeleteMarkers = [] } = await this.client.send(
      new ListObjectVersionsCommand({ Bucket: this.name, Prefix: key, MaxKeys: 1 }),
    );
    return [...Versions, ...DeleteMarkers].some(({ Key }) => Key === key);
  }

  async erase(prefix: string): Promise<void> {
    for (const version of await this.history(prefix)) await this.deleteVersion(version);
  }

  async eraseUpTo(key: string, time: Date): Promise<Date | undefined> {
    const versions = (await this.history(key)).filter((version) => version.key === key);
    const later = versions.filter(({ isDeletion, modifiedAt }) => !isDeletion && new Date(modifiedAt) > time);
    // While a later version stays, the delete markers stay too: without its marker, a deleted file would reappear.
    const expired = versions.filter((one) => later.length === 0 || (!one.isDeletion && !later.includes(one)));
    for (const version of expired) await this.deleteVersion(version);
    return later[0] && new Date(later[0].modifiedAt);
  }

  async eraseRepeats(key: string): Promise<void> {
    const written = (await this.history(key)).filter((version) => version.key === key && !version.isDeletion);
    for (const version of written.slice(0, -1)) await this.deleteVersion(version);
  }

  /** Each key's newest version is first. Delete markers come last, so that erasing in this order never makes a deleted file reappear. */
  async history(Prefix: string): Promise<Version[]> {
    const found: Version[] = [];
    let marker = {};
    for (let hasMore = true; hasMore; ) {
      const page = await this.client.send(
        new ListObjectVersionsCommand({ Bucket: this.name, Prefix, ...marker }),
      );
      for (const [list = [], isDeletion] of [
        [page.Versions, false],
        [page.DeleteMarkers, true],
      ] as const)
        for (const entry of list)
          found.push({ ...storedFile(entry), versionId: entry.VersionId, isDeletion });
      marker = { KeyMarker: page.NextKeyMarker, VersionIdMarker: page.NextVersionIdMarker };
      hasMore = Boolean(page.IsTruncated);
    }
    return found.sort((a, b) => Number(a.isDeletion) - Number(b.isDeletion));
  }

  private async deleteVersion({ key, versionId }: Version): Promise<void> {
    await this.client.send(new DeleteObjectCommand({ Bucket: this.name, Key: key, VersionId: versionId }));
  }

  private async upload(
    target: Omit<PutObjectCommandInput, 'Bucket' | 'Body'>,
    content: Uint8Array | ByteStream,
  ): Promise<void> {
    const Body = content instanceof Uint8Array ? content : Readable.from(content, { objectMode: false });
    await new Upload({ client: this.client, params: { Bucket: this.name, ...target, Body } }).done();
  }

  async copyFrom(source: Bucket, file: StoredFile, key: string): Promise<void> {
    const target = { Bucket: this.name, Key: key };
    const origin = {
      CopySource: [source.name, ...file.key.split('/')].map(encodeURIComponent).join('/'),
      CopySourceIfMatch: file.etag,
    };
    if (file.size <= this.copyPartBytes) {
      // The partner's tags, annotations and metadata are not copied: we do not need them, and the first two take further rights.
      const fresh = {
        TaggingDirective: 'REPLACE',
        MetadataDirective: 'REPLACE',
        AnnotationDirective: 'EXCLUDE',
      } as const;
      await this.client.send(new CopyObjectCommand({ ...target, ...origin, ...fresh })).catch(asConflict);
      return;
    }
    const { UploadId } = await this.client.send(new CreateMultipartUploadCommand(target));
    const copyPart = async (index: number) => {
      const start = index * this.copyPartBytes;
      const CopySourceRange = `bytes=${start}-${Math.min(start + this.copyPartBytes, file.size) - 1}`;
      const part = { ...target, ...origin, UploadId, PartNumber: index + 1, CopySourceRange };
      const { CopyPartResult } = await this.client.send(new UploadPartCopyCommand(part)).catch(asConflict);
      return { PartNumber: part.PartNumber, ETag: CopyPartResult?.ETag };
    };
    const indexes = Array(Math.ceil(file.size / this.copyPartBytes)).keys();
    const Parts = await pMap(indexes, copyPart, { concurrency: 8 });
    await this.client.send(
      new CompleteMultipartUploadCommand({ ...target, UploadId, MultipartUpload: { Parts } }),
    );
  }

  async remove(file: StoredFile): Promise<void> {
    const target = { Bucket: this.name, Key: file.key };
    const unchanged = { ...target, IfMatch: file.etag };
    try {
      await this.client.send(new DeleteObjectCommand(unchanged)).catch(async (error: unknown) => {
        if (!(error instanceof S3ServiceException && error.name === 'NotImplemented')) throw error;
        // LocalStack has no conditional delete. An upload between these two requests is hidden, and stays as a version.
        await this.client.send(new HeadObjectCommand(unchanged));
        await this.client.send(new DeleteObjectCommand(target));
      });
    } catch (error) {
      if (!wasReplacedOrRemoved(error)) throw error;
    }
  }
}

function storedFile({ Key = '', Size = 0, ETag = '', LastModified = new Date(0) }: _Object): StoredFile {
  return { key: Key, size: Size, etag: ETag, modifiedAt: LastModified.toISOString() };
}

function wasReplacedOrRemoved(error: unknown): boolean {
  if (!(error instanceof S3ServiceException)) return false;
  // The answer to a HEAD request has no body, and so a failed condition has only its status.
  const names = ['ConditionalRequestConflict', 'NoSuchKey', 'NotFound'];
  return error.$metadata.httpStatusCode === 412 || names.includes(error.name);
}

function asConflict(cause: unknown): never {
  throw wasReplacedOrRemoved(cause)
    ? new ConflictError('the file was replaced or removed', { cause })
    : cause;
}
