import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bunzip2 } from '../../../../functions/letters/formats/bzip2.js';
import { fileWith } from '../../../support/files.js';
import { gnupg } from '../../../support/programs.js';

const { gpg } = gnupg();

/** What libbz2 makes of the content. GnuPG puts two bytes before it. */
function packed(content, level = 9) {
  const how = ['--compress-algo', 'bzip2', '--bzip2-compress-level', String(level)];
  const packet = gpg('--store', '--no-literal', ...how, '--output', '-', fileWith(content));
  expect(packet.toString('latin1', 2, 6)).toBe(`BZh${level}`);
  return packet.subarray(2);
}

async function* inChunks(bytes, size = 70_001) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}
const unpacked = (bytes) => buffer(bunzip2(inChunks(bytes)));

const runs = Buffer.concat(Array.from({ length: 600 }, (_, length) => Buffer.alloc(length, length % 3)));
// Each byte is half as frequent as the one before, so that the rare ones get long codes.
const skewed = Buffer.from(Array.from({ length: 400_000 }, () => Math.clz32(Math.random() * 2 ** 32)));

test.each([
  ['one byte', Buffer.from('x'), 9],
  ['four equal bytes at the end', Buffer.from('xyyyy'), 9],
  ['runs of each length', runs, 9],
  ['a short pattern many times', Buffer.alloc(250_000, 'abc'), 1],
  ['rare bytes', skewed, 9],
  ['noise in many small blocks', randomBytes(700_000), 1],
  ['more noise than is fetched at once', randomBytes(3_500_000), 9],
])('%s is unpacked', async (_, content, level) => {
  expect((await unpacked(packed(content, level))).equals(content)).toBe(true);
});

test('streams that follow each other are joined', async () => {
  const both = Buffer.concat([packed(Buffer.from('one, ')), packed(Buffer.from('two'), 1)]);
  expect(String(await unpacked(both))).toBe('one, two');
});

test('a block that stands for 40 MB comes in chunks of at most 512 KiB', async () => {
  const sizes = [];
  for await (const chunk of bunzip2(inChunks(packed(Buffer.alloc(40e6))))) sizes.push(chunk.length);
  expect(sizes.reduce((sum, size) => sum + size)).toBe(40e6);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(2 ** 19);
});

const content = Buffer.concat([randomBytes(300), runs.subarray(0, 3000)]);
const small = packed(content);

test('data that is cut off anywhere, or goes on after its end, is refused', async () => {
  for (let length = 0; length < small.length; length++)
    await expect(unpacked(small.subarray(0, length)), `cut at ${length}`).rejects.toThrow('bzip2: ');
  await expect(unpacked(Buffer.concat([small, Buffer.from('rest')]))).rejects.toThrow('bzip2: no header');
});

test('a block that is longer than the header allows is refused', async () => {
  const bytes = packed(randomBytes(150_000), 2);
  bytes.write('1', 3);
  await expect(unpacked(bytes)).rejects.toThrow('bzip2: block too long');
});

test('a changed byte gives a named error, unless it changes nothing of the content', () =>
  fc.assert(
    fc.asyncProperty(fc.nat(small.length - 1), fc.integer({ min: 1, max: 255 }), async (at, mask) => {
      const changed = small.map((byte, index) => (index === at ? byte ^ mask : byte));
      const result = await unpacked(changed).catch((error) => error);
      if (result instanceof Error) expect(result.message).toMatch(/^bzip2: /);
      else expect(result.equals(content)).toBe(true);
    }),
    { numRuns: 1000 },
  ));

test('thousands of tiny streams hold little memory while their bytes wait to be joined', async () => {
  let held = 0;
  const count = 3000;
  for await (const chunk of bunzip2(inChunks(Buffer.concat(Array(count).fill(packed(Buffer.from('x')))))))
    held += chunk.buffer.byteLength;
  expect(held / count).toBeLessThanOrEqual(Buffer.poolSize);
});
