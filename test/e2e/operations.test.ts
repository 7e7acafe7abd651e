import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DeleteItemCommand, DynamoDBClient, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { expect, test } from 'vitest';
import { Deployment } from '../../functions/shared/adapters/deployment.js';
import { SecretStore } from '../../functions/shared/adapters/secret-store.js';
import { sha256 } from '../../functions/shared/digest.js';
import { localDay } from '../../functions/shared/time.js';
import { stackPaths } from '../../localstack/paths.js';
import { issued, newPartner } from '../support/billing-stack.js';
import { ROWS, table } from '../support/bills.js';
import { PDF, standInsIn } from '../support/delivery.js';
import { fileWith, folderWith } from '../support/files.js';
import { invoke } from '../support/functions.js';
import { bfjPackage, letter } from '../support/packages.js';
import { qpdf, textOfPages } from '../support/programs.js';
import {
  bfj,
  cli,
  config,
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
const because = (reason) => ['--reason', reason];
const statusOf = async (exchange) =>
  (await cli(['status', '--json'])).json().find((one) => one.exchange === exchange);
const onList = async (exchange, list) =>
  (await statusOf(exchange)).lists.find((one) => one.list === list)?.ids ?? [];

const logged = (pattern) =>
  waitFor(String(pattern), async () => pattern.test(readFileSync(stackPaths(plan.folder).log, 'utf8')));

async function evidence(id, ...options) {
  const cwd = folderWith();
  await cli(['evidence', id, '--out', 'e.zip', ...options], { cwd });
  const sh = (script) => spawnSync('sh', ['-c', script], { cwd, encoding: 'utf8' });
  expect(sh('unzip -q e.zip && rm e.zip && sha256sum -c SHA256SUMS')).toMatchObject({
    status: 0,
    stderr: '',
  });
  const files = readdirSync(cwd, { recursive: true }).filter((name) => /\.|SUMS/.test(name));
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(cwd, name))]));
}

test("a letter that is removed behind the ledger's back shows in the balance, and sets off its alarm", async () => {
  const { letters } = await partner.produce([letter(), letter()]);
  const balance = async () => {
    const run = await cli(['balance', '--json']);
    const {
      received,
      finished,
      failed,
      open,
      amiss: discrepancies,
    } = run.json().find(({ exchange }) => exchange === 'letters');
    return { code: run.code, gap: received - finished - failed - open, amiss: discrepancies };
  };
  expect(await balance()).toEqual({ code: 0, gap: 0, amiss: [] });

  const [{ id }] = letters;
  const [client, { table: TableName }] = [
    new DynamoDBClient(),
    await new Deployment(config).resources('letters'),
  ];
  const Key = { pk: { S: `item#${id}` }, sk: { S: 'item' } };
  const { Attributes } = await client.send(
    new DeleteItemCommand({ TableName, Key, ReturnValues: 'ALL_OLD' }),
  );
  try {
    expect((await invoke('letters', 'balance')).FunctionError).toBeUndefined();
    await logged(new RegExp(`"ERROR".*the balance is off.*${id}`));
    expect(await balance()).toMatchObject({ code: 1, gap: 1, amiss: [{ id, lacks: 'item' }] });
    expect(await find(letters[0].docAz, 'unknown')).toMatchObject([{ id, state: 'missing' }]);
    expect((await cli(['balance'])).stdout).toContain(`${id} came in, but is gone`);
  } finally {
    await client.send(new PutItemCommand({ TableName, Item: Attributes }));
  }
  expect(await balance()).toEqual({ code: 0, gap: 0, amiss: [] });
});

test("a paused partner's package is kept and waits, while another's is answered", async () => {
  expect((await cli(['pause', 'letters', 'EHUH', ...because('a slip')])).stderr).toContain(
    'has no partner EHUH',
  );
  await cli(['pause', 'letters', 'ehug', ...because('their key has leaked')]);
  const parcel = bfjPackage([letter()]);
  try {
    await partner.put(parcel, '.zip.gpg', partner.seal(parcel.files));
    await partner.put(parcel, '.zip.ctrl', parcel.control());
    await partner.produce([letter()], 'ORB');
    await cli(['sweep']);
    const [{ id, state }] = await find(parcel.name, 'drop');
    expect([state, await show(parcel.name)]).toEqual(['taken', undefined]);
    expect((await cli(['show', id])).stdout).toContain('Its work is paused: their key has leaked');
    expect((await statusOf('letters')).pauses).toMatchObject([{ partner: 'EHUG' }]);
  } finally {
    await cli(['resume', 'letters', 'EHUG', ...because('they have a new one')]);
  }
  expect(await partner.answer(parcel)).toMatch(/\r\n0\r\n$/);
});

