// The Amtssignatur on a request's way, from the command line, and before the doctor.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { libxslt } from '../../../../functions/delivery/adapters/libxslt.js';
import { profile } from '../../../../functions/delivery/config/schema.js';
import { verifyFiles } from '../../../../functions/delivery/formats/verification.js';
import { whyCannotSeal } from '../../../../functions/delivery/rules/sealing.js';
import { examine } from '../../../../functions/delivery/steps/examine.js';
import { readTimeStamp, timeStampQuery } from '../../../../functions/shared/time-stamp.js';
import { poststelle } from '../../../support/cli.js';
import { binary, DOCUMENT, field, request, verifies, xmlDocument } from '../../../support/delivery.js';
import { fileWith, folderWith } from '../../../support/files.js';
import { keyFile, moaZs } from '../../../support/moa-zs.js';
import { authority, ECDSA, plainPdf, RSA, textIn, validByPdfsig } from '../../../support/seals.js';

const PDF = plainPdf();
const tsa = await authority();
const sender = { name: 'Amt', street: 'Gasse', building: '1', postalCode: '1010', municipality: 'Wien' };
const settingsOf = (seal, keyGroups = ['Amt', 'Kurve', 'Moa']) => ({
  sender,
  keyGroups,
  seal,
  notify: { mail: ['app@example.org'] },
});
const gateway = await moaZs({
  timeStamping: { url: tsa.url },
  profiles: {
    absender123: settingsOf({ enabled: true, verificationUrl: 'https://amt.example.org/pruefen' }),
    fixed: settingsOf({ enabled: true, keyGroup: 'Kurve', bildmarke: 'iVBORw0KGgoAAAA=' }),
    today: settingsOf(undefined),
    curve: settingsOf({ enabled: true, keyGroup: 'Kurve' }),
  },
});
const deliver = (parts, user = 'absender123') =>
  gateway.deliver(request({ profile: user, ...parts }), { user });
const recorded = async (id) =>
  (await gateway.services.ledger.timeline(id)).map(({ detail }) => `${detail}`).join('\n');
const statesOf = async (files) => {
  const given = Object.entries(files).map(([fileName, content]) => ({ fileName, content }));
  const { signature, parts } = await verifyFiles(given, libxslt());
  return [signature.isValid, ...new Set(parts.map(({ state }) => state))];
};

describe('a profile that seals', () => {
  const STYLESHEET =
    '<SignatureStylesheet><XMLContent><x:stylesheet version="1.0" xmlns="" xmlns:x="http://www.w3.org/1999/XSL/Transform"><x:template match="/"><p><x:value-of select="."/></p></x:template></x:stylesheet></XMLContent></SignatureStylesheet>';
  test.each([
    ['the key group of the request', { keyGroup: 'Kurve' }, xmlDocument(), 'curve'],
    ['its first key group, and a cover sheet', { keyGroup: '' }, '', 'signer'],
    ['a stylesheet', {}, xmlDocument(DOCUMENT, { more: STYLESHEET }), 'signer'],
    [
      'inherited names',
      {},
      xmlDocument('<a xmlns="urn:a" xmlns:xades="urn:other" xml:lang="de"><b/></a>', { xpath: '/*/*' }),
      'signer',
    ],
  ])('has XAdES cover the sealed PDFs, with %s', async (_, parts, document, signer) => {
    const others =
      binary(PDF, 'b.bin', 'application/octet-stream') + binary(Buffer.from('Text'), 'c.txt', 'text/plain');
    const id = await deliver({ ...parts, content: document + binary(PDF) + others });
    const files = await gateway.filesOf(id);

    expect([
      validByPdfsig(files['bescheid.pdf']),
      validByPdfsig(files['b.bin']),
      String(files['c.txt']),
    ]).toEqual([1, 1, 'Text']);
    expect(textIn(files['bescheid.pdf'])).toContain('https://amt.example.org/pruefen');
    expect(verifies(files, keyFile(`${signer}.pem`))).toBe(true);
    expect(await statesOf(files)).toEqual([true, 'intact']);
    expect(await recorded(id)).toContain('as PAdES B-T on 2 PDFs, XAdES B-T');

    const [[main, xml]] = Object.entries(files);
    const backdated = {
      ...files,
      [main]: Buffer.from(String(xml).replace(/SigningTime>2/, 'SigningTime>1')),
    };
    expect(verifies(backdated, keyFile(`${signer}.pem`))).toBe(false);
    expect(await statesOf(backdated)).toContain('changed');
  });

  test("takes its own key group before the request's", async () => {
    const files = await gateway.filesOf(await deliver({ content: xmlDocument() }, 'curve'));
    expect(verifies(files, keyFile('curve.pem'))).toBe(true);
  });

  test('fails a request whose PDF cannot be sealed, and says which and why', async () => {
    const id = await deliver({ content: binary(PDF) + binary(PDF.subarray(0, 200), 'b.pdf') });
    expect((await gateway.item(id)).state).toBe('failed');
    expect(await recorded(id)).toContain('Payload 2 cannot be sealed: the PDF is cut off');
  });

  test.each([
    ['down', 'HTTP 503'],
    ['refuse', 'it refuses, with status 2'],
  ])('waits while the authority is told "%s"', async (order, why) => {
    writeFileSync(join(tsa.folder, order), '');
    const id = await deliver({ content: binary(PDF) }).finally(() => rmSync(join(tsa.folder, order)));
    expect((await gateway.item(id)).state).toBe('loaded');
    expect(await recorded(id)).toContain(`gave no time-stamp: ${why}`);
    await gateway.later();
    expect((await gateway.item(id)).state).toBe('handed-over');
  });
});

