import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { lettersInboxes } from '../../../../../functions/letters/rules/inboxes.js';
import { takePackage } from '../../../../../functions/letters/steps/intake/take-package.js';
import { diskScratch } from '../../../../../functions/shared/adapters/disk-scratch.js';
import { collect } from '../../../../../functions/shared/drops/collect.js';
import { drops } from '../../../../../functions/shared/drops/drop.js';
import { need } from '../../../../../functions/shared/ledger/ledger.js';
import { bfjTools, newPgpKeys } from '../../../../support/bfj.js';
import { bfjPackage, letter } from '../../../../support/packages.js';
import { intercepted, newServices } from '../../../../support/services.js';

const partner = bfjTools(await newPgpKeys());

async function gateway() {
  const { secrets } = partner;
  const services = { ...(await newServices()), secrets, scratch: diskScratch };
  const { exchangeBucket, ledger } = services;
  return {
    services,
    /** Returns the ID of the drop. */
    async drop(parcel, control = parcel.control()) {
      await exchangeBucket.write(`letters/in/EHUG/${parcel.name}.zip.gpg`, partner.seal(parcel.files));
      await exchangeBucket.write(`letters/in/EHUG/${parcel.name}.zip.ctrl`, control);
      await collect(services, lettersInboxes(services.config)[0]);
      return services.messages.findLast(({ kind }) => kind === 'drop').id;
    },
    take: async (id, changes = {}) => takePackage({ ...services, ...changes }, await need(ledger, drops, id)),
    ack: ({ name }) => text(exchangeBucket.read(`letters/out/EHUG/${name}.ack`)),
    eventsOf: async (id) => (await ledger.timeline(id)).map(({ event }) => event),
  };
}

// The name, two letters, the verdict and the acknowledgement.
const crashes = [1, 2, 3, 4, 5].flatMap((commit) => [
  ['before', commit],
  ['after', commit],
]);

test.each(crashes)('a crash %s commit %i ends as an undisturbed run does', async (when, fatal) => {
  const { services, drop, take, ack, eventsOf } = await gateway();
  const parcel = bfjPackage([letter(), letter({ pdfLayout: '' })]);
  const id = await drop(parcel);
  let commits = 0;
  const ledger = intercepted(services.ledger, 'commit', async (commit, ...changes) => {
    const isFatal = ++commits === fatal;
    if (!isFatal || when === 'after') await commit(...changes);
    if (isFatal) throw new Error('crash');
  });

  await expect(take(id, { ledger })).rejects.toThrow('crash');
  if ((await services.ledger.get(id)).due) await take(id);

  expect(await ack(parcel)).toBe(parcel.ack(0));
  expect(await eventsOf(parcel.name)).toEqual(['opened', 'error', 'accepted', 'acknowledged']);
  expect(await eventsOf(`${parcel.name}-00001`)).toEqual(['registered', 'ready']);
  expect(await eventsOf(`notice-${id}-operator-mail`)).toEqual(['written']);
});

test('an earlier drop that finishes late does not put its answer over the later one', async () => {
  const { drop, take, ack } = await gateway();
  const parcel = bfjPackage([letter()]);
  const broken = await drop(parcel, parcel.control({ count: 7 }));
  const corrected = await drop(parcel);

  await take(corrected);
  await take(broken);

  expect(await ack(parcel)).toBe(parcel.ack(0));
});

test('nor does a write of its answer that lands late', async () => {
  const { services, drop, take, ack } = await gateway();
  const parcel = bfjPackage([letter()]);
  const broken = await drop(parcel, parcel.control({ count: 7 }));
  const overtakers = [await drop(parcel)];
  const exchangeBucket = intercepted(services.exchangeBucket, 'write', async (write, ...args) => {
    for (const id of overtakers.splice(0)) await take(id);
    await write(...args);
  });

  await take(broken, { exchangeBucket });

  expect(await ack(parcel)).toBe(parcel.ack(0));
});

test('of the same letters in packages that are taken side by side, each is ready once', async () => {
  const { services, drop, take } = await gateway();
  const rows = Array.from({ length: 10 }, () => letter());
  const [one, two] = [bfjPackage(rows), bfjPackage(rows.toReversed())];
  const ids = [await drop(one), await drop(one), await drop(two)];

  await Promise.all(ids.map((id) => take(id)));

  for (const { docIdBfj } of rows) {
    const found = await Promise.all(
      (await services.ledger.find(docIdBfj, 5)).map((id) => services.ledger.get(id)),
    );
    expect(found.map(({ state }) => state).sort()).toEqual(['held', 'ready']);
  }
});
