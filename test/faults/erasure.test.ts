import { describe, expect, test } from 'vitest';
import { lettersOperations } from '../../functions/letters/operations/index.js';
import { takeBalance, totalsOf } from '../../functions/shared/balance/balance.js';
import { requestBatch } from '../../functions/shared/batches/series.js';
import { itemsOfPerson, withOwnParts } from '../../functions/shared/erasure/disclosure.js';
import { keep, lift } from '../../functions/shared/erasure/holds.js';
import { orderErasure, planErasure } from '../../functions/shared/erasure/on-order.js';
import { revise } from '../../functions/shared/ledger/items.js';
import { needAction } from '../../functions/shared/operations/actions.js';
import { exchangeClient } from '../../functions/shared/operations/client.js';
import { DAY } from '../../functions/shared/time.js';
import {
  erasingWorld,
  MARKER,
  passYears,
  placesWithMarker,
  rememberingKeys,
} from '../support/blind-search.js';
import { daysAgo, ldifFile, PEOPLE, person } from '../support/ldif.js';
import { bfjPackage } from '../support/packages.js';
import { infoZip } from '../support/programs.js';
import { carrierFiles } from '../support/scans.js';
import { directory } from './flows/directory.js';
import {
  markedBilling,
  markedDelivery,
  markedLetter,
  markedLetters,
  markedScan,
  returnProofs,
} from './flows/marked.js';
import { expectEveryCrashToChangeNothing, run } from './suite.js';
import { newWorld } from './world.js';

const DAYS = 100;

const markedDirectory = {
  open: directory.open,
  /** A person comes and leaves, a record is faulty, and a file is no LDIF. The domain then sends nobody for years. */
  async play(world) {
    const marked = person(MARKER.toLowerCase(), daysAgo(11), { cn: MARKER, publicVisible: 'TRUE' });
    const stays = person('eva', daysAgo(11), { cn: 'Eva' });
    const files = [
      ldifFile(daysAgo(10), [marked, stays, `dn: cn=${MARKER},${PEOPLE}\n`], { scope: 'voll' }),
      ...[9, 8, 7, 6].map((age) => ldifFile(daysAgo(age), [stays], { scope: 'voll' })),
    ];
    for (const { name, content } of files) await world.drop(`in/bayern/${name}`, content);
    await world.drop(`in/bayern/${MARKER}.ldif`, MARKER);
  },
};

async function played(flow, days, change = (declaration) => declaration) {
  const open = (setting) =>
    newWorld({ ...setting, declaration: change(setting.declaration) }, {}, rememberingKeys);
  const world = await flow.open((setting) => erasingWorld(open, setting, days));
  const seen = await flow.play(world);
  const places = () => placesWithMarker(world);
  const item = (id) => world.services.ledger.get(id);
  return { ...world, seen, places, item };
}

const errorsOf = ({ logged }) => logged.filter(({ level }) => level === 'error');
const booksOf = async ({ services }) => {
  const balance = await takeBalance(services);
  return [totalsOf(balance)[services.declaration.mainKind], balance.amiss];
};

describe.each([
  ['letters', markedLetters, 1, []],
  ['delivery', markedDelivery, 1, []],
  ['billing', markedBilling, 4, []],
  ['directory', markedDirectory, 1, ['directory/logs']],
])('in %s', (_, flow, years, exceptions) => {
  test('nothing names the person once the time is over', async () => {
    const world = await played(flow, DAYS);
    const before = await world.places();
    expect(new Set(before.map((place) => place.split(' ')[0]))).toEqual(new Set(['row', 'key', 'file']));
    await passYears(world, years);
    const left = (await world.places()).map(
      (place) => /^file (\w+\/logs)\/.*\.LOG$/.exec(place)?.[1] ?? place,
    );
    expect([[...new Set(left)], errorsOf(world)]).toEqual([exceptions, []]);
  });
});

