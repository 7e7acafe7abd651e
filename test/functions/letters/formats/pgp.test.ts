import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { deflateSync } from 'node:zlib';
import * as openpgp from 'openpgp';
import { describe, expect, test, vi } from 'vitest';
import { generateKey, readKeys, readSecretKeys, tryKey } from '../../../../functions/letters/formats/keys.js';
import { decrypt, encrypt } from '../../../../functions/letters/formats/pgp.js';
import { InputError } from '../../../../functions/shared/errors.js';
import { fileWith, streamOf } from '../../../support/files.js';
import { gnupg, onCurve } from '../../../support/programs.js';

const tools = gnupg();
const ours = await generateKey('Gateway', 'gateway@example.org');
const ourFile = fileWith(ours.toPublic().armor());
const other = tools.newKey('other');
const content = Buffer.concat([randomBytes(1_500_000), Buffer.alloc(1_000_000), Buffer.from('\r\n\n')]);

const sealed = (...options) => tools.encrypt(content, ourFile, ...options);
const open = (message, options = {}) =>
  buffer(decrypt(streamOf(message), { keys: [ours], allowLegacy: false, ...options }));
const opensWhole = async (...args) => expect((await open(...args)).equals(content)).toBe(true);
const secretKeysOf = ({ secretFile }) => readSecretKeys(readFileSync(secretFile), 'key');

describe('what GnuPG encrypts', () => {
  test.each([
    ['armored', ['--armor']],
    ...['zip', 'zlib', 'bzip2', 'none'].map((method) => [
      `with compression ${method}`,
      ['--compress-algo', method],
    ]),
    ['signed', ['--sign', '--local-user', other.address]],
    ['to several recipients', ['--recipient', other.address]],
    ['to a hidden recipient', ['--throw-keyids']],
    ['with CAST5 and an integrity packet', ['--cipher-algo', 'CAST5']],
    ...['AES192', 'TWOFISH', 'BLOWFISH'].map((cipher) => [
      `with ${cipher}, which our key does not list,`,
      ['--cipher-algo', cipher],
    ]),
  ])('%s is read', (_, options) => opensWhole(sealed(...options)));

  test('from a pipe is read', () => opensWhole(tools.encryptPiped(content, ourFile)));

  test('armored, with a BOM and CRLF, is read', () =>
    opensWhole(Buffer.from(`\uFEFF${String(sealed('--armor')).replaceAll('\n', '\r\n')}`)));

  test('without an integrity packet is read only on opt-in', async () => {
    const message = sealed('--rfc2440', '--cipher-algo', 'CAST5');
    await expect(open(message)).rejects.toThrow(/has no integrity protection.*allowLegacyPgp/);
    await opensWhole(message, { allowLegacy: true });
  });

  test('to a key of ours that has expired since is read', async () => {
    const past = ['--faked-system-time', '20200101T000000'];
    const old = tools.newKey(
      'old',
      'Key-Type: RSA\nKey-Length: 2048\nSubkey-Type: RSA\nSubkey-Length: 2048\nExpire-Date: 1y',
      ...past,
    );
    const message = tools.encrypt(content, old.publicFile, '--faked-system-time', '20200601T000000');
    await opensWhole(message, { keys: [ours, ...(await secretKeysOf(old))] });
  });
});

test.each([
  ['CAMELLIA128', 'Camellia'],
  ['CAMELLIA192', 'Camellia'],
  ['CAMELLIA256', 'Camellia'],
  ['IDEA', 'IDEA'],
])('the cipher %s, which we lack, is named, whichever of our keys it is for', async (cipher, name) => {
  const [second] = await secretKeysOf(other);
  for (const hidden of [[], ['--throw-keyids']])
    for (const keys of [[ours], [ours, second], [second, ours]])
      await expect(open(sealed('--cipher-algo', cipher, ...hidden), { keys })).rejects.toThrow(
        `is encrypted with the cipher ${name}, which is not supported`,
      );
});

test.each(['brainpoolP256r1', 'brainpoolP384r1', 'brainpoolP512r1'])(
  'a key on %s works both ways',
  async (curve) => {
    const made = tools.newKey(curve, onCurve(curve));
    const [key] = await secretKeysOf(made);
    expect((await tryKey(key, new Date())).problem).toBeUndefined();
    const message = tools.encrypt(content, made.publicFile, '--sign', '--local-user', made.address);
    await opensWhole(message, { keys: [key], signers: [key.toPublic()] });
    const answer = await buffer(await encrypt(streamOf(content), key.toPublic(), 'p.zip', key));
    expect(tools.gpg('--decrypt', fileWith(answer)).equals(content)).toBe(true);

    const locked = await openpgp.encryptKey({ privateKey: key, passphrase: 'sesame' });
    await opensWhole(message, { keys: await readSecretKeys(locked.armor(), 'key', 'sesame') });
  },
);

