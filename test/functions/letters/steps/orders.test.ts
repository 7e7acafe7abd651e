import { expect, onTestFinished, test } from 'vitest';
import { procedureOf } from '../../../../functions/letters/rules/inboxes.js';
import { releasePackage } from '../../../../functions/letters/steps/operator/held.js';
import { settleDay } from '../../../../functions/letters/steps/operator/settle-day.js';
import { usageIn } from '../../../../functions/letters/steps/operator/usage.js';
import { cancelResult, orderCancel } from '../../../../functions/letters/steps/orders/cancel.js';
import { carryOutOrder } from '../../../../functions/letters/steps/orders/carry-out.js';
import { importResult, orderImport } from '../../../../functions/letters/steps/orders/import.js';
import { orderReprint, reprintResult } from '../../../../functions/letters/steps/orders/reprint.js';
import { takeBalance, totalsOf } from '../../../../functions/shared/balance/balance.js';
import { requestBatch } from '../../../../functions/shared/batches/series.js';
import { revise } from '../../../../functions/shared/ledger/items.js';
import { showItem } from '../../../../functions/shared/ledger/search.js';
import { resultOf } from '../../../../functions/shared/orders/give.js';
import { localDay, timeStamp } from '../../../../functions/shared/time.js';
import { beginPause } from '../../../../functions/shared/work/pauses.js';
import { openLetters } from '../../../faults/flows/letters-world.js';
import { newWorld } from '../../../faults/world.js';
import { bfjPackage, letter } from '../../../support/packages.js';
import { infoZip } from '../../../support/programs.js';
import { carrierDay, carrierFiles, flnField, numberOf, scanOf } from '../../../support/scans.js';

const SID = 1_000_000_001;
const today = (daysOn = 0) => localDay(new Date(), 'Europe/Berlin', daysOn);

async function gateway(trouble?) {
  const world = await openLetters((setting) => newWorld(setting, trouble));
  onTestFinished(world.close);
  const { services } = world;
  const given = async (order, shape) => {
    const id = await order;
    await world.settle();
    return resultOf(services, id, shape);
  };
  const sidsIn = async (pattern) => (await world.listed(pattern)).map(({ sid }) => Number(sid));
  return {
    ...world,
    item: (id) => services.ledger.get(id),
    reprint: (targets, reason = 'jam') => given(orderReprint(services, targets, reason), reprintResult),
    cancel: (targets, isUnprinted?) =>
      given(orderCancel(services, targets, 'recalled', isUnprinted), cancelResult),
    report: (...rows) => world.drop('print/status/s.csv', ['id;status;time', ...rows].join('\n')),
    copies: () => sidsIn(/franking/),
    pulled: () => sidsIn(/recalls.*csv$/),
    statusRows: () =>
      world.opened(/DKV2BFJ.*gpg$/).map(([, table]) =>
        table
          .toString('latin1')
          .split('\r\n')
          .slice(1, -1)
          .map((line) => line.split('\t')),
      ),
    async returned(...scans) {
      await world.drop('carrier/EHUG/s.zip', infoZip(carrierFiles(scans)));
      return services.ledger.get((await services.ledger.find(numberOf(scans[0]), 1))[0]);
    },
    async pzuRecords() {
      await requestBatch(services, { type: 'pzu', owner: 'EHUG' }, { wake: true });
      await world.settle();
      const tables = world.opened(/PZU_.*gpg$/).filter(([name]) => name.endsWith('.FLN'));
      return tables.map(([, table]) => table.toString('latin1'));
    },
  };
}

async function produced(rows, trouble?) {
  const [way, parcel] = [await gateway(trouble), bfjPackage(rows)];
  await way.send(parcel);
  return { ...way, name: parcel.name, ids: rows.map((_, index) => `${parcel.name}-0000${index + 1}`) };
}

test('reprints of a package, a job and a SID that are given at once, for different reasons, make one new copy of each letter', async () => {
  const way = await produced([letter(), letter(), letter()]);
  const targets = [way.name, `JOB_EHUG_${SID}`, String(SID + 1), way.name];
  const ids = await Promise.all(
    targets.map((target, index) => orderReprint(way.services, [target], `reason ${index}`)),
  );
  await Promise.all(ids.map(async (id) => carryOutOrder(way.services, await way.item(id))));
  await way.settle();

  expect([(await way.copies()).length, (await way.pulled()).sort()]).toEqual([6, [SID, SID + 1, SID + 2]]);
  const results = await Promise.all(ids.map((id) => resultOf(way.services, id, reprintResult)));
  expect(results.flatMap(({ jobs }) => jobs).reduce((sum, { letters }) => sum + letters, 0)).toBe(3);
});

test('an order that is given before a reprint is made, and carried out after it, leaves the new copy alone', async () => {
  const way = await produced([letter()]);
  const late = await orderReprint(way.services, [way.name], 'the other operator');
  const item = await way.item(late);
  await way.services.ledger.commit(revise(item, { dueAt: null }));
  await way.reprint([way.name]);
  await carryOutOrder(way.services, item);

  expect(await resultOf(way.services, late, reprintResult)).toEqual({ jobs: [], unaffected: [way.name] });
});

