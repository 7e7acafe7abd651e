import { readFileSync } from 'node:fs';
import {
  DisableRuleCommand,
  EnableRuleCommand,
  EventBridgeClient,
  ListRulesCommand,
} from '@aws-sdk/client-eventbridge';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sendToSupervisor } from '../../localstack/control.js';
import { stackPaths } from '../../localstack/paths.js';
import { ansi, bfjPackage, crlf, letter, pdf, tableText } from '../support/packages.js';
import {
  bfj,
  bucket,
  cli,
  env,
  eventsOf,
  fetchFile,
  find,
  mailsAbout,
  plan,
  prepared,
  show,
  waitFor,
} from '../support/stack.js';

const partner = bfj();
const statusesOf = async (row) =>
  (await Promise.all((await find(row.docIdBfj, 'letter')).map(({ id }) => prepared(id, 200)))).map(
    ({ state, status }) => [state, status],
  );

const intakeEventsOf = async ({ name }) => (await eventsOf(name)).filter((event) => event !== 'job');

describe('a good package', () => {
  test.each(['EHUG', 'JBS', 'ORB', 'VKR'])(
    'of %s is acknowledged, and its letters are registered as written',
    async (procedure) => {
      const rows = [1, 2].map(() =>
        letter({ pdfBlattZahl: procedure === 'ORB' ? '1' : '2', empfName: '„Šiška“ für 5 €' }),
      );
      const parcel = bfjPackage(rows, procedure);

      expect(await partner.send(parcel)).toBe(parcel.ack(0));

      const [found] = await find(rows[1].docAz, 'letter');
      expect((await eventsOf(found.id)).slice(0, 2)).toEqual(['registered', 'ready']);
      expect(found).toMatchObject({ procedure, errorCode: 0, package: parcel.name });
      expect((await show(found.id)).data.fields).toEqual(rows[1]);
      expect(await intakeEventsOf(parcel)).toEqual(['opened', 'accepted', 'acknowledged']);
      await waitFor(
        'empty inbox',
        async () => (await bucket.list(`letters/in/${procedure}/${parcel.name}`)).length === 0,
      );
    },
  );

  test('is taken on its S3 event alone, with no sweep', async () => {
    const events = new EventBridgeClient();
    const schedules = (await events.send(new ListRulesCommand())).Rules.filter(
      (rule) => rule.ScheduleExpression,
    );
    expect(schedules).not.toHaveLength(0);
    for (const { Name } of schedules) await events.send(new DisableRuleCommand({ Name }));
    await sendToSupervisor(plan, 'pause');
    onTestFinished(async () => {
      for (const { Name } of schedules) await events.send(new EnableRuleCommand({ Name }));
      await sendToSupervisor(plan, 'resume');
    });
    const parcel = bfjPackage([letter({ PLZ: '1' })]);

    expect(await partner.send(parcel)).toBe(parcel.ack(0));
    expect(await mailsAbout(parcel.name)).toHaveLength(1);
    expect(await statusesOf(parcel.rows[0])).toEqual([['in-production', 4]]);
  });

  test('is read in any case, and answered in ours', async () => {
    const parcel = bfjPackage([letter()]);
    const shouted = Object.fromEntries(
      Object.entries(parcel.files).map(([name, content]) => [name.toUpperCase(), content]),
    );
    await bucket.write(`letters/in/EHUG/${parcel.name.toLowerCase()}.ZIP.GPG`, partner.seal(shouted));
    await partner.put(parcel, '.ZIP.CTRL', parcel.control());

    expect(await partner.answer(parcel)).toBe(parcel.ack(0));
    expect(await statusesOf(parcel.rows[0])).toEqual([['in-production', 4]]);
  });

  test("follows its procedure's own names, folders and rules", async () => {
    const rows = [letter({ docNameBfj: 'a.brief' }), letter({ docNameBfj: 'b.brief', PLZ: '123' })];
    const table = ansi(tableText(rows));
    const files = { 'Post-20270104081500.txt': table, 'a.brief': pdf(), 'b.brief': pdf() };
    const manifest = ['Post-20270104081500.pgp', table.length, 3];
    await bucket.write(
      'letters/eingang/neu/Post-20270104081500.pgp',
      partner.seal(files, '--rfc2440', '--cipher-algo', 'AES256'),
    );
    await bucket.write('letters/eingang/neu/Post-20270104081500.fertig', Buffer.from(crlf(...manifest)));

    expect(String(await fetchFile('letters/ausgang/neu/Post-20270104081500.OK'))).toBe(crlf(...manifest, 0));
    expect([await statusesOf(rows[0]), await statusesOf(rows[1])]).toEqual([
      [['in-production', 4]],
      [['failed', 99]],
    ]);
  });
});

