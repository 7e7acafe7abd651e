// ZUSEMSG 2 and Duale Zustellung, through the real steps. The stand-ins refuse what the real schemas refuse.

import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { describe, expect, test } from 'vitest';
import { isAddressable, readRefusal } from '../../../../functions/delivery/formats/dual-answers.js';
import { withMessage } from '../../../../functions/delivery/formats/soap.js';
import { deliveryOperations } from '../../../../functions/delivery/operations/index.js';
import { DAY, MINUTE } from '../../../../functions/shared/time.js';
import { SCHEMAS, schemaFaults } from '../../../../localstack/delivery/stand-ins/schemas.js';
import { makeServerCertificate } from '../../../../localstack/directory/slapd.js';
import { binary, byMail, field, PDF, request, xmlDocument } from '../../../support/delivery.js';
import {
  accepted,
  deliveryError,
  documentsIn,
  dualStatus,
  enclosing,
  inEnvelope,
  notification,
  POSTAL,
  personNamed,
  receipt,
  requestStatus,
  signers,
} from '../../../support/delivery-services.js';
import { SAMPLES, sample } from '../../../support/files.js';
import { KEYS, keyFile, listening, moaZs } from '../../../support/moa-zs.js';

if (!SAMPLES) console.log('POSTSTELLE_SAMPLES is not set, so the stand-ins validate nothing.');
const keys = signers();
const STAND_IN = readFileSync(keyFile('signer.pem'), 'utf8');
const SYSTEMS = { 'zusemsg-2': 'delivery-service', dual: 'dual-provider' };
const wire = (text) => ({ body: Buffer.from(text), contentType: 'text/xml' });

async function way(protocol, { server = {}, profile = {} } = {}) {
  const gateway = await moaZs((at, { profiles }) => ({
    zustellkopf: undefined,
    szr: undefined,
    servers: {
      zd: { ...at(SYSTEMS[protocol]), protocol, proofTrust: STAND_IN + keys.pem('Root'), ...server },
    },
    profiles: { absender123: { ...profiles.absender123, seal: { enabled: false }, ...profile } },
  }));
  const ask = (more = {}) =>
    request({
      encrypt: false,
      keyGroup: '',
      content: binary(),
      receiver: personNamed('Mustermann'),
      ...more,
    });
  const settle = () => gateway.run('proof', 'delivery', 'callback', 'notice', 'expiry');
  return {
    ...gateway,
    ask,
    send: (more) => gateway.deliver(ask(more)),
    push: (message) => gateway.post(message, { path: 'proofs', user: 'zd' }),
    requests: (name) =>
      gateway.sent(SYSTEMS[protocol]).filter((one) => new RegExp(`Body><(\\w+:)?${name} `).test(one)),
    after: (milliseconds) => settle(gateway.moveClock(milliseconds)),
    listed: (list) => gateway.services.ledger.listed(list, 10),
    /** What the application has been told, in order. */
    told: async () =>
      (await settle()) ??
      gateway
        .sent('application')
        .map((one) =>
          [
            /<(DeliveryStatement|Error)>/.exec(one)?.[1],
            ...['Code', 'Outcome', 'Result', 'ServedOn', 'Basis', 'SignatureCheck'].map((name) =>
              field(name, one),
            ),
          ]
            .filter(Boolean)
            .join(' '),
        ),
    async act(verb, id) {
      const actions = deliveryOperations.actions(gateway.services, await gateway.item(id));
      await actions.find((action) => action.verb === verb).run('asked at the service');
      await settle();
    },
  };
}

const pickedUp = (id) => notification(id, '2027-01-11T09:00:00Z', accepted('2027-01-04T09:00:00Z'));
const PICKED_UP = 'delivered received 2027-01-05 presumption';

