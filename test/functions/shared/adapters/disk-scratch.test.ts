import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { diskScratch } from '../../../../functions/shared/adapters/disk-scratch.js';
import { streamOf } from '../../../support/files.js';

const content = randomBytes(9_000_001);

test('the file is whole when it is used, though it is written beside the making of its chunks', async () => {
  const read = await diskScratch(streamOf(content, 100_003), (file) => buffer(file.stream()));
  expect(read.equals(content)).toBe(true);
});

test('an error of the content is passed on as it is, and the file is not used', async () => {
  const failure = new Error('cut off');
  async function* breaking() {
    yield* streamOf(content);
    throw failure;
  }
  await expect(diskScratch(breaking(), () => expect.unreachable())).rejects.toBe(failure);
});
