import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { audit } from '../../../../functions/shared/balance/audit.js';
import { latestBalance } from '../../../../functions/shared/balance/balance.js';
import { sha256 } from '../../../../functions/shared/digest.js';
import { revise } from '../../../../functions/shared/ledger/items.js';
import { checkSeals, sealFindings } from '../../../../functions/shared/seals/check-seals.js';
import { coversOf } from '../../../../functions/shared/seals/protection.js';
import { SEALING_ID, SEALING_UPKEEP } from '../../../../functions/shared/seals/sealing.js';
import { pathToRoot, rootFrom, rootOf } from '../../../../functions/shared/seals/tree.js';
import { after, DAY, MINUTE } from '../../../../functions/shared/time.js';
import { withoutDetails } from '../../../../functions/shared/timelines/details.js';
import { allSeals, sealingServices, sealsOf } from '../../../support/sealing.js';
import { intercepted } from '../../../support/services.js';

const covered = async (services) =>
  (await sealsOf(services)).map(({ leaves }) => leaves.map(({ id, version }) => `${id}${version}`).join(' '));
const isDue = async ({ ledger, now }) => new Date((await ledger.get(SEALING_ID)).due.at) <= now();

test('in a tree of any size, the path of a leaf leads to the root from that leaf alone', () =>
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 20 }), fc.nat(), (size, any) => {
      const heads = Array.from({ length: size }, (_, index) => sha256(String(index)));
      const path = pathToRoot(heads, any % size);
      expect(heads.filter((head) => rootFrom(head, path) === rootOf(heads))).toEqual([heads[any % size]]);
    }),
  ));

describe('sealing', () => {
  test('each seal covers what was written since the last, and names it; a quiet day has none', async () => {
    const services = await sealingServices();
    await services.note('a', 'taken', 'Erika Mustermann');
    await services.note('b', 'taken');
    await services.nextDay();
    await services.ledger.commit(
      revise(await services.ledger.get(SEALING_ID), { events: [{ event: 'put off' }] }),
    );
    await services.nextDay();
    await services.note('a', 'done');
    await services.nextDay();

    const [first, second] = await sealsOf(services);
    expect(await covered(services)).toEqual(['a1 b1', 'a2']);
    expect(second).toMatchObject({ number: 2, from: first.before, previous: sha256(first.text) });
    expect(JSON.stringify([first, second])).not.toContain('Mustermann');
    expect(await isDue(services)).toBe(false);
  });

  test('it stays behind the clock, unless a sweep looks ahead', async () => {
    const services = await sealingServices();
    await services.note('a', 'taken');
    services.moveClock(11 * MINUTE);
    await services.note('b', 'taken');
    await services.step();
    expect(await covered(services)).toEqual(['a1']);
    await services.step();
    expect(await covered(services)).toEqual(['a1', 'b1']);
  });

  test('a step seals a bounded number of rows, and is due at once while more are left', async () => {
    const services = await sealingServices();
    for (const id of 'abcde') await services.note(id, 'taken');
    await services.nextDay(2);
    while (await isDue(services)) await services.step(2);
    expect(await covered(services)).toEqual(['a1 b1', 'c1 d1', 'e1']);
  });

  test('sealing that was put off in the table is made due again', async () => {
    const services = await sealingServices();
    await services.nextDay();
    const item = await services.ledger.get(SEALING_ID);
    expect(SEALING_UPKEEP.plan(services, item)).toBeUndefined();
    for (const dueAt of [null, after(services.now(), 30 * DAY)])
      expect(
        Date.parse(SEALING_UPKEEP.plan(services, revise(item, { dueAt }).item).item.due.at),
      ).toBeLessThanOrEqual(+services.now());
  });

  test('with a lock in the config, each file of a seal is written with it', async () => {
    const services = await sealingServices();
    const locks = [];
    services.config = { ...services.config, evidence: { lock: { days: 10, mode: 'compliance' } } };
    services.privateBucket = intercepted(services.privateBucket, 'writeOnce', (write, key, content, lock) => {
      locks.push([lock.mode, Math.round((lock.until - services.now()) / DAY)]);
      return write(key, content);
    });
    await services.note('a', 'taken');
    await services.nextDay();
    expect(locks).toEqual(Array(2).fill(['compliance', 10]));
  });
});

