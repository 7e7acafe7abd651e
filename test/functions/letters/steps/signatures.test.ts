import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../../../functions/exchanges.js';
import { lettersInboxes } from '../../../../functions/letters/rules/inboxes.js';
import { checkKeys } from '../../../../functions/letters/steps/check-keys.js';
import { diskScratch } from '../../../../functions/shared/adapters/disk-scratch.js';
import { collect } from '../../../../functions/shared/drops/collect.js';
import { bfjPackage, crlf, letter } from '../../../support/packages.js';
import { gnupg, infoZip, onCurve } from '../../../support/programs.js';
import { MAIL, stepByStep } from '../../../support/step-by-step.js';

const tools = gnupg();
const [ours, current, older, stranger] = ['ours', 'current', 'older', 'stranger'].map((name) =>
  tools.newKey(name, onCurve('brainpoolP256r1')),
);
const sealed = (files, signer?) =>
  tools.encrypt(
    infoZip(files),
    ours.publicFile,
    ...(signer ? ['--sign', '--local-user', `<${signer.address}>`] : []),
  );

function gatewayWith(settings, partnerKeys = [current, older]) {
  const EHUG = { partnerMail: ['bfj@example.org'], ...settings };
  const [config] = parseConfig(JSON.stringify({ mail: MAIL, letters: { procedures: { EHUG } } }), 'test');
  const stored = {
    'letters-gateway': [ours.secretFile],
    'letters-bfj': partnerKeys.map(({ publicFile }) => publicFile),
  };
  const secrets = { read: async (name) => stored[name].map((file) => readFileSync(file, 'utf8')).join('\n') };
  const gateway = stepByStep('letters', config, (plain) => ({ ...plain, secrets, scratch: diskScratch }));
  const { services } = gateway;
  const [inbox, , carrier] = lettersInboxes(config);
  return {
    ...gateway,
    carrier,
    /** Returns the mails that it causes. */
    async drop(files, { prefix } = inbox) {
      for (const [name, content] of Object.entries(files))
        await services.exchangeBucket.write(prefix + name, Buffer.from(content));
      for (const _ of ['seen', 'settled']) {
        for (const one of [inbox, carrier]) await collect(services, one);
        gateway.moveClock(5 * 60_000);
      }
      await gateway.run('drop', 'notice');
      return gateway.mails.map(({ text }) => text).join('');
    },
  };
}

describe.each([
  ["the BfJ's current key", current, undefined],
  ["the BfJ's older key", older, undefined],
  ["a stranger's key", stranger, "which is not a key of the partner's"],
  ['no key', undefined, 'has no signature'],
])('signed with %s', (_, signer, cause) => {
  test.each([{ requireSignature: true }, {}])('a package under %j gets its status', async (settings) => {
    const [gateway, parcel] = [gatewayWith(settings), bfjPackage([letter()])];
    const isRefused = settings.requireSignature && cause;
    const mails = await gateway.drop({
      [`${parcel.name}.zip.gpg`]: sealed(parcel.files, signer),
      [`${parcel.name}.zip.ctrl`]: parcel.control(),
    });
    expect([
      await gateway.exchangeText(`out/EHUG/${parcel.name}.ack`),
      mails,
      (await gateway.privateFiles('packages')).length,
    ]).toEqual(
      isRefused
        ? [parcel.ack(1, { size: 0, count: 0 }), expect.stringContaining(cause), 0]
        : [parcel.ack(0), '', 1],
    );
  });

  test('a list of undeliverable proofs is read only if a package would be', async () => {
    const list = sealed({ 'a.csv': crlf('DocumentID', '1') }, signer);
    const mails = await gatewayWith({ requireSignature: true }).drop({
      'nichtzustellbarePZUs/a.zip.gpg': list,
    });
    expect(mails).toContain(cause ?? '1 is no letter of EHUG');
  });
});

test('a plain ZIP is refused from the BfJ, and still opened from the carrier', async () => {
  const zip = infoZip({ 'a.csv': crlf('DocumentID', '1') });
  expect(await gatewayWith({ requireSignature: true }).drop({ 'nichtzustellbarePZUs/a.zip': zip })).toContain(
    'has no signature',
  );
  const gateway = gatewayWith({ requireSignature: true });
  const files = { 'a.zip': zip, 'a.zip.ctrl': crlf('a.zip', zip.length) };
  expect(await gateway.drop(files, gateway.carrier)).toContain('must hold exactly one .log file');
});

test("the key watch finds a partner's key that cannot sign, where it must", async () => {
  const mute = tools.newKey('mute', onCurve('brainpoolP256r1').replace('sign', 'cert'));
  const problems = async (settings) => {
    const { config, secrets } = gatewayWith(settings, [mute]).services;
    return (await checkKeys(config, secrets, new Date())).flatMap(({ problem }) => problem ?? []);
  };
  expect([await problems({}), await problems({ requireSignature: true })]).toEqual([
    [],
    [expect.stringContaining('cannot sign')],
  ]);
});
