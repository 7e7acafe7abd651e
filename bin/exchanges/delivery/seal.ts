import { createPrivateKey, X509Certificate } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { httpPost } from '../../../functions/delivery/adapters/http.js';
import { libxslt } from '../../../functions/delivery/adapters/libxslt.js';
import { signingKeyFrom } from '../../../functions/delivery/adapters/pem-key.js';
import { verificationUrl } from '../../../functions/delivery/config/seal.js';
import { Refusal } from '../../../functions/delivery/formats/errors.js';
import {
  type Baseline,
  isSigned,
  type SigningKey,
  sign,
} from '../../../functions/delivery/formats/signature.js';
import { withXml } from '../../../functions/delivery/formats/xml.js';
import { SEAL } from '../../../functions/delivery/phrases/seal.js';
import { timeStamper } from '../../../functions/delivery/steps/time-stamping.js';
import { installedFonts } from '../../../functions/shared/adapters/font-files.js';
import { messageOf, PoststelleError } from '../../../functions/shared/errors.js';
import { beginsLikeXml } from '../../../functions/shared/xml.js';
import { command } from '../../cli/command.js';
import { readGivenFile } from '../../cli/files.js';
import { json } from '../../cli/options.js';
import { type JsonOption, report, UsageError } from '../../cli/output.js';

interface SealOptions extends JsonOption {
  key: string;
  certificate: string;
  out: string;
  bildmarke?: string;
  verificationUrl?: string;
  privateLaw?: boolean;
  timeStamping?: string;
  force?: boolean;
}

export const commands = [
  command('seal <file>', 'put an Amtssignatur on a PDF (PAdES) or an XML file (XAdES), offline', json)
    .requiredOption('--key <file>', 'the private key in PEM; a passphrase is read from POSTSTELLE_PASSPHRASE')
    .requiredOption('--certificate <file>', "its certificate in PEM, and after it any of its CAs'")
    .requiredOption('--out <file>', 'where the sealed file goes')
    .option('--bildmarke <file>', 'the Bildmarke for the block, as a PNG or a JPEG')
    .option('--verification-url <url>', "the body's own page on how to verify a printout")
    .option('--private-law', 'leave out that a printout is a public document')
    .option('--time-stamping <url>', 'a time-stamp authority to ask, for level B-T')
    .option('--force', 'replace the file that --out names')
    .action(seal),
];

async function seal(path: string, options: SealOptions): Promise<void> {
  const { out, force, timeStamping } = options;
  for (const [name, url] of [
    ['--verification-url', options.verificationUrl],
    ['--time-stamping', timeStamping],
  ])
    if (url !== undefined && !verificationUrl.safeParse(url).success)
      throw new UsageError(`${name} must be an http or https URL of at most 200 characters`);
  const given = readGivenFile(path);
  if (!force && existsSync(out)) throw new PoststelleError(`${out} exists already; --force replaces it`);
  const key = readKey(options);
  // No secret is read, since the authority gets no client certificate here.
  const post = httpPost({ read: async () => '' });
  const baseline = {
    time: new Date(),
    timeStamp: timeStamping ? timeStamper(post, { url: timeStamping }) : undefined,
  };

  const { content, format, page, remarks } = await (beginsLikeXml(given) ? asXades : asPades)(
    given,
    key,
    baseline,
    options,
  ).catch((cause: unknown) => {
    throw cause instanceof Refusal
      ? new PoststelleError(`${path} cannot be sealed: ${cause.text}`, { cause })
      : cause;
  });
  try {
    writeFileSync(out, content, { flag: force ? 'w' : 'wx' });
  } catch (cause) {
    throw new PoststelleError(`${out} cannot be written: ${messageOf(cause)}`, { cause });
  }

  const { signerName, whyNoAmtssignatur } = await import(
    '../../../functions/delivery/formats/signing-certificate.js'
  );
  const lack = whyNoAmtssignatur(key.certificate);
  const warnings = [...(lack ? [`${options.certificate}: ${lack}`] : []), ...remarks];
  for (const warning of warnings) console.error(`Warning: ${warning}`);
  const [signer, level] = [signerName(key.certificate), timeStamping ? 'B-T' : 'B-B'];
  report(options, { file: out, format, level, signer, page, warnings }, [
    `${out}: ${format} ${level} by ${signer}${page ? `, with the block on page ${page}` : ''}`,
  ]);
}

interface Sealed {
  content: Buffer;
  format: 'PAdES' | 'XAdES';
  page?: number;
  remarks: string[];
}

async function asPades(
  given: Buffer,
  key: SigningKey,
  baseline: Baseline,
  options: SealOptions,
): Promise<Sealed> {
  const { sealPdf } = await import('../../../functions/delivery/formats/pdf/pades.js');
  const { readBildmarke } = await import('../../../functions/delivery/formats/pdf/bildmarke.js');
  const bildmarke = options.bildmarke ? readBildmarke(readGivenFile(options.bildmarke)) : undefined;
  const { content, page, isOwnPage, wasSigned } = await sealPdf(given, {
    ...options,
    ...baseline,
    key,
    bildmarke,
    fonts: installedFonts(),
  });
  return {
    content,
    format: 'PAdES',
    page,
    remarks: isOwnPage && wasSigned ? [`${SEAL.pageAfterSignature}`] : [],
  };
}

/** The signature becomes the last child of the root. */
async function asXades(
  given: Buffer,
  key: SigningKey,
  baseline: Baseline,
  options: SealOptions,
): Promise<Sealed> {
  if (withXml(given, (document) => isSigned(document, document.root)))
    throw new Refusal('signature', 'it has a signature, which a second one inside it would break');
  const placement = { xpath: '/*', namespaces: {}, index: Number.POSITIVE_INFINITY };
  const document = { fileName: '', mimeType: 'text/xml', content: given, placement };
  const isForBlock = options.bildmarke || options.verificationUrl || options.privateLaw;
  const remarks = isForBlock ? ['XML has no visible block, so the options for that were not used'] : [];
  return { content: await sign(document, [], key, libxslt(), baseline), format: 'XAdES', remarks };
}

function readKey(files: Pick<SealOptions, 'key' | 'certificate'>): SigningKey {
  const read = <T>(path: string, what: string, parse: (pem: Buffer) => T): T => {
    const pem = readGivenFile(path);
    try {
      return parse(pem);
    } catch (cause) {
      throw new PoststelleError(`${path} holds no ${what}`, { cause });
    }
  };
  const key = read(files.key, 'private key in PEM, or POSTSTELLE_PASSPHRASE does not open it', (pem) =>
    createPrivateKey({ key: pem, passphrase: process.env.POSTSTELLE_PASSPHRASE ?? '' }),
  );
  const { certificate, pem } = read(files.certificate, 'certificate in PEM', (bytes) => ({
    certificate: new X509Certificate(String(bytes)),
    pem: String(bytes),
  }));
  if (!certificate.checkPrivateKey(key))
    throw new PoststelleError(`${files.certificate} is not the certificate of the key in ${files.key}`);
  return signingKeyFrom(`${key.export({ type: 'pkcs8', format: 'pem' })}${pem}`, files.certificate);
}