describe('the balance', () => {
  async function sealed() {
    const services = await sealingServices();
    for (const event of ['taken', 'printed', 'done']) await services.note('a', event, 'Erika Mustermann');
    await services.note('b', 'taken');
    await services.nextDay();
    const amiss = async () => {
      await audit(services);
      return (await latestBalance(services)).amiss.map(({ id, lacks }) => `${id} ${lacks}`);
    };
    return { services, amiss };
  }

  test('finds a backdated entry, and evidence finds entries that were removed from the end', async () => {
    const { services, amiss } = await sealed();
    const [row] = await services.timelines.rowsOf('b');
    await services.timelines.rewrite('b', [{ ...row, version: 9 }]);
    expect(await amiss()).toEqual(['b timeline']);

    const before = await services.timelines.rowsOf('a');
    await services.note('a', 'lost');
    await services.nextDay();
    expect((await coversOf(services, 'a', before)).map(({ holds }) => holds)).toEqual([true, false]);
  });

  test.each(
    Object.entries({
      'another time': (row) => ({ ...row, at: '2020-01-01T00:00:00.000Z' }),
      'another actor': (row) => ({ ...row, by: 'nobody' }),
      'another event': (row) => ({ ...row, events: [{ ...row.events[0], event: 'lost' }] }),
      'another detail': (row) => ({ ...row, events: [{ ...row.events[0], detail: 'Max' }] }),
      'a hash added': (row) => ({ ...row, events: [{ ...row.events[0], sha256: ['00'] }] }),
      'a row that cannot be read': (row) => ({ ...row, by: 7 }),
      'its last row gone': (row, index) => (index < 2 ? row : undefined),
      'a row gone from its middle': (row, index) => (index === 1 ? undefined : row),
      'no row left': () => undefined,
    }),
  )('finds a sealed timeline with %s, until it is put back', async (_, change) => {
    const { services, amiss } = await sealed();
    const putBack = services.tamper('a', change);
    expect([await amiss(), services.errors.length]).toEqual([['a timeline'], 1]);
    putBack();
    expect(await amiss()).toEqual([]);
  });

  test('has nothing against an erasure, or a later entry', async () => {
    const { services, amiss } = await sealed();
    await services.timelines.rewrite('a', (await services.timelines.rowsOf('a')).map(withoutDetails));
    await services.note('a', 'erased');
    expect(JSON.stringify(await services.rows())).not.toContain('Mustermann');
    expect(await amiss()).toEqual([]);
  });

  test('is not fooled by a later seal over the changed timeline', async () => {
    const { services, amiss } = await sealed();
    services.tamper('a', (row) => ({ ...row, by: 'nobody' }));
    await services.note('a', 'more');
    await services.nextDay();
    expect(await amiss()).toEqual(['a timeline']);
  });

  test('finds a seal that is gone, and one whose leaves were replaced', async () => {
    const { services, amiss } = await sealed();
    await services.note('c', 'taken');
    await services.nextDay();
    const [first, second] = await sealsOf(services);
    await services.privateBucket.erase('letters/seals/signed/00000001');
    await services.privateBucket.write(
      `letters/seals/leaves/${second.root}.json`,
      Buffer.from(JSON.stringify(first.leaves)),
    );
    expect(await allSeals(services)).toHaveLength(1);
    expect(await amiss()).toEqual(['seal-2 seal', 'seal-1 seal']);
  });

  test('goes on counting if the leaves of a seal are spoilt or gone, and names the seal', async () => {
    const { services, amiss } = await sealed();
    const key = `letters/seals/leaves/${(await sealsOf(services))[0].root}.json`;
    await services.privateBucket.write(key, Buffer.from('['));
    expect(await amiss()).toEqual(['seal-1 seal']);
    await services.privateBucket.erase(key);
    expect(await amiss()).toEqual(['seal-1 seal']);
  });

  test('reads a bounded number of timelines in a run, gets round to all, and keeps what it has found', async () => {
    const services = await sealingServices();
    for (const day of 'xyz') {
      for (let index = 10; index < 35; index++) await services.note(day + index, 'taken');
      await services.nextDay();
    }
    for (const id of ['x34', 'z10']) services.tamper(id, () => undefined);
    let reads = 0;
    const timelines = intercepted(services.timelines, 'rowsOf', (read, id) => ++reads && read(id));
    const found = [];
    for (let run = 0; run < 10; run++) {
      reads = 0;
      await checkSeals({ ...services, timelines }, 10);
      expect(reads).toBeLessThanOrEqual(22);
      found.push((await sealFindings(services)).map(({ id }) => id).sort());
    }
    expect([found[0], found[9]]).toEqual([['z10'], ['x34', 'z10']]);
  });
});
