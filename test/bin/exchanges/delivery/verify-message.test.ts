// `delivery verify` on the answers of delivery services: real ones, and ones that xmlsec1 has signed.
import { describe, expect, test } from 'vitest';
import { poststelle } from '../../../support/cli.js';
import {
  accepted,
  deliveryError,
  dualStatus,
  enclosing,
  inEnvelope,
  notification,
  receipt,
  requestStatus,
  signers,
} from '../../../support/delivery-services.js';
import { fileWith, SAMPLES, sample } from '../../../support/files.js';

const keys = signers();
const verify = (message, ...args) => poststelle(['delivery', 'verify', fileWith(message), '--json', ...args]);
const meaning = async (message) => {
  const { outcome, servedOn, basis, doubt } = (await verify(message)).json();
  return [outcome, servedOn, basis, doubt].filter(Boolean).join(' ');
};

test.skipIf(!SAMPLES).each([
  ['delivery-response-success', { outcome: 'pending', signature: 'none', serverId: '132387' }],
  ['status-response-p3', { outcome: 'pending', servedOn: null, code: 'P3' }],
  // The sample was anonymised after it was signed.
  [
    'status-response-p6-electronic',
    { outcome: 'received', servedOn: '2022-12-07', basis: 'fact', signature: 'invalid' },
  ],
  ['zusemsg2-delivery-notification', { outcome: 'received', servedOn: '2022-12-07', protocol: 'zusemsg-2' }],
  ['status-response-p6-postal', { outcome: 'received', servedOn: null, isPaper: true }],
  ['cancel-response-refused', { outcome: 'failed', code: '39' }],
])("a provider's real %s is understood", async (name, expected) => {
  expect((await verify(sample(`dual-delivery/messages/${name}.xml`))).json()).toMatchObject(expected);
});

describe('the day of service', () => {
  const noon = (day) => `${day}T12:00:00+01:00`;

  test.each([
    ['a pick-up on the day of the alert', '2027-01-04', '2027-01-04', '2027-01-04 fact'],
    ['a pick-up on the next working day', '2027-01-04', '2027-01-05', '2027-01-05 fact'],
    ['a later pick-up', '2027-01-04', '2027-01-11', '2027-01-05 presumption'],
    ['a pick-up on the Sunday after an alert on Friday', '2027-01-08', '2027-01-10', '2027-01-10 fact'],
    ['a weekend', '2027-01-08', '2027-01-20', '2027-01-11 presumption'],
    ['Epiphany', '2027-01-05', '2027-01-20', '2027-01-07 presumption'],
    ['Good Friday, which is a working day', '2027-03-25', '2027-04-05', '2027-03-26 presumption'],
    ['Easter Monday', '2027-03-26', '2027-04-05', '2027-03-30 presumption'],
    ['Ascension', '2027-05-05', '2027-05-15', '2027-05-07 presumption'],
    ['Whit Monday', '2027-05-14', '2027-05-25', '2027-05-18 presumption'],
    ['Corpus Christi', '2027-05-26', '2027-06-05', '2027-05-28 presumption'],
    [
      "Germany's national day, which is none in Austria",
      '2028-10-02',
      '2028-10-12',
      '2028-10-03 presumption',
    ],
    ["Austria's national day", '2027-10-25', '2027-11-05', '2027-10-27 presumption'],
    ['8 December', '2027-12-07', '2027-12-17', '2027-12-09 presumption'],
    ['Christmas', '2028-12-22', '2029-01-02', '2028-12-27 presumption'],
  ])('with %s', async (_, alert, pickUp, expected) => {
    expect(await meaning(notification('A', noon(pickUp), accepted(noon(alert))))).toBe(
      `received ${expected}`,
    );
  });

  test.each([
    [
      'an alert after midnight in Vienna, but before it in UTC',
      '01-20',
      accepted('2027-01-11T23:30:00Z'),
      'received 2027-01-13 presumption',
    ],
    [
      'a document that is never collected',
      '01-19',
      deliveryError(noon('2027-01-04'), noon('2027-01-06')),
      'unclaimed 2027-01-05 presumption',
    ],
    [
      'a first alert that has failed',
      '01-26',
      deliveryError(`!${noon('2027-01-11')}`, noon('2027-01-13')),
      'unclaimed 2027-01-14 presumption',
    ],
    [
      'alerts that have all failed',
      '01-26',
      deliveryError(`!${noon('2027-01-11')}`, `!${noon('2027-01-13')}`),
      'undeliverable',
    ],
    [
      'a failed alert, while the document still waits',
      '01-12',
      deliveryError(`!${noon('2027-01-11')}`),
      'pending',
    ],
    [
      'a pick-up after failed alerts',
      '01-20',
      accepted(`!${noon('2027-01-11')}`),
      'received 2027-01-20 fact',
    ],
    [
      'an error with no cause, while the document still waits',
      '01-12',
      deliveryError(noon('2027-01-11')),
      'pending unknown-code',
    ],
    ["the courts' system", '01-08', '<ERVConfirmedDelivery/>', 'received 2027-01-11 presumption'],
    ['an answer that is not known', '01-08', '<Forwarded/>', 'pending unknown-code'],
  ])('with %s', async (_, day, answer, expected) => {
    expect(await meaning(notification('A', noon(`2027-${day}`), answer))).toBe(expected);
  });
});