test('a held letter is released or discarded, and retry prints nothing again', async () => {
  const rows = [letter(), letter()];
  const first = await partner.produce(rows);
  const twins = await partner.produce(rows);
  const [released, discarded] = twins.letters.map(({ id }) => id);
  await waitFor('production', async () => (await show(twins.name)).state === 'in-production');
  expect(await onList('letters', 'held')).toEqual(expect.arrayContaining([released, discarded]));
  expect((await cli(['release', released])).code).toBe(2);
  expect((await cli(['release', released, '--dry-run'])).stdout).toMatch(
    /Prints and sends it.*\nNothing is done/,
  );
  expect((await show(released)).state).toBe('held');

  await cli(['release', released, ...because('the BfJ wants it twice')]);
  await cli(['discard', discarded, ...because('sent by mistake')]);
  expect(await prepared(released)).toMatchObject({ status: 4, sid: expect.any(Number) });
  expect((await show(discarded)).state).toBe('failed');
  expect(await onList('letters', 'held')).not.toContain(released);
  expect((await cli(['release', released, ...because('again')])).code).toBe(1);
  for (const id of [first.letters[0].id, first.letters[0].job])
    expect((await cli(['retry', id, ...because('why not')])).stderr).toContain(
      'Only "letters reprint" prints again',
    );
});

test('of a held package, a release prints the new letters alone, under a name of its own', async () => {
  const [known, recalled, fresh, faulty] = [letter(), letter(), letter(), letter({ pdfBlattZahl: '9' })];
  const { name, letters } = await partner.produce([known, recalled]);
  const sendAgain = async (rows) => {
    await partner.send(bfjPackage(rows, 'EHUG', { name }));
    return (await find(name, 'package')).find(({ state }) => state === 'held').id;
  };
  const held = await sendAgain([known, fresh, faulty, recalled]);
  await cli(['letters', 'cancel', letters[1].id, '--unprinted', ...because('a recall')]);
  await cli(['release', held, ...because('the BfJ has added one')]);
  const [made] = (await find(held, 'package')).filter(({ sentAs }) => sentAs === name);
  await waitFor('its letter', () => show(`${made.id}-00001`));
  expect(await prepared(`${made.id}-00001`)).toMatchObject({ status: 4, docIdBfj: fresh.docIdBfj });
  expect(await find(known.docIdBfj, 'letter')).toHaveLength(1);
  expect((await show(`${made.id}-00003`)).state).toBe('held');
  expect((await mailsAbout(made.id)).map(({ text }) => text).join()).toContain('pdfBlattZahl');
  await cli(['discard', `${made.id}-00003`, ...because('it stays recalled')]);
  await cli(['letters', 'advance', made.id, '--status', '8']);
  const [status] = Object.values(
    partner.open(await fetchFile(`letters/out/EHUG/${made.id.replace(/-.*/, '')}.DKV2BFJ.zip.gpg`)),
  );
  expect(String(status)).toContain(fresh.docIdBfj);

  const rows = [letter()];
  const other = await sendAgain(rows);
  await cli(['discard', other, ...because('a test file')]);
  expect([(await show(other)).state, (await show(`expiry-${other}`)).state]).toEqual([
    'discarded',
    'waiting',
  ]);
  expect([await sendAgain(rows), (await show(`expiry-${other}`)).dueAt]).toEqual([
    `${other}-again`,
    undefined,
  ]);
});

test('work that was put off is on a list, and retry runs it at once', async () => {
  const secrets = new SecretStore(config);
  const key = await secrets.read('letters-gateway');
  const parcel = bfjPackage([letter()]);
  await secrets.write('letters-gateway', 'no key');
  const { id } = await (async () => {
    await partner.put(parcel, '.zip.gpg', partner.seal(parcel.files));
    await partner.put(parcel, '.zip.ctrl', parcel.control());
    const drop = await waitFor('drop', async () => (await find(parcel.name, 'drop'))[0]);
    await waitFor('failure', async () => (await eventsOf(drop.id)).includes('put off'));
    await invoke('letters', 'key-watch');
    return drop;
  })().finally(() => secrets.write('letters-gateway', key));
  await logged(/"WARN".*a key needs attention/);
  expect(await onList('letters', 'failing')).toContain(id);
  expect((await cli(['retry', id, ...because('the key is back')])).stdout).toMatch(
    /Nothing is printed again.*\nDone/,
  );
  expect(await partner.answer(parcel)).toMatch(/\r\n0\r\n$/);
  expect(await onList('letters', 'failing')).not.toContain(id);
});