describe('a refused package', () => {
  const nothing = { size: 0, count: 0 };
  const faults = {
    1: (parcel) => [
      { data: partner.encrypt('x', partner.newKey('stranger').publicFile) },
      parcel.ack(1, nothing),
      'not to a key of ours',
    ],
    2: (parcel) => [
      { data: partner.encrypt('no archive', env.pgp.gatewayPublicKey) },
      parcel.ack(2, nothing),
      'is no ZIP archive',
    ],
    3: (parcel) => [
      { control: parcel.control({ size: 7, count: 9 }) },
      parcel.ack(3),
      'line 2: says 7 bytes',
    ],
    4: (parcel) => [
      { control: parcel.control({ count: 9 }) },
      parcel.ack(4),
      'line 3: says 9 files, but the package holds 2 files',
    ],
  };

  test.each(Object.keys(faults))(
    'gets status %s, tells the operator why, and does not block its correction',
    async (status) => {
      const parcel = bfjPackage([letter()]);
      const [fault, ack, cause] = faults[status](parcel);

      expect(await partner.send(parcel, fault)).toBe(ack);
      expect(await statusesOf(parcel.rows[0])).toEqual([]);
      const [mail] = await mailsAbout(parcel.name);
      expect([mail.to.text, mail.text]).toEqual(['operations@example.org', expect.stringContaining(cause)]);

      expect(await partner.send(parcel)).toBe(parcel.ack(0));
      expect(await statusesOf(parcel.rows[0])).toEqual([['in-production', 4]]);
    },
  );

  test('is checked afresh when only its control file comes again', async () => {
    const parcel = bfjPackage([letter()]);
    expect(await partner.send(parcel, { control: parcel.control({ count: 1 }) })).toBe(parcel.ack(4));

    await partner.put(parcel, '.zip.ctrl', parcel.control());

    expect(await partner.answer(parcel)).toBe(parcel.ack(0));
  });
});

