// EU DSS on the level of our signatures, and veraPDF on PDF/A. It needs Java 17 and Maven, and fetches both libraries once.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { libxslt } from '../../functions/delivery/adapters/libxslt.js';
import { readBildmarke } from '../../functions/delivery/formats/pdf/bildmarke.js';
import { sign } from '../../functions/delivery/formats/signature.js';
import { run } from '../../localstack/run.js';
import { DOCUMENT } from '../support/delivery.js';
import { fileWith, folderWith, SAMPLES, sample } from '../support/files.js';
import { authority, byQpdf, RSA as CA, plainPdf, sealed, sealKey } from '../support/seals.js';

const classPath = join(folderWith(), 'class-path');
const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath';
await run('mvn', ['--quiet', '--batch-mode', goal, `-Dmdep.outputFile=${classPath}`], {
  cwd: resolve('test/dss'),
});

// DSS takes a time-stamped XAdES whose certificates are all self-signed for XAdES-C, so these have a CA.
const issued = (...kind) =>
  sealKey('/C=AT/CN=Musteramt Kärnten', [...kind, '-CA', CA.certificateFile, '-CAkey', CA.keyFile]);
const [RSA, ECDSA] = await Promise.all([
  issued('rsa:3072'),
  issued('ec', '-pkeyopt', 'ec_paramgen_curve:P-256'),
]);

async function report(...args) {
  const printed = await run('java', [
    '-cp',
    readFileSync(classPath, 'utf8'),
    resolve('test/dss/Report.java'),
    ...args,
  ]);
  return printed.trim().split('\n');
}

test('EU DSS reports the baseline levels', async () => {
  const tsa = await authority();
  const [files, expected] = [{}, []];
  const document = {
    content: Buffer.from(DOCUMENT),
    mimeType: 'text/xml',
    placement: { xpath: '/*', namespaces: {}, index: 1 },
  };
  for (const [name, { key }] of Object.entries({ rsa: RSA, ecdsa: ECDSA }))
    for (const [level, timeStamp] of Object.entries({ B: undefined, T: tsa.timeStamp })) {
      const { content } = await sealed(plainPdf(), { key, timeStamp });
      const attachment = { fileName: 'Bescheid 1.pdf', mimeType: 'application/pdf', content };
      files[`pdf-${name}-${level}/main`] = content;
      files[`xml-${name}-${level}/${attachment.fileName}`] = content;
      files[`xml-${name}-${level}/main`] = await sign(document, [attachment], key, libxslt(), {
        time: new Date(),
        timeStamp,
      });
      const verdict = `BASELINE_${level}, TOTAL_PASSED${timeStamp ? ', time-stamp PASSED' : ''}]`;
      expected.push(`pdf-${name}-${level}: [PAdES_${verdict}`, `xml-${name}-${level}: [XAdES_${verdict}`);
    }
  const once = await sealed(byQpdf(plainPdf(), '--object-streams=generate'), { key: RSA.key });
  files['twice/main'] = (await sealed(once.content, { key: ECDSA.key })).content;
  expected.push(...Array(2).fill('twice: [PAdES_BASELINE_B, TOTAL_PASSED]'));

  const trusted = [RSA, ECDSA, tsa].map(({ certificateFile }, index) => [
    `${index}.pem`,
    readFileSync(certificateFile),
  ]);
  expect(await report('signatures', folderWith(files), folderWith(Object.fromEntries(trusted)))).toEqual(
    expected.sort(),
  );
});

function byGhostscript(part, content) {
  const options = `-q -dPDFA=${part} -dPDFACompatibilityPolicy=1 -sDEVICE=pdfwrite -sColorConversionStrategy=UseDeviceIndependentColor -o`;
  const out = fileWith('');
  execFileSync('gs', [...options.split(' '), out, fileWith(plainPdf({ content }))]);
  return readFileSync(out);
}

test('veraPDF finds that PDF/A stays PDF/A', async () => {
  const given = {
    ...Object.fromEntries([1, 2, 3].map((part) => [`part-${part}`, byGhostscript(part)])),
    full: byGhostscript(1, '0 0 595 842 re f'),
    ...(SAMPLES && {
      crazyones: sample('pdf/crazyones-pdfa.pdf'),
      ghostscript: sample('pdf/TestGhostscriptPdfA.pdf'),
    }),
  };
  const mark = sharp({ create: { width: 9, height: 9, channels: 4, background: '#cc000080' } });
  const settings = {
    bildmarke: readBildmarke(await mark.png().toBuffer()),
    timeStamp: (await authority()).timeStamp,
  };
  const results = {};
  for (const [name, pdf] of Object.entries(given)) results[name] = (await sealed(pdf, settings)).content;

  const before = await report('pdfa', folderWith(given));
  console.log(before.join('\n'));
  expect(before).toEqual(
    expect.arrayContaining(['part-1: 1b []', 'part-2: 2b []', 'part-3: 3b []', 'full: 1b []']),
  );
  expect(await report('pdfa', folderWith(results))).toEqual(before);
});
