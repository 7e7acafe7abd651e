import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { coveredKey } from '../../../../functions/shared/erasure/model.js';
import { deleteExpired, expireFolders, expiryOf } from '../../../../functions/shared/retention/expiry.js';
import { newServices } from '../../../support/services.js';

const KEY = 'letters/out/a.response.xml';

test.each([
  ['is still there', false],
  ['was fetched and deleted', true],
])('a later answer under the same name, which %s, has its own whole retention', async (_, isFetched) => {
  const services = await newServices();
  const { exchangeBucket: bucket, ledger } = services;
  for (const key of [KEY, `${KEY}.response.xml`]) await bucket.write(key, Buffer.from('first'));
  await ledger.commit(expiryOf(services, 'first', { exchange: [KEY] }));
  await sleep(5);
  await bucket.write(KEY, Buffer.from('second'));
  if (isFetched) await bucket.remove((await bucket.list(KEY))[0]);
  const expire = async () => {
    await deleteExpired(services, await ledger.get('expiry-first'));
    return [(await ledger.get('expiry-first')).state, await services.versionsIn(bucket)];
  };

  expect(await expire()).toEqual(['waiting', [KEY, `${KEY}.response.xml`]]);
  const visible = await Promise.all((await bucket.list(KEY)).map((file) => text(bucket.read(file))));
  expect(visible).toEqual(isFetched ? ['first'] : ['second', 'first']);
  expect(await expire()).toEqual(['deleted', [`${KEY}.response.xml`]]);
});

test("hundreds of items' folders share an expiry, which waits only for those under a legal hold", async () => {
  const services = await newServices();
  const { privateBucket: bucket, ledger } = services;
  const ids = Array.from({ length: 501 }, (_, index) => `p${index}`);
  for (const id of [...ids, 'p1x']) await bucket.write(`letters/scans/${id}/a.tif`, Buffer.from('scan'));
  for (const _ of [1, 2]) await expireFolders(services, 'drop', 'letters/scans/', ids);
  const expireAll = async () => {
    const due = [];
    for await (const page of ledger.dueBy(new Date('2999'))) due.push(...page);
    for (const { id } of due) await deleteExpired(services, await ledger.get(id));
    return [due.length, (await services.versionsIn(bucket)).map((key) => key.split('/')[2])];
  };

  await ledger.rekey({ id: 'hold-p7', keys: [coveredKey('p7')] });
  expect(await expireAll()).toEqual([2, ['p1x', 'p7']]);
  await ledger.rekey({ id: 'hold-p7', withdrawnKeys: [coveredKey('p7')] });
  expect([await expireAll(), await expireAll()]).toEqual([
    [1, ['p1x']],
    [0, ['p1x']],
  ]);
});
