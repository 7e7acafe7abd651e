// The steps, run by the test instead of by Lambda, so that it can move the clock and crash them.
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { letters } from '../../../../functions/letters/index.js';
import { lettersInboxes } from '../../../../functions/letters/rules/inboxes.js';
import { cutOff } from '../../../../functions/letters/steps/returns/cut-off.js';
import { diskScratch } from '../../../../functions/shared/adapters/disk-scratch.js';
import { requestBatch } from '../../../../functions/shared/batches/series.js';
import { collect } from '../../../../functions/shared/drops/collect.js';
import { DAY, HOUR, instantOf, localDay, MINUTE } from '../../../../functions/shared/time.js';
import { queueOf, stepOfQueue } from '../../../../functions/shared/work/routes.js';
import { work } from '../../../../functions/shared/work/worker.js';
import { bfjTools, newPgpKeys } from '../../../support/bfj.js';
import { FONTS } from '../../../support/letters.js';
import { bfjPackage, crlf, letter } from '../../../support/packages.js';
import { infoZip } from '../../../support/programs.js';
import { carrierFiles, numberOf, scanOf } from '../../../support/scans.js';
import { intercepted, newServices } from '../../../support/services.js';

const partner = bfjTools(await newPgpKeys());

async function gateway() {
  const real = {
    ...(await newServices()),
    scratch: diskScratch,
    fonts: FONTS,
    secrets: partner.secrets,
  };
  const mails = [];
  const crash = { at: Number.NaN, commits: 0 };
  const ledger = intercepted(real.ledger, 'commit', async (commit, ...changes) => {
    await commit(...changes);
    if (++crash.commits === crash.at) throw new Error('crash');
  });
  const services = { ...real, ledger };
  const channels = {
    mail: async (message, to) => String(mails.push({ ...message, to })),
    jira: async () => 'POST-1',
  };
  const put = (key, content) => real.exchangeBucket.write(`letters/${key}`, Buffer.from(content));

  /** Works until nothing is due. */
  async function settle() {
    for (const inbox of lettersInboxes(real.config).filter(({ id }) => /^(EHUG|print)/.test(id)))
      await collect(real, inbox);
    for (let isBusy = true; isBusy; ) {
      isBusy = false;
      for await (const page of real.ledger.dueBy(real.now())) {
        for (const message of page)
          await work(real, message, MINUTE, (_, item) =>
            stepOfQueue(letters, queueOf(letters, item.kind))({ ...services, channels }, item),
          );
        isBusy ||= page.length > 0;
      }
    }
  }
  async function drop(folder, name, content) {
    await put(`${folder}/${name}`, content);
    await put(`${folder}/${name}.ctrl`, crlf(name, Buffer.byteLength(content)));
    await settle();
  }
  return {
    services: real,
    mails,
    crash,
    settle,
    drop,
    async after(milliseconds) {
      real.moveClock(milliseconds);
      await settle();
    },
    async send(parcel) {
      await put(`in/EHUG/${parcel.name}.zip.gpg`, partner.seal(parcel.files));
      await put(`in/EHUG/${parcel.name}.zip.ctrl`, parcel.control());
      await settle();
    },
    scans: (scans) =>
      drop('carrier/EHUG', `${numberOf(scans[0])}-${scans[0].Kennz}.zip`, infoZip(carrierFiles(scans))),
    cut: () => requestBatch(real, { type: 'pzu', owner: 'EHUG' }, { wake: false }),
    published: async (prefix) => (await real.exchangeBucket.list(`letters/${prefix}`)).map(({ key }) => key),
    eventsOf: async (id) => (await real.ledger.timeline(id)).map(({ event }) => event),
  };
}

async function imagesPerPackage({ services, published }) {
  const keys = (await published('out/EHUG/PZU_')).filter((key) => key.endsWith('.gpg'));
  const opened = await Promise.all(
    keys.map(async (key) => partner.open(await buffer(services.exchangeBucket.read(key)))),
  );
  return opened.map((files) => Object.keys(files).filter((name) => name.endsWith('.tif')));
}