describe.each(['zusemsg-2', 'dual'])('with %s', (protocol) => {
  const identified = (kind, type, value, more = '') =>
    `<p:${kind}><p:Identification><p:Value>${value}</p:Value><p:Type>urn:publicid:gv.at:${type}</p:Type></p:Identification>${more}</p:${kind}>`;
  const phone = '<p:TelephoneAddress><p:Number>+43 (0)1 / 23-45</p:Number></p:TelephoneAddress>';

  test.each([
    [
      'a name with odd addresses',
      personNamed(
        'Mustermann',
        byMail('mä x') +
          phone +
          POSTAL +
          POSTAL.replace('<p:PostalCode', '<p:CountryCode>de</p:CountryCode>$&'),
      ).replace('1975-01-15', '1975'),
    ],
    ['a delivery bPK alone', identified('PhysicalPerson', 'cdid+ZU', 'MAX-ZU')],
    [
      'a register number',
      identified('CorporateBody', 'baseid+XFN', '123456a', '<p:FullName>A &amp; B</p:FullName>'),
    ],
  ])('a request for %s is taken, with its documents byte for byte', async (_, receiver) => {
    const { send, item, sent } = await way(protocol);
    const id = await send({ receiver, quality: 'nonRSa', content: xmlDocument() + binary() });
    expect([
      (await item(id)).data.statement?.serverId,
      documentsIn(sent(SYSTEMS[protocol]).at(-1))[1],
    ]).toEqual([expect.stringContaining(id), PDF]);
  });

  test('a request that asks for encryption needs the word of its profile, and a seal needs a key', async () => {
    const [strict, lenient, keyless] = [
      await way(protocol),
      await way(protocol, { profile: { tlsSuffices: true } }),
      await way(protocol, { profile: { seal: {}, keyGroups: [] } }),
    ];
    const answers = [strict, lenient, keyless].map((one) => one.post(one.ask({ encrypt: one !== keyless })));
    expect((await Promise.all(answers)).map(({ code }) => code)).toEqual(['201', undefined, '301']);
  });

  test('a delivery with no final answer in its time goes on a work list, and leaves it when one comes', async () => {
    const { send, during, after, listed, mails, push } = await way(protocol);
    const id = await send();
    await during('dual-provider.slow', async () => {
      await after(20 * DAY);
      expect(await listed('unanswered')).toEqual([]);
      await after(1.1 * DAY);
      await after(2 * DAY);
    });
    expect([await listed('unanswered'), mails.map(({ subject }) => subject)]).toEqual([
      [id],
      [`${id} has no final answer`],
    ]);
    const proof = keys.sign(notification(id, new Date().toISOString(), accepted()));
    await push(protocol === 'dual' ? dualStatus(id, 'P6', enclosing(proof)) : inEnvelope(proof));
    expect(await listed('unanswered')).toEqual([]);
  });
});

