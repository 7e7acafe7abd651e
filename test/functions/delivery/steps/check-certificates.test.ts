import { X509Certificate } from 'node:crypto';
import { expect, test } from 'vitest';
import { checkCertificates } from '../../../../functions/delivery/steps/check-certificates.js';
import { DAY } from '../../../../functions/shared/time.js';
import { sampleAuthority } from '../../../../localstack/directory/sample-authority.js';
import { EXAMPLE } from '../../../support/bills.js';
import { folderWith } from '../../../support/files.js';

const certificate = new X509Certificate((await sampleAuthority(folderWith(), '/CN=CA')).certificate);
const end = Date.parse(certificate.validTo);

test.each([
  [43, String(certificate), undefined],
  [41, String(certificate), `it ends on ${new Date(end).toISOString().slice(0, 10)}`],
  [43, 'a password', 'it holds no certificate in PEM'],
  [43, undefined, 'it is missing'],
])('the certificates for signing and for TLS, %i days before their end (%#)', async (days, pem, problem) => {
  expect(
    await checkCertificates(EXAMPLE, { readIfThere: async () => pem }, new Date(end - days * DAY)),
  ).toEqual([
    { name: 'amtssignatur', problem },
    { name: 'szr-client', problem },
    { name: 'dual-client', problem },
  ]);
});
