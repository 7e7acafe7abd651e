import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { describe, expect, test } from 'vitest';
import { httpPost } from '../../../../functions/delivery/adapters/http.js';
import { withAttachments } from '../../../../functions/delivery/formats/multipart.js';
import { deliveryOperations } from '../../../../functions/delivery/operations/index.js';
import { retry } from '../../../../functions/delivery/steps/orders.js';
import { revise } from '../../../../functions/shared/ledger/items.js';
import { pageOfList } from '../../../../functions/shared/ledger/search.js';
import { standInProof } from '../../../../localstack/delivery/stand-ins/delivery-server.js';
import { certificateIn, makeServerCertificate } from '../../../../localstack/directory/slapd.js';
import { faultsAgainst, field, PDF, reference, request } from '../../../support/delivery.js';
import { folderWith, SAMPLES } from '../../../support/files.js';
import { keyFile, listening, moaZs } from '../../../support/moa-zs.js';

const stalledItems = async ({ ledger }) => (await pageOfList(ledger, 'stalled', 100)).rows;

const status = async (gateway, appId, login?) =>
  (
    await gateway.post(
      `<DeliveryStatusRequest><AppDeliveryID>${appId}</AppDeliveryID></DeliveryStatusRequest>`,
      login,
    )
  ).text;

async function expectEndedOnce(gateway, id) {
  expect([gateway.inbox(), (await gateway.item(id)).state]).toEqual([[`${id}.eml`], 'handed-over']);
  expect(gateway.sent('application').map((message) => field('ZSDeliveryID', message))).toEqual([`ZS-${id}`]);
  expect(await gateway.privateFiles('requests')).toEqual([]);
  expect(JSON.stringify([gateway.logged, await gateway.item(id)])).not.toMatch(
    /Mustermann|max@|MAX-|bescheid\./,
  );
}

describe.each([
  'moa-ss.down',
  'moa-ss.mute',
  'delivery-server.down',
  'delivery-server.mute',
  'application.down',
])('with %s', (order) => {
  test('for a while, the request ends once, under one ID', async () => {
    const gateway = await moaZs();
    const id = await gateway.during(order, () =>
      gateway.deliver(request({ keyGroup: 'Moa' })).finally(gateway.later),
    );
    await gateway.settle();
    expect(gateway.sent('application')).toEqual([]);
    await gateway.later();
    await expectEndedOnce(gateway, id);
    expect(new Set(gateway.sent('delivery-server')).size).toBe(1);
  });

  test('for too long, it waits for an operator, with one mail and an alarm', async () => {
    const gateway = await moaZs();
    const id = await gateway.during(order, async () => {
      const accepted = await gateway.deliver(request({ keyGroup: 'Moa' }));
      for (let round = 0; round < 5; round++) await gateway.later();
      return accepted;
    });
    await gateway.later();
    expect(gateway.mails.map(({ text }) => text)).toEqual([expect.stringContaining('has failed 3 times')]);
    expect([
      gateway.sent('application'),
      gateway.logged.filter(({ level }) => level === 'warn').length,
    ]).toEqual([[], 1]);
    for (const item of await stalledItems(gateway.services))
      await retry(gateway.services, item, 'it is back');
    await gateway.settle();
    await expectEndedOnce(gateway, id);
  });
});

test.each([
  ['moa-ss', '301', '2231'],
  ['delivery-server', '302', 'refuses it'],
])('a refusal by %s is not tried again, and frees the AppDeliveryID', async (system, code, cause) => {
  const gateway = await moaZs();
  const body = request({ keyGroup: 'Moa', appId: 'DOK1' });
  const id = await gateway.during(`${system}.refuse`, () => gateway.deliver(body).finally(gateway.later));
  const [notification] = gateway.sent('application');
  expect([gateway.sent(system).length, field('Code', notification), field('Text', notification)]).toEqual([
    1,
    code,
    expect.stringContaining(cause),
  ]);
  expect([field('State', await status(gateway, 'DOK1')), await gateway.privateFiles('requests')]).toEqual([
    'failed',
    [],
  ]);
  expect(await gateway.deliver(body)).not.toBe(id);
  expect(field('State', await status(gateway, 'DOK1'))).toBe('handed-over');
});

test('an operator may give up only what is out of attempts, and the application is told by mail', async () => {
  const gateway = await moaZs({ retries: { handOver: { attempts: 2, intervalSeconds: 1 } } });
  await gateway.during('delivery-server.down', async () => {
    const id = await gateway.deliver(request({ profile: 'andere', keyGroup: '' }), { user: 'andere' });
    const actions = async () => deliveryOperations.actions(gateway.services, await gateway.item(id));
    expect(await actions()).toEqual([]);
    await gateway.later();
    await (await actions()).find(({ verb }) => verb === 'discard').run('sent by post');
  });
  await gateway.settle();
  const { to, attachment } = gateway.mails.at(-1);
  expect([
    to,
    field('Text', Buffer.from(attachment.base64, 'base64')),
    await stalledItems(gateway.services),
  ]).toEqual([['app@example.org'], expect.stringContaining('sent by post'), []]);
});

