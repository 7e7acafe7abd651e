// What an administrator with cron has to set up and watch a job: init, doctor, status, and the reports of its runs.
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { describe, expect, onTestFinished, test } from 'vitest';
import { waitFor } from '../../../../localstack/run.js';
import { authority } from '../../../support/authority.js';
import { poststelle } from '../../../support/cli.js';
import { EXPORT } from '../../../support/directory.js';
import { folderWith } from '../../../support/files.js';
import { relay, slapd } from '../../../support/ldap.js';
import { CAS, ca, cdp, ldifFile, minutesAgo, PEOPLE, person, record } from '../../../support/ldif.js';
import { siteOf } from '../../../support/premises.js';
import { sshd } from '../../../support/sshd.js';

const ssh = await sshd('Passwort');
const own = authority('/CN=CA');
const CRL = 'certificateRevocationList;binary';
const ANY_TIME = { full: { notBefore: '00:00', notAfter: '00:00' } };

test.each([
  ['domain', []],
  ['domain', ['--active-directory']],
  ['subscriber', []],
  ['subscriber', ['--active-directory']],
])('init writes a valid config for a %s %j, and leaves one that exists', async (role, flags) => {
  const cwd = folderWith();
  const init = () => poststelle(['directory', 'init', role, ...flags], { cwd });
  expect((await init()).stdout).toMatch(
    /secrets\/ldap.*secrets\/ssh.*\*\/5 \* \* \* \* poststelle directory (export|pull)/s,
  );
  expect((await poststelle(['config', 'check', '--json'], { cwd })).json()).toMatchObject({
    valid: true,
    warnings: [],
  });
  expect(await init()).toMatchObject({ code: 1, stderr: expect.stringContaining('exists already') });
});

async function domain(settings = {}, list = own.list({ number: 1 })) {
  const ldap = await slapd([CAS, EXPORT.timeEntry]);
  ldap.modify(
    [
      record(`cn=CA,${CAS}`, {
        objectClass: ['organizationalRole', 'pkiCA'],
        'cACertificate;binary': own.certificate,
      }),
      record(`cn=CDP,${CAS}`, { objectClass: 'cRLDistributionPoint', [CRL]: list }),
    ].join('\n'),
  );
  const inbox = folderWith();
  const cas = { type: 'CA', subtree: CAS, targetRoot: CAS, classes: { ca: 'pkiCA' }, filter: '(cn=*)' };
  const job = { ...EXPORT, ...ANY_TIME, ...cas, server: ldap.server, to: ssh.at(inbox), ...settings };
  return { ...siteOf(ssh, ldap, 'exports', job), ldap, inbox };
}

async function subscriber(files, settings = {}) {
  const ldap = await slapd([PEOPLE, CAS]);
  const exchange = folderWith(Object.fromEntries(files.map(({ name, content }) => [name, content])));
  return {
    ...siteOf(ssh, ldap, 'subscriptions', { from: ssh.at(exchange), groups: ['*'], ...settings }),
    ldap,
    exchange,
  };
}

const linesOf = ({ json }) =>
  json()
    .map(({ result, subject, detail }) => `${result} ${subject}: ${detail}`)
    .join('\n');

describe('doctor', () => {
  test('tries the secrets, the login, the search, the clock and SFTP, and names each that fails', async () => {
    const { cli, configure, path, ldap } = await domain();
    const fine = await cli('doctor', '--json');
    expect([fine.code, linesOf(fine)]).toEqual([
      0,
      expect.stringMatching(
        /ok ssh:.*ok the LDAP server.*ok the search of job: finds 2 .*\(cn=\*\).*ok the server's clock.*ok the SFTP/s,
      ),
    ]);

    configure({
      server: { ...ldap.server, url: [ldap.url, 'ldap://127.0.0.1:1'] },
      filter: '(cn=x)',
      timeEntry: undefined,
    });
    rmSync(path('secrets/ssh'));
    const broken = await cli('doctor', '--json');
    expect(broken.code).toBe(1);
    for (const line of [
      /problem ssh: .*put it in the file/,
      /problem the LDAP server .* at ldap:\/\/127.0.0.1:1: .*ECONNREFUSED/,
      /warning the search of job: finds 0/,
      /problem the server's clock for job: .*needs a timeEntry/,
      /problem the SFTP folder/,
    ])
      expect(linesOf(broken)).toMatch(line);
  });

  test("finds a subscriber's missing root, a pattern that matches nothing, and a secret that all can read", async () => {
    const { cli, path } = await subscriber([ldifFile(minutesAgo(5), [])], {
      groups: ['bayern-*'],
      root: 'l=A-DIT,c=DE',
    });
    chmodSync(path('secrets/ssh'), 0o644);
    for (const folder of ['', 'secrets']) chmodSync(path(folder), 0o755);
    expect(linesOf(await cli('doctor', '--json'))).toMatch(
      /warning ssh: anyone.*problem the root l=A-DIT,c=DE.*warning the SFTP.*matches bayern-\*; on offer: bayern__-ee-test_-all__/s,
    );
  });
});

