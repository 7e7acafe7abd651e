// A domain and a subscriber as cron runs them: the CLI, real slapd and real sshd, and no AWS.

import { appendFileSync, existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sampleAuthority } from '../../../../localstack/directory/sample-authority.js';
import { waitFor } from '../../../../localstack/run.js';
import { poststelle } from '../../../support/cli.js';
import { EXPORT } from '../../../support/directory.js';
import { fileWith, folderWith } from '../../../support/files.js';
import { slapd } from '../../../support/ldap.js';
import {
  CAS,
  ca,
  daysAgo,
  deletion,
  ldifFile,
  minutesAgo,
  PEOPLE,
  person,
  personDn,
  record,
} from '../../../support/ldif.js';
import { nextSecond, siteOf } from '../../../support/premises.js';
import { sshd, sshKey } from '../../../support/sshd.js';

const ssh = await sshd();
const authority = await sampleAuthority(folderWith(), '/CN=CA');
const certificate = await authority.issue('Eva');

const site = (ldap, section, settings) => siteOf(ssh, ldap, section, settings);

describe('directory export', () => {
  const UNIT = `ou=Amt,${EXPORT.subtree}`;
  const staff = (uid, more = {}) =>
    record(`uid=${uid},${UNIT}`, {
      objectClass: 'inetOrgPerson',
      cn: 'Jürgen Groß',
      sn: uid,
      mail: `${uid}@example.org`,
      employeeType: 'intern',
      'userCertificate;binary': certificate,
      ...more,
    });

  async function domain(settings = {}) {
    const ldap = await slapd([UNIT, EXPORT.timeEntry]);
    ldap.modify(
      [staff('eva'), staff('max', { employeeType: 'press' }), staff('secret', { employeeType: 'no' })].join(
        '\n',
      ),
    );
    const inbox = folderWith();
    const anyTime = { full: { notBefore: '00:00', notAfter: '00:00' } };
    const place = site(ldap, 'exports', {
      ...EXPORT,
      ...anyTime,
      server: ldap.server,
      to: ssh.at(inbox),
      ...settings,
    });
    const sent = () =>
      readdirSync(inbox)
        .filter((name) => !name.endsWith('.ctrl'))
        .sort();
    const addresses = (name) =>
      [...readFileSync(join(inbox, name), 'utf8').matchAll(/^dn: mail=(\w+)/gm)]
        .map(([, user]) => user)
        .sort();
    return { ...place, ldap, inbox, sent, addresses };
  }

  test('starts with a full file that ldapmodify and central can take, is quiet until it is due, and then sends what changed', async () => {
    const { cli, ldap, inbox, sent, addresses, own } = await domain();
    await nextSecond();
    expect(await cli('export', 'job')).toMatchObject({ code: 0, stdout: '', stderr: '' });
    expect((await cli('export', 'job', '--json')).json().ran).toBe(false);
    const [full] = sent();
    expect([sent(), addresses(full)]).toEqual([
      [expect.stringMatching(/^bayern__-ee-ldap1-all__-\d{8}-\d{6}-voll-convtd_\.LDIF$/)],
      ['eva', 'max'],
    ]);
    expect(readFileSync(join(inbox, `${full}.ctrl`), 'utf8')).toContain(
      `${full}\r\n${readFileSync(join(inbox, full)).length}\r\n`,
    );
    expect((await poststelle(['directory', 'check', join(inbox, full), '--json'])).json()).toMatchObject({
      accepted: true,
      findings: [],
    });

    const other = await slapd([`ou=Amt,${PEOPLE}`]);
    other.modify(readFileSync(join(inbox, full)));
    expect(other.entries(PEOPLE, '(publicVisible=TRUE)', 'cn', 'userCertificate')).toEqual([
      [
        'cn: Jürgen Groß',
        `dn: mail=max@example.org,ou=Amt,${PEOPLE}`,
        `userCertificate;binary: ${certificate.toString('base64')}`,
      ],
    ]);

    expect((await cli('export', 'job', '--scope', 'diff')).stdout).toContain('nothing to send');
    ldap.modify(staff('neu'));
    await cli('export', 'job', '--scope', 'diff');
    expect(sent().map(addresses)).toEqual([['eva', 'max'], ['neu']]);
    expect(readdirSync(own('directory/exports/job/archive'))).toEqual(sent());
    expect(readFileSync(own(`directory/logs/export-job/${full.replace('LDIF', 'LOG')}`), 'utf8')).toMatch(
      /start.*retrieval.*conversion.*transfer.*end: 2 records/s,
    );
    expect(readFileSync(own('overview.LOG'), 'utf8').match(/ (start|end)/g)).toHaveLength(6);
  });

  test('after a wrong host key the watermark stays and the file is kept, and the next run makes up for it', async () => {
    const { cli, configure, ldap, inbox, sent, addresses, own } = await domain();
    await nextSecond();
    await cli('export', 'job');
    ldap.modify(staff('neu'));
    await nextSecond();
    configure({ to: { ...ssh.at(inbox), hostKey: sshKey().line } });
    const failures = [
      await cli('export', 'job', '--scope', 'diff'),
      await cli('export', 'job', '--scope', 'diff'),
    ];
    expect(
      failures.map(({ code, stderr }) => [code, stderr.includes('its host key is not the one in hostKey')]),
    ).toEqual([
      [1, true],
      [1, false],
    ]);
    expect([sent().length, readdirSync(own('directory/exports/job/work')).join()]).toEqual([
      1,
      expect.stringContaining('diff-convtd_'),
    ]);

    configure({ to: { ...ssh.at(inbox), hostKey: ssh.rsaHostKey } });
    await cli('export', 'job', '--scope', 'diff');
    expect([addresses(sent()[1]), existsSync(own('directory/exports/job/work'))]).toEqual([['neu'], false]);
  });

  test('a hook may add deletes, and two people with one DN are reported', async () => {
    const script = `printf 'dn: mail=gone_%s@example.org,${UNIT}\\nchangetype: delete\\n' "$2" >> "$1"`;
    const { cli, ldap, sent, addresses } = await domain({ hook: ['sh', '-c', script, 'hook'] });
    ldap.modify(staff('twin', { mail: 'EVA@example.org' }));
    const { code, stderr } = await cli('export', 'job');
    expect([code, stderr, addresses(sent()[0])]).toEqual([
      1,
      expect.stringContaining('1 error'),
      ['eva', 'gone_voll', 'max'],
    ]);
  });

  test('a diff neither takes the DN of someone who has not changed, nor deletes someone who has only moved', async () => {
    const script = `printf 'dn: mail=moved@example.org,ou=Alt,${UNIT}\\nchangetype: delete\\n' >> "$0"`;
    const { cli, configure, ldap, sent, addresses } = await domain();
    await nextSecond();
    await cli('export', 'job');
    configure({ hook: ['sh', '-c', script] });
    ldap.modify([staff('twin', { mail: 'eva@example.org' }), staff('moved')].join('\n'));
    const { stdout } = await cli('export', 'job', '--scope', 'diff');
    expect([stdout, addresses(sent()[1])]).toEqual([expect.stringContaining('1 error'), ['moved']]);
  });

  test('a full run that can use none of what it finds says so', async () => {
    const { cli } = await domain({ classes: { person: 'user' } });
    expect((await cli('export', 'job')).stderr).toContain('check "classes"');
  });

  test.each([
    ['a hook that fails', { hook: ['false'] }, 'ended with exit code 1'],
    ['a hook that is missing', { hook: ['/no/such/hook'] }, 'cannot be started'],
    [
      'a hook that spoils the file',
      { hook: ['sh', '-c', 'echo oops >> "$0"'] },
      'the hook left no LDIF: line',
    ],
    ['a missing time entry', { timeEntry: 'cn=none,dc=de' }, 'timeEntry cannot be written'],
    ['a missing subtree', { subtree: 'dc=none,dc=de' }, 'is not whole: NoSuchObject'],
  ])('with %s, nothing is sent', async (_, settings, cause) => {
    const { cli, sent } = await domain(settings);
    expect([await cli('export', 'job'), sent()]).toMatchObject([
      { code: 1, stderr: expect.stringContaining(cause) },
      [],
    ]);
    expect((await cli('export', 'job', '--scope', 'diff')).stderr).toContain('no full update yet');
  });

  test('no two runs overlap: cron waits quietly for an hour, and a start by hand is refused', async () => {
    const signals = folderWith();
    const { cli, own } = await domain({
      hook: ['sh', '-c', `cd ${signals}; touch in; until [ -e out ]; do sleep 0.1; done`],
    });
    const first = cli('export', 'job');
    await waitFor('hook', async () => existsSync(join(signals, 'in')));
    const [quiet, byHand] = [await cli('export', 'job'), await cli('export', 'job', '--scope', 'full')];
    utimesSync(own('last-start'), minutesAgo(61), minutesAgo(61));
    const overdue = await cli('export', 'job');
    writeFileSync(join(signals, 'out'), '');
    expect([quiet, byHand, overdue, await first]).toMatchObject([
      { code: 0, stderr: '' },
      { code: 1, stderr: expect.stringContaining('running already') },
      { code: 1, stderr: expect.stringContaining('more than an hour') },
      { code: 0 },
    ]);
  });
});