test('attempts that are stored with a delivery go on being counted, with no alarm before the last', async () => {
  const gateway = await moaZs({ retries: { handOver: { attempts: 5, intervalSeconds: 1 } } });
  const { ledger } = gateway.services;
  await gateway.during('delivery-server.down', async () => {
    const id = await gateway.deliver(request({ keyGroup: '' }));
    const item = await ledger.get(id);
    await ledger.commit(revise({ ...item, data: { ...item.data, attempts: 3 } }));
    await gateway.later();
    expect(await ledger.get(id)).toMatchObject({
      data: { attempts: 4, isStalled: false },
      due: { attempts: 0 },
    });
    await gateway.later();
    const stalled = await ledger.get(id);
    expect(stalled).toMatchObject({ data: { attempts: 5, isStalled: true }, list: 'stalled' });
    expect(stalled.due).toBeUndefined();
  });
  expect(gateway.logged.filter(({ level }) => level !== 'info')).toMatchObject([
    { message: 'out of attempts' },
  ]);
});

describe('a reference', async () => {
  const asked = [];
  let troubles = [];
  const base = await listening(
    createServer(({ url }, response) => {
      asked.push(url);
      const trouble = troubles.shift();
      if (trouble === 'cut')
        return response.writeHead(200, { 'content-length': 999 }).write(PDF, () => response.destroy());
      const to = {
        '/moved': '/file',
        '/loop': '/loop',
        '/away': `${base.replace('127.0.0.1', 'localhost')}/file`,
      }[url];
      if (to) return response.writeHead(302, { location: to }).end();
      response
        .writeHead(trouble ?? (url === '/gone' ? 404 : 200))
        .end(url === '/huge' ? Buffer.alloc(101 * 2 ** 20) : PDF);
    }),
  );
  const MD5 = `<MD5Checksum>${createHash('md5').update(PDF).digest('hex').toUpperCase()}</MD5Checksum>`;

  test('gets a PartialSuccess, and is loaded through a redirect, an outage and a cut line', async () => {
    const gateway = await moaZs();
    const { id, text } = await gateway.post(
      request({ content: reference(`${base}/moved`, MD5).replaceAll('URL>', 'URI>') }),
    );
    troubles = [undefined, 503, undefined, 'cut'];
    for (let round = 0; round < 3; round++) await gateway.later();
    expect([text, (await gateway.filesOf(id))['ref.pdf']]).toEqual([
      expect.stringContaining('<PartialSuccess>'),
      PDF,
    ]);
    await expectEndedOnce(gateway, id);
  });

  test.each([
    ['/gone', '', 'HTTP 404', 1],
    ['/file', MD5.replace(/>./, '>0').replace(/.</, '0<'), 'MD5Checksum', 1],
    ['/away', '', 'may not be fetched from localhost', 1],
    ['/loop', '', 'more than 5 times', 6],
    ['/huge', '', 'limit of 100 MB', 1],
  ])('to %s fails its request', async (path, more, cause, requests) => {
    const gateway = await moaZs();
    asked.length = 0;
    await gateway.deliver(request({ content: reference(base + path, more) }));
    await gateway.later();
    expect([field('Text', gateway.sent('application')[0]), asked.length, gateway.inbox()]).toEqual([
      expect.stringContaining(cause),
      requests,
      [],
    ]);
  });
});

