// The deployed functions behind API Gateway. What they decide is tested in test/functions/delivery.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import soap from 'soap';
import { expect, test } from 'vitest';
import { SecretStore } from '../../functions/shared/adapters/secret-store.js';
import { standInProof } from '../../localstack/delivery/stand-ins/delivery-server.js';
import { stackPaths } from '../../localstack/paths.js';
import {
  basic,
  binary,
  decrypted,
  faultsAgainst,
  field,
  PDF,
  partsOf,
  request,
  standInsIn,
  verifies,
  xmlDocument,
} from '../support/delivery.js';
import { fileWith, folderWith } from '../support/files.js';
import { bucket, cli, config, env, fetchFile, mailsAbout, plan, show, waitFor } from '../support/stack.js';

const local = env.delivery;
const standIns = standInsIn(local.standInDir);
const reaches = (id, state) => waitFor(`${state} of ${id}`, async () => (await show(id)).state === state);
const filesOf = async (id) =>
  (await reaches(id, 'handed-over')) && partsOf(decrypted(standIns.container(id), local));
const post = (body, { url = local.url, user = local.user, password = local.password } = {}) =>
  fetch(url, {
    method: 'POST',
    body,
    headers: { 'content-type': 'text/xml', authorization: basic(user, password) },
  });
const idOf = async (response) => field('MZSDeliveryID', await response.text());

/** The two schemas of our WSDL, as files for xmllint. */
function ourSchema() {
  const [person, own] = readFileSync('wsdl/delivery.wsdl', 'utf8').match(/<xs:schema.*?<\/xs:schema>/gs);
  return join(
    folderWith({ 'p.xsd': person, 'own.xsd': own.replace('<xs:import ', '$&schemaLocation="p.xsd" ') }),
    'own.xsd',
  );
}

test('a request that offers HTTP/2, as those of Java do, arrives whole', async () => {
  const login = ['--user', `${local.user}:${local.password}`];
  const body = ['-H', 'content-type: text/xml', '--data-binary', `@${fileWith(request())}`];
  const answer = execFileSync('curl', [
    '-q',
    '-sS',
    '--noproxy',
    '*',
    '--http2',
    ...login,
    ...body,
    local.url,
  ]);
  expect(Object.keys(await filesOf(field('MZSDeliveryID', answer)))).toContain('bescheid.pdf');
});

test('a client that node-soap makes from our WSDL hands in a document, and all that we send keeps to that WSDL', async () => {
  const client = await soap.createClientAsync(`${local.url}?wsdl`, { wsdl_options: { proxy: false } });
  expect(client.wsdl.xml).toContain(`location="${local.url}"`);
  client.setSecurity(new soap.BasicAuthSecurity(local.user, local.password, { proxy: false }));
  const AppDeliveryID = randomUUID();
  const [{ Success }, answer] = await client.DeliverAsync({
    Sender: { ProfileID: local.user, SignatureProfileID: 'Amt' },
    Receiver: {
      PhysicalPerson: {
        Identification: [{ Value: 'MAX-SA', Type: 'urn:publicid:gv.at:cdid+SA' }],
        Name: { GivenName: 'Max', FamilyName: 'Mustermann' },
      },
    },
    MetaData: { AppDeliveryID, DeliveryQuality: 'nonRSa', RequiresEncryption: true },
    Payload: [
      {
        BinaryDocument: {
          Base64Content: PDF.toString('base64'),
          FileName: 'a.pdf',
          MIMEType: 'application/pdf',
        },
      },
    ],
  });
  const id = Success.MZSDeliveryID;
  const files = await filesOf(id);
  expect([files['a.pdf'], verifies(files, local.signerCertificate)]).toEqual([PDF, true]);

  const server = {
    url: local.proofUrl,
    user: 'zustelldienst',
    password: local.passwords.servers.zustelldienst,
  };
  expect((await post(standInProof(AppDeliveryID, id).body, server)).status).toBe(200);
  const [{ Status }, statusAnswer] = await client.GetStatusAsync({ AppDeliveryID });
  expect(Status).toMatchObject({ State: 'delivered', ZSDeliveryID: `ZS-${id}` });
  const told = () => standIns.sent('application').filter((message) => message.includes(id));
  await waitFor('notifications', async () => told().length === 2);
  const messages = [
    [answer, 'DeliveryResponse'],
    [statusAnswer, 'DeliveryStatusResponse'],
    ...told().map((message) => [message, 'DeliveryNotification']),
  ];
  expect(messages.map(([message, name]) => faultsAgainst(ourSchema(), message, name))).toEqual([
    '',
    '',
    '',
    '',
  ]);
  await waitFor('deletion', async () => (await show(`expiry-${id}`)).state === 'deleted');
  expect(readFileSync(stackPaths(plan.folder).log, 'utf8')).not.toMatch(/MAX-SA|Mustermann/);
});