describe('where a signature is required', async () => {
  const stranger = tools.newKey('stranger');
  const signers = await readKeys(readFileSync(other.publicFile), 'key');
  const by = (...keys) => ['--sign', ...keys.flatMap(({ address }) => ['--local-user', `<${address}>`])];

  test.each([
    ['compressed', by(other)],
    ['uncompressed and armored', [...by(other), '-z', '0', '--armor']],
    ['signed by a stranger too', by(stranger, other)],
    [
      'from a clock that is fast',
      [...by(other), '--faked-system-time', String(Math.floor(Date.now() / 1000) + 600)],
    ],
  ])("the partner's message is read: %s", (_, options) => opensWhole(sealed(...options), { signers }));

  test.each([
    ['none', [], 'has no signature'],
    ["a stranger's", by(stranger), /has a signature by [0-9A-F]{16}, which is not a key of the partner's/],
    ['one with SHA-1', [...by(other), '--digest-algo', 'SHA1'], /not valid .*SHA1/],
  ])('a message with %s is refused, and else read', async (_, options, cause) => {
    await expect(open(sealed(...options), { signers })).rejects.toThrow(cause);
    await opensWhole(sealed(...options));
  });

  test('content that was changed after the signing is refused', async () => {
    const signed = tools.gpg(...by(other), '-z', '0', '--output', '-', fileWith(content));
    const wrapped = (packets) => tools.encrypt(packets, ourFile, '--no-literal', '-z', '0');
    await opensWhole(wrapped(signed), { signers });
    await expect(open(wrapped(flipped(signed, 5000)), { signers })).rejects.toThrow('that is not valid');
  });
});

test('a message to our sign-only key is read only on opt-in', async () => {
  // GnuPG refuses to write one; Bouncy Castle programs that take the first key of a ring do.
  const careless = Object.assign(ours.toPublic(), { getEncryptionKey: async () => ours });
  const message = await openpgp.encrypt({
    message: await openpgp.createMessage({ binary: content }),
    encryptionKeys: careless,
    format: 'binary',
  });
  await expect(open(message)).rejects.toThrow(/our sign-only key.*allowLegacyPgp/);
  await opensWhole(message, { allowLegacy: true });
});

const flipped = (bytes, at) => bytes.map((byte, index) => (index === at ? byte ^ 1 : byte));

test.each([
  ['empty', () => Buffer.alloc(0), 'is empty'],
  ['not encrypted', () => Buffer.from('PK\x03\x04'), 'is a plain ZIP archive'],
  ['text', () => Buffer.from('Hello'), 'is not an OpenPGP message'],
  [
    'for someone else',
    () => tools.encrypt(content, other.publicFile),
    /is encrypted to [0-9A-F]{16}, and not to a key of ours/,
  ],
  [
    'only signed',
    () => tools.gpg('--sign', '--local-user', other.address, '--output', '-', fileWith(content)),
    'is not encrypted to a public key',
  ],
  ['cut off', () => sealed().subarray(0, 1_200_000), 'cut off or damaged'],
  ['short of its last byte', () => sealed('-z', '0').subarray(0, -1), 'cut off or damaged'],
  ['changed by one bit', () => flipped(sealed('-z', '0'), 2_000_000), 'cut off or damaged'],
  [
    'compressed, and changed by one bit',
    () => flipped(sealed('--compress-algo', 'zlib'), 700),
    'cut off or damaged',
  ],
])('a file that is %s is refused with the cause', async (_, make, cause) => {
  const opening = open(make());
  await expect(opening).rejects.toThrow(InputError);
  await expect(opening).rejects.toThrow(cause);
});

describe('packets within the encryption', () => {
  const wrapped = (packets, ...options) =>
    tools.encrypt(packets, ourFile, '--no-literal', '-z', '0', ...options);
  const packet = (tag, ...parts) => {
    const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
    const header = Buffer.from([0xc0 | tag, 255, 0, 0, 0, 0]);
    header.writeUInt32BE(body.length, 2);
    return Buffer.concat([header, body]);
  };
  const literalOf = (data) => packet(11, 'b\0\0\0\0\0', data);
  const literal = literalOf(content);
  const zlib = deflateSync(literal);

  test.each(['AES128', 'AES256'])(
    'are read with %s wherever they end within a block or a chunk',
    async (cipher) => {
      const lengths = [0, 1, 12, 13, ...[-53, -52, -31, -21, -20, -19, -4].map((more) => 2 ** 20 + more)];
      for (const length of lengths) {
        const data = content.subarray(0, length);
        const message = wrapped(literalOf(data), '--cipher-algo', cipher);
        expect((await open(message)).equals(data), `${length} bytes`).toBe(true);
      }
    },
  );

  test('are refused if a bit of the prefix, of a header or of the integrity check is changed', async () => {
    const [key] = await secretKeysOf(other);
    const message = tools.encrypt(content, other.publicFile, '--compress-algo', 'zlib');
    const data = 3 + message.readUInt16BE(1) + 3;
    const places = [0, 15, 17, 18, 19, 20, 22, 24, 40].map((offset) => data + offset);
    for (const at of [...places, ...[1, 20, 21, 22, 23].map((back) => message.length - back)])
      await expect(open(flipped(message, at), { keys: [key] }), `at ${at}`).rejects.toThrow(
        'cut off or damaged',
      );
  });

  test.each([
    ['a second literal packet', () => Buffer.concat([literal, literal])],
    ['bytes after the literal packet', () => Buffer.concat([literal, Buffer.from('rest')])],
    ['another encrypted message', () => sealed()],
    ['compressed data that is cut off', () => packet(8, [2], zlib.subarray(0, -3))],
    ["a wrong checksum of zlib's", () => packet(8, [2], flipped(zlib, zlib.length - 1))],
    ['compressed data within compressed data', () => packet(8, [2], deflateSync(packet(8, [2], zlib)))],
    ['an unknown compression', () => packet(8, [9], literal, literal)],
  ])('with %s are refused', async (_, make) => {
    await expect(open(wrapped(make()))).rejects.toThrow('cut off or damaged');
  });

  /** Lets a second pass for the watch on stalls in each 10 ms. */
  function hurryTheWatch() {
    const real = setInterval;
    vi.spyOn(globalThis, 'setInterval').mockImplementation((tick) => real(tick, 10));
  }

  test.each([9, 18, 20])('of the kind %i, on which the library stalls, are refused', async (tag) => {
    const message = wrapped(packet(tag, content));
    hurryTheWatch();
    await expect(open(message)).rejects.toThrow('cut off or damaged');
  });

  test('that are not allowed are not named if the message was changed', async () => {
    const message = wrapped(sealed());
    await expect(open(message)).rejects.toThrow('not allowed');
    await expect(open(flipped(message, message.length - 1))).rejects.toThrow('Modification detected');
  });
});

test.each([0, 1_200_000])('a read that fails after %i bytes is not blamed on the message', async (length) => {
  const failure = new Error('connection reset');
  async function* breaking() {
    yield* streamOf(sealed().subarray(0, length));
    throw failure;
  }
  await expect(buffer(decrypt(breaking(), { keys: [ours], allowLegacy: false }))).rejects.toBe(failure);
});

test('GnuPG opens what we encrypt, and finds a literal packet', async () => {
  const [key] = await readKeys(readFileSync(other.publicFile), 'key');
  const file = fileWith(await buffer(await encrypt(streamOf(content), key, 'p.zip')));
  expect(tools.gpg('--decrypt', file).equals(content)).toBe(true);
  expect(String(tools.gpg('--list-packets', file)).match(/^:(compressed|literal data|aead)/gm)).toEqual([
    ':literal data',
  ]);
});

describe("a trial encryption finds a partner's key", () => {
  const problemOf = async (key) => (await tryKey(key, new Date())).problem;

  test.each([
    [
      'Key-Type: DSA\nKey-Length: 1024\nSubkey-Type: ELG-E\nSubkey-Length: 1024',
      'DSA and ElGamal are too weak',
    ],
    ['Key-Type: RSA\nKey-Length: 2048\nKey-Usage: sign', 'it has no subkey for encryption'],
    [
      'Key-Type: RSA\nKey-Length: 1024\nSubkey-Type: RSA\nSubkey-Length: 1024',
      'it is shorter than 2048 bits',
    ],
    ['Key-Type: EdDSA\nKey-Curve: ed25519\nSubkey-Type: ECDH\nSubkey-Curve: cv25519', undefined],
  ])('%j: %s', async (parameters, problem) => {
    const { publicFile } = tools.newKey(randomBytes(4).toString('hex'), parameters);
    expect(await problemOf((await readKeys(readFileSync(publicFile), 'key'))[0])).toBe(problem);
  });

  test('without key flags', async () => {
    const key = ours.clone();
    key.subkeys = [];
    const [user] = key.users;
    const [signature] = user.selfCertifications;
    const flagless = Object.assign(new openpgp.SignaturePacket(), {
      signatureType: signature.signatureType,
      publicKeyAlgorithm: signature.publicKeyAlgorithm,
      hashAlgorithm: signature.hashAlgorithm,
    });
    await flagless.sign(
      key.keyPacket,
      { key: key.keyPacket, userID: user.userID },
      new Date(),
      false,
      openpgp.config,
    );
    user.selfCertifications = [flagless];
    expect(await problemOf((await readKeys(key.toPublic().armor(), 'key'))[0])).toMatch(/no key flags/);
  });
});
