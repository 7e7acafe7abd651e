// From one place in a real Active Directory, through central on OpenLDAP, into another place in it.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { authority } from '../support/authority.js';
import { central } from '../support/directory.js';
import { folderWith } from '../support/files.js';
import { slapd } from '../support/ldap.js';
import { CAS, daysAgo, ldifFile, minutesAgo, PEOPLE, person, record } from '../support/ldif.js';
import { machine, nextSecond } from '../support/premises.js';
import { FOREST, PUBLIC_KEY_SERVICES, samba, whySambaCannotRun } from '../support/samba.js';
import { sshd } from '../support/sshd.js';
import { inFolders } from '../support/step-by-step.js';

const whyNot = whySambaCannotRun();
if (whyNot) console.log(`${whyNot}, so the test with Active Directory is skipped.`);

const [STAFF, GROUP] = [`OU=Staff,${FOREST}`, `CN=PKI,CN=Users,${FOREST}`];
const [CONTACTS, PARTNER_CAS] = [`OU=Partners,${FOREST}`, `OU=Partner CAs,${FOREST}`];
const CA_NAME = 'Bayern Root CA';
const AIA = `CN=${CA_NAME},CN=AIA,${PUBLIC_KEY_SERVICES}`;
const CDP = `CN=${CA_NAME},CN=dc1,CN=CDP,${PUBLIC_KEY_SERVICES}`;
const COUNT = 1050;
const [ENABLED, DISABLED] = ['544', '546'];
const FILLER = Buffer.of(0);
const ODD_MAIL = `a+b=c#d.${'x'.repeat(50)}@example.org`;

const ssh = await sshd();
const ca = authority(`/CN=${CA_NAME}`);
const [certificate, crossed, renewed] = [ca.issue('Staff'), ca.renewed(400), ca.renewed(3650)];
const [firstList, secondList] = [
  ca.list({ number: 1, age: 1, namesKey: true }),
  ca.list({ number: 2, namesKey: true }),
];
const base64 = (...values) => values.map((value) => value.toString('base64')).sort();

const userDn = (name) => `CN=${name},OU=Amt,${STAFF}`;
const user = (name, more = {}, dn = userDn(name)) =>
  record(dn, {
    objectClass: 'user',
    sAMAccountName: name,
    userAccountControl: ENABLED,
    givenName: 'Jürgen',
    sn: `Groß ${name}`,
    mail: `${name}@example.org`,
    userCertificate: certificate,
    ...more,
  });
const windowsCa = (dn, ...certificates) =>
  record(dn, {
    objectClass: 'certificationAuthority',
    cACertificate: certificates,
    certificateRevocationList: FILLER,
    authorityRevocationList: FILLER,
  });
const modify = (dn, operation, attribute, value) =>
  record(dn, { changetype: 'modify', [operation]: attribute, [attribute]: value });

const MEMBERS = Array.from({ length: COUNT }, (_, index) => `u${index}`);
const ODD_DN = `CN=Groß\\, Jürgen (a\\=b),${STAFF}`;
const FIRST = [
  ...[STAFF, `OU=Amt,${STAFF}`, CONTACTS, PARTNER_CAS].map((dn) =>
    record(dn, { objectClass: 'organizationalUnit' }),
  ),
  ...[...MEMBERS, 'joiner'].map((name) => user(name)),
  user('odd', { mail: ODD_MAIL }, ODD_DN),
  user('disabled', { userAccountControl: DISABLED }),
  record(GROUP, { objectClass: 'group', member: [...[...MEMBERS, 'disabled'].map(userDn), ODD_DN] }),
  windowsCa(AIA, ca.certificate),
  windowsCa(`CN=${CA_NAME},CN=Certification Authorities,${PUBLIC_KEY_SERVICES}`, ca.certificate, crossed),
  windowsCa(`CN=NTAuthCertificates,${PUBLIC_KEY_SERVICES}`, ca.certificate),
  record(`CN=dc1,CN=CDP,${PUBLIC_KEY_SERVICES}`, { objectClass: 'container' }),
  record(CDP, { objectClass: 'cRLDistributionPoint', certificateRevocationList: firstList }),
];

