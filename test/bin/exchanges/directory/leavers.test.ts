// What a domain's export carries beyond changed entries, judged by what central then has.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { authority } from '../../../support/authority.js';
import { central, EXPORT } from '../../../support/directory.js';
import { folderWith } from '../../../support/files.js';
import { slapd } from '../../../support/ldap.js';
import { CAS, PEOPLE, record } from '../../../support/ldif.js';
import { nextSecond, siteOf } from '../../../support/premises.js';
import { sshd } from '../../../support/sshd.js';

const ssh = await sshd();
const ca = authority('/CN=CA');
const certificate = ca.issue('Eva');
const UNIT = `ou=Amt,${EXPORT.subtree}`;
const staff = (uid, more = {}) =>
  record(`uid=${uid},${UNIT}`, {
    objectClass: 'inetOrgPerson',
    cn: uid,
    sn: 'Muster',
    mail: `${uid}@example.org`,
    employeeType: 'intern',
    'userCertificate;binary': certificate,
    ...more,
  });
const change = (uid, attribute, value) =>
  `dn: uid=${uid},${UNIT}\nchangetype: modify\nreplace: ${attribute}\n${attribute}: ${value}\n`;
const gone = (uid) => `dn: uid=${uid},${UNIT}\nchangetype: delete\n`;
const NAMES = [...'abcdefghij'];

async function domain({ replica, ...settings }, first = NAMES.map((name) => staff(name))) {
  const [ldap, vdv] = await Promise.all([
    slapd([UNIT, EXPORT.timeEntry], { password: replica?.password }),
    slapd([PEOPLE, CAS]),
  ]);
  ldap.modify(first.join('\n'));
  const inbox = folderWith();
  const server = { ...ldap.server, url: replica ? [ldap.url, replica.url] : ldap.url };
  const site = siteOf(ssh, ldap, 'exports', { ...EXPORT, server, to: ssh.at(inbox), ...settings });
  const gateway = central(vdv);
  /** Runs a command, and has central apply what it sends. */
  async function deliver(...args) {
    await nextSecond();
    const result = await site.cli(...args);
    for (const name of readdirSync(inbox).sort()) {
      if (name.endsWith('.LDIF'))
        await gateway.send({ name, domain: 'bayern', content: readFileSync(join(inbox, name)) });
      rmSync(join(inbox, name));
    }
    return result;
  }
  const run = (scope = 'diff') => deliver('export', 'job', '--scope', scope);
  await run('full');
  const atCentral = (attribute = 'mail') =>
    vdv.values(PEOPLE, '(mail=*)', attribute).map((value) => value.split('@')[0]);
  return { ...site, ldap, vdv, inbox, deliver, run, atCentral };
}

const without = (...names) => NAMES.filter((name) => !names.includes(name));

describe.concurrent('leavers', () => {
  test('stay at central with a config that does not ask for their deletes', async () => {
    const { ldap, run, atCentral } = await domain({});
    ldap.modify(gone('a'));
    expect([(await run()).stdout, atCentral()]).toEqual([expect.stringContaining('nothing to send'), NAMES]);
  });

  test('go with the next diff or full file, but someone with a faulty entry stays', async () => {
    const { ldap, run, atCentral, own } = await domain({ leavers: { delete: true, brakePercent: 30 } });
    ldap.modify(
      [gone('a'), change('b', 'employeeType', 'no'), change('c', 'mail', 'z@example.org')].join('\n'),
    );
    ldap.modify(`dn: uid=d,${UNIT}\nchangetype: modify\nadd: mail\nmail: second@example.org\n`);
    expect([(await run()).stdout, atCentral()]).toEqual([
      expect.stringMatching(/^4 records sent.* 1 error/),
      [...without('a', 'b', 'c'), 'z'],
    ]);
    expect((await run()).stdout).toMatch(/nothing to send; 0 warnings, 0 errors/);
    ldap.modify(gone('d'));
    await run('full');
    expect(atCentral()).toEqual([...without('a', 'b', 'c', 'd'), 'z']);
    expect(readdirSync(own('directory/exports/job/roster'))).toHaveLength(1);
  });

  test('come back, also with an entry that has not changed', async () => {
    const { configure, run, atCentral } = await domain({ leavers: { delete: true } });
    configure({ filter: '(&(mail=*)(!(uid=a)))' });
    await run();
    expect(atCentral()).toEqual(without('a'));
    configure();
    await run();
    expect(atCentral()).toEqual(NAMES);
  });

  test('make way for someone who has the same DN at central', async () => {
    const { ldap, run, atCentral } = await domain({ leavers: { delete: true, brakePercent: 100 } }, [
      staff('first'),
      staff('second', { mail: 'first@example.org' }),
    ]);
    ldap.modify(gone('first'));
    await run();
    expect(atCentral('cn')).toEqual(['second']);
  });

  test('are not lost when a run fails, and one who returns meanwhile is sent again', async () => {
    const { ldap, configure, run, atCentral, inbox } = await domain({
      leavers: { delete: true, brakePercent: 30 },
    });
    ldap.modify(gone('a'));
    configure({ filter: '(&(mail=*)(!(uid=b)))', to: ssh.at(join(inbox, 'missing')) });
    expect((await run()).code).toBe(1);
    configure();
    expect([(await run()).stdout, atCentral()]).toEqual([
      expect.stringMatching(/^2 records sent/),
      without('a'),
    ]);
  });

  test('are held by the brake while the rest of the diff goes out, and deleted once released', async () => {
    const { ldap, cli, deliver, run, atCentral } = await domain({ leavers: { delete: true } });
    ldap.modify([gone('a'), gone('b'), staff('new')].join('\n'));
    expect((await cli('export', 'job', '--dry-run')).stdout).toMatch(
      /^send +mail=new@.*\nhold +mail=a@.*\nhold +mail=b@/,
    );
    const { stderr } = await run();
    expect([stderr, atCentral()]).toEqual([
      expect.stringContaining("2 of the group's 10 entries are more than 10%"),
      [...NAMES, 'new'],
    ]);
    const lists = async () => (await cli('release', '--export', 'job', '--json')).json();
    const [first] = await lists();
    await run();
    expect([await lists(), await cli('status')]).toMatchObject([[first], { code: 1 }]);

    ldap.modify(gone('c'));
    await run();
    const [{ id }, ...others] = await lists();
    expect([id === first.id, others]).toEqual([false, []]);
    expect((await cli('release', id, '--export', 'job', '--dry-run')).stdout).toMatch(
      /mail=c@.*would delete 3/s,
    );
    ldap.modify(staff('b'));
    await deliver('release', id, '--export', 'job', '--reason', 'the unit is closed');
    expect([atCentral(), await lists()]).toEqual([[...without('a', 'c'), 'new'], []]);
  });

  test("are left to central's clean-up once their list is given up", async () => {
    const { ldap, cli, run, atCentral } = await domain({ leavers: { delete: true } });
    ldap.modify([gone('a'), gone('b')].join('\n'));
    await run();
    const [{ id }] = (await cli('release', '--export', 'job', '--json')).json();
    await cli('abandon', id, '--export', 'job', '--reason', 'another export has them');
    const results = [await run(), await run()];
    expect([results.map(({ stdout }) => stdout), atCentral()]).toEqual([
      Array(2).fill(expect.stringContaining('nothing to send; 0 warnings')),
      NAMES,
    ]);
  });
});

