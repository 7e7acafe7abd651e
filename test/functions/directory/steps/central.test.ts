import { describe, expect, test } from 'vitest';
import { instantOfStamp } from '../../../../functions/directory/formats/file-name.js';
import { retireGroup } from '../../../../functions/directory/steps/exchange-service.js';
import { abandon } from '../../../../functions/directory/steps/upload/orders.js';
import { DAY, HOUR } from '../../../../functions/shared/time.js';
import { sampleAuthority } from '../../../../localstack/directory/sample-authority.js';
import { central, DOMAINS } from '../../../support/directory.js';
import { folderWith } from '../../../support/files.js';
import { slapd } from '../../../support/ldap.js';
import {
  CAS,
  ca,
  cdp,
  daysAgo,
  deletion,
  ldifFile,
  minutesAgo,
  PEOPLE,
  person,
  personDn,
  record,
} from '../../../support/ldif.js';

const ROOTS = [PEOPLE, CAS, 'o=Hamburg,c=DE'];
const [ldap, mirror] = [await slapd(ROOTS), await slapd(ROOTS)];
const authority = await sampleAuthority(
  folderWith(),
  '/C=DE/organizationIdentifier=NTRDE-1/jurisdictionC=DE/CN=<b>Prüf-CA',
);
const CERTIFICATE = { 'cACertificate;binary': authority.certificate };
const [OLD, NOW] = [minutesAgo(20), minutesAgo(10)];
const has = (user, server = ldap) => server.values('c=DE', `(mail=${user}@example.org)`, 'mail').length === 1;
const subjects = ({ mails }) => mails.map(({ subject }) => subject);

describe('the consistency checks', () => {
  const good = [person('refused', OLD)];
  const renamed = (from, to) =>
    ((file) => ({ ...file, name: file.name.replace(from, to) }))(ldifFile(NOW, good));
  test.each([
    [
      'another version',
      ldifFile(NOW, good, { header: { Version: 'LDIF_for_VDV.02' } }),
      /line 1.*gives Version as "LDIF_for_VDV.02"/,
    ],
    [
      'another status',
      ldifFile(NOW, good, { header: { Bearbeitungsstatus: 'retrRes' } }),
      /line 7.*must be convtd/,
    ],
    [
      'another domain in its header',
      ldifFile(NOW, good, { header: { Domäne: 'Hamburg' } }),
      /line 2.*inbox is that of bayern/,
    ],
    ['another domain in its name', renamed('bayern__', 'hamburg_'), /name is of the domain hamburg/],
    ['no type', ldifFile(NOW, good, { header: { Typkennzeichen: undefined } }), /has no Typkennzeichen/],
    ['another scope in its name', renamed('diff', 'voll'), /line 6.*the name says voll/],
    ['another time in its name', renamed('-20', '-19'), /line 8.*Erzeugungszeit/],
    [
      "another's subtree",
      ldifFile(NOW, good, { root: 'o=Hamburg,c=DE' }),
      /line 9.*no subtree that bayern may write to/,
    ],
    ['a root above its own', ldifFile(NOW, good, { root: 'c=DE' }), /no subtree that bayern/],
    ['a date in the future', ldifFile(minutesAgo(-60), good), /more than 15 minutes ahead/],
    ['a fault in its last line', ldifFile(NOW, [...good, 'dn: o=x\ncn:: abc']), /line 24.*base64/],
    ['a name of no form', { ...ldifFile(NOW, good), name: 'export.ldif' }, /name is not of the form/],
  ])('a file with %s is refused whole, kept and reported', async (_, file, cause) => {
    const gateway = central(ldap);
    await gateway.send(file);
    expect(gateway.mails.map(({ text }) => text)).toEqual([expect.stringMatching(cause)]);
    expect([has('refused'), await gateway.exchangeFiles('exchange')]).toEqual([false, []]);
    const kept = (await gateway.privateFiles('drops')).find((key) => key.includes('data'));
    expect(await gateway.privateText(`drops/${kept}`)).toBe(String(file.content));
  });

  test("the spec's other spellings are one, and Teilbaum stands in for an empty CA root", async () => {
    const gateway = central(ldap, {
      domains: { bayern: { ...DOMAINS.bayern, headerName: 'Freistaat Bayern', timeZone: 'Europe/Berlin' } },
    });
    const header = {
      Domäne: 'Freistaat Bayern',
      Datenumfang: 'full',
      Bearbeitungsstatus: 'convted',
      CA_Subject_DN_root: '',
    };
    const file = ldifFile(minutesAgo(-50), [ca('Spelled', daysAgo(1), CERTIFICATE)], {
      type: 'CA',
      scope: 'voll',
      header,
    });
    await gateway.send({ ...file, name: file.name.replace('voll-convtd_', 'full-convted').toUpperCase() });
    expect(ldap.values(CAS, '(cn=Spelled)', 'vDKSourceFile')).toEqual([file.name]);
    expect(await gateway.exchangeFiles('exchange')).toEqual([file.name]);
  });

  test('other content under a known name is refused', async () => {
    const gateway = central(ldap);
    await gateway.send(ldifFile(NOW, [person('first', OLD)]), ldifFile(NOW, [person('second', OLD)]));
    expect([has('first'), has('second'), gateway.mails[0].text]).toEqual([
      true,
      false,
      expect.stringContaining('other content'),
    ]);
  });
});