const neverCollected = notification('X', '2027-01-19T12:00:00Z', deliveryError('2027-01-04T12:00:00Z'));

test.each([
  [
    'P6 with a proof that it was never collected',
    dualStatus('A', 'P6', enclosing(neverCollected)),
    'unclaimed 2027-01-05 presumption',
  ],
  ['P6 with no proof', dualStatus('A', 'P6'), 'pending'],
  ['P6 with an error', dualStatus('A', 'P6', '<Error><Info>x</Info><Code>5</Code></Error>'), 'failed'],
  ['P8', dualStatus('A', 'P8'), 'undeliverable'],
  ['P9', dualStatus('A', 'P9'), 'failed'],
  ['a code that is not known', dualStatus('A', 'P99'), 'pending unknown-code'],
  ['a code that every object has', dualStatus('A', 'constructor'), 'pending unknown-code'],
  [
    'paper that was not collected',
    dualStatus('A', 'P6', receipt(['Retour - Nicht behoben', '2027-01-25+01:00'])),
    'unclaimed',
  ],
  [
    'paper that was handed out',
    dualStatus(
      'A',
      'P6',
      receipt(['behoben', '12.01.2027'], ['hinterlegt, noch nicht behoben', '2027-01-08']),
    ),
    'received 2027-01-08 presumption',
  ],
  [
    'paper that went back',
    dualStatus('A', 'P6', receipt(['nicht behoben', '2027-01-25'], ['zugestellt', '2027-01-27'])),
    'unclaimed',
  ],
  ['paper that is deposited', dualStatus('A', 'P11', receipt(['hinterlegt', '2027-01-08'])), 'pending'],
  [
    'paper for someone who has moved',
    dualStatus('A', 'P6', receipt(['Empfänger verzogen', '2027-01-08'])),
    'undeliverable',
  ],
  [
    'paper that was not delivered',
    dualStatus('A', 'P6', receipt(['konnte nicht zugestellt werden', '2027-01-08'])),
    'pending unknown-code',
  ],
  [
    'paper that was handed over at the door',
    dualStatus('A', 'P6', receipt(['zugestellt', '12.01.2027'])),
    'received 2027-01-12 fact',
  ],
  [
    'deposited paper that nobody has fetched',
    dualStatus('A', 'P6', receipt(['hinterlegt', '2027-01-08'], ['nicht behoben', '2027-01-25'])),
    'unclaimed 2027-01-08 presumption',
  ],
  [
    'paper that is "delivered" after a failure',
    dualStatus('A', 'P6', receipt(['Empfänger verzogen', '2027-01-08'], ['zugestellt', '2027-01-12'])),
    'undeliverable contradiction',
  ],
  [
    'a return that is delivered',
    dualStatus('A', 'P6', receipt(['Retoursendung zugestellt', '2027-01-12'])),
    'undeliverable',
  ],
  [
    'paper that was refused',
    dualStatus('A', 'P6', receipt(['Annahme verweigert, retour zugestellt', '2027-01-12'])),
    'pending unknown-code',
  ],
  [
    'paper whose status is not known',
    dualStatus('A', 'P6', receipt(['Status unbekannt', '2027-01-12'])),
    'pending unknown-code',
  ],
  [
    'a receipt under an unknown code',
    dualStatus('A', 'P77', receipt(['zugestellt', '2027-01-12'])),
    'pending unknown-code',
  ],
  [
    'a receipt under P9',
    dualStatus('A', 'P9', receipt(['zugestellt', '2027-01-12'])),
    'failed contradiction',
  ],
  [
    'P9 with a receipt that says nothing yet',
    dualStatus('A', 'P9', receipt(['in Zustellung', '2027-01-12'])),
    'failed',
  ],
  [
    'a scan beside an error',
    dualStatus('A', 'P6', `${receipt()}<Error><Info>x</Info><Code>5</Code></Error>`),
    'failed',
  ],
  [
    'P4 with the error of an attempt',
    dualStatus('A', 'P4', '<Error><Info>x</Info><Code>5</Code></Error>'),
    'pending',
  ],
  ['an enclosed proof that is no XML', dualStatus('A', 'P6', enclosing('<a')), 'pending unreadable'],
  ['a status of ZUSEMSG 2 with an error', requestStatus('A', 'Error'), 'failed'],
  ['a proof that could not be made', requestStatus('A', 'TechnicalError'), 'pending no-proof'],
])('%s', async (_, message, expected) => expect(await meaning(message)).toBe(expected));