test('a profile that does not say leaves attachments and the XML signature as they were', async () => {
  const files = await gateway.filesOf(await deliver({ content: xmlDocument() + binary(PDF) }, 'today'));
  expect(files['bescheid.pdf'].equals(PDF)).toBe(true);
  expect(String(files['bescheid.xml'])).toMatch(
    /Id="Amtssignatur">.*<dsig:Reference URI="">.*KeyInfo><\/dsig:Signature>/,
  );
});

test.each([
  [{}, [], undefined, false, /^undefined/],
  [{ enabled: false }, [], undefined, true, /^undefined/],
  [{}, [], undefined, true, /has no key group/],
  [{}, ['Amt', 'Moa'], undefined, true, /^undefined/],
  [{ enabled: true }, ['Amt', 'Moa'], 'Moa', false, /Moa is in MOA-SS/],
  [{ keyGroup: 'Amt' }, ['Moa', 'Amt'], 'Moa', true, /^undefined/],
])('whether %j with %j can seal for %s, by default %s', (seal, allowed, requested, byDefault, why) => {
  const given = { name: 'p', ...profile.parse(settingsOf(seal, allowed)) };
  expect(`${whyCannotSeal(given, requested, gateway.services.config.delivery.keyGroups, byDefault)}`).toMatch(
    why,
  );
});