describe('status', () => {
  const verdict = async (cli) => {
    const { code, stdout } = await cli('status');
    return [code, stdout.split('\n')[0]];
  };

  test('goes from never run over fine to failed, and is unknown without a config', async () => {
    const { cli, ldap, path } = await domain();
    expect(await verdict(cli)).toEqual([1, 'POSTSTELLE WARNING - export job: has never run']);
    await cli('export', 'job');
    expect(await verdict(cli)).toEqual([
      0,
      expect.stringMatching(
        /^POSTSTELLE OK - 1 job, the nearest CRL ends at \S+Z \| 'export job age'=\d+s 'export job crl'=60\d{4}s$/,
      ),
    ]);
    const success = async () => (await cli('status', '--json')).json().jobs[0].lastSuccessAt;
    const before = await success();
    await ldap.stop();
    await cli('export', 'job', '--scope', 'diff');
    expect([await verdict(cli), await success()]).toEqual([
      [2, expect.stringMatching(/CRITICAL.*ECONNREFUSED/)],
      before,
    ]);
    rmSync(path('../poststelle.yaml'));
    expect(await verdict(cli)).toEqual([3, expect.stringMatching(/^POSTSTELLE UNKNOWN - .*does not exist/)]);
  });

  test('is critical once cron has stopped', async () => {
    const { cli, own: file } = await domain();
    await cli('export', 'job');
    const { lastSuccessAt } = (await cli('status', '--json')).json().jobs[0];
    writeFileSync(
      file('ledger.jsonl'),
      readFileSync(file('ledger.jsonl'), 'utf8').replaceAll(lastSuccessAt, minutesAgo(91).toISOString()),
    );
    expect(await verdict(cli)).toEqual([2, expect.stringContaining('it hangs, or is no longer started')]);
  });

  test("and a mail warn a domain of its CRL's end, also when the diff has nothing", async () => {
    const { cli, configure } = await domain({ crlWarningHours: 1 }, own.list({ number: 1, age: 6.75 }));
    expect((await cli('export', 'job')).stderr).toBe('');
    configure({ crlWarningHours: 12 });
    await cli('export', 'job', '--scope', 'diff');
    expect(await verdict(cli)).toEqual([
      1,
      expect.stringMatching(/WARNING - export job: a CRL of cn=CDP,.* ends at/),
    ]);
    const { cli: other } = await domain({}, own.list({ number: 1, age: 6.75 }));
    expect((await other('export', 'job')).stderr).toMatch(/A CRL of the export job is near.*cn=CDP/s);
  });

  test('and a mail warn a subscriber, until it has removed the CDP', async () => {
    const entries = [
      ca('CA', minutesAgo(5), { 'cACertificate;binary': own.certificate }),
      cdp('CDP', minutesAgo(5), { [CRL]: own.list({ number: 1, age: 8 }) }),
    ];
    const { cli, ldap } = await subscriber([ldifFile(minutesAgo(5), entries, { type: 'CA' })]);
    expect((await cli('pull', 'job')).stderr).toMatch(
      /A CRL of the subscription job is near or past.*cn=CDP/s,
    );
    expect(await verdict(cli)).toEqual([
      2,
      expect.stringMatching(/CRITICAL - subscription job: a CRL of cn=CDP.* has ended/),
    ]);

    const remove = (name, ...args) => cli('remove', `cn=${name},${CAS}`, '--subscription', 'job', ...args);
    expect([
      await remove('CDP'),
      await remove('CDP', '--dry-run'),
      await remove('Typo', '--reason', 'ended'),
    ]).toMatchObject([
      { code: 2 },
      { code: 0, stdout: expect.stringContaining('would remove 1') },
      { code: 1, stderr: expect.stringContaining('has no CA or CDP of this name') },
    ]);
    expect((await remove('CDP', '--reason', 'ended')).code).toBe(0);
    expect([ldap.values(CAS, '(cn=*)', 'cn'), (await verdict(cli))[0]]).toEqual([['CA'], 0]);
  });
});