test.concurrent('a change of server loses no change, though the other replica has it with an earlier time', async () => {
  const password = randomUUID();
  const replica = await slapd([UNIT, EXPORT.timeEntry], { password });
  replica.modify([staff('a', { sn: 'Neu' }), staff('b')].join('\n'));
  await nextSecond();
  const { ldap, run, atCentral } = await domain({ replica }, [staff('a')]);
  expect(atCentral('sn')).toEqual(['Muster']);
  await ldap.stop();
  expect([(await run()).stdout, atCentral('sn')]).toEqual([
    expect.stringContaining(`a server was passed over: ${ldap.url}`),
    ['Muster', 'Neu'],
  ]);
});

test.concurrent('CAs that meet in one DN are joined, also when only one of them has changed', async () => {
  const place = (container) => `cn=Root,ou=${container},${UNIT}`;
  const entry = (container, ...certificates) => [
    record(`ou=${container},${UNIT}`, { objectClass: 'organizationalUnit' }),
    record(place(container), {
      objectClass: ['organizationalRole', 'pkiCA'],
      'cACertificate;binary': certificates,
    }),
  ];
  const [second, third] = [ca.renewed(700), ca.renewed(800)];
  const { ldap, vdv, run } = await domain(
    {
      type: 'CA',
      constraints: 'W2K',
      classes: { ca: 'pkiCA' },
      filter: 'objectClass=pkiCA',
      targetRoot: CAS,
    },
    [...entry('AIA', ca.certificate), ...entry('Certification Authorities', ca.certificate, second)],
  );
  const held = () => vdv.values(CAS, '(cn=Root)', 'cACertificate');
  const base64 = (...values) => values.map((value) => value.toString('base64')).sort();
  expect(held()).toEqual(base64(ca.certificate, second));
  ldap.modify(
    record(place('AIA'), {
      changetype: 'modify',
      add: 'cACertificate;binary',
      'cACertificate;binary': third,
    }),
  );
  expect([(await run()).code, held()]).toEqual([0, base64(ca.certificate, second, third)]);
  ldap.modify(record(place('AIA'), { changetype: 'delete' }));
  await run();
  expect(held()).toEqual(base64(ca.certificate, second));
});

test.concurrent("a CRL that came before its CA's new certificate is reported by each run, and goes once that is there", async () => {
  const next = authority('/CN=CA');
  const list = next.list({ number: 2 });
  const { ldap, vdv, run, cli } = await domain(
    { type: 'CA', constraints: 'W2K', classes: { ca: 'pkiCA' }, filter: 'cn=Root*', targetRoot: CAS },
    [
      record(`cn=Root,${UNIT}`, {
        objectClass: ['organizationalRole', 'pkiCA'],
        'cACertificate;binary': ca.certificate,
      }),
      record(`cn=Root(1),${UNIT}`, {
        objectClass: 'cRLDistributionPoint',
        'certificateRevocationList;binary': list,
      }),
    ],
  );
  expect([(await run()).stdout, (await cli('status', '--json')).json().jobs[0].nearestCrl]).toEqual([
    expect.stringContaining('1 error'),
    undefined,
  ]);
  ldap.modify(
    record(`cn=Root,${UNIT}`, {
      changetype: 'modify',
      add: 'cACertificate;binary',
      'cACertificate;binary': next.certificate,
    }),
  );
  await run();
  expect(vdv.values(CAS, '(cn=*)', 'certificateRevocationList')).toEqual([list.toString('base64')]);
});