describe('ZUSEMSG 2', () => {
  test.each([
    ['RSa', false, 'RSa', 'handed-over'],
    ['RSa', true, 'RSa+', 'handed-over'],
    ['nonRSa', false, 'nonRSa', 'delivered'],
    ['nonRSa', true, 'nonRSa+', 'delivered'],
  ])('%s with inPersonOnly %s goes out as %s, and is %s', async (quality, inPersonOnly, expected, state) => {
    const { send, item, requests } = await way('zusemsg-2', { profile: { inPersonOnly } });
    const id = await send({ quality });
    expect([field('DeliveryQuality', requests('DeliveryRequest')[0]), (await item(id)).state]).toEqual([
      expected,
      state,
    ]);
  });

  test('a status and a notification are each acknowledged by their schema, and the application is told once', async () => {
    const { send, push, told, item } = await way('zusemsg-2');
    const id = await send();
    const messages = [requestStatus(id, 'NotificationInformation'), pickedUp(id), pickedUp(id)].map((one) =>
      inEnvelope(keys.sign(one)),
    );
    const answers = [];
    for (const message of messages) answers.push((await push(message)).text);
    expect(
      answers.map((text) => [/<(\w+ACK)/.exec(text)[1], schemaFaults(SCHEMAS.zuse2, wire(text))]),
    ).toEqual([
      ['DeliveryRequestStatusACK', undefined],
      ...Array(2).fill(['DeliveryNotificationACK', undefined]),
    ]);
    expect([await told(), (await item(id)).due]).toEqual([
      ['DeliveryStatement', `${PICKED_UP} valid`],
      undefined,
    ]);
  });

  test('a document that is never collected counts as served, and no later report takes that back', async () => {
    const { send, push, told, item } = await way('zusemsg-2');
    const id = await send();
    for (const alert of ['2027-01-04T09:00:00Z', '!2027-01-04T09:00:00Z'])
      await push(keys.sign(notification(id, '2027-01-19T09:00:00Z', deliveryError(alert))));
    expect([(await told()).slice(1), (await item(id)).outcome]).toEqual([
      ['undelivered unclaimed 2027-01-05 presumption valid'],
      'finished',
    ]);
  });

  test.each([
    ['is changed', (id) => keys.sign(pickedUp(id)).replace('01-04T', '01-05T'), 'signature is broken'],
    ['is not signed', pickedUp, 'is not signed'],
    ['is signed by a stranger', (id) => keys.sign(pickedUp(id), { by: ['Fremd'] }), 'not among those'],
    [
      'is signed by another customer of the same CA',
      (id) => keys.sign(pickedUp(id), { by: ['Kunde', 'Sub'] }),
      'not among those',
    ],
    [
      'says that no proof could be made',
      (id) => keys.sign(requestStatus(id, 'TechnicalError')),
      'could not make its proof',
    ],
  ])('a message that %s is kept, decides nothing, and goes on a work list', async (_, messageFor, why) => {
    const { send, push, told, item, listed, mails, privateText } = await way('zusemsg-2', {
      server: { proofSigners: ['Amt', 'Dienst'] },
    });
    const id = await send();
    const message = messageFor(id);
    expect([(await push(message)).status, await told(), (await item(id)).state]).toEqual([
      200,
      ['DeliveryStatement'],
      'handed-over',
    ]);
    const [proof] = await listed('proofs');
    expect([await privateText((await item(proof)).data.key.replace('delivery/', '')), mails[0].text]).toEqual(
      [message, expect.stringContaining(why)],
    );
  });

  test('a late pick-up that does not repeat the alerts leaves the day of service where it was', async () => {
    const { send, push, item } = await way('zusemsg-2');
    const id = await send();
    await push(
      inEnvelope(keys.sign(notification(id, '2027-01-19T09:00:00Z', deliveryError('2027-01-04T09:00:00Z')))),
    );
    await push(inEnvelope(keys.sign(notification(id, '2027-02-15T09:00:00Z', '<Accepted/>'))));
    expect((await item(id)).data.service).toMatchObject({
      outcome: 'received',
      servedOn: '2027-01-05',
      basis: 'presumption',
    });
  });

  test('an operator has a doubtful proof checked again, or believed', async () => {
    const { send, push, told, listed, act } = await way('zusemsg-2');
    await push(keys.sign(pickedUp(await send()), { by: ['Fremd'] }));
    const [proof] = await listed('proofs');
    await act('retry', proof);
    expect(await listed('proofs')).toEqual([proof]);
    await act('release', proof);
    expect([await listed('proofs'), (await told())[1]]).toEqual([[], `${PICKED_UP} untrusted`]);
  });

  test("a provider's unsigned status cannot stand in for the service's proof", async () => {
    const { send, push } = await way('zusemsg-2');
    expect((await push(dualStatus(await send(), 'P6', receipt(['zugestellt', '2027-01-05'])))).why).toContain(
      'no delivery with these IDs',
    );
  });

  test('with no trust, a proof counts, and is shown as unchecked', async () => {
    const { send, push, told, services, item } = await way('zusemsg-2', {
      server: { proofTrust: undefined },
    });
    const id = await send();
    await push(pickedUp(id));
    const { answer } = await deliveryOperations.explain(services, await item(id));
    expect([(await told())[1], answer.map(({ de }) => de).join(' ')]).toEqual([
      `${PICKED_UP} unchecked`,
      expect.stringMatching(/gilt als am 05.01.2027 zugestellt.*Vermutung.*ungeprüft/),
    ]);
  });

  test('an answer to the hand-over that cannot be trusted leaves it open, until an operator believes that', async () => {
    const { send, item, listed, act, told } = await way('zusemsg-2', {
      server: { proofTrust: keys.pem('Root') },
    });
    const id = await send();
    expect([(await item(id)).state, await listed('stalled'), await told()]).toEqual(['sealed', [id], []]);
    await act('release', (await listed('proofs'))[0]);
    expect([(await item(id)).state, await listed('stalled'), await told()]).toEqual([
      'handed-over',
      [],
      ['DeliveryStatement'],
    ]);
  });

  test('a hand-over whose answer was lost is sent again, byte for byte', async () => {
    const { send, during, later, requests, item } = await way('zusemsg-2');
    const id = await during('delivery-service.mute', send);
    await later();
    const [first, second] = requests('DeliveryRequest');
    expect([second, field('AppDeliveryID', first), (await item(id)).state]).toEqual([
      first,
      id,
      'handed-over',
    ]);
  });

  test('what the service or its schema cannot take is refused', async () => {
    const { send, post, ask, told } = await way('zusemsg-2');
    await send({ receiver: personNamed('Niemand') });
    const codes = [];
    for (const more of [{ content: binary(PDF, 'a.md') }, { receiver: personNamed('x'.repeat(257)) }])
      codes.push((await post(ask(more))).code);
    expect([await told(), codes]).toEqual([['Error 302'], ['101', '101']]);
  });

  test('the login is our client certificate', async () => {
    await makeServerCertificate(KEYS, ['127.0.0.1']);
    const [cert, key] = ['server.pem', 'server.key'].map((name) => readFileSync(keyFile(name), 'utf8'));
    const callers = [];
    const service = createServer({ cert, key, ca: STAND_IN, requestCert: true }, (call, answer) => {
      callers.push(call.socket.getPeerCertificate().subject.CN);
      answer.writeHead(503).end();
    });
    const server = { url: await listening(service, 'https'), trust: cert };
    await (await way('zusemsg-2', { server })).send();
    await (await way('zusemsg-2', { server: { ...server, clientCertificate: 'signer' } })).send();
    expect(callers).toEqual(['Amt']);
  });
});

