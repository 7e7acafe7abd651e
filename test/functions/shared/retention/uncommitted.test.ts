import { expect, test } from 'vitest';
import { prepareNotice } from '../../../../functions/shared/notices/notice.js';
import { deleteExpired } from '../../../../functions/shared/retention/expiry.js';
import { DAY } from '../../../../functions/shared/time.js';
import { work } from '../../../../functions/shared/work/worker.js';
import { EXAMPLE } from '../../../support/bills.js';
import { stepByStep } from '../../../support/step-by-step.js';

function open() {
  const world = stepByStep('billing', EXAMPLE, (same) => same);
  const { services } = world;
  return {
    services,
    run: world.run,
    prepare: () =>
      prepareNotice(services, {
        id: 'n',
        about: 'x',
        to: { channel: 'mail', addresses: [] },
        subject: 's',
        text: 't',
      }),
    async filesAfter(days) {
      world.moveClock(days * DAY);
      await world.run('expiry');
      return (await services.privateBucket.list('billing/notices/')).map(({ key }) => key);
    },
  };
}

test('the text of a notice that is never committed is deleted after a day', async () => {
  const { prepare, filesAfter } = open();
  await prepare();
  expect(await filesAfter(0.9)).toHaveLength(1);
  expect(await filesAfter(0.1)).toEqual([]);
});

test('of several attempts, the text of the committed one stays until its own retention is over', async () => {
  const { services, prepare, filesAfter, run } = open();
  const [, committed] = [await prepare(), await prepare(), await prepare()];
  await services.ledger.commit(committed);
  expect(await filesAfter(400)).toEqual([committed.item.data.contentKey]);
  await run('notice');
  expect(await filesAfter(EXAMPLE.billing.retentionDays - 1)).toHaveLength(1);
  expect(await filesAfter(1)).toEqual([]);
});

test('a sweep that looks ahead deletes nothing whose commit may still follow', async () => {
  const { services, prepare, filesAfter } = open();
  await prepare();
  for await (const page of services.ledger.dueBy(new Date('2999-01-01')))
    for (const { id, kind, dueAt } of page)
      await work(services, { id, kind, deadline: dueAt }, 0, deleteExpired);
  expect(await filesAfter(0)).toHaveLength(1);
  expect(await filesAfter(1)).toEqual([]);
});