test.each([
  ['letters', 'letter', markedLetters, 1],
  ['letters', 'proof', markedLetters, 1],
  ['delivery', 'drop', markedDelivery, 1],
  ['directory', 'drop', markedDirectory, 1],
  ['billing', 'transaction', markedBilling, 4],
  ['billing', 'account', markedBilling, 4],
])(
  'the search finds the marker in %s, if the erasure of the kind %s is taken out',
  async (_, kind, flow, years) => {
    const without = (declaration) => ({
      ...declaration,
      personalData: async () => ({
        kinds: [{ kind, erase: (item) => revise(item) }, ...(await declaration.personalData()).kinds],
      }),
    });
    const world = await played(flow, DAYS, without);
    await passYears(world, years);
    expect(await world.places()).toContainEqual(expect.stringMatching(/^row .* item$/));
  },
);

test('nothing is erased without the setting, or before its time, and what format 1 has stored is erased too', async () => {
  const world = await played(markedLetters, undefined);
  const { storage, services, item, seen } = world;
  const name = async () => (await item(`${seen.parcel.name}-00001`)).data.fields.empfName;
  // Format 1 had neither the index by time nor salts.
  await storage.putRows((await storage.rows()).map(({ writtenShard, salt, ...row }) => row));
  await passYears(world, 2);
  services.config.letters.eraseAfterDays = 3 * 365;
  await passYears(world, 0);
  expect(await name()).toContain(MARKER);
  services.config.letters.eraseAfterDays = DAYS;
  await passYears(world, 0);
  expect([await name(), await world.places()]).toEqual(['', []]);
});

test('after the erasure, the books add up, no Dok-ID is printed twice, and a late proof reaches the BfJ', async () => {
  const world = await played(markedLetters, DAYS);
  const { parcel, served, lost } = world.seen;
  const books = await booksOf(world);
  await passYears(world, 1);
  expect(await booksOf(world)).toEqual(books);

  await returnProofs(world, [markedScan(lost)]);
  const [, table] = world.opened(/\/PZU_.*gpg$/).findLast(([name]) => !name.endsWith('.tif'));
  expect([(await world.item(`${parcel.name}-00003`)).state, String(table)]).toEqual([
    'confirmed',
    expect.stringContaining(lost.docAz),
  ]);
  await passYears(world, 1);
  expect(await world.places()).toEqual([]);

  const again = bfjPackage([served]);
  await world.send(again);
  expect([(await world.item(`${again.name}-00001`)).state, await world.listed(/franking\.csv$/)]).toEqual([
    'held',
    [],
  ]);
});

test('a hold keeps a letter and all files with its data until it is lifted, and nothing of the other letters', async () => {
  const world = await played(markedLetters, DAYS);
  const { services, item, seen, storage } = world;
  const id = `${seen.parcel.name}-00001`;
  const kept = async () => [
    ...new Set((await storage.versionsIn(services.privateBucket)).map((key) => key.split('/')[1])),
  ];
  await keep(services, await item(id), `lawsuit of ${MARKER}`);
  await expect(planErasure(services, await item(id))).rejects.toThrow('is under the legal hold');
  await passYears(world, 1);
  expect([
    (await item(id)).data.fields.empfName,
    (await item(`${seen.parcel.name}-00002`)).data.fields.empfName,
  ]).toEqual([seen.served.empfName, '']);
  expect(await kept()).toEqual(expect.arrayContaining(['packages', 'batches', 'scans', 'drops']));

  await lift(services, await item(id), 'settled');
  await world.pass(2 * DAY);
  expect([(await item(id)).data.isErased, await kept()]).toEqual([true, ['members', 'seals']]);
  await passYears(world, 1);
  expect(await world.places()).toEqual([]);
});

test('"erase" takes a letter and its proof at once, names the shared files, and refuses what is shared or still needed', async () => {
  const world = await played(markedLetters, undefined);
  const { services, item, seen } = world;
  const letter = await item(`${seen.parcel.name}-00001`);
  const { own, remainders } = await planErasure(services, letter);
  expect([own, remainders.map(({ id }) => id)]).toEqual([
    [letter.data.proof],
    expect.arrayContaining([seen.parcel.name, letter.data.run.job]),
  ]);
  expect(remainders.filter(({ goesAt }) => !goesAt)).toEqual([]);
  await orderErasure(services, letter, 'Article 17');
  await world.settle();
  expect(
    (await world.places()).filter((place) => [letter.id, ...own].some((id) => place.includes(id))),
  ).toEqual([]);
  expect(await services.privateBucket.list('letters/scans/')).toEqual([]);

  await expect(planErasure(services, await item(letter.data.run.job))).rejects.toThrow(
    'about no single person',
  );
  const fresh = bfjPackage([{ ...seen.served, docIdBfj: '77', docNameBfj: '77.pdf', pzuBc: '' }]);
  await world.send(fresh);
  await expect(planErasure(services, await item(`${fresh.name}-00001`))).rejects.toThrow(
    'its data is still needed',
  );
});

