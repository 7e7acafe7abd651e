import { beforeEach, expect, test } from 'vitest';
import { openLetters } from '../../../faults/flows/letters-world.js';
import { newWorld } from '../../../faults/world.js';
import { browser } from '../../../support/browser.js';
import { bfjPackage, letter } from '../../../support/packages.js';
import { infoZip } from '../../../support/programs.js';
import { carrierFiles, numberOf, scanOf } from '../../../support/scans.js';
import {
  fieldErrors,
  fill,
  inspectAtBothWidths,
  press,
  serveConsole,
  typedIn,
} from '../../../support/site.js';

const newPage = await browser();
const DONE = 'Erledigt und festgehalten.';
const OTHER = 'Ein anderer Brief';
let [world, site] = [];

beforeEach(async () => {
  world = await openLetters(newWorld);
  site = await serveConsole(world);
});

/** Sends a package, and returns the IDs of its letters. */
async function sent(...rows) {
  const parcel = bfjPackage(rows);
  await world.send(parcel);
  return rows.map((_, index) => `${parcel.name}-0000${index + 1}`);
}

async function opened(id) {
  const page = await newPage({ locale: 'de' });
  await page.goto(site.urlOf(`/items/letters/${id}`));
  return page;
}

async function order(page, name, values) {
  await fill(page.getByRole('form', { name }), values);
  await site.clickTwice(page, name);
  expect(await page.locator('.banner').allInnerTexts()).toEqual([DONE]);
  await world.settle();
}

const itemOf = (id) => world.services.ledger.get(id);

test('a held letter is released or discarded once, and a late colleague sees why not, and what they typed', async () => {
  const first = letter();
  const [, held, other] = await sent(first, letter({ pzuBc: first.pzuBc }), letter({ pzuBc: first.pzuBc }));
  const late = await opened(held);
  await order(await opened(held), 'Freigeben', { Grund: 'beim BfJ gefragt' });
  await order(await opened(other), 'Verwerfen', { Grund: 'doppelt' });
  await fill(late.getByRole('form', { name: 'Verwerfen' }), { Grund: 'lieber nicht' });
  await press(late, 'Verwerfen');
  expect(await late.getByRole('alert').innerText()).toMatch(/hat sich geändert.*lieber nicht/s);
  expect([(await itemOf(held)).state, (await itemOf(other)).state]).toEqual(['in-production', 'failed']);
  expect(await world.listed(/franking/)).toHaveLength(2);
});

test('a misprinted letter is reprinted from its page, once', async () => {
  const [id] = await sent(letter());
  await world.drop('print/status/jam.csv', 'id;status\n1000000001;99\n');
  const page = await opened(id);
  await inspectAtBothWidths(page, 'forms-console-reprint');
  await order(page, 'Nachdrucken', { Grund: 'eingerissen' });
  expect(await itemOf(id)).toMatchObject({ state: 'in-production', data: { run: { sid: 1000000002 } } });
  expect(await world.listed(/franking/)).toHaveLength(2);
});

test.each(['docAz', 'docIdBfj', 'pzuBc'])(
  'a proof is assigned by its letter’s %s, and its day corrected, each once',
  async (key) => {
    const [row, twin] = [letter(), letter()];
    const [id, ...twins] = await sent(row, twin, letter({ docAz: twin.docAz }));
    const scan = scanOf(row, { GeschaeftsNr: '', Kennz: '', TTBarcode: '', DatumZustRS: '311399' });
    await world.drop('carrier/EHUG/scans.zip', infoZip(carrierFiles([scan])));
    const [proof] = await world.services.ledger.find(numberOf(scan), 1);
    const page = await opened(proof);
    const refusalOf = async (name, values) => {
      await fill(page.getByRole('form', { name }), values);
      await press(page, name);
      return fieldErrors(page);
    };
    const assign = (text) => refusalOf('Zuordnen', { [OTHER]: text, Grund: 'steht auf dem Scan' });
    expect(await assign('nichts')).toEqual({ [OTHER]: expect.stringContaining('Kein Brief') });
    expect((await assign(twin.docAz))[OTHER]).toMatch(new RegExp(`Mehrere Briefe.*${twins[0]}`));
    expect(Object.values(await assign(row[key]))).toEqual([expect.stringContaining('kreuzen Sie')]);
    expect(await typedIn(page, OTHER)).toBe(row[key]);
    if (key === 'docAz') await inspectAtBothWidths(page, 'forms-console-assign');
    await page.getByLabel('Auch wenn er').check();
    await order(page, 'Zuordnen', {});
    expect((await itemOf(id)).data.proof).toBe(proof);

    const name = 'Zustelltag berichtigen';
    const wrong = await refusalOf(name, { 'Tag der Zustellung': 'gestern', Grund: ' ' });
    expect(Object.keys(wrong)).toEqual(['Tag der Zustellung', 'Grund']);
    await order(page, name, { 'Tag der Zustellung': 'keiner', Grund: 'nicht lesbar' });
    expect((await itemOf(proof)).data.doubt).toBeUndefined();
  },
);

test('a held proof’s day of service is written as in German throughout its page', async () => {
  const row = letter();
  await sent(row);
  const scan = scanOf(row, { DatumZustRS: '140199' });
  await world.drop('carrier/EHUG/scans.zip', infoZip(carrierFiles([scan])));
  const [proof] = await world.services.ledger.find(numberOf(scan), 1);
  const text = await (await opened(proof)).locator('main').innerText();
  expect(text).toContain('Bestätigt 14.01.2099 als Tag der Zustellung');
  expect(text).not.toContain('2099-01-14');
});