describe('Duale Zustellung', () => {
  const onPaper = { profile: { paper: 'RSb' } };
  const DAY_TEXT = '\\d{4}-\\d\\d-\\d\\d';

  test.each([
    ['Mustermann', 'RSa ZuseDD', `delivered received ${DAY_TEXT} fact valid`],
    ['Musterfrau', 'RSa ZuseDD', `undelivered unclaimed ${DAY_TEXT} presumption valid`],
    ['Papier', 'RSb ZusePrintHybridDD', `delivered received ${DAY_TEXT} fact none`],
    ['Abwesend', 'RSb ZusePrintHybridDD', 'undelivered unclaimed none'],
  ])('%s gets %s, and is asked after until the proof is there', async (name, expected, outcome) => {
    const { send, during, after, told, requests } = await way('dual', onPaper);
    await send({ receiver: personNamed(name) });
    await during('dual-provider.slow', () => after(16 * MINUTE));
    for (let round = 0; round < 2; round++) await after(DAY);
    const [sent] = requests('DualDeliveryRequest');
    expect([
      ['DeliveryQuality', 'ProcessingProfile'].map((one) => field(one, sent)).join(' '),
      await told(),
      requests('StatusRequest').length,
    ]).toEqual([expected, ['DeliveryStatement', expect.stringMatching(`^${outcome}$`)], 2]);
    expect(field('GZ', sent)).toHaveLength(expected.includes('Print') ? 25 : 36);
  });

  test.each([
    ['no paper in the profile', {}, {}, '200'],
    ['no postal address', onPaper, { receiver: personNamed('Papier', byMail('x')) }, '200'],
    ['a document that cannot be printed', onPaper, { content: xmlDocument() }, '202'],
  ])('someone who cannot be reached is refused at once, with %s', async (_, settings, more, code) => {
    const { post, ask } = await way('dual', settings);
    expect((await post(ask({ receiver: personNamed('Papier'), ...more }))).code).toBe(code);
  });

  test('pre-addressing that is refused or gets no answer never leads to paper', async () => {
    const { post, ask, during } = await way('dual', onPaper);
    const answers = [
      await during('dual-provider.refuse', () => post(ask())),
      await during('dual-provider.down', () => post(ask())),
    ];
    expect(answers.map(({ code }) => code)).toEqual(['203', '500']);
  });

  test.each([
    ['that has arrived is asked after, and not sent again', 'mute'],
    ['that has not arrived is asked after, and then sent', 'down'],
  ])('a hand-over %s', async (_, trouble) => {
    const { post, ask, settle, during, later, requests, item } = await way('dual');
    const { id } = await post(ask());
    await during(`dual-provider.${trouble}`, settle);
    await during('dual-provider.slow', later);
    expect([
      requests('StatusRequest').length,
      requests('DualDeliveryRequest').length,
      (await item(id)).data.statement.serverId,
    ]).toEqual([1, 1, `DD-${id}`]);
  });

  test('a pushed status is acknowledged by the schema, and an unknown code is kept and shown', async () => {
    const { send, push, listed, item, told } = await way('dual');
    const id = await send();
    const { text } = await push(dualStatus(id, 'P77'));
    const [proof] = await listed('proofs');
    expect([
      field('Success', text),
      schemaFaults(SCHEMAS.dual, wire(text)),
      (await item(proof)).data.code,
      await told(),
    ]).toEqual(['true', undefined, 'P77', ['DeliveryStatement']]);
  });

  test('the data of a paper receipt corrects what its scan alone has made the application believe', async () => {
    const { send, push, told } = await way('dual', onPaper);
    const id = await send({ receiver: personNamed('Papier') });
    for (const statuses of [[], [['nicht behoben', '2027-01-25']], []])
      await push(dualStatus(id, 'P6', receipt(...statuses)));
    expect((await told()).slice(1)).toEqual(['delivered received none', 'undelivered unclaimed none']);
  });

  const proofFor = (fileNumber, at = new Date().toISOString()) =>
    enclosing(keys.sign(notification('1730315', at, `<GZ>${fileNumber}</GZ>${accepted()}`)));

  test.each([
    ['a proof with our file number', proofFor('MINE'), 'delivered', undefined],
    ['a proof with another', proofFor('OTHER'), 'handed-over', 'of-another'],
    [
      'a proof from before the delivery',
      proofFor('MINE', '2020-03-03T12:00:00Z'),
      'handed-over',
      'of-another',
    ],
    ['a paper receipt', receipt(['zugestellt', '2027-02-20']), 'handed-over', 'contradiction'],
    ['a proof that cannot be read', enclosing('<a'), 'handed-over', 'unreadable'],
  ])('an electronic delivery whose status encloses %s', async (_, result, state, doubt) => {
    const { send, push, listed, item } = await way('dual');
    const id = await send({ appId: 'MINE' });
    await push(dualStatus(id, 'P6', result));
    const [proof] = await listed('proofs');
    expect([(await item(id)).state, proof && (await item(proof)).data.doubt]).toEqual([state, doubt]);
  });

  test('a deposit counts although the receipt of the pick-up does not repeat it', async () => {
    const { send, push, item } = await way('dual', onPaper);
    const id = await send({ receiver: personNamed('Papier') });
    for (const status of [
      ['hinterlegt', '2027-01-08'],
      ['behoben', '2027-01-20'],
    ])
      await push(dualStatus(id, 'P11', receipt(status)));
    expect((await item(id)).data.service).toMatchObject({ servedOn: '2027-01-08', basis: 'presumption' });
  });

  test('after P8, a cancellation or P9 ends the delivery, and a proof that still comes is for a person', async () => {
    const { send, push, during, act, item, listed } = await way('dual');
    const ids = [await send({ appId: 'MINE' }), await send()];
    for (const id of ids) await push(dualStatus(id, 'P8'));
    await push(dualStatus(ids[0], 'P9'));
    await during('dual-provider.slow', () => act('discard', ids[1]));
    await push(dualStatus(ids[0], 'P6', proofFor('MINE')));
    expect([
      (await item(ids[0])).state,
      (await item(ids[1])).state,
      await listed('failing'),
      await listed('proofs'),
    ]).toEqual(['failed', 'failed', [], [expect.stringContaining(ids[0])]]);
  });

  test('a cancellation ends the delivery only if the provider agrees', async () => {
    const { send, during, act, item, told, services } = await way('dual');
    const [early, late] = [await send(), await send()];
    await during('dual-provider.slow', () => act('discard', early));
    await act('discard', late);
    expect([(await item(early)).state, (await item(late)).state, (await told())[2]]).toEqual([
      'failed',
      'delivered',
      'Error 303',
    ]);
    expect(await services.ledger.listed('failing', 1)).toEqual([]);
  });

  test.skipIf(!SAMPLES)("a provider's real answers to pre-addressing and to a cancellation are read", () => {
    const read = (name, reader) => withMessage(wire(sample(`dual-delivery/messages/${name}.xml`)), reader);
    expect(
      ['addressable', 'nobody'].map((name) =>
        read(`preaddressing-response-${name}`, (answer) => [readRefusal(answer), isAddressable(answer)]),
      ),
    ).toEqual([
      [{}, true],
      [{}, false],
    ]);
    expect(read('cancel-response-refused', readRefusal).code).toBe('39');
  });

  test.skipIf(!SAMPLES)('the stand-in refuses what the schema refuses', () => {
    const faults = ['delivery-request', 'delivery-request-after-preaddressing'].map((name) =>
      schemaFaults(SCHEMAS.dual, wire(sample(`dual-delivery/messages/${name}.xml`))),
    );
    expect(faults).toEqual([undefined, expect.stringContaining('DualDeliveryID')]);
  });
});

