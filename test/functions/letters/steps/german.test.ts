// What the steps have stored, as a clerk and a court get it in German.
import { expect, test } from 'vitest';
import { letters } from '../../../../functions/letters/index.js';
import { lettersOperations } from '../../../../functions/letters/operations/index.js';
import { lettersInboxes } from '../../../../functions/letters/rules/inboxes.js';
import { diskScratch } from '../../../../functions/shared/adapters/disk-scratch.js';
import { consoleApp } from '../../../../functions/shared/console/app.js';
import { collect } from '../../../../functions/shared/drops/collect.js';
import { loadItemDetails } from '../../../../functions/shared/ledger/search.js';
import { exchangeClient } from '../../../../functions/shared/operations/client.js';
import { evidenceReport } from '../../../../functions/shared/operations/evidence-report.js';
import { localDay, MINUTE } from '../../../../functions/shared/time.js';
import { queueOf, stepOfQueue } from '../../../../functions/shared/work/routes.js';
import { work } from '../../../../functions/shared/work/worker.js';
import { bfjTools, newPgpKeys } from '../../../support/bfj.js';
import { FONTS } from '../../../support/letters.js';
import { bfjPackage, crlf, letter } from '../../../support/packages.js';
import { infoZip, textOfPages } from '../../../support/programs.js';
import { carrierFiles, numberOf, scanOf } from '../../../support/scans.js';
import { newServices } from '../../../support/services.js';

const ORIGIN = 'http://127.0.0.1:1';
const ENGLISH = /\b(?:the|with|line|complete|is|by|of|status)\b/g;

const partner = bfjTools(await newPgpKeys());
const mails = [];
const base = await newServices();
const services = {
  ...base,
  config: { ...base.config, mail: { ...base.config.mail, language: 'de' } },
  actor: 'Sachbearbeitung',
  scratch: diskScratch,
  fonts: FONTS,
  secrets: partner.secrets,
  channels: { mail: async (message) => String(mails.push(message)), jira: async () => 'POST-1' },
};
const { ledger } = services;

async function deliver(files) {
  for (const [key, content] of Object.entries(files))
    await services.exchangeBucket.write(`letters/${key}`, Buffer.from(content));
  for (const inbox of lettersInboxes(services.config)) await collect(services, inbox);
  for (let isBusy = true; isBusy; ) {
    isBusy = false;
    for await (const page of ledger.dueBy(services.now())) {
      for (const message of page)
        await work(services, message, MINUTE, stepOfQueue(letters, queueOf(letters, message.kind)));
      isBusy ||= page.length > 0;
    }
  }
}
const drop = (folder, name, content) =>
  deliver({
    [`${folder}/${name}`]: content,
    [`${folder}/${name}.ctrl`]: crlf(name, Buffer.byteLength(content)),
  });

const served = letter({ PLZ: '123' });
const parcel = bfjPackage([served, letter({ pzuBc: served.pzuBc })]);
const [sent, held] = [`${parcel.name}-00001`, `${parcel.name}-00002`];
const stray = scanOf(letter());
await deliver({
  [`in/EHUG/${parcel.name}.zip.gpg`]: partner.seal(parcel.files),
  [`in/EHUG/${parcel.name}.zip.ctrl`]: parcel.control(),
});
await drop('print/status', 'report.csv', crlf('id;status', '1000000001;8'));
await drop('carrier/EHUG', 'scans.zip', infoZip(carrierFiles([scanOf(served), stray])));

const client = exchangeClient({ ...services, resources: { queues: {} } }, lettersOperations);
const app = consoleApp([client], {}, { origin: ORIGIN, auth: (_, next) => next() });
const page = async (path, language = 'de', init = {}) =>
  (await app.request(`${ORIGIN}${path}?lang=${language}`, init)).text();
const today = localDay(services.now(), services.config.timeZone);
const germanToday = today.split('-').reverse().join('.');

test("a letter's evidence has German entries and dates, and no English word", async () => {
  const details = await loadItemDetails(client, await ledger.get(sent));
  const report = textOfPages(
    await evidenceReport(client, await ledger.get(sent), details.timeline, [], 'de'),
  ).join(' ');

  expect(details.timeline.filter(({ phrase }) => !phrase)).toEqual([]);
  for (const wanted of [
    'Ergebnis An Müller & Söhne GmbH',
    'Zugestellt',
    `Status 0: Zeile 2 des Pakets ${parcel.name}`,
    'Feld PLZ: ist keine fünfstellige deutsche Postleitzahl',
    'Status 8: Sendungs-ID 1000000001, gemeldet durch report.csv',
    'zugeordnet anhand von Barcode, Dok-ID, Aktenzeichen',
    `${germanToday}, `,
  ])
    expect(report.replace(/\s+/g, ' ')).toContain(wanted);
  expect(report.match(ENGLISH)).toBeNull();
});

test("a page words the timeline, the hold and the dates in its reader's language", async () => {
  const [german, english] = [
    await page(`/items/letters/${held}`),
    await page(`/items/letters/${held}`, 'en'),
  ];

  for (const wanted of ['<span lang="de">Feld pzuBc hat denselben Wert wie in Zeile 2', `${germanToday}, `])
    expect(german).toContain(wanted);
  expect(german).not.toContain('is the same');
  for (const wanted of ['<span lang="en">pzuBc is the same as in line 2', `${today} `])
    expect(english).toContain(wanted);
});

test('a work list gives its reasons in German, and the ledger keeps them in English', async () => {
  const [id] = await ledger.find(numberOf(stray), 1);
  expect(await page('/lists/letters/unmatched')).toContain('keines ihrer Merkmale führt zu einem Brief');
  expect((await ledger.get(id)).data.why).toBe('none of its keys selects a letter');
});

test('a refused action says why in German', async () => {
  const body = new URLSearchParams({ partner: 'EHUG', reason: 'ein Versuch' });
  const post = { method: 'POST', body, headers: { origin: ORIGIN } };
  expect(await page('/exchanges/letters/resume', 'de', post)).toContain(
    'für EHUG besteht keine eigene Pause',
  );
});

test('with mail.language "de", the report on a package is German, findings and all', () => {
  const { text } = mails.find(({ subject }) => subject === `${parcel.name}: mit 2 Fehlern angenommen`);
  expect(text).toContain('Zeile 3, Feld pzuBc: hat denselben Wert wie in Zeile 2; der Brief ist angehalten');
  expect(text.match(ENGLISH)).toBeNull();
});
