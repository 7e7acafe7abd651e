import { beforeEach, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { Kind, revise } from '../../../../functions/shared/ledger/items.js';
import { after, DAY, HOUR, MINUTE } from '../../../../functions/shared/time.js';
import { sweep } from '../../../../functions/shared/work/sweep.js';
import { work } from '../../../../functions/shared/work/worker.js';
import { newServices } from '../../../support/services.js';

const tasks = new Kind({ name: 'task', states: { open: [] }, data: z.object({}), summary: () => ({}) });
const message = { id: 't', kind: 'task' };
const LEASE = 10 * MINUTE;
let services = null;

beforeEach(async () => {
  services = await newServices();
});
const dueIn = (milliseconds) =>
  services.ledger.commit(
    tasks.create('t', { state: 'open', data: {}, dueAt: after(services.now(), milliseconds) }),
  );

test('doubled messages run a step once, and again only when its lease has run out', async () => {
  await dueIn(0);
  const diesSilently = vi.fn(async () => undefined);

  await Promise.all([1, 2, 3].map(() => work(services, message, LEASE, diesSilently)));
  expect(diesSilently).toHaveBeenCalledTimes(1);

  services.moveClock(LEASE + 1);
  expect(await sweep(services, [], {})).toEqual({ inboxes: 0, items: 1 });
  await work(services, services.messages[0], LEASE, diesSilently);
  expect(diesSilently).toHaveBeenCalledTimes(2);
  expect(await services.ledger.timeline('t')).toMatchObject([{ event: 'interrupted' }]);
});

test('a failing step is put off for ever longer, up to an hour, and never given up', async () => {
  await dueIn(0);
  const waits = [];
  for (let attempt = 0; attempt < 8; attempt++) {
    await work(services, message, LEASE, () => Promise.reject(new Error('out of order')));
    waits.push(Math.round((Date.parse((await services.ledger.get('t')).due.at) - services.now()) / MINUTE));
    services.moveClock(DAY);
  }
  expect(waits).toEqual([1, 2, 4, 8, 16, 32, 60, 60]);
  expect((await services.ledger.timeline('t'))[0].detail).toBe('attempt 1: out of order');
});

test('a sweep as of a later time lets each deadline come once, and breaks no lease', async () => {
  await dueIn(7 * DAY);
  const remind = vi.fn((_, item) =>
    services.ledger.commit(tasks.advance(item, { dueAt: after(services.now(), 8 * DAY) })),
  );
  const asOf = after(services.now(), 30 * DAY).toISOString();
  await work(services, message, LEASE, remind);
  expect(remind).not.toHaveBeenCalled();

  await sweep(services, [], { asOf });
  for (const _ of [1, 2]) await work(services, services.messages[0], LEASE, remind);
  expect(remind).toHaveBeenCalledTimes(1);

  await sweep(services, [], { asOf });
  await work(services, services.messages[1], LEASE, async () => {
    await sweep(services, [], { asOf });
    await work(services, services.messages[2], LEASE, remind);
  });
  expect([services.messages.length, remind.mock.calls.length, services.errors]).toEqual([3, 1, []]);
});

test('a sweep as of another time is refused in production', async () => {
  const production = { ...services, config: { ...services.config, production: true } };
  await expect(sweep(production, [], { asOf: '2030-01-01T00:00:00Z' })).rejects.toThrow(
    'refused in production',
  );
});

test('an item of a kind that has no queue is set aside with an alarm, and the sweep goes on', async () => {
  const { ledger, messages, errors } = services;
  const others = Array.from({ length: 20 }, (_, index) => `other-${index}`);
  await dueIn(0);
  for (const id of others)
    await ledger.commit(
      revise({ id, kind: 'other', state: 'open', version: 0, data: {} }, { dueAt: new Date() }),
    );
  services.queues.hasQueueFor = (kind) => kind === 'other';

  expect(await sweep(services, [], {})).toEqual({ inboxes: 0, items: 20 });
  expect([messages.map(({ id }) => id).sort(), errors.length]).toEqual([others.sort(), 1]);
  expect([await ledger.listed('failing', 9), await ledger.timeline('t')]).toMatchObject([
    ['t'],
    [{ event: 'set aside' }],
  ]);

  services.queues.hasQueueFor = () => true;
  services.moveClock(HOUR);
  await sweep(services, [], {});
  expect(messages).toContainEqual({ id: 't', kind: 'task' });
});
