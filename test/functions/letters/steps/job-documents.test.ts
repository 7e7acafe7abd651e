import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { withJobDocuments } from '../../../../functions/letters/steps/production/job-documents.js';
import { diskScratch } from '../../../../functions/shared/adapters/disk-scratch.js';
import { infoZip } from '../../../support/programs.js';
import { intercepted, newServices } from '../../../support/services.js';

const SIZE = 400_000;
const files = Object.fromEntries(
  Array.from({ length: 50 }, (_, index) => [`${index}.pdf`, randomBytes(SIZE)]),
);
const archive = infoZip(files);

test.each([
  [
    'a few letters fetches their PDFs and the end of the archive',
    [49, 3, 20, 0, 39],
    4 * 1024 ** 2 + 6 * SIZE,
  ],
  ['most letters fetches the archive once', Array.from({ length: 30 }, (_, index) => index), archive.length],
])('a job with %s', async (_, numbers, mostBytes) => {
  const { privateBucket: bucket, ...services } = await newServices();
  await bucket.write('a.zip', archive);
  let fetched = 0;
  const privateBucket = intercepted(bucket, 'read', async function* (real, ...args) {
    for await (const chunk of real(...args)) {
      fetched += chunk.length;
      yield chunk;
    }
  });
  const letters = numbers.map((number) => ({ document: { name: `${number}.pdf`, size: SIZE } }));
  await withJobDocuments(
    { ...services, privateBucket, scratch: diskScratch },
    'a.zip',
    letters,
    async (entries) => {
      for (const { document } of letters)
        expect(
          (await entries.find(({ name }) => name === document.name).read()).equals(files[document.name]),
        ).toBe(true);
    },
  );
  expect(fetched).toBeLessThanOrEqual(mostBytes);
});