test('a sender with a wrong clock causes one mail a day, and the hour that is repeated in autumn causes none', async () => {
  const gateway = central(ldap);
  await gateway.send(...[60, 90, 120].map((minutes) => ldifFile(minutesAgo(-minutes), [])));
  expect(gateway.mails).toHaveLength(1);
  expect(instantOfStamp('20261025-023000', 'Europe/Berlin')).toEqual(new Date('2026-10-25T00:30:00Z'));
});

describe('the upload', () => {
  test('a name that is too long only when it is escaped is skipped, and holds up nothing', async () => {
    const gateway = central(ldap);
    const named = (commas) =>
      person('x', OLD)
        .replace(/^dn: .*/, `dn: cn=${'x'.repeat(237 - 3 * 20)}${'\\,'.repeat(commas)},${PEOPLE}`)
        .replaceAll('x@', `x${commas}@`);
    const file = ldifFile(NOW, [named(24), named(20)]);
    await gateway.send(file);
    expect(await gateway.upload(file)).toMatchObject({
      state: 'done',
      data: { counts: { errors: 1, updated: 1 } },
    });
  });

  test('counts as Table 32 does, logs each fault with its DN, and tells monitoring once and of nobody', async () => {
    const gateway = central(ldap);
    await gateway.send(
      ldifFile(
        minutesAgo(15),
        ['kept', 'changed', 'gone'].map((user) => person(user, OLD, { sn: 'Alt' })),
      ),
    );
    const faults = [
      person('abroad', OLD, { parent: 'ou=x,o=Hamburg,c=DE' }),
      person('unprintable', OLD, { parent: `ou=Leer,${PEOPLE}`, serialNumber: 'nicht druckbar: ä' }),
      person('future', daysAgo(-2)),
      person('x'.repeat(240), OLD),
      ca('Smuggled', OLD, { parent: PEOPLE, ...CERTIFICATE }),
      record(personDn('moved'), { changetype: 'modrdn', newrdn: 'cn=x' }),
      record('no DN', { changetype: 'delete' }),
    ];
    const file = ldifFile(NOW, [
      person('kept', OLD, { sn: 'Alt' }),
      ...faults,
      person('changed', NOW, { userPassword: 'x', cn: ['Eva', 'EVA'] }),
      deletion(personDn('gone')),
      deletion(personDn('never')),
    ]);
    await gateway.send(file, ldifFile(minutesAgo(9), faults));

    expect((await gateway.upload(file)).data.counts).toEqual({
      entries: 11,
      updated: 2,
      activeOnly: 1,
      warnings: 1,
      errors: 7,
    });
    expect(ldap.entries(personDn('changed'), undefined, 'cn', 'sn', 'userPassword')).toEqual([
      ['cn: EVA', `dn: ${personDn('changed')}`],
    ]);
    expect(ldap.entries('c=DE', '(|(ou=Leer)(ou=x)(cn=Smuggled)(cn=gone)(cn=future))')).toEqual([]);
    expect(await gateway.logOf(file)).toMatch(
      /NOTE start\n(.|\n)*ERROR .*InvalidSyntax.*mail=unprintable@example.org(.|\n)*NOTE end: 11 records/,
    );
    expect(subjects(gateway)).toEqual([expect.stringMatching(/^upload to central .*: error$/)]);
    expect(JSON.stringify([gateway.logged, gateway.mails[0].text])).not.toContain('@example.org');
  });

  test('an RDN at the limit goes in', async () => {
    await central(ldap).send(ldifFile(NOW, [person('y'.repeat(223), OLD)]));
    expect(has('y'.repeat(223))).toBe(true);
  });

  test('no file deletes a CA, no EE file overwrites one, and no CA file makes its own root', async () => {
    const gateway = central(ldap);
    const files = [
      ldifFile(
        NOW,
        [deletion(`cn=Safe,${CAS}`), ca('Rootless', OLD, { parent: `ou=Neu,${CAS}`, ...CERTIFICATE })],
        { type: 'CA' },
      ),
      ldifFile(NOW, [deletion(`cn=Safe,${CAS}`), person('x', NOW).replace(/^dn: .*/, `dn: cn=Safe,${CAS}`)], {
        root: CAS,
      }),
    ];
    await gateway.send(ldifFile(OLD, [ca('Safe', OLD, CERTIFICATE)], { type: 'CA' }));
    const before = ldap.entries(CAS);
    await gateway.send(...files);
    expect(ldap.entries(CAS)).toEqual(before);
    for (const file of files)
      expect((await gateway.upload(file)).data.counts).toMatchObject({ updated: 0, errors: 2 });
  });

  test.each([
    ['EE', 25, 'warning'],
    ['EE', 49, 'error'],
    ['CA', 2, 'warning'],
    ['CA', 4, 'error'],
  ])('an %s file that is %i hours old is a(n) %s', async (type, hours, level) => {
    const gateway = central(ldap);
    await gateway.send(ldifFile(minutesAgo(60 * hours), [], { type }));
    expect(subjects(gateway)).toEqual([expect.stringMatching(`: ${level}$`)]);
  });
});

