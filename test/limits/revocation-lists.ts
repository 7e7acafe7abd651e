import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { authority } from '../support/authority.js';
import { EXPORT } from '../support/directory.js';
import { folderWith } from '../support/files.js';
import { slapd } from '../support/ldap.js';
import { CAS, record } from '../support/ldif.js';
import { cappedNode } from '../support/memory-cap.js';
import { siteOf } from '../support/premises.js';
import { sshd } from '../support/sshd.js';

const ssh = await sshd();
const CDPS = 30;
// The functions that export and apply have the first. The watch has the second, and is measured together with a pull.
const [CAP, MEBIBYTES] = [1769, 1024];

test(`${CDPS} CRLs of 10 MB are exported, checked, applied and watched within ${MEBIBYTES} MiB`, async () => {
  const ca = authority('/CN=CA');
  const list = ca.list({ number: 1, revoked: 205_000 });
  expect(list.length).toBeGreaterThan(10e6);
  const [domain, subscriber] = [await slapd([CAS, EXPORT.timeEntry]), await slapd([CAS])];
  domain.modify(
    record(`cn=CA,${CAS}`, {
      objectClass: ['organizationalRole', 'pkiCA'],
      'cACertificate;binary': ca.certificate,
    }),
  );
  for (let index = 0; index < CDPS; index++)
    domain.modify(
      record(`cn=${index},${CAS}`, {
        objectClass: 'cRLDistributionPoint',
        'certificateRevocationList;binary': list,
      }),
    );

  const folder = folderWith();
  const cas = { type: 'CA', subtree: CAS, targetRoot: CAS, classes: { ca: 'pkiCA' }, filter: '(cn=*)' };
  const exporter = siteOf(ssh, domain, 'exports', {
    ...EXPORT,
    ...cas,
    server: domain.server,
    to: ssh.at(folder),
  });
  const puller = siteOf(ssh, subscriber, 'subscriptions', { from: ssh.at(folder), groups: ['*'] });
  async function within({ path }, ...args) {
    const program = [resolve('scripts/poststelle.js'), 'directory', ...args, '--folder', 'state'];
    const { stdout, stderr, seconds, megabytes } = await cappedNode(CAP, program, path('..'));
    console.log(`${args[0]}: ${seconds.toFixed(0)} s, ${megabytes} MB`);
    expect(megabytes * 1e6).toBeLessThan(MEBIBYTES * 2 ** 20);
    return stdout + stderr;
  }
  expect(await within(exporter, 'export', 'job', '--scope', 'full')).toMatch(
    /^31 records sent.* 0 warnings, 0 errors/,
  );
  expect(statSync(join(folder, readdirSync(folder).sort()[0])).size).toBeGreaterThan(CDPS * 10e6);
  expect(await within(puller, 'pull', 'job', '--now')).toMatch(
    /^1 file fetched; 0 warnings, 0 errors; \d+ s\n$/,
  );
  expect(
    subscriber.values(CAS, `(cn=${CDPS - 1})`, 'certificateRevocationList')[0] === list.toString('base64'),
  ).toBe(true);
  expect((await puller.cli('status')).stdout).toContain('OK - 1 job, the nearest CRL ends');
});