test('"erase" deletes the scan of a proof whose record names nobody', async () => {
  const { services, item, seen, settle } = await played(markedLetters, undefined);
  const letter = await item(`${seen.parcel.name}-00001`);
  const proof = await item(letter.data.proof);
  const { Batch, Image, TTBarcode } = proof.data.scan;
  await services.ledger.commit(
    revise({ ...proof, data: { ...proof.data, scan: { Batch, Image, TTBarcode } } }),
  );
  await orderErasure(services, letter, 'Article 17');
  await settle();
  expect(await services.privateBucket.list('letters/scans/')).toEqual([]);
});

test('"erase" takes along the reason of an order that was about that letter alone', async () => {
  const { services, item, seen, settle, places } = await played(markedLetters, undefined);
  const ofOrders = async () => (await places()).filter((place) => place.startsWith('row item#order-'));
  expect(await ofOrders()).not.toEqual([]);
  await orderErasure(services, await item(`${seen.parcel.name}-00004`), 'Article 17');
  await settle();
  expect(await ofOrders()).toEqual([]);
});

test('a proof that is set aside is erased only once the BfJ has it', async () => {
  const world = await played(markedLetters, DAYS);
  const { services, item } = world;
  await world.drop('carrier/EHUG/more.zip', infoZip(carrierFiles([markedScan(markedLetter())])));
  const [id] = await services.ledger.listed('unmatched', 1);
  await needAction(exchangeClient(services, lettersOperations), 'discard', await item(id)).run(MARKER);
  await expect(planErasure(services, await item(id))).rejects.toThrow('still needed');
  await requestBatch(services, { type: 'nok', owner: 'EHUG' }, { wake: true });
  await passYears(world, 1);
  expect([await world.places(), errorsOf(world)]).toEqual([[], []]);
});

test("a person is found by name and postcode, with their letter's proof, and never by the name of a town", async () => {
  const { services, seen } = await played(markedLetters, undefined);
  const found = async (words) => withOwnParts(await itemsOfPerson([exchangeClient(services)], words));
  const kinds = (await found(`${seen.served.empfName} ${seen.served.PLZ}`)).map(({ item }) => item.kind);
  expect([new Set(kinds), await found(`${seen.served.empfVorname} ${seen.served.empfOrt}`)]).toEqual([
    new Set(['letter', 'proof']),
    [],
  ]);
});

test('a crash before or after any write of erasing, keeping or lifting changes nothing', async () => {
  const flow = {
    isSeenAlone: true,
    open: (open) => markedDelivery.open((setting) => erasingWorld(open, setting, DAYS)),
    async play(world) {
      const { services } = world;
      const [first, second] = await services.ledger.getMany(await markedDelivery.play(world));
      await world.command(() => keep(services, first, MARKER));
      await world.command(() => orderErasure(services, second, MARKER));
      await world.settle();
      const textOf = async () => (await services.ledger.get(second.id)).data.failure.text;
      const atOnce = await textOf();
      await passYears(world, 1);
      const whileKept = (await placesWithMarker(world)).some((place) => place.includes('/proofs/'));
      await world.command(() => lift(services, first, MARKER));
      await passYears(world, 1);
      return { atOnce, whileKept, left: await placesWithMarker(world) };
    },
  };
  const calm = await run(flow);
  expect([calm.end.seen, calm.errors]).toEqual([{ atOnce: '–', whileKept: true, left: [] }, []]);
  await expectEveryCrashToChangeNothing(flow, calm);
});
