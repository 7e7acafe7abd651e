import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Sweeper } from '../../localstack/sweeper.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function started(result = { inboxes: 0, items: 0 }) {
  const sweep = vi.fn(async () => result);
  const sweeper = new Sweeper(sweep);
  sweeper.resume();
  async function sweepsIn(seconds) {
    sweep.mockClear();
    await vi.advanceTimersByTimeAsync(seconds * 1000);
    return sweep.mock.calls.length;
  }
  return { sweeper, sweepsIn };
}

test('an idle exchange is swept three times a minute, and each second after a change', async () => {
  const { sweeper, sweepsIn } = started();
  expect(await sweepsIn(61)).toBe(3);

  sweeper.noteChange();
  expect(await sweepsIn(5)).toBe(5);

  await sweepsIn(60);
  expect(await sweepsIn(60)).toBe(3);
});

test('changes that follow each other closely do not put a sweep off', async () => {
  const { sweeper, sweepsIn } = started();
  const changes = setInterval(() => sweeper.noteChange(), 100);
  expect(await sweepsIn(3.5)).toBe(3);
  clearInterval(changes);
});

test('due items keep the pace up, and a file that only lies in an inbox does not', async () => {
  const [busy, waiting] = [started({ inboxes: 0, items: 1 }), started({ inboxes: 1, items: 0 })];
  await busy.sweepsIn(120);
  expect([await busy.sweepsIn(60), await waiting.sweepsIn(60)]).toEqual([60, 3]);
});

test('nothing is swept during a pause, whatever changes', async () => {
  const { sweeper, sweepsIn } = started();
  await sweeper.pause();
  sweeper.noteChange();
  expect(await sweepsIn(60)).toBe(0);
});
