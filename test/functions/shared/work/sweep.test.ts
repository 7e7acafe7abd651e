import { expect, test } from 'vitest';
import * as z from 'zod';
import { Kind } from '../../../../functions/shared/ledger/items.js';
import { after, MINUTE } from '../../../../functions/shared/time.js';
import { beginPause, endPause } from '../../../../functions/shared/work/pauses.js';
import { commitAndWake } from '../../../../functions/shared/work/services.js';
import { sweep } from '../../../../functions/shared/work/sweep.js';
import { ITEMS_PER_SWEEP } from '../../../../functions/shared/work/sweep-items.js';
import { work } from '../../../../functions/shared/work/worker.js';
import { intercepted, newServices } from '../../../support/services.js';

const tasks = new Kind({
  name: 'task',
  states: { open: [] },
  data: z.object({ partner: z.string() }),
  summary: () => ({}),
  partners: ({ partner }) => [partner],
});

/** Services with one queue, which only `workOff` takes messages from. */
async function setUp() {
  const services = await newServices();
  const [queue, done, sent] = [[], [], new Map()];
  services.queues.hasBacklog = async () => queue.length > 0;
  services.queues.send = async (messages) => {
    for (const message of messages) {
      queue.push(message);
      sent.set(message.id, (sent.get(message.id) ?? 0) + 1);
    }
  };
  const finish = (_, item) => {
    done.push(item.id);
    return services.ledger.commit(tasks.advance(item, { dueAt: null }));
  };
  return {
    services,
    queue,
    done,
    /** The different numbers of messages that items have got. */
    messagesPerItem: () => [...new Set(sent.values())].sort(),
    async add(partner, count, { wake = true } = {}) {
      for (let index = 0; index < count; index++) {
        const change = tasks.create(`${partner}-${index}`, {
          state: 'open',
          data: { partner },
          dueAt: services.now(),
        });
        await (wake ? commitAndWake(services, change) : services.ledger.commit(change));
      }
    },
    async sweeps(minutes) {
      const results = [];
      for (let minute = 0; minute < minutes; minute++) {
        services.moveClock(MINUTE);
        results.push(await sweep(services, [], {}));
      }
      return results;
    },
    async workOff() {
      for (const message of queue.splice(0)) await work(services, message, MINUTE, finish);
    },
    pause: (partner) => beginPause(services, { partner, since: '', reason: 'a test' }),
  };
}

test.each([true, false])(
  'an item that waits in its queue gets two messages in all (woken: %s)',
  async (wake) => {
    const { add, sweeps, workOff, messagesPerItem, done } = await setUp();
    await add('a', 50, { wake });
    await sweeps(30);
    await workOff();
    expect(await sweeps(1)).toEqual([{ inboxes: 0, items: 0 }]);
    expect([messagesPerItem(), done.length]).toEqual([[2], 50]);
  },
);

test.each(['a', undefined])(
  'a paused item gets its first message, and one when the pause ends (%s)',
  async (partner) => {
    const { services, add, sweeps, workOff, pause, messagesPerItem, done } = await setUp();
    await pause(partner);
    await add('a', 50);
    await workOff();
    expect((await sweeps(30)).at(-1)).toEqual({ inboxes: 0, items: 0 });
    await sweep(services, [], { asOf: after(services.now(), MINUTE).toISOString() });
    expect([messagesPerItem(), done]).toEqual([[1], []]);

    await endPause(services, partner, 'over');
    await sweeps(30);
    await workOff();
    expect([messagesPerItem(), done.length]).toEqual([[2], 50]);
  },
);

test('sweeps that overlap send one message between them when a pause ends', async () => {
  const { services, add, sweeps, workOff, pause, messagesPerItem, done } = await setUp();
  await pause('a');
  await add('a', 250);
  await workOff();
  await sweeps(1);
  await endPause(services, 'a', 'over');
  const results = await Promise.all([1, 2, 3].map(() => sweep(services, [], {})));
  await workOff();
  expect([messagesPerItem(), done.length]).toEqual([[2], 250]);
  expect(results.filter(({ items, hasMore }) => items < 250 && !hasMore)).toEqual([]);
});

