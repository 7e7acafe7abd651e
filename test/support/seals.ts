// Keys, a time-stamp authority and PDFs for the tests of the Amtssignatur, and what Poppler says of a sealed file.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { httpPost } from '../../functions/delivery/adapters/http.js';
import { signingKeyFrom } from '../../functions/delivery/adapters/pem-key.js';
import { sealPdf } from '../../functions/delivery/formats/pdf/pades.js';
import { timeStamper } from '../../functions/delivery/steps/time-stamping.js';
import { installedFonts } from '../../functions/shared/adapters/font-files.js';
import { AS_AUTHORITY, selfSigned } from '../../localstack/delivery/provision.js';
import { authorityCertificate, timeStampAuthority } from '../../localstack/stand-ins/time-stamp-authority.js';
import { fileWith, folderWith, SAMPLES } from './files.js';
import { listening } from './moa-zs.js';

/** `kind` has openssl's options for the key, and for its CA if it is not to sign itself. */
export async function sealKey(subject, kind) {
  const folder = folderWith();
  const extensions = ['-addext', 'keyUsage=digitalSignature,nonRepudiation', '-addext', AS_AUTHORITY];
  await selfSigned(folder, 'seal', subject, [...kind, ...extensions]);
  const [keyFile, certificateFile] = [join(folder, 'seal.key'), join(folder, 'seal.pem')];
  return { keyFile, certificateFile, key: signingKeyFrom(readFileSync(keyFile, 'utf8'), subject) };
}

export const [RSA, ECDSA] = await Promise.all([
  sealKey('/C=AT/title=Mag./CN=Jiří Größing', ['rsa:2048']),
  sealKey('/C=AT/O=Land Kärnten', ['ec', '-pkeyopt', 'ec_paramgen_curve:P-384']),
]);

export async function authority() {
  const folder = folderWith();
  const url = await listening(timeStampAuthority(folder));
  return {
    folder,
    url,
    certificateFile: authorityCertificate(folder),
    timeStamp: timeStamper(httpPost({}), { url }),
  };
}

const fonts = installedFonts();
export const sealed = (pdf, settings = {}) =>
  sealPdf(pdf, { key: RSA.key, time: new Date(), fonts, ...settings });

/** The public samples, and the odd inputs that lie beside them, each as its name and its bytes. */
export const SAMPLE_PDFS = (SAMPLES ? [join(SAMPLES, 'pdf'), join(SAMPLES, '../inputs')] : [])
  .filter(existsSync)
  .flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => name.endsWith('.pdf'))
      .map((name) => [name, readFileSync(join(folder, name))]),
  );

/** A PDF of one page, which is object 3. `more` are the objects from 5 on. */
export function plainPdf({
  content = '60 700 300 80 re f',
  page = '',
  tree = '/MediaBox[0 0 595 842]',
  catalog = '',
  more = [],
} = {}) {
  const objects = [
    `<</Type/Catalog/Pages 2 0 R${catalog}>>`,
    `<</Type/Pages/Count 1/Kids[3 0 R]${tree}>>`,
    `<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<<>>${page}>>`,
    `<</Length ${content.length}>>\nstream\n${content}\nendstream`,
    ...more,
  ];
  let text = '%PDF-1.7\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(text.length).padStart(10, '0')} 00000 n \n`;
    text += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(
    `${text}${table}trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${text.length}\n%%EOF`,
    'latin1',
  );
}

const output = (program, ...args) => execFileSync(program, args, { maxBuffer: 2 ** 28, stdio: 'pipe' });

export const byQpdf = (pdf, ...options) => output('qpdf', ...options, fileWith(pdf), '-');
export const textIn = (pdf) => String(output('pdftotext', '-raw', fileWith(pdf), '-')).replace(/\s+/g, ' ');
export const validByPdfsig = (pdf) =>
  String(spawnSync('pdfsig', ['-nocert', fileWith(pdf)]).stdout).split('Signature is Valid').length - 1;

/** Each page as Poppler shows it, in grey, with its longer side `size` pixels long. */
export function pictures(pdf, size = 421) {
  const folder = folderWith({ pdf });
  output(
    'pdftoppm',
    '-gray',
    '-cropbox',
    '-scale-to',
    String(size),
    join(folder, 'pdf'),
    join(folder, 'page'),
  );
  return readdirSync(folder)
    .filter((name) => name.endsWith('.pgm'))
    .sort()
    .map((name) => {
      const file = readFileSync(join(folder, name));
      const [head, width] = /^P5\s(\d+) \d+\s255\s/.exec(file.toString('latin1', 0, 30));
      return { width: Number(width), greys: file.subarray(head.length) };
    });
}

/** For each page that looks different afterwards: the box around the difference, and how many inked pixels that had before. */
export function differences(before, after) {
  const old = pictures(before);
  return pictures(after).flatMap(({ width, greys }, index) => {
    const was = old[index]?.greys ?? Buffer.alloc(greys.length, 255);
    if (was.equals(greys)) return [];
    const box = { left: width, right: 0, top: greys.length, bottom: 0 };
    greys.forEach((grey, at) => {
      if (grey === was[at]) return;
      const [x, y] = [at % width, Math.floor(at / width)];
      Object.assign(box, {
        left: Math.min(box.left, x),
        right: Math.max(box.right, x),
        top: Math.min(box.top, y),
        bottom: y,
      });
    });
    let covered = 0;
    for (let y = box.top; y <= box.bottom; y++)
      covered += was
        .subarray(y * width + box.left, y * width + box.right + 1)
        .filter((grey) => grey < 230).length;
    return { page: index + 1, ...box, covered };
  });
}
