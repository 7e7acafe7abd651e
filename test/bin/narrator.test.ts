import { expect, test, vi } from 'vitest';
import { Narrator } from '../../bin/demo/narrator.js';

test('a later tour is told after the one before it, without the waits that are over by then', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
  let endSecond = (_?: unknown) => undefined;
  const secondIsOver = new Promise((resolve) => (endSecond = resolve));
  const first = new Narrator().tell(async (narrator) => {
    await narrator.wait('the second', secondIsOver);
    narrator.print('first');
  });

  await new Narrator(first).tell(async (narrator) => {
    await narrator.wait('little', Promise.resolve());
    narrator.print('second');
    endSecond();
  });

  expect(log.mock.calls.flat()).toEqual(['  … waiting for the second', 'first', 'second']);
});

test('a failure in what is shown later fails its tour', async () => {
  const told = new Narrator().tell(async (narrator) =>
    narrator.show(() => Promise.reject(new Error('invalid'))),
  );
  await expect(told).rejects.toThrow('invalid');
});
