// What a clerk asks, answered by the console in Chromium, in German.
import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { afterAll, expect, test } from 'vitest';
import { orderCancel } from '../../../../functions/letters/steps/orders/cancel.js';
import { consoleExtensions, OPERATIONS } from '../../../../functions/operations.js';
import { takeBalance } from '../../../../functions/shared/balance/balance.js';
import { consoleApp } from '../../../../functions/shared/console/app.js';
import { readOwnCsv } from '../../../../functions/shared/csv.js';
import { exchangeClient } from '../../../../functions/shared/operations/client.js';
import { explain } from '../../../../functions/shared/operations/explanation.js';
import { itemsOf, pageOfItems } from '../../../../functions/shared/operations/item-lists.js';
import { after, DAY, localDay } from '../../../../functions/shared/time.js';
import { beginPause } from '../../../../functions/shared/work/pauses.js';
import { openLetters } from '../../../faults/flows/letters-world.js';
import { newWorld } from '../../../faults/world.js';
import { browser, inspect } from '../../../support/browser.js';
import { bfjPackage, letter } from '../../../support/packages.js';
import { infoZip } from '../../../support/programs.js';
import { carrierDay, carrierFiles, scanOf } from '../../../support/scans.js';

const world = await openLetters((setting) => newWorld(setting));
const { services, storage } = world;
const client = exchangeClient(
  { ...services, receipts: storage.receipts, resources: { queues: {} }, deadLetters: {} },
  OPERATIONS.letters,
);
const today = localDay(new Date(), 'Europe/Berlin');
const inGerman = today.split('-').reverse().join('.');

const served = letter({ empfName: '"Adler" Spedition GmbH', PLZ: '50667', empfOrt: 'Köln' });
const rows = [
  served,
  letter({ empfName: '=Adler <b>AG' }),
  letter(),
  letter({ pzuBc: served.pzuBc, empfName: 'Meier' }),
];
const parcel = bfjPackage(rows);
const [servedId, cancelledId, waitingId, heldId] = rows.map((_, index) => `${parcel.name}-0000${index + 1}`);
await world.send(parcel);
await orderCancel(services, [cancelledId], 'Bescheid aufgehoben');
await world.settle();
await world.drop('print/status/s.csv', `id;status;time\n${servedId};8;${today}\n`);
const scan = scanOf(served, { uebergeben: 'X', pers: 'X', DatumZustRS: carrierDay() });
await world.drop('carrier/EHUG/s.zip', infoZip(carrierFiles([scan])));
await world.send(
  bfjPackage([{ ...served, PLZ: '50668' }, ...rows.slice(2), letter()], 'EHUG', { name: parcel.name }),
);
await beginPause(services, { partner: 'ORB', reason: 'Umzug', since: new Date().toISOString() });
await takeBalance(client);

const app = consoleApp([client], await consoleExtensions(), { origin: '', auth: (_, next) => next() });
const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
await once(server, 'listening');
afterAll(() => server.close().closeAllConnections());
const [origin, newPage] = [`http://127.0.0.1:${server.address().port}`, await browser()];

async function opened(path, width = 1280) {
  const page = await newPage({ locale: 'de', viewport: { width, height: 800 } });
  await page.goto(origin + path);
  return page;
}
const textOf = (page) => page.locator('main').innerText();
const idsOn = async (list, more = {}, own = client) =>
  (await itemsOf(own, { list, kind: 'letter', ...more }, 100)).rows.map(({ id }) => id).sort();

test('a letter is found by name and town, and its page opens with whether it was served', async () => {
  const page = await opened('/search?q=adler+koeln');
  expect((await page.locator('.answer').innerText()).split('\n\n')).toEqual([
    'An "Adler" Spedition GmbH, Große Straße 7, 50667 Köln.',
    `Versandt am ${inGerman}.`,
    `Zugestellt am ${inGerman}: dem Adressaten persönlich übergeben (Nr. 5.1).`,
  ]);
  await inspect(page, 'clerk-letter');
  expect((await explain(client, await client.ledger.get(servedId))).json).toEqual({
    service: { outcome: 'served', on: today, reason: 'handed to the addressee in person (box 5.1)' },
  });
});

