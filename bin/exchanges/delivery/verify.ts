import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { libxslt } from '../../../functions/delivery/adapters/libxslt.js';
import { openedXmlContainer } from '../../../functions/delivery/formats/container.js';
import type { File } from '../../../functions/delivery/formats/request.js';
import { certificatesIn, isTrusted, type Trust } from '../../../functions/delivery/formats/trust.js';
import { type Given, type Verdict, verifyFiles } from '../../../functions/delivery/formats/verification.js';
import { messageOf, PoststelleError } from '../../../functions/shared/errors.js';
import { excerpt } from '../../../functions/shared/text.js';
import { beginsLikeXml, charsetOfPart } from '../../../functions/shared/xml.js';
import { command } from '../../cli/command.js';
import { readGivenFile } from '../../cli/files.js';
import { json } from '../../cli/options.js';
import { columns, type JsonOption, report, UsageError } from '../../cli/output.js';

export const commands = [
  command(
    'verify <container>',
    "check each part of a container or of a folder of its files, or say what a delivery service's answer means",
    json,
  )
    .option(
      '--key <file>',
      "the recipient's private key in PEM; a passphrase is read from POSTSTELLE_PASSPHRASE",
    )
    .option('--signer <file>', 'the certificate that it must be signed with, in PEM')
    .option('--trust <file>', 'the CAs of which one must have certified the signer, in PEM')
    .option('--out <folder>', 'save its files there')
    .action(verify),
];

export async function verify(
  path: string,
  options: JsonOption & { key?: string; signer?: string; trust?: string; out?: string },
): Promise<void> {
  const expected = options.signer
    ? readAs(options.signer, 'certificate', (pem) => new X509Certificate(pem))
    : undefined;
  const trust = trustIn(options.trust);
  const given = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? undefined : readGivenFile(path);
  if (given && beginsLikeXml(given))
    return (await import('./verify-message.js')).verifyMessage(
      given,
      trustIn(options.signer) ?? trust,
      options,
    );
  const files = given ? await opened(given, options.key) : filesIn(path);
  if (files.length === 0) throw new PoststelleError(`${path} holds no file, so it is no container`);
  if (options.out) save(files, options.out);

  const { signature, parts } = await verifyFiles(files, libxslt(), expected);
  const certificate = signature?.certificate;
  const signer = certificate && {
    subject: certificate.subject?.replaceAll('\n', ', '),
    fingerprint: certificate.fingerprint256,
  };
  const isExpected = !expected || expected.fingerprint256 === signer?.fingerprint;
  const isCertified =
    !trust || (signature && isTrusted(signature.certificate, signature.chain, trust, new Date()));
  const validState = !isExpected ? 'by another signer' : isCertified ? 'valid' : 'untrusted';
  const state = !signature ? 'none' : signature.isValid ? validState : 'invalid';
  // Under a broken signature, a digest that fits proves nothing.
  const judged = parts.map((part) =>
    state === 'invalid' && ['intact', 'partly signed'].includes(part.state)
      ? { ...part, state: 'unsigned' as const }
      : part,
  );
  report(options, { signature: state, signer, parts: judged }, [
    ...columns(judged.map((part) => [part.state, part.fileName, remarkOn(part)])),
    `Signature: ${state}${signer ? `; ${signer.subject}, SHA-256 ${signer.fingerprint}` : ''}`,
    ...(signer && !expected && !trust
      ? [
          'Whether that certificate is genuine was not checked: --signer compares it with one that you trust, and --trust looks for a chain.',
        ]
      : []),
  ]);
  if (state !== 'valid' || judged.some((part) => part.state !== 'intact')) process.exitCode = 1;
}

function remarkOn({ fileName, isStyled, only }: Verdict['parts'][number]): string {
  if (isStyled) return '(only what its signature stylesheet shows is signed)';
  if (only) return `(only ${excerpt(only.join(', '), 200)} is signed)`;
  return /\.p7s$/i.test(fileName) ? '(an S/MIME signature, which is not supported)' : '';
}

function readAs<T>(file: string, what: string, read: (pem: Buffer) => T): T {
  const pem = readGivenFile(file);
  try {
    return read(pem);
  } catch (cause) {
    throw new PoststelleError(`${file} is no ${what} that can be read: ${messageOf(cause)}`, { cause });
  }
}

function trustIn(file: string | undefined): Trust | undefined {
  if (!file) return undefined;
  const anchors = readAs(file, 'certificate', (pem) =>
    pem.includes('-----BEGIN') ? certificatesIn(String(pem)) : [new X509Certificate(pem)],
  );
  return { anchors, names: [] };
}

function privateKeyIn(file: string | undefined): KeyObject {
  if (!file) throw new UsageError('the container is encrypted, so --key is needed');
  return readAs(file, 'private key', (key) =>
    createPrivateKey({ key, passphrase: process.env.POSTSTELLE_PASSPHRASE ?? '' }),
  );
}

async function opened(entity: Buffer, keyFile: string | undefined): Promise<Given[]> {
  // mailparser and asn1js are slow to load, and verifying a folder of files needs neither.
  const [{ simpleParser }, { decrypt }] = await Promise.all([
    import('mailparser'),
    import('../../../functions/delivery/formats/smime-reader.js'),
  ]);
  const cms = bareCms(entity);
  if (cms) return opened(decrypt(cms, privateKeyIn(keyFile)), keyFile);
  const { attachments, headers, text, html } = await simpleParser(entity);
  const [first] = attachments;
  if (first && /pkcs7-mime/i.test(JSON.stringify(headers.get('content-type'))))
    return opened(decrypt(first.content, privateKeyIn(keyFile)), keyFile);
  const files = attachments.map(
    ({ filename = 'unnamed', contentType, content, headers: own }): File & Given => ({
      fileName: filename,
      mimeType: contentType,
      content,
      // In our own containers the charset is only the application's claim, and the file is signed as it is.
      charset: own.has('x-poststelle-role') ? undefined : charsetOfPart(own),
    }),
  );
  // Our containers have no message text. A mail program would show one first, so it is reported as an unsigned file.
  const body = html || text?.trim();
  if (body && first)
    files.push({ fileName: 'message text', mimeType: 'text/plain', content: Buffer.from(body) });
  return files.length === 1 ? files.flatMap(openedXmlContainer) : files;
}

/** A .p7m file, in DER or PEM, with no MIME around it. */
function bareCms(entity: Buffer): Buffer | undefined {
  if (entity[0] === 0x30 && (entity[1] ?? 0) >= 0x80) return entity;
  if (!/^\s*-----BEGIN (CMS|PKCS7)-----/.test(entity.toString('latin1', 0, 100))) return undefined;
  return Buffer.from(String(entity).replace(/-----[A-Z\d ]+-----/g, ''), 'base64');
}

function filesIn(folder: string): Given[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => ({ fileName: name, content: readGivenFile(join(folder, name)) }));
}

/** The file names in a container are untrusted, so none may leave the folder or replace a file in it. */
function save(files: Given[], folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const { fileName, content } of files)
    writeFileSync(join(folder, basename(fileName)), content, { flag: 'wx' });
}