describe('the scheduler', () => {
  const oneLock = { domains: { bayern: { subtrees: ['c=DE', PEOPLE] } } };
  const started = ({ logged }) =>
    logged.filter(({ message }) => /: (start|goes on)/.test(message)).map(({ file }) => file);
  const crowd = (name) =>
    Array.from({ length: 2500 }, (_, index) =>
      person(`${name}${index}`, OLD, { parent: `ou=${name},${PEOPLE}` }),
    );

  /** Each read of a tombstone batch takes this long. */
  function slowDown(gateway, milliseconds, meanwhile = async () => undefined) {
    const { ledger } = gateway.services;
    const getMany = ledger.getMany.bind(ledger);
    ledger.getMany = async (ids) => {
      if (ids[0]?.startsWith('tombstone')) await meanwhile(gateway.moveClock(milliseconds));
      return getMany(ids);
    };
  }

  test('takes CAs, then diffs, then full files, each the youngest first', async () => {
    const gateway = central(ldap, oneLock);
    const files = [{ type: 'CA', scope: 'voll' }, { scope: 'diff' }, { scope: 'voll' }].flatMap((options) =>
      [NOW, OLD].map((time) => ldifFile(time, [], options)),
    );
    await gateway.send(...files.toReversed());
    expect(started(gateway)).toEqual(files.map(({ name }) => name));
  });

  test("subtrees that overlap share a lock, and others' do not", async () => {
    const locksOf = async (settings) => {
      const gateway = central(ldap, settings);
      const files = [
        ldifFile(NOW, []),
        ldifFile(OLD, [], { root: `ou=Amt,${PEOPLE}` }),
        ldifFile(NOW, [], { type: 'CA' }),
      ];
      for (const file of files) await gateway.drop(file);
      const subtreeLocks = await Promise.all(
        files.map(async (file) => (await gateway.upload(file)).data.lane),
      );
      return subtreeLocks.map((lock) => subtreeLocks.indexOf(lock));
    };
    expect([await locksOf({}), await locksOf(oneLock)]).toEqual([
      [0, 0, 2],
      [0, 0, 0],
    ]);
  });

  test('a full load makes way for a CRL at its next checkpoint', async () => {
    const gateway = central(ldap, oneLock);
    const [full, urgent] = [
      ldifFile(OLD, crowd('way'), { scope: 'voll', subtree: 'way' }),
      ldifFile(NOW, [], { type: 'CA' }),
    ];
    const arrivals = [urgent];
    slowDown(gateway, 11_000, async () => arrivals.length > 0 && gateway.drop(arrivals.pop()));
    await gateway.send(full);
    expect(started(gateway)).toEqual([full.name, urgent.name, full.name]);
    expect((await gateway.upload(full)).data.counts).toMatchObject({ entries: 2500, updated: 2500 });
  });

  test('a file too big for one invocation goes on from its checkpoint', async () => {
    const gateway = central(ldap);
    const file = ldifFile(OLD, crowd('big'));
    slowDown(gateway, 12 * 60_000);
    await gateway.drop(file);
    const progress = [];
    while ((await gateway.upload(file)).state !== 'done' && progress.length < 9) {
      await gateway.run('lane');
      progress.push(ldap.values(`ou=big,${PEOPLE}`, '(mail=*)', 'mail').length);
    }
    expect(progress.slice(0, 3)).toEqual([1000, 2000, 2500]);
    expect((await gateway.upload(file)).data.counts).toMatchObject({
      entries: 2500,
      updated: 2500,
      activeOnly: 0,
    });
  });

  test('a directory that is down delays files, with one mail, and subscribers get them all the same', async () => {
    const own = await slapd(ROOTS);
    const gateway = central(own);
    const files = [ldifFile(OLD, [person('late1', OLD)]), ldifFile(NOW, [person('late2', OLD)])];
    await own.stop();
    for (const batch of [files, [], []]) await gateway.send(...batch).then(() => gateway.moveClock(61_000));
    expect((await gateway.upload(files[0])).data.trouble).toContain('ECONNREFUSED');
    expect([gateway.mails.length, await gateway.exchangeFiles('exchange')]).toEqual([
      1,
      files.map(({ name }) => name),
    ]);
    await own.start();
    await gateway.settle();
    expect([has('late1', own), has('late2', own)]).toEqual([true, true]);
  });

  test("a CA file waits for its domain's CA root, until an operator gives it up", async () => {
    const gateway = central(ldap, oneLock);
    const root = 'ou=Sachsen,o=PKI-1-Verwaltung,c=DE';
    const file = ldifFile(NOW, [ca('CA', OLD, { parent: root, ...CERTIFICATE })], { type: 'CA', root });
    await gateway.send(file);
    const { id, state, data } = await gateway.upload(file);
    expect([state, data.trouble]).toEqual(['waiting', expect.stringContaining(`has no ${root}`)]);
    await abandon(gateway.services, id, 'not ours');
    await ldap.make([root]);
    gateway.moveClock(61_000);
    await gateway.settle();
    await gateway.send({
      ...file,
      content: Buffer.concat([file.content, Buffer.from('\n# other content\n')]),
    });
    expect(subjects(gateway)).toContainEqual(expect.stringContaining('check of the inbox'));
    expect(ldap.entries(root)).toHaveLength(1);
    await gateway.send(file);
    expect(ldap.entries(root)).toHaveLength(2);
  });

  test('a file waits for its missing root, and holds up no other', async () => {
    const gateway = central(ldap, oneLock);
    const root = 'o=Sachsen,c=DE';
    await gateway.send(
      ldifFile(NOW, [person('saxon', OLD, { parent: `ou=Amt,${root}` })], { root }),
      ldifFile(OLD, [person('other', OLD)]),
    );
    expect([has('saxon'), has('other'), gateway.mails[0].text]).toEqual([
      false,
      true,
      expect.stringContaining(`has no ${root}`),
    ]);
    await ldap.make([root]);
    gateway.moveClock(61_000);
    await gateway.settle();
    expect(has('saxon')).toBe(true);
  });
});