describe('a signature', () => {
  const now = new Date(Date.now() + 60_000).toISOString();
  const proof = notification('A', now, accepted(now));
  const signed = keys.sign(proof);
  const ofPart = proof.replace('<Accepted>', '<Accepted Id="part">');

  test.each([
    ['on the bare message', signed, 'valid'],
    ['made before the message went into its envelope', inEnvelope(signed), 'valid'],
    [
      'made in the envelope',
      keys.sign(inEnvelope(proof), { uri: '#all', idOn: 'DeliveryNotification' }),
      'valid',
    ],
    ["within a provider's status", dualStatus('A', 'P6', enclosing(signed)), 'valid'],
    ['on a changed message', signed.replace('ZS-A', 'ZS-B'), 'invalid'],
    ['on a part of the message', keys.sign(ofPart, { uri: '#part', idOn: 'Accepted' }), 'invalid'],
    [
      'that hides an answer in itself',
      signed.replace('</d:Signature>', '<d:Object><Accepted/></d:Object>$&'),
      'invalid',
    ],
    [
      'that was moved into a field',
      signed.replace(/(<\/Timestamp><\/RecipientNotification>.*?)(<d:Signature.*<\/d:Signature>)/s, '$2$1'),
      'invalid',
    ],
    ['of a stranger', keys.sign(proof, { by: ['Fremd'] }), 'untrusted'],
    ['that lacks its intermediate CA', keys.sign(proof, { by: ['Dienst'] }), 'untrusted'],
    ['certified by someone who is no CA', keys.sign(proof, { by: ['Enkel', 'Kunde', 'Sub'] }), 'untrusted'],
    [
      'on a message from before its certificate',
      keys.sign(notification('A', '2020-01-01T12:00:00Z', accepted())),
      'untrusted',
    ],
    ['that is missing', proof, 'none'],
  ])('%s', async (_, message, signature) => {
    const { code, json } = await verify(message, '--trust', keys.file('Root'));
    expect([code, json()]).toMatchObject([signature === 'valid' ? 0 : 1, { outcome: 'received', signature }]);
  });

  test("is unchecked without trust, and valid for the signer's own certificate", async () => {
    const states = [await verify(signed), await verify(signed, '--signer', keys.file('Dienst'))].map(
      ({ json }) => json().signature,
    );
    expect(states).toEqual(['unchecked', 'valid']);
  });
});