test('with ZUSEMSG 1.4.1 and trust, only a signed proof counts', async () => {
  const gateway = await moaZs((at) => ({
    servers: { zd: { ...at('delivery-server'), proofTrust: keys.pem('Root') } },
  }));
  const id = await gateway.deliver(request({ appId: 'A' }));
  const proof = `<DeliveryNotification xmlns="urn:zuse"><Success><AppDeliveryID>A</AppDeliveryID><ZSDeliveryID>ZS-${id}</ZSDeliveryID>
    <ConfirmationTimestamp>2027-01-11T09:00:00Z</ConfirmationTimestamp></Success><!--signature--></DeliveryNotification>`;
  const states = [];
  for (const message of [proof, keys.sign(proof)]) {
    await gateway.post(inEnvelope(message), { path: 'proofs', user: 'zd' });
    states.push((await gateway.item(id)).state);
  }
  expect([states, (await gateway.item(id)).data.service]).toEqual([
    ['handed-over', 'delivered'],
    { outcome: 'received', servedOn: '2027-01-11', basis: 'fact', signature: 'valid' },
  ]);
});

test('with ZUSEMSG 1.4.1, an error after a pick-up is passed on, and takes nothing back', async () => {
  const gateway = await moaZs();
  const id = await gateway.deliver(request({ appId: 'A' }));
  for (const name of ['Success', 'Error']) {
    const proof = `<DeliveryNotification xmlns="urn:zuse"><${name}><AppDeliveryID>A</AppDeliveryID><ZSDeliveryID>ZS-${id}</ZSDeliveryID></${name}></DeliveryNotification>`;
    await gateway.post(inEnvelope(proof), { path: 'proofs', user: 'zd' });
    await gateway.run('callback');
  }
  expect([
    (await gateway.item(id)).state,
    gateway.sent('application').map((one) => field('Outcome', one)),
  ]).toEqual(['delivered', [undefined, 'delivered', 'undelivered']]);
});