describe('a proof of delivery', () => {
  const asServer = (user = 'zd') => ({ user, path: 'proofs' });

  test('is acknowledged, and passed on once and byte for byte', async () => {
    const gateway = await moaZs();
    const { body } = standInProof('DOK1', await gateway.deliver(request({ appId: 'DOK1' })));
    const answers = [await gateway.post(body, asServer()), await gateway.post(body, asServer())];
    await gateway.settle();
    expect(answers.map(({ text }) => text.includes('<DeliveryNotificationACK'))).toEqual([true, true]);
    expect(
      gateway
        .sent('application')
        .slice(1)
        .map((message) => Buffer.from(field('Original', message), 'base64')),
    ).toEqual([body]);
    expect([
      field('State', await status(gateway, 'DOK1')),
      field('Code', await status(gateway, 'DOK1', { user: 'andere' })),
    ]).toEqual(['delivered', '105']);
    if (SAMPLES)
      expect(
        faultsAgainst(`${SAMPLES}/zusemsg-1.4.1/zuse.xsd`, answers[0].text, 'DeliveryNotificationACK'),
      ).toBe('');
  });

  test('that comes as MTOM is passed on with the bytes of its attachments', async () => {
    const gateway = await moaZs();
    const { body } = standInProof('DOK1', await gateway.deliver(request({ appId: 'DOK1' })));
    const include = '<Include xmlns="http://www.w3.org/2004/08/xop/include" href="cid:s"/>';
    const root = String(body).replace(/<\/[\w:]*DeliveryNotification>/, `<Seal>${include}</Seal>$&`);
    const mtom = withAttachments({ contentType: 'application/xop+xml', body: Buffer.from(root) }, [
      { id: 's', fileName: 's', mimeType: 'application/octet-stream', content: Buffer.from('seal') },
    ]);
    await gateway.post(mtom.body, { ...asServer(), contentType: mtom.contentType });
    await gateway.settle();
    const original = Buffer.from(field('Original', gateway.sent('application').at(-1)), 'base64');
    expect(field('Seal', original)).toBe('c2VhbA==');
  });

  test("counts only from the delivery's own server, with its own IDs", async () => {
    const gateway = await moaZs();
    const id = await gateway.deliver(request({ appId: 'DOK1' }));
    const attempts = [
      ['DOK1', asServer('absender123')],
      ['DOK1', asServer('other')],
      ['DOK2', asServer()],
    ];
    const answers = await Promise.all(
      attempts.map(([appId, login]) => gateway.post(standInProof(appId, id).body, login)),
    );
    expect([answers.map((answer) => answer.status), (await gateway.item(id)).state]).toEqual([
      [401, 500, 500],
      'handed-over',
    ]);
  });

  test('a refusal that comes after the hand-over fails the request, so that it can be sent again', async () => {
    const gateway = await moaZs();
    const body = request({ appId: 'DOK1' });
    const id = await gateway.deliver(body);
    const refusal = String(standInProof('DOK1', id).body)
      .replaceAll('DeliveryNotification', 'DeliveryRequestStatus')
      .replaceAll('Success', 'Error');
    for (const repeat of [refusal, refusal])
      expect((await gateway.post(repeat, asServer())).text).toContain('DeliveryRequestStatusACK');
    await gateway.settle();
    expect(gateway.sent('application').map((message) => field('Code', message))).toEqual([undefined, '302']);
    await gateway.deliver(body);
    expect(gateway.inbox()).toHaveLength(2);
  });

  test('settles a hand-over whose answer was lost, and may say that nobody fetched it', async () => {
    const gateway = await moaZs();
    const id = await gateway.during('delivery-server.mute', () =>
      gateway.deliver(request({ appId: 'DOK1' })),
    );
    await gateway.post(String(standInProof('DOK1', id).body).replaceAll('Success', 'Error'), asServer());
    await gateway.later();
    expect([(await gateway.item(id)).state, gateway.sent('delivery-server').length]).toEqual([
      'undelivered',
      1,
    ]);
    expect(gateway.sent('application').map((message) => field('Outcome', message))).toEqual([
      undefined,
      'undelivered',
    ]);
  });
});

test("over TLS we show our certificate, and verify the server's", async () => {
  const folder = folderWith();
  await makeServerCertificate(folder, ['127.0.0.1']);
  const trust = readFileSync(certificateIn(folder), 'utf8');
  const tls = {
    cert: trust,
    key: readFileSync(`${folder}/server.key`),
    ca: readFileSync(keyFile('signer.pem')),
    requestCert: true,
  };
  const url = await listening(
    createTlsServer(tls, ({ socket }, response) => response.end(socket.getPeerCertificate().subject.CN)),
    'https',
  );
  const post = (service) =>
    httpPost({ read: async () => readFileSync(keyFile('signer.key'), 'utf8') })(
      { url, ...service },
      { whom: 'it', timeoutMs: 60_000, contentType: 'text/xml', body: PDF },
    );
  expect(String((await post({ trust, clientCertificate: 'ours' })).body)).toBe('Amt');
  await expect(post({ clientCertificate: 'ours' })).rejects.toThrow(/self.signed/);
  await expect(post({ trust })).rejects.toThrow('it gave no answer');
});

test.each([
  ['is loaded if the profile trusts its CA', true, 'handed-over'],
  ['waits if nobody vouches for its host', false, 'accepted'],
])('a reference over https %s', async (_, isTrusted, state) => {
  const folder = folderWith();
  await makeServerCertificate(folder, ['127.0.0.1']);
  const cert = readFileSync(certificateIn(folder), 'utf8');
  const server = createTlsServer({ cert, key: readFileSync(`${folder}/server.key`) }, (_, response) =>
    response.end(PDF),
  );
  const gateway = await moaZs();
  gateway.services.config.delivery.profiles[0].referenceTrust = isTrusted ? cert : undefined;
  const id = await gateway.deliver(
    request({ content: reference(`${await listening(server, 'https')}/a.pdf`) }),
  );
  expect((await gateway.item(id)).state).toBe(state);
});