test.each([
  ['Amt', local.signerCertificate],
  ['Moa', join(stackPaths(plan.folder).keys, 'signer.pem')],
])('%s signs a request in ISO-8859-1 through a stylesheet', async (keyGroup, certificate) => {
  const stylesheet =
    '<x:stylesheet version="1.0" xmlns:x="http://www.w3.org/1999/XSL/Transform"><x:template match="/"><x:copy-of select="//*[not(*)]"/></x:template></x:stylesheet>';
  const content = xmlDocument('<a xmlns="urn:a"><b>Gebühr</b></a>', {
    more: `<SignatureStylesheet><XMLContent>${stylesheet}</XMLContent></SignatureStylesheet>`,
  });
  const files = await filesOf(
    await idOf(
      await post(
        Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${request({ keyGroup, content })}`, 'latin1'),
      ),
    ),
  );
  expect([String(files['bescheid.xml']).includes('Gebühr'), verifies(files, certificate)]).toEqual([
    true,
    true,
  ]);
});

test('"delivery send" hands in files, and a request out of attempts goes on after "delivery retry"', async () => {
  const appId = randomUUID();
  const recipient = ['--identification', 'urn:publicid:gv.at:baseid+XFN=123456a', '--profile', 'andere'];
  const id = await standIns.during('delivery-server.down', async () => {
    const { MZSDeliveryID } = (
      await cli(['delivery', 'send', fileWith(PDF, 'Grüße.pdf'), '--id', appId, ...recipient, '--json'])
    ).json();
    await mailsAbout(`${MZSDeliveryID} waits for you`);
    return MZSDeliveryID;
  });
  expect((await cli(['delivery', 'retry', '--reason', 'it is back', '--json'])).json()).toEqual([id]);
  expect((await filesOf(id))['Grüße.pdf']).toEqual(PDF);
  expect(field('ZSDeliveryID', (await mailsAbout(appId))[0].attachments[0].content)).toBe(`ZS-${id}`);
  expect((await cli(['delivery', 'status', appId, '--profile', 'andere'])).stdout).toContain('handed-over');
});

test('what is too big for HTTP is told so, and goes as a drop', async () => {
  const big = Buffer.alloc(3_300_000, 'Akt');
  const body = Buffer.from(request({ content: binary(big) }));
  expect((await post(body)).status).toBe(413);
  await bucket.write('delivery/in/absender123/big.xml', body);
  await bucket.write('delivery/in/absender123/big.xml.ctrl', Buffer.from(`big.xml\n${body.length}\n`));
  const files = await filesOf(
    field('MZSDeliveryID', await fetchFile('delivery/out/absender123/big.xml.response.xml')),
  );
  expect(files['bescheid.pdf'].equals(big)).toBe(true);
});

test('a password is stored as its hash, and --rotate keeps the one before it', async () => {
  const make = async (...args) =>
    (await cli(['delivery', 'password', 'zustelldienst', '--server', ...args])).stdout.trim();
  const passwords = [await make(), await make('--rotate'), await make('--rotate')];
  const answers = await Promise.all(
    passwords.map((password) => post('<a/>', { url: local.proofUrl, user: 'zustelldienst', password })),
  );
  expect(answers.map(({ status }) => status)).toEqual([401, 500, 500]);
  expect(await new SecretStore(config).read('delivery-server-zustelldienst')).toMatch(
    /^[\da-f]{64}\n[\da-f]{64}$/,
  );
});

test('openssl takes the certificate request for a key in KMS', async () => {
  const file = join(folderWith(), 'request.pem');
  writeFileSync(
    file,
    (await cli(['delivery', 'signing-request', 'Amt', 'CN=Amtssignatur,O=Land Kärnten,C=AT'])).stdout,
  );
  const shown = execFileSync('sh', [
    '-c',
    'openssl req -in "$0" -verify -noout -subject -nameopt utf8 2>&1',
    file,
  ]);
  expect(String(shown)).toMatch(/verify OK\s+subject=C=AT, O=Land Kärnten, CN=Amtssignatur/);
});