describe('publication', () => {
  test('a public entry is mirrored without the internal attributes, and withdrawn with its ou', async () => {
    const gateway = central(ldap, {}, mirror);
    const parent = `ou=Presse,${PEOPLE}`;
    const open = { parent, publicVisible: 'TRUE', vDKInternalNotification: 'intern' };
    await gateway.send(
      ldifFile(OLD, [person('hidden', OLD, { parent }), person('shy', OLD, open), person('left', OLD, open)]),
    );
    expect(mirror.values(parent, '(mail=*)', 'cn')).toEqual(['left', 'shy']);
    expect(mirror.search(parent)).not.toMatch(/vDKInternal|vDKSource|vDKActive/);
    await gateway.send(ldifFile(NOW, [person('shy', NOW, { parent }), deletion(personDn('left', parent))]));
    expect([mirror.entries(parent), has('shy')]).toEqual([[], true]);
  });

  test('while the public directory is down, central goes on, and it follows later', async () => {
    const own = await slapd(ROOTS);
    const gateway = central(ldap, {}, own);
    await own.stop();
    await gateway.send(
      ...[OLD, NOW].map((time, index) =>
        ldifFile(time, [person(`open${index}`, OLD, { publicVisible: 'TRUE' })]),
      ),
    );
    expect([has('open0'), has('open1')]).toEqual([true, true]);
    await own.start();
    gateway.moveClock(61_000);
    await gateway.settle();
    expect([has('open0', own), has('open1', own)]).toEqual([true, true]);
  });

  test('the CA pages list each CA as text, with downloads, and the public set only while it is public', async () => {
    const gateway = central(await slapd(ROOTS));
    const list = await authority.revocationList();
    const entry = (time, publicVisible) =>
      ldifFile(
        time,
        [
          ca('Page', time, { ...CERTIFICATE, publicVisible }),
          cdp('Own', time, { 'certificateRevocationList;binary': list }),
        ],
        { type: 'CA' },
      );
    await gateway.send(entry(OLD, 'TRUE'));
    const [internal, open] = await Promise.all(
      ['internal', 'public'].map((set) => gateway.exchangeText(`pages/${set}/bayern/index.html`)),
    );
    expect(internal).toMatch(/cn=Own,.*Nächste Ausgabe<\/dt><dd>\d{4}-/s);
    expect(open).toMatch(/CN=\\?&#60;b\\?&#62;Prüf-CA.*SHA-256<\/dt><dd>([\dA-F]{2}:){31}/s);
    expect(open).not.toMatch(/cn=Own|<b>/);
    const links = [...internal.matchAll(/href="(.*?)"/g)].map(([, name]) => name);
    expect(
      await Promise.all(links.map((name) => gateway.exchangeText(`pages/internal/bayern/${name}`))),
    ).toEqual([String(list), String(authority.certificate)]);

    await gateway.send(entry(NOW, 'FALSE'));
    expect(await gateway.exchangeFiles('pages/public/bayern')).toEqual(['index.html']);
  });

  test('monitoring hears once a day of a CRL near its end, and of a silent domain', async () => {
    const gateway = central(await slapd(ROOTS));
    const list = await authority.revocationList(72 * 3600);
    await gateway.send(
      ldifFile(NOW, [cdp('Short', NOW, { 'certificateRevocationList;binary': list })], { type: 'CA' }),
    );
    const after = async (hours) => {
      gateway.moveClock(hours * HOUR);
      await gateway.settle();
      return gateway.logged
        .splice(0)
        .filter(({ level }) => level === 'warn')
        .map(({ message }) => message.split(' ').at(-1));
    };
    expect([await after(47), await after(2), await after(12)]).toEqual([
      [],
      ['silent'],
      ['silent', 'nextUpdate'],
    ]);
    for (let round = 0; round < 8; round++) await after(0.3);
    // The hours may span a midnight.
    expect(subjects(gateway).filter((subject) => subject.includes('CRL')).length).toBeOneOf([1, 2]);
  });
});

describe('the exchange service', () => {
  const file = (days, scope) => ldifFile(daysAgo(days), [], { type: 'CA', scope });
  const names = (...files) => files.flat().map(({ name }) => name);

  test('offers the newest generation, whatever comes late, and keeps two older ones and the young', async () => {
    const gateway = central(ldap, { minimumArchiveDays: 45 });
    const generations = [70, 46, 30, 20, 10].map((days) => [file(days, 'voll'), file(days - 5, 'diff')]);
    await gateway.send(...generations[3]);
    await gateway.send(generations[4][1]);
    expect(await gateway.exchangeFiles('exchange')).toEqual(names(generations[3], generations[4][1]));
    await gateway.send(generations[4][0]);
    await gateway.send(...generations.slice(0, 3).flat());
    expect(await gateway.exchangeFiles('exchange')).toEqual(names(generations[4]));
    expect(await gateway.privateFiles('generations')).toEqual(names(...generations.slice(1)));

    gateway.moveClock(100 * DAY);
    await gateway.run('group');
    expect(await gateway.privateFiles('generations')).toEqual(names(...generations.slice(2)));
  });

  test('a retired group leaves at once, its archive goes in time, and no other group is touched', async () => {
    const gateway = central(ldap);
    const [leaving, staying] = [file(1, 'voll'), ldifFile(NOW, [])];
    await gateway.send(leaving, staying);
    await retireGroup(gateway.services, leaving.group, 'has left');
    await gateway.run('group');
    expect([await gateway.exchangeFiles('exchange'), await gateway.privateFiles('generations')]).toEqual([
      names(staying),
      names(leaving, staying),
    ]);
    gateway.moveClock(63 * DAY);
    await gateway.run('group');
    expect(await gateway.privateFiles('generations')).toEqual(names(staying));
  });
});
