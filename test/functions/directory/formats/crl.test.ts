import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  isCertificatePair,
  readCertificate,
  readSigner,
} from '../../../../functions/directory/formats/certificate.js';
import { isSignedBy, readCrl } from '../../../../functions/directory/formats/crl.js';
import { DAY } from '../../../../functions/shared/time.js';
import { authority } from '../../../support/authority.js';

const ca = authority('/C=DE/O=Prüfamt/CN=CA');
const list = ca.list({ number: 1, revoked: 3 });

test("a CRL's number of 20 bytes, its times, key, scope and kind are read", () => {
  const number = 2n ** 158n + 1n;
  const crl = readCrl(
    ca.list({
      number,
      life: 3,
      namesKey: true,
      isDelta: true,
      scope: 'http://example.org/1.crl',
      revoked: 2,
    }),
  );
  const { name, keyId } = readSigner(ca.certificate);
  expect(crl).toMatchObject({ number, isDelta: true, issuer: name, keyId });
  expect(Buffer.from(crl.scope, 'hex').toString()).toContain('http://example.org/1.crl');
  expect((crl.nextUpdate - crl.thisUpdate) / DAY).toBeCloseTo(3);
});

test('a CRL of version 1, with no extensions and no entries, is read', () => {
  expect(readCrl(ca.list())).toMatchObject({
    number: undefined,
    keyId: undefined,
    scope: '',
    isDelta: false,
  });
});

const RSA = ['rsa:2048'];

test.each([
  ['RSA with SHA-256', RSA, []],
  ['RSA with SHA-1', RSA, ['-md', 'sha1']],
  ['RSASSA-PSS', RSA, ['-md', 'sha384', '-sigopt', 'rsa_padding_mode:pss', '-sigopt', 'rsa_pss_saltlen:48']],
  ['ECDSA on a Brainpool curve', ['ec', '-pkeyopt', 'ec_paramgen_curve:brainpoolP384r1'], ['-md', 'sha512']],
  ['Ed25519', ['ed25519'], []],
])('a signature by %s is told from a changed one, and from that of another key', (_, key, options) => {
  const own = authority('/CN=CA', { key });
  const der = own.list({ number: 1, revoked: 1, options });
  const changed = Buffer.from(der);
  changed[der.indexOf(Buffer.from('7f000000', 'hex')) + 1] = 1;
  const verdicts = [
    [der, own],
    [changed, own],
    [der, ca],
  ].map(([bytes, { certificate }]) => isSignedBy(readCrl(bytes), readSigner(certificate)));
  expect(verdicts).toEqual([true, false, false]);
});

const pemOf = (label, der) =>
  Buffer.from(`-----BEGIN ${label}-----\n${der.toString('base64')}\n-----END ${label}-----\n`);

test.each([
  ['CRL', readCrl, list, ca.certificate, 'X509 CRL'],
  ['certificate', readCertificate, ca.certificate, list, 'CERTIFICATE'],
])('nothing but exactly one %s in DER is read as one', (_, read, good, other, label) => {
  const bad = [
    other,
    pemOf(label, good),
    good.subarray(0, -1),
    Buffer.concat([good, good]),
    Buffer.from('junk'),
    Buffer.of(0x30, 0),
  ];
  expect([good, ...bad].map((bytes) => read(bytes) !== undefined)).toEqual([true, ...bad.map(() => false)]);
});

test('a CRL whose list of revoked certificates is damaged is none', () => {
  const damaged = Buffer.from(list);
  damaged[list.lastIndexOf(Buffer.from('02107f00', 'hex'))] = 0x04;
  expect(readCrl(damaged)).toBeUndefined();
});

test('no damage to a CRL makes its reader throw, or leaves its content signed', () => {
  const signer = readSigner(ca.certificate);
  const { content } = readCrl(list).signed;
  fc.assert(
    fc.property(fc.nat(list.length - 1), fc.integer({ min: 1, max: 255 }), (index, bits) => {
      const damaged = Buffer.from(list);
      damaged[index] ^= bits;
      const crl = readCrl(damaged);
      return !crl || !isSignedBy(crl, signer) || crl.signed.content.equals(content);
    }),
    { numRuns: 500 },
  );
});

test('cross certificates are read as a pair, and singly as Windows has them', () => {
  const wrapped = (tag, content) =>
    Buffer.concat([Buffer.of(tag, 0x82, content.length >> 8, content.length & 255), content]);
  const pairOf = (der) => wrapped(0x30, wrapped(0xa0, der));
  expect([pairOf(ca.certificate), ca.certificate, pairOf(list)].map(isCertificatePair)).toEqual([
    true,
    true,
    false,
  ]);
});