describe.skipIf(whyNot)('with Samba', () => {
  let [ad, vdv, gateway, site, settings, trustStores] = [];
  const inbox = folderWith();

  beforeAll(async () => {
    [ad, vdv] = await Promise.all([samba(FIRST.join('\n'), ['reader', 'writer']), slapd([PEOPLE, CAS])]);
    for (const dn of [CONTACTS, PARTNER_CAS]) await ad.delegate('writer', dn);
    gateway = central(vdv, {}, undefined, inFolders);
    const common = {
      onPremises: true,
      activeDirectory: true,
      file: { domain: 'bayern', service: 'ad', subtree: 'all' },
      server: ad.serverFor('reader'),
      subtree: FOREST,
      to: ssh.at(inbox),
    };
    const exchange = join(gateway.services.exchangeBucket.name, 'directory/exchange');
    settings = {
      exports: {
        people: {
          ...common,
          type: 'EE',
          targetRoot: PEOPLE,
          unitRank: 1,
          subtree: STAFF,
          visible: { attribute: 'memberOf', values: [GROUP] },
        },
        cas: { ...common, type: 'CA', targetRoot: CAS },
      },
      subscriptions: {
        partners: {
          onPremises: true,
          activeDirectory: true,
          from: ssh.at(exchange),
          groups: ['bayern__-*'],
          server: ad.serverFor('writer'),
          root: CONTACTS,
          caRoot: PARTNER_CAS,
        },
      },
    };
    site = machine({ ...ssh.secrets, ad: ad.password });
    site.configure(settings);
  });

  /** Both exports, central and the pull, each of which must end without a remark. Returns how many records each export sent. */
  async function sync(scope, warnings = 0) {
    await nextSecond();
    const counts = [];
    for (const job of ['people', 'cas']) {
      const { stdout } = await site.cli('export', job, '--scope', scope);
      expect(stdout).toContain(`${job === 'people' ? warnings : 0} warning`);
      expect(stdout).toMatch(/ 0 errors; \d+ s(; a server was passed over.*)?$/m);
      counts.push(Number(/^([\d,]+) record/.exec(stdout)?.[1].replace(',', '') ?? 0));
    }
    for (const name of readdirSync(inbox).sort()) {
      if (name.endsWith('.LDIF'))
        await gateway.send({ name, domain: 'bayern', content: readFileSync(join(inbox, name)) });
      rmSync(join(inbox, name));
    }
    expect([gateway.mails, await site.cli('pull', 'partners', '--now')]).toMatchObject([
      [],
      { code: 0, stderr: '' },
    ]);
    return counts;
  }

  /** An attribute's values in Samba, as OpenLDAP's client gets them. */
  const binaries = (base, filter, attribute) =>
    [...ad.search(base, filter, attribute).matchAll(new RegExp(`^${attribute}:: (.*)`, 'gim'))]
      .map(([, value]) => value)
      .sort();
  const addresses = () => [
    vdv.values(PEOPLE, '(mail=*)', 'mail'),
    ad.values(CONTACTS, '(objectClass=contact)', 'mail'),
  ];
  const everywhere = (names) =>
    Array(2).fill([ODD_MAIL, ...names.map((name) => `${name}@example.org`)].sort());

  test('the doctor finds everybody, with an account that may only read', async () => {
    const { stdout } = await site.cli('doctor');
    expect(stdout).toMatch(
      /ok .*search of people: finds 1,051 .*ok .*clock for people.*ok .*search of cas: finds 3 /s,
    );
  });

  test('over 1,000 people, and a CA with its CRL, go through central into a second place', async () => {
    trustStores = ad.search(PUBLIC_KEY_SERVICES, '(objectClass=*)', 'uSNChanged');
    expect(await sync('full')).toEqual([COUNT + 1, 2]);
    expect(addresses()).toEqual(everywhere(MEMBERS));
    expect(vdv.values(CAS, '(objectClass=pkiCA)', 'cACertificate')).toEqual(base64(ca.certificate, crossed));

    // As Thunderbird and Outlook look someone up.
    for (const filter of ['(mail=u7@example.org)', '(&(givenName=Jür*)(sn=Groß u1049))', '(anr=u1049)'])
      expect(binaries(CONTACTS, filter, 'userCertificate')).toEqual(base64(certificate));
    expect(ad.values(CONTACTS, '(mail=u7@example.org)', 'dn')).toEqual([
      `CN=u7@example.org,OU=Amt,OU=Bayern,${CONTACTS}`,
    ]);
    expect(ad.values(CONTACTS, '(sn=Groß odd)', 'displayName')).toEqual(['Groß, Jürgen (a=b)']);
    expect(binaries(PARTNER_CAS, '(objectClass=certificationAuthority)', 'cACertificate')).toEqual(
      base64(ca.certificate, crossed),
    );
    expect(binaries(PARTNER_CAS, '(objectClass=cRLDistributionPoint)', 'certificateRevocationList')).toEqual(
      base64(firstList),
    );
    expect(ad.search(PUBLIC_KEY_SERVICES, '(objectClass=*)', 'uSNChanged')).toBe(trustStores);
  });

  test('a diff with no change sends nothing', async () => {
    expect(await sync('diff')).toEqual([0, 0]);
  });

  const STAYING = [...MEMBERS.slice(3), 'joiner'];

  test('leavers, a new member, a renewed CA certificate and a new CRL follow by diff', async () => {
    ad.modify(
      [
        modify(userDn('u0'), 'replace', 'userAccountControl', DISABLED),
        record(userDn('u1'), { changetype: 'delete' }),
        modify(GROUP, 'delete', 'member', userDn('u2')),
        modify(GROUP, 'add', 'member', userDn('joiner')),
        modify(AIA, 'add', 'cACertificate', renewed),
        modify(CDP, 'replace', 'certificateRevocationList', secondList),
      ].join('\n'),
    );
    expect(await sync('diff')).toEqual([4, 2]);
    expect(addresses()).toEqual(everywhere(STAYING));
    expect(binaries(PARTNER_CAS, '(objectClass=certificationAuthority)', 'cACertificate')).toEqual(
      base64(ca.certificate, crossed, renewed),
    );
    expect(binaries(PARTNER_CAS, '(objectClass=cRLDistributionPoint)', 'certificateRevocationList')).toEqual(
      base64(secondList),
    );
    expect(await site.cli('status')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^POSTSTELLE OK - 3 jobs, the nearest CRL/),
    });
  });

  test('someone who rejoins the group comes back, by way of the global catalogue when the first server is down', async () => {
    ad.modify(
      [modify(GROUP, 'add', 'member', userDn('u2')), modify(userDn('u7'), 'replace', 'sn', 'Neu')].join('\n'),
    );
    settings.exports.people.server = {
      ...ad.serverFor('reader'),
      url: ['ldaps://127.0.0.1:1', ad.catalogueUrl],
    };
    site.configure(settings);
    expect(await sync('diff', 1)).toEqual([COUNT, 0]);
    expect([addresses(), ad.values(CONTACTS, '(mail=u7@example.org)', 'sn')]).toEqual([
      everywhere([...STAYING, 'u2']),
      ['Neu'],
    ]);
  });

  test("a search from the domain's root, with no mark, takes whoever is enabled and has a certificate", async () => {
    const { visible, ...unmarked } = settings.exports.people;
    const whole = machine({ ...ssh.secrets, ad: ad.password });
    whole.configure({ exports: { all: { ...unmarked, subtree: FOREST, server: ad.serverFor('reader') } } });
    const { entries, remarks } = (await whole.cli('export', 'all', '--dry-run', '--json')).json();
    expect([entries.length, remarks]).toEqual([COUNT, []]);
  });

  test('the ledger stands in for our attributes: an older file changes nothing, and an inactive contact is cleaned up', async () => {
    const root = 'o=Hamburg,c=DE';
    const apply = async (created, ...people) => {
      const records = people.map(([name, modified, sn]) =>
        person(name, modified, { parent: `ou=Amt,${root}`, sn }),
      );
      const { name, content } = ldifFile(created, records, { domain: 'hamburg', root, scope: 'voll' });
      await site.cli('apply', join(folderWith({ [name]: content }), name), '--subscription', 'partners');
      return ad.values(`OU=Hamburg,${CONTACTS}`, '(objectClass=contact)', 'sn');
    };
    settings.subscriptions.partners.cleanUp = { subtreeBrakePercent: 50 };
    site.configure(settings);
    expect(await apply(daysAgo(9), ['eva', daysAgo(10), 'Neu'], ['max', daysAgo(10), 'Weg'])).toEqual([
      'Neu',
      'Weg',
    ]);
    expect(await apply(daysAgo(10), ['eva', daysAgo(11), 'Alt'])).toEqual(['Neu', 'Weg']);
    expect(await apply(minutesAgo(1), ['eva', daysAgo(10), 'Neu'])).toEqual(['Neu']);
    expect(ad.values(`OU=Bayern,${CONTACTS}`, '(objectClass=contact)', 'mail')).toHaveLength(COUNT);
  });
});