test("when the exchange's pause ends, a partner's own still holds its items", async () => {
  const { services, add, sweeps, workOff, pause, done } = await setUp();
  await pause(undefined);
  await pause('a');
  await add('a', 2, { wake: false });
  await add('b', 2, { wake: false });
  await sweeps(1);
  await endPause(services, undefined, 'over');
  expect(await sweeps(1)).toEqual([{ inboxes: 0, items: 2 }]);
  await workOff();
  expect(done.sort()).toEqual(['b-0', 'b-1']);
});

test('work whose message a pause has dropped is sent again at its end, while others keep the queue busy', async () => {
  const { services, add, sweeps, workOff, pause, queue } = await setUp();
  await add('a', 1);
  await sweeps(2);
  await pause('a');
  await workOff();
  await add('b', 1);
  await sweeps(2);
  await endPause(services, 'a', 'over');
  await sweeps(5);
  expect(queue.map(({ id }) => id)).toEqual(['b-0', 'b-0', 'a-0']);
});

test('lost messages are made up for once the queue is empty', async () => {
  const { add, sweeps, workOff, queue, done } = await setUp();
  await add('a', 5);
  expect((await sweeps(3)).at(-1)).toEqual({ inboxes: 0, items: 0, hasMore: true });
  queue.length = 0;
  await sweeps(3);
  expect(queue.length).toBe(5);
  await workOff();
  expect(done.length).toBe(5);
});

test.each([
  ['queues', 'send'],
  ['dueIndex', 'label'],
])(
  'after a failure of %s.%s, the next sweep sends the items, though the queue is busy',
  async (port, method) => {
    const { services, add, sweeps, queue } = await setUp();
    await add('a', 1);
    await sweeps(1);
    await add('b', 3, { wake: false });
    let hasFailed = false;
    services[port] = intercepted(services[port], method, async (real, what, ...rest) => {
      if (hasFailed || ![what].flat().some(({ id }) => id === 'b-1')) return real(what, ...rest);
      hasFailed = true;
      throw new Error('throttled');
    });
    await expect(sweeps(1)).rejects.toThrow('throttled');
    await sweeps(3);
    expect(queue.map(({ id }) => id).sort()).toEqual(['a-0', 'a-0', 'b-0', 'b-1', 'b-2']);
  },
);

test('waiting items get no further message when the first of them moves on while the sweep reads', async () => {
  const { services, add, sweeps, messagesPerItem } = await setUp();
  const { ledger } = services;
  await add('a', 50);
  await sweeps(1);
  services.dueIndex = intercepted(services.dueIndex, 'groupsDueBy', async (real, ...args) => {
    const groups = await real(...args);
    const first = await ledger.get(groups[0].items[0].id);
    await ledger.commit(tasks.advance(first, { data: { partner: 'b' }, dueAt: null }));
    return groups;
  });
  expect(await sweeps(1)).toEqual([{ inboxes: 0, items: 0, hasMore: true }]);
  expect(messagesPerItem()).toEqual([2]);
});

test("a sweep is bounded, and one partner's backlog keeps no other waiting", async () => {
  const { services, add, sweeps, pause, queue, messagesPerItem } = await setUp();
  const backlog = 3 * ITEMS_PER_SWEEP;
  let mostRead = 0;
  services.ledger = intercepted(services.ledger, 'getMany', (real, ids) => {
    mostRead = Math.max(mostRead, ids.length);
    return real(ids);
  });
  await pause('a');
  await add('a', backlog, { wake: false });
  services.moveClock(1);
  await add('b', 1, { wake: false });
  await sweeps(1);
  expect(queue.splice(0)).toEqual([{ id: 'b-0', kind: 'task', partner: 'b' }]);
  await services.ledger.commit(tasks.advance(await services.ledger.get('b-0'), { dueAt: null }));
  expect((await sweeps(4)).at(-1)).toEqual({ inboxes: 0, items: 0 });

  await endPause(services, 'a', 'over');
  await add('c', 1, { wake: false });
  expect(await sweeps(1)).toEqual([{ inboxes: 0, items: ITEMS_PER_SWEEP, hasMore: true }]);
  expect(queue).toContainEqual({ id: 'c-0', kind: 'task', partner: 'c' });
  await sweeps(4);
  expect(new Set(queue.map(({ id }) => id)).size).toBe(backlog + 1);
  expect([messagesPerItem(), mostRead]).toEqual([[1, 2], ITEMS_PER_SWEEP]);
});