test('the same reprint again prints nothing, unless the new copy has failed; another reason or the new SID does', async () => {
  const way = await produced([letter()]);
  const made = async (...args) => (await way.reprint(...args)).jobs.length;
  expect([await made(way.ids), await made(way.ids)]).toEqual([1, 0]);
  await way.report(`${SID + 1};99`);
  expect([await made(way.ids), await made(way.ids, 'torn'), await made([String(SID + 3)])]).toEqual([
    1, 1, 1,
  ]);
  expect(await way.pulled()).toEqual([SID, SID + 1, SID + 2, SID + 3]);
});

test('one order takes targets of several packages, and names those that had nothing left', async () => {
  const way = await produced([letter(), letter()]);
  const second = bfjPackage([letter()]);
  await way.send(second);
  await way.report(`${SID};8`);
  const targets = [String(SID), String(SID + 1), second.name];

  expect(await way.reprint(targets)).toEqual({
    jobs: [3, 4].map((next) => ({ job: `JOB_EHUG_${SID + next}`, letters: 1 })),
    unaffected: [String(SID)],
  });
  expect(await way.cancel(targets)).toEqual({
    cancelled: [{ id: `${second.name}-00001`, sid: SID + 4, job: `JOB_EHUG_${SID + 4}` }],
    unaffected: targets.slice(0, 2),
  });
});

test('whenever a package is cancelled on its way to the print shop, each copy in a job is named and on a pull list', async () => {
  const rows = [letter(), letter({ pzuBc: '' })];
  const printed = new Set();
  for (let at = 1; ; at++) {
    const parcel = bfjPackage(rows);
    let [commits, order] = [0, undefined];
    const isAfterIntake = ({ item }) => /^(job|counter)$/.test(item.kind) || item.data.run;
    const way = await gateway({
      async onCall({ name, input }, send) {
        if (name === 'commit' && input.some(isAfterIntake) && ++commits === at)
          await way.unwatched(async () => {
            order = await orderCancel(way.services, [parcel.name], 'recalled');
            await carryOutOrder(way.services, await way.item(order));
          });
        return send();
      },
    });
    await way.send(parcel);
    if (!order) break;

    const copies = await way.copies();
    const { cancelled } = await resultOf(way.services, order, cancelResult);
    expect(await way.pulled(), `at commit ${at}`).toEqual(expect.arrayContaining(copies));
    expect(cancelled.flatMap(({ sid }) => sid ?? []).sort()).toEqual((await way.pulled()).sort());
    printed.add(copies.length);
  }
  expect([...printed].sort()).toEqual([0, 1, 2]);
});

test('a recall reaches the print shop during a pause', async () => {
  const way = await produced([letter()]);
  await beginPause(way.services, { reason: 'a wrong template', since: new Date().toISOString() });
  await orderCancel(way.services, [way.name], 'recalled');
  await way.drain();

  expect(await way.listed(/recalls.*csv$/)).toMatchObject([
    { sid: String(SID), job: `JOB_EHUG_${SID}`, cause: 'cancelled' },
  ]);
});

test('a recall that came too late: the status message has the letter as dispatched, and its proof matches', async () => {
  const rows = [letter(), letter()];
  const way = await produced(rows);
  await way.cancel([way.ids[0]], true);
  await way.report(`${SID};8;${today()} 00:07`, `${SID + 1};8`);

  expect(way.statusRows()[0][0].slice(-4)).toEqual(['9', `${today()} 00:07:00`, '0', '']);
  expect(way.mails.map(({ to, subject }) => `${to} ${subject}`)).toEqual([
    `operations@example.org ${way.ids[0]}: dispatched despite its recall`,
  ]);
  expect((await way.returned(scanOf(rows[0]))).data.letter).toBe(way.ids[0]);
  const again = bfjPackage([rows[0]]);
  await way.send(again);
  expect((await way.item(`${again.name}-00001`)).state).toBe('held');
});

test('if its status message is out, the BfJ is told by mail and gets no second one, and an earlier proof is matched', async () => {
  const row = letter();
  const way = await produced([row]);
  await way.cancel([way.name]);
  const { id, state } = await way.returned(scanOf(row));
  await way.report(`${SID};8;${today()} 00:07`);
  await way.report(`${SID};8`);

  expect([state, (await way.item(id)).state, way.statusRows()]).toEqual(['unmatched', 'matched', [[]]]);
  expect(way.mails.filter(({ to }) => to.includes('ehug@bfj.example.org'))).toMatchObject([
    {
      text: expect.stringMatching(new RegExp(`Dok-ID: ${row.docIdBfj}.*Versandt: ${today()} 00:07:00`, 's')),
    },
  ]);
  expect(await usageIn(way.services.ledger, today().slice(0, 7))).toMatchObject([{ letters: 1 }]);
});

