import { expect, test, vi } from 'vitest';
import * as z from 'zod';
import { audit } from '../../../../functions/shared/balance/audit.js';
import {
  balances,
  latestBalance,
  takeBalance,
  totalsOf,
  updateBalance,
} from '../../../../functions/shared/balance/balance.js';
import { RECOUNT_UPKEEP, recountStep } from '../../../../functions/shared/balance/recount.js';
import { byState } from '../../../../functions/shared/ledger/index-attributes.js';
import { Kind } from '../../../../functions/shared/ledger/items.js';
import { after, DAY, HOUR } from '../../../../functions/shared/time.js';
import { runAfterHistory } from '../../../support/old-letters.js';
import { newServices } from '../../../support/services.js';

const things = new Kind({
  name: 'letter',
  states: { open: ['done'], done: ['open'] },
  data: z.object({}),
  summary: () => ({}),
  outcome: byState({ done: 'finished' }),
});

async function setUp() {
  const services = await newServices();
  const { ledger } = services;
  ledger.clock.now = services.now;
  const add = (id, daysAgo) =>
    ledger.commit(
      things.create(id, {
        state: 'open',
        data: {},
        receivedAt: after(services.now(), -daysAgo * DAY),
        events: [{ event: 'made' }],
      }),
    );
  return {
    services,
    add,
    /** One item for each of so many days, which have come to rest and are counted. */
    async history(days) {
      for (let day = 1; day <= days; day++) await add(`old-${day}`, day);
      services.moveClock(HOUR);
      await takeBalance(services);
      services.moveClock(HOUR);
    },
    finish: async (id) =>
      ledger.commit(things.advance(await ledger.get(id), { state: 'done', events: [{ event: 'done' }] })),
    /** Removes a row, and returns what puts it back. */
    lose(isWanted) {
      const rows = ledger.rows(isWanted);
      for (const { pk, sk } of rows) ledger.table.delete(`${pk}\n${sk}`);
      return () => ledger.putRows(rows);
    },
  };
}

const figuresOf = (balance) => totalsOf(balance).letter;

test('a run takes in what is new, and a change to an item of any age', async () => {
  const { services, add, history, finish } = await setUp();
  await history(100);
  await Promise.all([add('new', 0), add('backdated', 500), finish('old-3'), finish('old-90')]);
  const updated = await updateBalance(services);
  expect(figuresOf(updated)).toEqual({ received: 102, finished: 2, failed: 0, open: 100 });
  expect(updated.days).toEqual((await takeBalance(services)).days);
});

test('a run reads as many rows, in as many calls, whatever the number of old letters', async () => {
  const readsAfter = async (count) => {
    const services = await newServices();
    const run = await runAfterHistory(services, count);
    const { receipts: ledger } = services;
    const reads = [];
    for (const name of ['get', 'find', 'firstSince']) vi.spyOn(ledger, name);
    const entriesSince = ledger.entriesSince.bind(ledger);
    ledger.entriesSince = async function* (...range) {
      for await (const entries of entriesSince(...range)) {
        reads.push(entries.length);
        yield entries;
      }
    };
    expect(await run()).toBe(count + 20);
    return [reads, ...['get', 'find', 'firstSince'].map((name) => ledger[name].mock.calls.length)];
  };
  const few = await readsAfter(1000);
  expect([await readsAfter(10_000), few[0]]).toEqual([few, [20]]);
});

test('runs that cannot count all that has changed say up to when they are right, and catch up', async () => {
  const { services, history, finish } = await setUp();
  await history(6);
  const before = services.now().toISOString();
  for (let day = 1; day <= 6; day++) await finish(`old-${day}`);
  const runs = [];
  for (let run = 0; run < 4; run++) {
    services.moveClock(HOUR);
    const balance = await updateBalance(services, 4000);
    runs.push([figuresOf(balance).finished, balance.at <= before]);
  }
  expect(runs.slice(0, 2)).toEqual([
    [2, true],
    [4, true],
  ]);
  expect(runs[3]).toEqual([6, false]);
});

test('a balance of the first release is replaced over several runs', async () => {
  const { services, add } = await setUp();
  for (let day = 1; day <= 5; day++) await add(`old-${day}`, 40 * day);
  const days = { earlier: { letter: { received: 5, finished: 0, failed: 0, open: 5 } } };
  const data = { at: services.now().toISOString(), firstDay: '2020-01-01', days, amiss: [], lastHeard: {} };
  await services.ledger.commit(balances.create('balance', { state: 'counted', data }));
  const received = [];
  for (let run = 0; run < 4; run++) {
    services.moveClock(HOUR);
    received.push(figuresOf(await updateBalance(services, 4000)).received);
  }
  expect(received).toEqual([2, 4, 5, 5]);
});

test('the recount goes on over many steps, and finds a lost item and a lost receipt. The alarm ends when they are back', async () => {
  const { services, history, lose } = await setUp();
  const { ledger, errors } = services;
  await history(40);
  const restores = [
    lose(({ pk, sk }) => pk === 'item#old-35' && sk === 'item'),
    lose(({ pk, sk }) => pk.startsWith('receipts#') && sk.endsWith('#old-2')),
  ];
  await ledger.commit(RECOUNT_UPKEEP.plan(services, undefined));
  let steps = 0;
  do {
    await recountStep(services, await ledger.get('recount'), 8000);
    steps++;
  } while ((await ledger.get('recount')).data.from);
  await audit(services);
  expect([steps, errors.length]).toEqual([10, 1]);
  expect((await latestBalance(services)).amiss).toMatchObject([
    { id: 'old-35', lacks: 'item', day: 'earlier' },
    { id: 'old-2', lacks: 'receipt' },
  ]);

  for (const restore of restores) restore();
  await audit(services);
  expect([(await latestBalance(services)).amiss, errors.length]).toEqual([[], 1]);
});

test('a full count drops the sums of a day whose rows are all gone', async () => {
  const { services, history, lose } = await setUp();
  await history(3);
  lose(({ pk, sk }) => `${pk}${sk}`.includes('old-2'));
  expect(figuresOf(await takeBalance(services)).received).toBe(2);
});

test.each([
  ['row', ({ kind }) => kind === 'month-sums'],
  ['look-up key', ({ pk, id }) => pk.startsWith('key#') && id.startsWith('month-sums')],
])("a full count makes a month's sums anew whose %s is lost", async (_, isWanted) => {
  const { services, history, lose } = await setUp();
  await history(3);
  lose(isWanted);
  expect(figuresOf(await takeBalance(services)).received).toBe(3);
});

test.each([
  ['skips', 'America/Santiago', '2026-09-06T03:30:00Z', '2026-09-06T04:30:00Z'],
  ['repeats', 'America/Havana', '2026-11-01T04:30:00Z', '2026-11-01T05:30:00Z'],
])('each item is counted once where summer time %s midnight', async (_, timeZone, ...times) => {
  const { services } = await setUp();
  for (const time of times)
    await services.ledger.commit(
      things.create(time, { state: 'open', data: {}, receivedAt: new Date(time) }),
    );
  expect(
    figuresOf(await takeBalance({ ...services, config: { ...services.config, timeZone } })).received,
  ).toBe(2);
});
