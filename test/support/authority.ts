// A CA whose CRLs a test can date, number and scope. openssl makes all of it.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from './files.js';
import { daysAgo, generalized } from './ldif.js';

const EC = ['ec', '-pkeyopt', 'ec_paramgen_curve:P-256'];

export function authority(subject, { key = EC, days = 365 } = {}) {
  const cwd = folderWith();
  const openssl = (args, input?) =>
    execFileSync('openssl', args, { cwd, input, stdio: 'pipe', maxBuffer: 2 ** 30 });
  const request = (...args) => openssl(['req', '-x509', '-utf8', '-nodes', ...args]);
  const der = (pem) => Buffer.from(String(pem).replace(/-----.*-----/g, ''), 'base64');
  request('-newkey', ...key, '-keyout', 'ca.key', '-out', 'ca.pem', '-subj', subject, '-days', String(days));
  return {
    certificate: der(readFileSync(join(cwd, 'ca.pem'))),
    /** Another certificate for the same name and key. */
    renewed: (days) => der(request('-key', 'ca.key', '-subj', subject, '-days', String(days))),
    issue: (name) =>
      der(
        request(
          '-newkey',
          ...EC,
          '-keyout',
          'own.key',
          '-CA',
          'ca.pem',
          '-CAkey',
          'ca.key',
          '-subj',
          `/CN=${name}`,
        ),
      ),
    /** Without a number, it has none. `age` and `life` are in days. */
    list({
      number,
      age = 0,
      life = 7,
      namesKey = false,
      isDelta = false,
      scope,
      revoked = 0,
      options = [],
    } = {}) {
      const extensions = [
        ...(namesKey ? ['authorityKeyIdentifier = keyid'] : []),
        ...(isDelta ? ['2.5.29.27 = critical, ASN1:INTEGER:1'] : []),
        ...(scope
          ? ['issuingDistributionPoint = critical, @scope', '[scope]', `fullname = URI:${scope}`]
          : []),
      ];
      const settings = [
        '[ca]\ndefault_ca = own\n[own]\ndatabase = index\ndefault_md = default\nunique_subject = no',
        ...(number === undefined ? [] : ['crlnumber = number']),
        ...(extensions.length > 0 ? ['crl_extensions = more', '[more]', ...extensions] : []),
      ];
      const entry = (_, index) =>
        `R\t491231000000Z\t260101000000Z,keyCompromise\t7F${index.toString(16).toUpperCase().padStart(30, '0')}\tunknown\t/CN=x\n`;
      writeFileSync(join(cwd, 'settings'), `${settings.join('\n')}\n`);
      writeFileSync(join(cwd, 'index'), Array.from({ length: revoked }, entry).join(''));
      writeFileSync(join(cwd, 'number'), `${(number ?? 0).toString(16).padStart(40, '0')}\n`);
      const times = [
        '-crl_lastupdate',
        generalized(daysAgo(age)),
        '-crl_nextupdate',
        generalized(daysAgo(age - life)),
      ];
      const signer = ['-config', 'settings', '-cert', 'ca.pem', '-keyfile', 'ca.key'];
      return der(openssl(['ca', '-gencrl', ...signer, ...times, ...options]));
    },
  };
}