describe('a subscriber', () => {
  const OLD = daysAgo(30);
  const [ROOT, CA_ROOT] = ['l=A-DIT,dc=hamburg', 'ou=CAs,dc=hamburg'];

  async function subscriber(files, settings = {}) {
    const ldap = await slapd([`o=Bayern,${ROOT}`, `ou=Freistaat Bayern,${CA_ROOT}`]);
    const exchange = folderWith(Object.fromEntries(files.map(({ name, content }) => [name, content])));
    const delays = { eeWarningHours: 999, eeAlarmHours: 999 };
    const place = site(ldap, 'subscriptions', {
      from: ssh.at(exchange),
      groups: ['bayern__-??-*-all__'],
      root: ROOT,
      caRoot: CA_ROOT,
      delays,
      ...settings,
    });
    const offer = ({ name, content }) => writeFileSync(join(exchange, name), content);
    return {
      ...place,
      ldap,
      exchange,
      offer,
      people: () => ldap.values(`ou=Amt,o=Bayern,${ROOT}`, '(mail=*)', 'cn'),
    };
  }
  const fileOf = (minutes, users, options = {}) =>
    ldifFile(
      minutesAgo(minutes),
      users.map((user) => person(user, OLD)),
      options,
    );

  test('pulls the newest generation of its groups, below its own roots, and each file once', async () => {
    const { cli, ldap, offer, people, own } = await subscriber([
      fileOf(50, ['stale'], { scope: 'voll' }),
      fileOf(40, ['staler']),
      fileOf(30, ['eva'], { scope: 'voll' }),
      fileOf(20, ['max']),
      fileOf(20, ['unwanted'], { subtree: 'other' }),
      ldifFile(minutesAgo(20), [ca('CA', OLD, { 'cACertificate;binary': authority.certificate })], {
        type: 'CA',
      }),
      { name: 'README', content: 'x' },
    ]);
    expect(await cli('pull', 'job')).toMatchObject({ code: 0, stdout: '', stderr: '' });
    expect([people(), ldap.values('dc=hamburg', '(objectClass=pkiCA)', 'dn')]).toEqual([
      ['eva', 'max'],
      [`cn=CA,ou=Freistaat Bayern,${CA_ROOT}`],
    ]);

    // As after a power cut in the middle of a commit.
    appendFileSync(own('ledger.jsonl'), '[{"item":{"for');
    offer(ldifFile(minutesAgo(10), [deletion(personDn('eva'))]));
    expect([(await cli('pull', 'job', '--now')).stdout, people()]).toEqual([
      expect.stringMatching(/^1 file fetched/),
      ['max'],
    ]);
    offer(fileOf(15, ['eva']));
    expect([(await cli('pull', 'job', '--now')).stdout, people()]).toEqual([
      expect.stringMatching(/^1 file fetched/),
      ['max'],
    ]);
  });

  test('for Active Directory, times get a fraction', async () => {
    const { cli, ldap } = await subscriber([fileOf(30, ['eva'], { scope: 'voll' })], { constraints: 'W2K' });
    expect((await cli('pull', 'job')).code).toBe(0);
    expect(ldap.search(ROOT, '(mail=*)').match(/\d{14}(\.0)?Z/g)).toEqual([
      expect.stringMatching(/\.0Z$/),
      expect.stringMatching(/\.0Z$/),
    ]);
  });

  test.each([
    ['is replaced by a new generation', true, 0, ['first', 'newest']],
    ['has no successor is reported', false, 1, ['first', 'third']],
  ])('a file that vanishes and %s', async (_, isReplaced, code, expected) => {
    const files = [fileOf(30, ['first'], { scope: 'voll' }), fileOf(20, ['second']), fileOf(15, ['third'])];
    const newest = fileOf(10, ['newest'], { scope: 'voll' });
    const { cli, configure, exchange, people } = await subscriber(files);
    const publish = isReplaced ? `cp ${fileWith(newest.content)} ${newest.name}` : 'true';
    configure({ hook: ['sh', '-c', `cd ${exchange}; rm -f ${files[1].name}; ${publish}`] });
    expect([(await cli('pull', 'job')).code, people()]).toEqual([code, expected]);
  });

  test('a hook filters, a faulty file is kept, mailed about once and tried again, and the others go in', async () => {
    const faulty = fileOf(20, ['faulty'], { header: { Version: 'x' } });
    const { cli, configure, people, own } = await subscriber(
      [fileOf(30, ['eva'], { scope: 'voll' }), faulty],
      {
        hook: ['sh', '-c', 'sed -i.bak "s/^cn: eva/cn: Eva M/" "$0"'],
      },
    );
    const { code, stderr } = await cli('pull', 'job');
    expect([code, stderr, people()]).toEqual([
      1,
      expect.stringContaining(`${faulty.name} line 1: the header gives Version`),
      ['Eva M'],
    ]);
    expect(readFileSync(own(/kept as (\S+)/.exec(stderr)[1]))).toEqual(faulty.content);
    expect(await cli('pull', 'job', '--now')).toMatchObject({ code: 1, stderr: '' });

    configure({ hook: ['sh', '-c', 'sed -i.bak "s/^#Version:x/#Version:LDIF_for_VDV.01/" "$0"'] });
    expect([(await cli('pull', 'job', '--now')).code, people()]).toEqual([0, ['Eva M', 'faulty']]);
  });

  test('a file of many blocks arrives whole, and waits while the directory is down', async () => {
    const { cli, ldap, people } = await subscriber([
      fileOf(
        30,
        Array.from({ length: 6000 }, (_, index) => `u${index}`),
      ),
    ]);
    await ldap.stop();
    expect(await cli('pull', 'job', '--now')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('waits: ldap://'),
    });
    await ldap.start();
    expect([(await cli('pull', 'job')).code, people().length]).toEqual([0, 6000]);
  });

  test('a dry run shows each change and makes none; held deletions are shown and released', async () => {
    const { cli, people, ldap } = await subscriber([]);
    const apply = ({ name, content }, ...args) =>
      cli('apply', fileWith(content, name), '--subscription', 'job', ...args);
    await apply(fileOf(10 * 1440, ['eva', 'max', 'old', 'out'], { scope: 'voll' }));
    const records = [
      person('eva', minutesAgo(9), { sn: 'Neu' }),
      person('max', OLD),
      person('neu', OLD),
      deletion(personDn('out')),
      person('far', OLD, { parent: CAS }),
    ];
    const next = ldifFile(minutesAgo(5), records, { scope: 'voll' });
    const before = ldap.entries(ROOT);
    const { entries } = (await apply(next, '--dry-run', '--json')).json();
    expect(
      entries.map(({ action, changes }) => [action, ...changes.map(({ attribute }) => attribute)].join()),
    ).toEqual(['change,sn,vDKLastModifiedSource', 'mark active', 'add', 'delete', 'skip']);
    expect(ldap.entries(ROOT)).toEqual(before);

    expect((await apply(next)).stdout).toContain(
      '5 records, 3 changed the directory, 1 only marked active; 0 warnings, 1 error',
    );
    const release = (...args) => cli('release', ...args, '--subscription', 'job');
    const [{ id }] = (await release('--json')).json();
    expect((await release(id, '--dry-run')).stdout).toContain(
      `delete       mail=old@example.org,ou=Amt,o=Bayern,${ROOT}`,
    );
    expect([(await release(id)).code, people()]).toEqual([2, ['eva', 'max', 'neu', 'old']]);
    expect([(await release(id, '--reason', 'confirmed')).code, people()]).toEqual([0, ['eva', 'max', 'neu']]);
  });
});

test('directory check names each finding with its line, and knows the subtrees if there is a config', async () => {
  const { name, content } = ldifFile(
    minutesAgo(1),
    [person('eva', daysAgo(1)), person('far', daysAgo(1), { parent: CAS })],
    { root: 'o=Hamburg,c=DE' },
  );
  const path = fileWith(content, name);
  expect(await poststelle(['directory', 'check', path])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`${name} line 13: the entry is not within the root`),
  });
  const { stdout } = await poststelle([
    'directory',
    'check',
    path,
    '--config',
    join(process.cwd(), 'poststelle.yaml'),
  ]);
  expect(stdout).toMatch(/line 9: .*no subtree that bayern may write to\nThe whole file would be refused/);
});