test('a crash after any commit on the way to the print shop leaves one job with one SID', async () => {
  let crashes = 0;
  for (let at = 1; at === crashes + 1; at++) {
    const { crash, send, after, published, eventsOf, services } = await gateway();
    const parcel = bfjPackage([letter()]);
    crash.at = at;
    await send(parcel);
    await after(2 * MINUTE);
    crashes += services.errors.length;

    const files = ['ctrl', 'franking.csv', 'pdf', 'ticket.csv'].map(
      (ending) => `letters/print/jobs/JOB_EHUG_1000000001.${ending}`,
    );
    expect(await published('print/jobs/'), `crash ${at}`).toEqual(files);
    expect(await eventsOf(`${parcel.name}-00001`)).toEqual([
      'registered',
      'ready',
      'assigned',
      'converted',
      'exported',
    ]);
  }
  expect(crashes).toBeGreaterThan(10);
});

test('a crash after any commit of a cut-off leaves each proof in exactly one package', async () => {
  let crashes = 0;
  for (let at = 1; at === crashes + 1; at++) {
    const way = await gateway();
    const parcel = bfjPackage([letter(), letter()]);
    const [early, late] = parcel.rows.map((row) => scanOf(row));
    await way.send(parcel);
    await way.scans([early]);
    await way.cut();
    way.crash.at = way.crash.commits + at;
    await way.settle();
    crashes += way.services.errors.length;
    way.crash.at = Number.NaN;

    await way.scans([late]);
    await way.cut();
    await way.after(2 * MINUTE);

    expect(await imagesPerPackage(way), `crash ${at}`).toEqual([
      [`${numberOf(early)}.tif`],
      [`${numberOf(late)}.tif`],
    ]);
  }
  expect(crashes).toBeGreaterThan(4);
});

test('two proofs with one number go into two packages', async () => {
  const way = await gateway();
  const parcel = bfjPackage([letter(), letter()]);
  await way.send(parcel);
  for (const row of parcel.rows) await way.scans([scanOf(row, { Batch: 'S0000001', Image: '00000001' })]);
  await way.cut();
  await way.settle();

  expect(await imagesPerPackage(way)).toEqual([['S000000100000001.tif'], ['S000000100000001.tif']]);
});

test('the PZU package is made when the cut-off time has passed, once a day, and not on a day without proofs', async () => {
  const way = await gateway();
  const { now, moveClock } = way.services;
  const tick = async (milliseconds) => {
    moveClock(milliseconds);
    await cutOff(way.services);
    await way.settle();
    return (await imagesPerPackage(way)).length;
  };
  const parcel = bfjPackage([letter(), letter()]);
  await way.send(parcel);
  await way.scans([scanOf(parcel.rows[0])]);
  const justBefore = instantOf(`${localDay(now(), 'Europe/Berlin', 1)} 16:58:00`, 'Europe/Berlin') - now();

  expect([await tick(justBefore), await tick(3 * MINUTE)]).toEqual([0, 1]);
  await way.scans([scanOf(parcel.rows[1])]);
  expect([await tick(HOUR), await tick(DAY + HOUR), await tick(DAY)]).toEqual([1, 2, 2]);
});

test("while the BfJ's key is unusable its answer waits", async () => {
  const { services, send, drop, after, published } = await gateway();
  const parcel = bfjPackage([letter()]);
  await send(parcel);
  const { read } = services.secrets;
  const signOnly = partner.newKey('sign-only', 'Key-Type: RSA\nKey-Length: 2048\nKey-Usage: sign');
  services.secrets.read = async () => readFileSync(signOnly.publicFile, 'utf8');
  await drop('print/status', 's.csv', `id;status\n${parcel.name};8`);
  expect([await published(`out/EHUG/${parcel.name}.DKV`), services.errors[0].message]).toEqual([
    [],
    expect.stringContaining('no subkey for encryption'),
  ]);

  services.secrets.read = read;
  await after(2 * MINUTE);

  expect(await published(`out/EHUG/${parcel.name}.DKV`)).toHaveLength(2);
});