describe('nothing is printed twice', () => {
  test('the same content, zipped and encrypted anew, gets the same answer and nothing else', async () => {
    const parcel = bfjPackage([letter(), letter({ PLZ: '1' })]);
    const first = await partner.send(parcel);

    expect(await partner.send(parcel, { data: partner.seal(parcel.files, '--armor') })).toBe(first);
    expect(await statusesOf(parcel.rows[0])).toEqual([['in-production', 4]]);
    expect((await intakeEventsOf(parcel)).slice(-2)).toEqual(['repeated', 'acknowledged']);
    expect(await find(parcel.name, 'notice')).toHaveLength(1);
  });

  test('other content under an accepted name is held', async () => {
    const parcel = bfjPackage([letter()]);
    await partner.send(parcel);
    const added = letter();
    Object.assign(parcel.files, {
      [parcel.table]: ansi(tableText([...parcel.rows, added])),
      [added.docNameBfj]: pdf(),
    });

    expect(await partner.send(parcel)).toBe(parcel.ack(0));
    expect(
      (await find(parcel.name, 'package')).map(({ state, letters }) => [letters, state === 'held']).sort(),
    ).toEqual([
      [1, false],
      [2, true],
    ]);
    expect(await statusesOf(added)).toEqual([]);
    expect(await find(added.docAz, 'package')).toMatchObject([{ state: 'held' }]);
    expect((await mailsAbout(parcel.name))[0].text).toContain(
      `1 of its 2 letters would be new: ${added.docIdBfj}`,
    );
  });

  test('a known docIdBfj or pzuBc is held, unless its first letter failed or is of another procedure', async () => {
    const [printed, failed] = [letter(), letter({ pdfBlattZahl: '9' })];
    const first = bfjPackage([printed, failed]);
    await partner.send(first);
    const sameId = letter({ docIdBfj: printed.docIdBfj });
    const sameBarcode = letter({ pzuBc: ` ${printed.pzuBc.toLowerCase()}` });
    const second = bfjPackage([sameId, sameBarcode, { ...failed, pdfBlattZahl: '2' }]);
    const elsewhere = bfjPackage([printed], 'JBS');
    await partner.send(second);
    await partner.send(elsewhere);

    const states = await Promise.all(
      [1, 2, 3].map(async (position) => (await prepared(`${second.name}-0000${position}`)).state),
    );
    expect(states).toEqual(['held', 'held', 'in-production']);
    const third = bfjPackage([letter({ docIdBfj: sameBarcode.docIdBfj })]);
    await partner.send(third);
    expect((await show(`${third.name}-00001`)).state).toBe('held');
    expect((await prepared(`${elsewhere.name}-00001`)).state).toBe('in-production');
    expect((await mailsAbout(second.name))[0].text).toContain(
      `line 3, pzuBc: is the same as that of ${first.name}-00001; the letter is held`,
    );
  });
});

test('a drop that stays incomplete is reported and kept, and its other half still completes it', async () => {
  const parcel = bfjPackage([letter()]);
  await partner.put(parcel, '.zip.gpg', partner.seal(parcel.files));
  await cli(['sweep', 'letters']);
  expect(await find(parcel.name, 'drop')).toEqual([]);

  expect(
    (await cli(['sweep', 'letters', '--as-of', new Date(Date.now() + 31 * 60_000).toISOString()])).code,
  ).toBe(0);

  expect((await mailsAbout(parcel.name))[0].text).toContain('the data file came without its control file');
  expect(await bucket.list(`letters/in/EHUG/${parcel.name}`)).toEqual([]);
  await partner.put(parcel, '.zip.ctrl', parcel.control());
  expect(await partner.answer(parcel)).toBe(parcel.ack(0));
});

test.skipIf(plan.emulator !== 'ministack')(
  "the functions' logs hold IDs, but no name, address or file number",
  async () => {
    const parcel = bfjPackage([letter({ PLZ: '4711' }), letter({ pdfLayout: '' })]);
    await partner.send(parcel);
    const [drop] = await find(parcel.name, 'drop');

    const log = await waitFor('log line', async () => {
      const text = readFileSync(stackPaths(plan.folder).log, 'utf8');
      return text.includes(`"id":"${drop.id}"`) && text;
    });
    expect(log).not.toMatch(/ller & S|Dresden|Stra.+e 7|EHUG - \d|BEGIN PGP/);
  },
);

test("a correction's control file is not held against the old package while the new one is on its way", async () => {
  const parcel = bfjPackage([letter()]);
  const good = parcel.files[parcel.table];
  parcel.files[parcel.table] = Buffer.from('unreadable');
  await partner.send(parcel);
  parcel.files[parcel.table] = good;

  await partner.put(parcel, '.zip.ctrl', parcel.control());
  const { id } = await waitFor('pairing', async () =>
    (await find(parcel.name, 'drop')).find(({ state }) => state === 'waiting'),
  );
  await partner.put(parcel, '.zip.gpg', partner.seal(parcel.files));

  expect(String(await fetchFile(`letters/out/EHUG/${parcel.name}.ack`))).toBe(parcel.ack(0));
  await cli(['sweep', 'letters', '--as-of', new Date(Date.now() + 31 * 60_000).toISOString()]);
  expect(await eventsOf(id)).toEqual(['taken', 'waiting', 'superseded']);
});