test('packages that are released in one second, and one of the BfJ with that name, each get their own status message', async () => {
  const way = await gateway();
  const rows = [];
  for (const { name } of [await sent(way), await sent(way)]) {
    rows.push(letter());
    await way.send(bfjPackage([rows.at(-1)], 'EHUG', { name }));
  }
  const moment = new Date();
  for (const id of await way.services.ledger.listed('held', 2))
    await releasePackage({ ...way.services, now: () => moment }, id, 'both are wanted');
  await way.settle();
  const stamp = timeStamp(moment, 'Europe/Berlin');
  const next = timeStamp(new Date(+moment + 1000), 'Europe/Berlin');
  const [early, late] = [stamp, next].map((one) =>
    bfjPackage([letter()], 'EHUG', { name: `BFJ_EHUG_${one}` }),
  );
  await way.send(early);
  await way.report(...[2, 3, 4].map((number) => `${SID + number};8`));
  await way.send(late);
  await way.report(`${late.name};8`);

  const messages = way.opened(/DKV2BFJ.*gpg$/);
  expect(messages.map(([name]) => name)).toEqual(
    Array(4).fill(expect.stringMatching(/^BFJ_EHUG_\d{14}\.DKV2BFJ$/)),
  );
  expect(
    way
      .statusRows()
      .map(([[docId]]) => docId)
      .sort(),
  ).toEqual([...rows, ...early.rows, ...late.rows].map(({ docIdBfj }) => docIdBfj));
  expect(String(Object.fromEntries(messages)[`${early.name}.DKV2BFJ`])).toContain(early.rows[0].docIdBfj);
  expect(way.mails.at(-1).subject).toBe(`${late.name}: status message under another name`);
});

async function sent(way) {
  const parcel = bfjPackage([letter()]);
  await way.send(parcel);
  return parcel;
}

test('a proof with an impossible day is in no PZU package until an operator corrects it, or confirms a real day', async () => {
  const rows = [letter(), letter()];
  const way = await produced(rows);
  const noDay = await way.returned(scanOf(rows[0], { DatumZustRS: '311399' }));
  const early = await way.returned(scanOf(rows[1], { DatumZustRS: carrierDay(-3) }));
  expect([noDay.list, early.list, await way.pzuRecords()]).toEqual(['held', 'held', []]);
  expect(way.mails.map(({ text }) => text)).toEqual([
    expect.stringContaining('311399, is no day'),
    expect.stringContaining('is before the letter came'),
  ]);

  const settle = ({ id }, day?) => settleDay(way.services, id, 'seen on the scan', day);
  await expect(settle(noDay)).rejects.toThrow('is no day');
  await expect(settle(noDay, today(2))).rejects.toThrow('is in the future');
  await expect(settle(noDay, '31.02.2027')).rejects.toThrow('must be like');
  await settle(noDay, today());
  await settle(early);
  await expect(settle(early)).rejects.toThrow('is not held');

  const [table] = await way.pzuRecords();
  const days = table.split('\r\n', 2).map((line) => flnField(line, 'DatumZustell'));
  expect(days).toEqual([0, -3].map((daysOn) => today(daysOn).split('-').reverse().join('')));
});

test('a drop of which nothing could be used counts as failed, and one with a good row as finished', async () => {
  const way = await produced([letter()]);
  await way.report('42;8', `${SID};6`);
  await way.report('42;8');
  await way.drop('carrier/EHUG/s.zip', 'no archive');
  await way.send(bfjPackage([letter()]), Buffer.from('not encrypted'));

  const { drop } = totalsOf(await takeBalance(way.services));
  expect(drop).toEqual({ received: 5, finished: 2, failed: 3, open: 0 });
});

test('a garbled letter that is also a twin is held for both', async () => {
  const row = letter();
  const way = await produced([row]);
  const again = bfjPackage([{ ...row, empfName: 'MÃ¼ller' }]);
  await way.send(again);

  expect((await way.item(`${again.name}-00001`)).data.hold.reason).toMatch(
    new RegExp(`${way.ids[0]}.*empfName is garbled`),
  );
});

test('a time of dispatch that comes after a report with none is the one that the BfJ is told, and only that shows as reported', async () => {
  const way = await produced([letter(), letter()]);
  const register = {
    exchange: 'letters',
    ledger: way.services.ledger,
    kinds: way.services.declaration.kinds,
  };
  const reported = async () =>
    (await showItem([register], way.ids[0])).timeline.flatMap(({ occurredAt }) => occurredAt ?? []);
  await way.report(`${SID};8`);
  expect(await reported()).toEqual([]);
  await way.report(`${SID};8;${today()} 00:07`, `${SID + 1};8`);

  expect([way.statusRows()[0][0].at(-3), (await reported()).length]).toEqual([`${today()} 00:07:00`, 1]);
});

test('an import past a limit ends with that finding', async () => {
  const way = await gateway();
  const table = Buffer.from('x\n'.repeat(20_002));
  const id = await orderImport(way.services, procedureOf(way.services, 'EHUG'), 'open.tsv', table);
  await way.settle();

  expect((await resultOf(way.services, id, importResult)).findings).toMatchObject([
    { message: expect.stringContaining('past the limit') },
  ]);
});