describe('an export', () => {
  test('as a dry run shows entries and faults, and writes nowhere', async () => {
    const { cli, ldap, inbox, own: file } = await domain({}, authority('/CN=CA').list({ number: 1 }));
    const before = ldap.entries('');
    expect(await cli('export', 'job', '--dry-run')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(
        /^send +cn=CA,.*\nerror +cn=CDP,.*is not signed with.*\nNothing was sent. A full run would send 1,/,
      ),
    });
    expect([ldap.entries(''), readdirSync(inbox), existsSync(file(''))]).toEqual([before, [], false]);
  });

  test('whose full run finds nobody says so, with its filter', async () => {
    const { cli } = await domain({ filter: 'cn=nobody' });
    expect((await cli('export', 'job')).stderr).toContain(
      `has found no entry below ${CAS} with the filter (cn=nobody)`,
    );
  });

  test('that hangs is mailed to monitoring once, and so is one that was killed', async () => {
    const mails = [];
    const smtp = new SMTPServer({
      disabledCommands: ['AUTH', 'STARTTLS'],
      disableReverseLookup: true,
      onData: (stream, { envelope }, done) =>
        text(stream).then((mail) =>
          done(void mails.push(`${envelope.rcptTo[0].address} ${/^Subject: (.*)/m.exec(mail)[1]}`)),
        ),
    });
    await once(smtp.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => smtp.close());
    const general = {
      smtp: `smtp://127.0.0.1:${smtp.server.address().port}`,
      monitoring: ['watch@example.org'],
    };
    const signals = folderWith();
    const { cli, configure, own: file } = await domain();
    configure(
      { hook: ['sh', '-c', `cd ${signals}; touch in; until [ -e out ]; do sleep 0.1; done`] },
      general,
    );
    const killer = new AbortController();
    const hanging = poststelle(['directory', 'export', 'job', '--folder', 'state'], {
      cwd: file('../..'),
      signal: killer.signal,
    });
    await waitFor('hook', async () => existsSync(join(signals, 'in')));
    utimesSync(file('last-start'), minutesAgo(61), minutesAgo(61));
    await cli('export', 'job');
    await cli('export', 'job');
    expect(mails).toEqual(['watch@example.org export-job hangs']);

    killer.abort();
    await hanging;
    writeFileSync(join(signals, 'out'), '');
    await waitFor('run after the kill', async () => {
      if (existsSync(file('lock'))) utimesSync(file('lock'), minutesAgo(2), minutesAgo(2));
      return (await cli('export', 'job')).code === 0;
    });
    expect(mails.slice(1)).toEqual(['watch@example.org export job: a run has not ended']);
  });
});

describe('a pull', () => {
  test('whose group matches no file says so, with the groups on offer', async () => {
    const { cli } = await subscriber([ldifFile(minutesAgo(5), [])], { groups: ['bayern__-*', 'hessen__-*'] });
    expect((await cli('pull', 'job')).stderr).toContain(
      'matches hessen__-*; on offer: bayern__-ee-test_-all__',
    );
  });

  test('that loses its connection refuses no file, and has a .LOG', async () => {
    const many = (prefix) =>
      Array.from({ length: 400 }, (_, index) => person(`${prefix}${index}`, minutesAgo(60)));
    const files = [...'abc'].map((prefix, index) => ldifFile(minutesAgo(30 - index), many(prefix)));
    const { cli, configure, exchange, ldap, own: file } = await subscriber(files);
    let bytesLeft = 1.5 * files[0].content.length;
    const port = await relay(ssh.at('').port, ({ chunk, send, cut }) => {
      bytesLeft -= chunk.length;
      return bytesLeft > 0 ? send() : cut();
    });
    configure({ from: { ...ssh.at(exchange), port } });
    const { code, stdout } = await cli('pull', 'job', '--now');
    expect([code, stdout.match(/severe/g).length, ldap.entries(PEOPLE, '(mail=*)').length]).toEqual([
      1, 1, 400,
    ]);
    expect(readFileSync(file('ledger.jsonl'), 'utf8')).not.toContain('"refused"');
    const [log] = readdirSync(file('directory/logs/pull-job'));
    expect(readFileSync(file(`directory/logs/pull-job/${log}`), 'utf8')).toMatch(
      /start.*fetched bayern.*SEVERE sftp:.*end: 1 file fetched/s,
    );

    bytesLeft = Infinity;
    expect([(await cli('pull', 'job', '--now')).stdout, ldap.entries(PEOPLE, '(mail=*)').length]).toEqual([
      expect.stringMatching(/^2 files fetched; 0 warnings, 0 errors/),
      1200,
    ]);
  });
});