test.each([
  [{ keyGroup: 'Kurve' }, /seal.keyGroup.*not in the profile's keyGroups/s],
  [{ bildmarke: 'logo.png' }, /seal.bildmarke.*in base64/s],
])('the config refuses %j', (seal, why) =>
  expect(moaZs({ profiles: { abc: settingsOf(seal, ['Amt']) } })).rejects.toThrow(why),
);

test('the doctor warns of a certificate without the Verwaltungseigenschaft, and looks at each Bildmarke', async () => {
  const read = async (name) => readFileSync(name === 'curve' ? ECDSA.keyFile : keyFile('signer.key'), 'utf8');
  const checks = await examine({
    ...gateway.services,
    now: () => new Date(),
    secrets: { read, readIfThere: read },
    headStatus: async () => 405,
  });
  const results = Object.fromEntries(checks.map(({ subject, result }) => [subject, result]));
  expect(results).toMatchObject({
    'the Verwaltungseigenschaft of the certificate signer': 'warning',
    'the Verwaltungseigenschaft of the certificate curve': 'ok',
    'the Bildmarke of the profile absender123': 'warning',
    'the Bildmarke of the profile fixed': 'problem',
    'the service timeStamping': 'ok',
  });
  expect(results).not.toHaveProperty(['the Bildmarke of the profile today']);
});

test('a time-stamp is taken only for its own query, and openssl verifies it', async () => {
  const digest = createHash('sha256').update('data').digest();
  const query = timeStampQuery(digest, Buffer.of(0, 255));
  const headers = { 'content-type': 'application/timestamp-query' };
  const answer = Buffer.from(
    await (await fetch(tsa.url, { method: 'POST', headers, body: query.body })).arrayBuffer(),
  );
  const { token, time } = readTimeStamp(answer, query);

  const openssl = (...args) =>
    String(execFileSync('openssl', ['ts', '-token_in', '-in', fileWith(token), ...args], { stdio: 'pipe' }));
  expect(openssl('-verify', '-data', fileWith('data'), '-CAfile', tsa.certificateFile)).toContain(
    'Verification: OK',
  );
  expect(time).toEqual(new Date(/Time stamp: (.*)/.exec(openssl('-reply', '-text'))[1]));
  expect(() => readTimeStamp(answer, timeStampQuery(digest))).toThrow('answers another query');
  expect(() => readTimeStamp(answer, { ...query, digest: Buffer.alloc(32) })).toThrow('for other data');
  for (const garbage of [
    Buffer.from('<html>'),
    answer.subarray(0, 200),
    Buffer.from('30053003020100', 'hex'),
  ])
    expect(() => readTimeStamp(garbage, query)).toThrow('is no time-stamp');
});

describe('delivery seal', () => {
  const seal = async (content, more = [], keys = RSA, out = join(folderWith(), 'out')) => ({
    ...(await poststelle([
      'delivery',
      'seal',
      fileWith(content),
      '--key',
      keys.keyFile,
      '--certificate',
      keys.certificateFile,
      '--out',
      out,
      ...more,
    ])),
    out,
  });

  test('seals a PDF, and replaces a file only when told to', async () => {
    const { out, json, stderr } = await seal(PDF, ['--json', '--private-law', '--time-stamping', tsa.url]);
    expect([json(), stderr]).toMatchObject([{ format: 'PAdES', level: 'B-T', page: 1, warnings: [] }, '']);
    const first = readFileSync(out);
    expect([validByPdfsig(first), textIn(first).includes('§ 20')]).toEqual([1, false]);
    expect(await seal(PDF, [], RSA, out)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('exists already'),
    });
    expect(readFileSync(out).equals(first)).toBe(true);
    await seal(PDF, ['--force'], RSA, out);
    expect(textIn(readFileSync(out))).toContain('§ 20');
  });

  test('signs XML with its processing instructions, once, so that xmlsec1 and "delivery verify" accept it', async () => {
    const xml = `<?xml version="1.0" encoding="ISO-8859-1"?>\n<?xml-stylesheet href="a.xsl"?>\n<a>Gebühr</a>`;
    const files = { 'a.xml': readFileSync((await seal(Buffer.from(xml, 'latin1'), [], ECDSA)).out) };
    expect([field('a', files['a.xml']), verifies(files, ECDSA.certificateFile)]).toEqual(['Gebühr', true]);
    expect((await poststelle(['delivery', 'verify', folderWith(files)])).code).toBe(0);
    expect((await seal(files['a.xml'])).stderr).toContain('it has a signature');
  });

  test('warns of a certificate without the Verwaltungseigenschaft', async () => {
    const result = await seal(PDF, [], {
      keyFile: keyFile('signer.key'),
      certificateFile: keyFile('signer.pem'),
    });
    expect(result).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('signer.pem: it lacks the Verwaltungseigenschaft'),
    });
  });

  test.each([
    ['text', [], RSA, /file cannot be sealed: it does not begin as a PDF/],
    [PDF, [], { ...RSA, keyFile: ECDSA.keyFile }, /is not the certificate of the key/],
    [PDF, [], { ...RSA, keyFile: RSA.certificateFile }, /seal.pem holds no private key/],
    [PDF, ['--bildmarke', RSA.certificateFile], RSA, /the Bildmarke must be/],
    [PDF, ['--time-stamping', 'tsa'], RSA, /--time-stamping must be/],
  ])('says what is wrong, and writes nothing: %#', async (content, more, keys, why) => {
    const { code, stderr, out } = await seal(content, more, keys);
    expect([code > 0, stderr, existsSync(out)]).toEqual([true, expect.stringMatching(why), false]);
  });
});