test('each hit shows recipient, day and state, also on a phone, and a cancelled letter is called so', async () => {
  const page = await opened('/search?q=adler', 390);
  expect(await page.getByRole('row', { name: cancelledId }).innerText()).toMatch(
    new RegExp(`=Adler <b>AG, .*Dresden.*${inGerman}.*storniert`, 's'),
  );
  expect(
    await page.evaluate(
      "[...document.querySelectorAll('html, .scrolls')].some((one) => one.scrollWidth > 390)",
    ),
  ).toBe(false);
  await inspect(page, 'clerk-search-phone');
  await page.getByRole('link', { name: cancelledId }).click();
  await page.waitForURL(/items/);
  expect(await textOf(page)).toContain('storniert und nicht versandt: Bescheid aufgehoben');
  expect(await textOf(page)).not.toMatch(/gescheitert|Fehlercode/);
  await inspect(page, 'clerk-cancelled-phone');
});

test('a held letter and a held package stand beside what they double', async () => {
  const page = await opened(`/items/letters/${heldId}`);
  expect(await page.getByRole('table', { name: `Unterschiede zu ${servedId}` }).innerText()).toMatch(
    /empfName\s+Meier\s+"Adler" Spedition/,
  );
  await inspect(page, 'clerk-held-letter');
  await page.goto(`${origin}/items/letters/${(await client.ledger.listed('held', 9)).at(-1)}`);
  expect(
    await page.getByRole('table', { name: 'Unterschiede' }).locator('td:last-child').allInnerTexts(),
  ).toEqual(['PLZ: 50667 → 50668', 'nur in diesem Paket', 'nur im angenommenen Paket']);
  await inspect(page, 'clerk-held-package');
});

test('a figure leads to its items, which can be filtered and saved, and the overview says who is paused', async () => {
  const page = await opened('/');
  expect(await textOf(page)).toContain('Pausiert: ORB');
  await inspect(page, 'clerk-overview');
  await page.getByRole('link', { name: '1 gescheitert' }).click();
  await page.waitForURL(/failed/);
  expect(await page.locator('tbody .id').allInnerTexts()).toEqual([cancelledId]);
  await inspect(page, 'clerk-list');
  const address = await page.getByRole('link', { name: 'CSV' }).getAttribute('href');
  const [header, row, ...more] = readOwnCsv(Buffer.from(await (await fetch(origin + address)).arrayBuffer()));
  expect([...['state', 'recipient'].map((column) => row[header.indexOf(column)]), more]).toEqual([
    'cancelled',
    "'=Adler <b>AG, Große Straße 7, 01067 Dresden",
    [],
  ]);
  await page.getByLabel('Partner').fill('JBS');
  await page.getByRole('button', { name: 'Anzeigen' }).click();
  await page.waitForURL(/JBS/);
  expect(await textOf(page)).toContain('Es gibt keine.');
});

test('a letter that is not posted becomes due, and then late', async () => {
  const later = (days) => ({ ...client, now: () => after(new Date(), days * DAY) });
  const listsAfter = (days) => Promise.all(['due', 'late'].map((list) => idsOn(list, {}, later(days))));
  expect([await listsAfter(0), await listsAfter(2), await listsAfter(5)]).toEqual([
    [[], []],
    [[waitingId, heldId], []],
    [[], [waitingId, heldId]],
  ]);
  expect([await idsOn('today'), await idsOn('received', { day: '2020-01-01' })]).toEqual([
    [servedId, cancelledId, waitingId, heldId],
    [],
  ]);
});

test('the pages of a list have each item once', async () => {
  const paged = [];
  let next: string | undefined;
  do {
    const page = await pageOfItems(client, { list: 'received' }, 2, next);
    paged.push(...page.rows);
    next = page.next;
  } while (next);
  expect(paged.length).toBeGreaterThan(8);
  expect(paged).toEqual((await itemsOf(client, { list: 'received' }, 100)).rows);
});
