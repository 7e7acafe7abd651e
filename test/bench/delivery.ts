// Prints figures, and judges none of them. What it asserts is only that both sides did the whole job.
import { sign as bareSign, createCipheriv, randomBytes, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { signingKeyFrom } from '../../functions/delivery/adapters/signing-keys.js';
import { sign } from '../../functions/delivery/formats/signature.js';
import { encrypt } from '../../functions/delivery/formats/smime.js';
import { MACHINE, median, timed, timedCall } from '../support/bench.js';
import { binary, decrypted, request, verifies, xmlDocument } from '../support/delivery.js';
import { folderWith } from '../support/files.js';
import { keyFile, moaZs, RECIPIENT } from '../support/moa-zs.js';
import { inFolders } from '../support/step-by-step.js';

const RUNS = 15;

const peakSoFar = () =>
  `peak of the whole test process ${Math.round((process.resourceUsage().maxRSS * 1024) / 1e6)} MB`;

/** Ours runs in a process that is warm, as a Lambda's is. The peer is a program, and starts each time. */
async function compare(title, { ours, floor }, [program, ...args], cwd) {
  const [own, other, least] = [[], [], []];
  while (own.length < RUNS) {
    own.push(await timedCall(ours));
    least.push(await timedCall(floor));
    other.push(await timed(program, args, cwd));
  }
  const shown = (runs) => `${(median(runs) * 1000).toFixed(1)} ms`;
  console.log(
    `${MACHINE}, ${title}\nours ${shown(own)}; ${program} ${shown(other)}; ratio ${(median(own) / median(other)).toFixed(2)}; floor, the bare cryptography, ${shown(least)}; ${peakSoFar()}`,
  );
}

test.each([
  ['9 KB', 9_000],
  ['1 MB', 1_000_000],
])('sign %s with two attachments', async (size, bytes) => {
  const row =
    '<b:Posten nr="1"><b:Text>Gebühr für die Amtshandlung</b:Text><b:Betrag>12,00</b:Betrag></b:Posten>\n';
  const content = Buffer.from(
    `<b:Bescheid xmlns:b="urn:example:bescheid">${row.repeat(bytes / row.length)}</b:Bescheid>`,
  );
  const files = { 'a.pdf': randomBytes(20_000), 'b.pdf': randomBytes(20_000) };
  const attachments = Object.entries(files).map(([fileName, own]) => ({ fileName, content: own }));
  const document = { content, placement: { xpath: '/*', namespaces: {}, index: 0 } };
  const pem = readFileSync(keyFile('signer.key'), 'utf8');
  const ours = () => sign(document, attachments, signingKeyFrom(pem, 'the key'));

  const signed = await ours();
  const template = String(signed)
    .replace(/(DigestValue>|SignatureValue>)[^<]+/g, '$1')
    .replace(/<dsig:KeyInfo>.*KeyInfo>/, '');
  const cwd = folderWith({ ...files, template });
  const uris = ['--enabled-reference-uris', 'empty,same-doc,local,remote'];
  await compare(
    `sign ${size}`,
    { ours, floor: () => bareSign('sha256', Buffer.concat([content, ...Object.values(files)]), pem) },
    ['xmlsec1', '--sign', '--privkey-pem', keyFile('signer.key'), ...uris, '--output', 'signed', 'template'],
    cwd,
  );
  for (const main of [signed, readFileSync(join(cwd, 'signed'))])
    expect(verifies({ main, ...files }, keyFile('signer.pem'))).toBe(true);
});

test('encrypt 10 MB as S/MIME', async () => {
  const plain = randomBytes(10_000_000);
  const cwd = folderWith({ plain });
  const ours = () =>
    encrypt(plain, new X509Certificate(readFileSync(RECIPIENT.recipientCertificate)).raw, 'aes-256-cbc');
  await compare(
    'S/MIME of 10 MB',
    { ours, floor: () => createCipheriv('aes-256-cbc', randomBytes(32), randomBytes(16)).update(plain) },
    [
      'openssl',
      'cms',
      '-encrypt',
      '-binary',
      '-aes256',
      '-in',
      'plain',
      '-out',
      'sealed',
      RECIPIENT.recipientCertificate,
    ],
    cwd,
  );
  for (const sealed of [ours(), readFileSync(join(cwd, 'sealed'))])
    expect(decrypted(sealed, RECIPIENT).equals(plain)).toBe(true);
});

test('deliver ten times as much', async () => {
  const gateway = await moaZs({}, inFolders);
  async function secondsFor(bytes) {
    const runs = [];
    while (runs.length < 5) {
      const body = request({ content: xmlDocument() + binary(randomBytes(bytes)) });
      const deliver = async () =>
        expect((await gateway.item(await gateway.deliver(body))).state).toBe('handed-over');
      runs.push(await timedCall(deliver));
    }
    return median(runs);
  }
  const [usual, tenfold] = [await secondsFor(300_000), await secondsFor(3_000_000)];
  console.log(
    `from the request to the hand-over, 3 MB: ${tenfold.toFixed(2)} s, ${(tenfold / usual).toFixed(1)} times that of 300 KB; ${peakSoFar()}`,
  );
});
