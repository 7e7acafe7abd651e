import { randomBytes, randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { CreateBucketCommand, HeadObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { expect, test } from 'vitest';
import { S3Bucket } from '../../../../functions/shared/adapters/s3-bucket.js';
import { newBucket } from '../../../support/emulator.js';

test('a file too big for one copy request is copied in parts', async () => {
  const bucket = new S3Bucket((await newBucket()).name, undefined, 5 * 1024 * 1024);
  const content = randomBytes(11 * 1024 * 1024);
  await bucket.write('big', content);
  const [file] = await bucket.list('big');

  await bucket.copyFrom(bucket, file, 'copy');

  expect((await bucket.list('copy'))[0].etag).toMatch(/-3"$/);
  expect((await buffer(bucket.read('copy'))).equals(content)).toBe(true);
});

test('a file that is written with a lock has it, and cannot be erased', async () => {
  const [client, Bucket] = [new S3Client(), `test-${randomUUID()}`];
  await client.send(new CreateBucketCommand({ Bucket, ObjectLockEnabledForBucket: true }));
  const bucket = new S3Bucket(Bucket);
  const until = new Date('2100-01-01T00:00:00Z');

  await bucket.writeOnce('seal', Readable.from([Buffer.from('x')]), { mode: 'governance', until });

  expect(await client.send(new HeadObjectCommand({ Bucket, Key: 'seal' }))).toMatchObject({
    ObjectLockMode: 'GOVERNANCE',
    ObjectLockRetainUntilDate: until,
  });
  await expect(bucket.erase('seal')).rejects.toThrow();
  expect(await bucket.list('seal')).toHaveLength(1);
});
