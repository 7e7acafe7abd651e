// ZUSEMSG 2 and Duale Zustellung through the deployed functions, with seals by a key in KMS.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { envelope } from '../../functions/delivery/formats/soap.js';
import { savedRequest, standInNotification } from '../../localstack/delivery/stand-ins/delivery-service.js';
import { standInStatus } from '../../localstack/delivery/stand-ins/dual-provider.js';
import { stackPaths } from '../../localstack/paths.js';
import { basic, binary, field, request, standInsIn } from '../support/delivery.js';
import { documentsIn, personNamed } from '../support/delivery-services.js';
import { fileWith, folderWith } from '../support/files.js';
import { pdf } from '../support/packages.js';
import { cli, env, plan, show, waitFor } from '../support/stack.js';

const local = env.delivery;
const standIns = standInsIn(local.standInDir);
const setting = { folder: local.standInDir, serviceKey: join(stackPaths(plan.folder).keys, 'service.key') };
const PDF = pdf();

async function post(url, user, passwords, body) {
  const headers = { 'content-type': 'text/xml', authorization: basic(user, passwords[user]) };
  return (await fetch(url, { method: 'POST', body, headers })).text();
}
const push = async (server, message) =>
  post(local.proofUrl, server, local.passwords.servers, envelope(await message).body);

/** Hands a PDF in, and checks that the service has it with a seal that Poppler accepts. */
async function handIn(profile, familyName) {
  const body = request({
    appId: randomUUID(),
    profile,
    keyGroup: '',
    encrypt: false,
    receiver: personNamed(familyName),
    content: binary(PDF),
  });
  const id = field('MZSDeliveryID', await post(local.url, profile, local.passwords.senders, body));
  await waitFor('hand-over', async () => (await show(id)).state === 'handed-over');
  const sent = readFileSync(savedRequest(local.standInDir, id), 'utf8');
  expect(String(execFileSync('pdfsig', ['-nocert', fileWith(documentsIn(sent)[0])]))).toContain(
    'Signature is Valid',
  );
  return { id, quality: field('DeliveryQuality', sent) };
}

/** What `show` says of the service, once the application has been told the same. */
async function serviceOf(id) {
  const told = await waitFor('notification', async () =>
    standIns.sent('application').find((one) => one.includes(id) && one.includes('<Service>')),
  );
  const { service } = (await show(id)).data;
  expect(['Result', 'ServedOn', 'Basis'].map((name) => field(name, told))).toEqual([
    service.outcome,
    service.servedOn,
    service.basis,
  ]);
  return service;
}

const A_DAY = expect.stringMatching(/^\d{4}-\d\d-\d\d$/);

test('ZUSEMSG 2 delivers electronically, and the evidence has the day of service and the signed proof', async () => {
  const { id } = await handIn('heute', 'Mustermann');
  expect(await push('dienst', standInNotification(id, true, setting))).toContain('DeliveryNotificationACK');
  const service = await serviceOf(id);
  expect(service).toEqual({ outcome: 'received', servedOn: A_DAY, basis: 'fact', signature: 'valid' });

  const zip = join(folderWith(), 'evidence.zip');
  await cli(['evidence', id, '--out', zip]);
  const text = String(
    execFileSync('pdftotext', ['-', '-'], { input: execFileSync('unzip', ['-p', zip, 'timeline.pdf']) }),
  );
  expect(text).toContain(`Zugestellt am ${service.servedOn.split('-').reverse().join('.')}`);
  expect(String(execFileSync('unzip', ['-p', zip, '*/proof-*']))).toContain('<Accepted>');
});

test('a document that is never collected counts as served, once its proof can be believed', async () => {
  const { id } = await handIn('heute', 'Musterfrau');
  await push('dienst', standInNotification(id, false, { serviceKey: local.recipientKey }));
  const { state, timeline } = await show(id);
  const [proof] = /proof-\S+/.exec(timeline.at(-1).detail);
  expect([state, (await show(proof)).state]).toEqual(['handed-over', 'doubtful']);
  expect((await cli(['release', proof, '--reason', 'confirmed by the service'])).code).toBe(0);
  expect(await serviceOf(id)).toEqual({
    outcome: 'unclaimed',
    servedOn: A_DAY,
    basis: 'presumption',
    signature: 'untrusted',
  });
});

test('Duale Zustellung delivers electronically, and is asked for the proof', async () => {
  const { id, quality } = await handIn('dual', 'Mustermann');
  await cli(['retry', id, '--reason', 'ask now']);
  expect([quality, await serviceOf(id)]).toMatchObject([
    'RSa',
    { outcome: 'received', basis: 'fact', signature: 'valid' },
  ]);
});

test.each([
  ['Papier', { outcome: 'received', servedOn: A_DAY }],
  ['Abwesend', { outcome: 'unclaimed' }],
])('%s cannot be reached and gets paper, whose receipt is pushed', async (name, service) => {
  const { id, quality } = await handIn('dual', name);
  await push('anbieter', standInStatus('DualNotificationRequest', id, setting));
  expect([quality, await serviceOf(id)]).toMatchObject(['RSb', service]);
});

test('a delivery is cancelled at the provider', async () => {
  const { id } = await handIn('dual', 'Papier');
  await standIns.during('dual-provider.slow', async () => {
    expect((await cli(['delivery', 'cancel', id, '--reason', 'withdrawn'])).code).toBe(0);
    await waitFor('cancellation', async () => (await show(id)).errorCode === 303);
  });
});