test('retention deletes every version of PDFs, scans and packages, but none early or unconfirmed, and keeps the timeline', async () => {
  const way = await gateway();
  const { privateBucket, exchangeBucket } = way.services;
  const versionsIn = async (bucket, prefix) =>
    (await way.services.versionsIn(bucket)).filter((key) => key.startsWith(prefix));
  const folders = async () => [
    ...new Set((await versionsIn(privateBucket, 'letters/')).map((key) => key.split('/')[1])),
  ];
  const parcel = bfjPackage([letter()]);
  await way.send(parcel);
  await way.send(parcel);
  const scan = scanOf(parcel.rows[0]);
  await way.scans([scan, scanOf(letter())]);
  await way.cut();
  await requestBatch(way.services, { type: 'nok', owner: 'EHUG' }, { wake: false });
  await way.settle();

  await way.after(89 * DAY);
  expect(await folders()).toEqual(['batches', 'drops', 'members', 'notices', 'packages', 'scans']);
  await way.after(2 * DAY);
  const [control, ...rest] = await way.published('out/');
  expect([control, rest.length, (await versionsIn(privateBucket, 'letters/scans/')).length]).toEqual([
    expect.stringMatching(/PZU_EHUG_\d+.CTRL$/),
    1,
    1,
  ]);

  await exchangeBucket.write(control.replace('.CTRL', '.ACK'), Buffer.from(numberOf(scan)));
  await way.send(parcel);
  // The confirmation has no control file, and must settle.
  await way.after(2 * MINUTE);
  await way.after(7 * DAY);
  await way.after(91 * DAY);

  expect(await folders()).toEqual(['members']);
  const left = [
    ...(await versionsIn(exchangeBucket, 'letters/out/')),
    ...(await versionsIn(exchangeBucket, 'letters/print/jobs/')),
  ];
  expect(left.filter((key) => !/\.ack$/i.test(key))).toEqual([]);
  expect(await way.eventsOf(`${parcel.name}-00001`)).toContain('provided');
});

test("a procedure's own names and addresses hold for all that goes back", async () => {
  const way = await gateway();
  const { config, exchangeBucket, ledger } = way.services;
  config.letters = structuredClone(config.letters);
  const [{ names, proofs }] = config.letters.procedures;
  Object.assign(names, {
    statusPackage: '.status',
    statusControl: '.ok',
    proofPrefix: 'Urkunden-',
    proofPackage: '.pgp',
    proofControl: '.fertig',
    image: '.bild',
    unmatchedFolder: 'rest',
    unmatchedPrefix: 'Rest-',
  });
  Object.assign(proofs, { lostMail: ['lost@example.org'], unmatchedMail: ['nok@example.org'] });
  const parcel = bfjPackage([letter(), letter()]);
  const scan = scanOf(parcel.rows[0]);
  await way.send(parcel);
  await way.drop('print/status', 's.csv', `id;status\n${parcel.name};8`);
  await way.scans([scan, scanOf(letter())]);
  await way.cut();
  await requestBatch(way.services, { type: 'nok', owner: 'EHUG' }, { wake: false });
  await way.settle();
  const published = await way.published('out/EHUG/');
  expect(published.map((key) => key.replace('letters/out/EHUG/', '').replace(/\d{14}/, '*'))).toEqual([
    'BFJ_EHUG_*.ack',
    'BFJ_EHUG_*.ok',
    'BFJ_EHUG_*.status',
    'Urkunden-*.fertig',
    'Urkunden-*.pgp',
    'rest/Rest-*.pgp',
  ]);

  await exchangeBucket.write(published[3].replace('.fertig', '.ACK'), Buffer.from(`${numberOf(scan)}.bild`));
  await way.after(2 * MINUTE);
  await way.after(32 * DAY);

  expect((await ledger.get(`${parcel.name}-00001`)).state).toBe('confirmed');
  expect(way.mails.flatMap(({ to }) => to)).toEqual(
    expect.arrayContaining(['nok@example.org', 'lost@example.org']),
  );
});