test('evidence on a letter has its own PDF and pages, and nothing of the letter beside it', async () => {
  const [own, other] = [letter({ empfName: 'Eigene GmbH' }), letter({ empfName: 'Fremde GmbH' })];
  const { name, files, letters } = await partner.produce([other, own, { ...own, empfName: 'Dritte GmbH' }]);
  expect(Object.keys(await evidence(letters[2].id))).not.toContain(`in/${own.docNameBfj}`);
  const { id, sid } = letters[1];
  const found = await evidence(id);
  expect(found[`in/${own.docNameBfj}`]).toEqual(files[own.docNameBfj]);
  expect(textOfPages(found[`out/${sid}.pdf`]).join()).toContain('Eigene GmbH');
  expect(textOfPages(found['timeline.pdf']).join()).toMatch(/Nachweis: Brief.*An die Druckerei.*Liegt bei/s);
  const whole = (all) =>
    Object.entries(all)
      .map(([path, bytes]) => `${path} ${path.endsWith('.pdf') ? textOfPages(bytes) : bytes}`)
      .join();
  const onPackage = await evidence(name, '--language', 'en');
  for (const secret of ['Fremde', other.docIdBfj, other.pzuBc])
    expect(whole(found) + whole(onPackage)).not.toContain(secret);
  // Not even as an object that no page shows.
  expect(
    String(qpdf(found[`out/${sid}.pdf`], '--qdf', '--preserve-unreferenced')).match(/\/Type \/Page\b/g),
  ).toHaveLength(4);
  expect(JSON.parse(onPackage['record.json']).files[0]).toMatchObject({
    fate: 'withheld',
    sha256: expect.stringMatching(/^\w{64}$/),
  });
});

test('a reported time stands beside our own in "show" and in the evidence', async () => {
  const [{ id }] = (await partner.produce([letter()])).letters;
  const day = localDay(new Date(), 'Europe/Berlin');
  const advance = (time) => cli(['letters', 'advance', id, '--status', '8', '--time', time]);
  expect([(await advance('soon')).code, (await advance('01.01.2020 10:00')).code]).toEqual([2, 1]);
  const germanDay = day.split('-').reverse().join('.');
  await advance(`${germanDay} 00:07`);

  expect((await cli(['show', id])).stdout).toMatch(
    new RegExp(`${day} 00:07:00 +arn:aws:\\S+ +dispatched .*we learnt of it 20`),
  );
  expect(textOfPages((await evidence(id))['timeline.pdf']).join()).toMatch(
    new RegExp(`${germanDay}, 00:07:00 +Versandt\\n.*\\nWie gemeldet. Bei uns vermerkt am ${germanDay}, `),
  );
});

test('evidence on a delivery whose documents are deleted has their hashes and its receipts', async () => {
  const recipient = ['--identification', 'urn:publicid:gv.at:baseid+XFN=123456a'];
  const { MZSDeliveryID: id } = (
    await cli(['delivery', 'send', fileWith(PDF, 'a.pdf'), '--id', randomUUID(), ...recipient, '--json'])
  ).json();
  await waitFor('deletion', async () => (await show(`expiry-${id}`))?.state === 'deleted');
  expect(await find(id.toLowerCase(), 'delivery')).toHaveLength(1);
  const found = await evidence(id);
  expect(String(found['record.json'])).toContain(sha256(standInsIn(env.delivery.standInDir).container(id)));
  // Whether it has a seal yet depends on the sweeps of other tests.
  expect(
    Object.keys(found)
      .filter((path) => !path.startsWith('seals/'))
      .sort(),
  ).toEqual([
    'PRUEFUNG.txt',
    'SHA256SUMS',
    'SHA256SUMS.sig',
    'chain.txt',
    'details.txt',
    `out/callback-${id}-handed-over.xml`,
    'record.json',
    'signer.pem',
    'timeline.pdf',
  ]);
  expect(textOfPages(found['timeline.pdf']).join()).toContain(sha256(PDF));
});

test("retry sends a bill's notice again, and its evidence has the supplier's file and the bill", async () => {
  const { id, size } = await issued(await newPartner(), table(ROWS));
  await cli(['retry', id, ...because('the first has bounced')]);
  expect(String((await mailsAbout(`, ${id}`, 2))[1].attachments[0].content)).toContain('hinweisnummer="2"');
  const found = await evidence(id);
  expect(Object.entries(found).find(([path]) => path.endsWith('.csv'))[1]).toEqual(table(ROWS));
  expect(found[`out/${id}.xml`]).toHaveLength(size);
});

test("delivery's key watch finds its certificates under its own role", async () => {
  expect((await invoke('delivery', 'key-watch')).FunctionError).toBeUndefined();
});
