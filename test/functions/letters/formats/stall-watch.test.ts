import { buffer } from 'node:stream/consumers';
import { afterEach, expect, test, vi } from 'vitest';
import { StallWatch } from '../../../../functions/letters/formats/stall-watch.js';

afterEach(() => vi.useRealTimers());

test('input that is slow to come is no stall', async () => {
  vi.useFakeTimers();
  async function* slow() {
    for (const text of ['a', 'b'])
      yield await new Promise((resolve) => setTimeout(resolve, 300_000, Buffer.from(text)));
  }
  const watch = new StallWatch();
  const read = buffer(watch.output(watch.input(slow())));
  await vi.advanceTimersByTimeAsync(700_000);
  expect(String(await read)).toBe('ab');
});
