import { describe, expect, test } from 'vitest';
import { converter } from '../../../../functions/directory/rules/convert.js';
import { ExchangeSchema } from '../../../../functions/directory/rules/exchange-schema.js';
import { authority } from '../../../support/authority.js';
import { configWith, EXPORT } from '../../../support/directory.js';
import { CAS } from '../../../support/ldif.js';

const own = authority('/CN=CA 1');
/** The tests write these names for real values. */
const VALUES = {
  CERT: own.certificate,
  PAIR: own.renewed(1),
  CRL: own.list({ number: 1 }),
  ARL: own.list({ number: 2 }),
  DELTA: own.list({ number: 3, isDelta: true }),
};
const nameOf = (bytes) => Object.keys(VALUES).find((name) => VALUES[name].equals(bytes)) ?? String(bytes);

const ROOT = 'dc=people,dc=bayern,dc=de';
const MODIFIED = { modifyTimestamp: '20270104081500Z' };
const PERSON = {
  objectClass: 'inetOrgPerson',
  cn: 'Eva',
  mail: 'eva@example.org',
  userCertificate: 'CERT',
  ...MODIFIED,
};
const CA = { objectClass: 'certificationAuthority', cn: 'CA 1', cACertificate: 'CERT', ...MODIFIED };
const CDP = {
  objectClass: 'cRLDistributionPoint',
  cn: 'CA 1',
  certificateRevocationList: 'CRL',
  ...MODIFIED,
};
const CA_JOB = { type: 'CA', subtree: CAS, targetRoot: CAS };
const WINDOWS_JOB = { ...CA_JOB, subtree: 'CN=Services,DC=bayern,DC=de', constraints: 'W2K' };
const CONTROL = { publicVisible: ['FALSE'], vDKLastModifiedSource: ['20270104081500Z'] };

function convert(dn, { changeType = 'add', ...attributes }, settings) {
  const { exports, schema } = configWith({ exports: { job: { ...EXPORT, ...settings } } }).directory;
  const fields = Object.entries(attributes).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => [name, Buffer.from(VALUES[value] ?? value)]),
  );
  const { result, remarks } = converter(exports[0], new ExchangeSchema(schema))({ dn, changeType, fields });
  const entry = {};
  for (const [name, value] of result?.fields ?? []) entry[name] = [...(entry[name] ?? []), nameOf(value)];
  return {
    dn: result?.dn,
    changeType: result?.changeType,
    entry,
    remarks: remarks.map(({ level, message }) => `${level}: ${message}`),
  };
}

const person = (more = {}, dn = `uid=1,ou=Amt,${ROOT}`, settings = {}) =>
  convert(dn, { ...PERSON, ...more }, settings);
const ca = (more = {}, dn = `cn=CA 1,${CAS}`, settings = CA_JOB) => convert(dn, { ...CA, ...more }, settings);
const cdp = (more = {}, dn = `cn=CA 1,${CAS}`, settings = CA_JOB) =>
  convert(dn, { ...CDP, ...more }, settings);
const dropped = (...remarks) => ({
  dn: undefined,
  changeType: undefined,
  entry: {},
  remarks: remarks.map((one) => expect.stringMatching(one)),
});
const EVA = 'mail=eva@example.org,ou=Amt,o=Bayern,c=de';

describe('Table 17', () => {
  test('1.1: modify becomes add, without what it deletes', () => {
    const { changeType, entry } = person({
      changeType: 'modify',
      replace: 'sn',
      sn: 'Muster',
      '-': '',
      delete: 'l',
      l: 'Hof',
    });
    expect([changeType, entry.sn, entry.l]).toEqual(['add', ['Muster'], undefined]);
  });
  test('1.2: delete stays', () => expect(person({ changeType: 'delete' }).changeType).toBe('delete'));
  test('1.3: any other changetype is an error', () =>
    expect(person({ changeType: 'modrdn' })).toEqual(dropped(/^error: the changetype modrdn/)));
  test('2.1: the delete of a CA is a warning', () =>
    expect(ca({ changeType: 'delete' })).toEqual(dropped(/^warning: .*by hand/)));
  test('2.2: a CA goes by Table 19', () => expect(ca().entry.objectClass).toContain('pkiCA'));
  test('2.3: the delete of a CDP is a warning', () =>
    expect(cdp({ changeType: 'delete' })).toEqual(dropped(/^warning: .*by hand/)));
  test('2.4: a CDP goes by Table 20', () =>
    expect(cdp().entry.objectClass).toContain('cRLDistributionPoint'));
  test('2.5: a person goes by Table 21, under the class that is set', () =>
    expect(
      person({ objectClass: ['top', 'USER'] }, undefined, { classes: { person: 'user' } }).entry.objectClass,
    ).toContain('vDKPerson'));
  test('2.6: any other entry is dropped, as is one of the other type of file', () =>
    expect([person({ objectClass: 'device' }), ca({}, undefined, {}), person({}, undefined, CA_JOB)]).toEqual(
      Array(3).fill(dropped()),
    ));
  test('3.1: CAs and CDPs keep their DNs', () =>
    expect([ca().dn, cdp().dn]).toEqual(Array(2).fill(`cn=CA 1,${CAS}`)));
  test('3.2: a person gets a new DN', () => expect(person().dn).toBe(EVA));
  test("a delete with no class is a person's in an EE run, and a CA's in a CA run", () => {
    expect(convert(`mail=eva@example.org,ou=Amt,${ROOT}`, { changeType: 'delete' }, {}).dn).toBe(EVA);
    expect(convert(`cn=CA 1,${CAS}`, { changeType: 'delete' }, CA_JOB)).toEqual(dropped(/by hand/));
  });
});

describe.each([
  ['person', person, {}],
  ['CA', ca, CA_JOB],
  ['CDP', cdp, CA_JOB],
])('Table 18, for a %s', (_, make, job) => {
  test.each([
    [['intern', 'Press'], 'TRUE'],
    ['public', 'TRUE'],
    ['intern', 'FALSE'],
    [undefined, 'FALSE'],
  ])('the marking %j is publicVisible %s', (employeeType, expected) =>
    expect(make({ employeeType }).entry.publicVisible).toEqual([expected]),
  );
  test.each(['20270104081500.0Z', '20270104091500+0100', '2027-01-04T08:15:00Z'])(
    'the time %s is carried over',
    (whenChanged) => {
      const { entry } = make({ whenChanged, modifyTimestamp: undefined }, undefined, {
        ...job,
        attributes: { lastModified: 'whenChanged' },
      });
      expect(entry.vDKLastModifiedSource).toEqual(['20270104081500Z']);
    },
  );
  test('no time is an error', () =>
    expect(make({ modifyTimestamp: undefined })).toEqual(dropped(/^error: modifyTimestamp is missing/)));
  test('the notification is carried over', () =>
    expect(
      make({ info: 'neu' }, undefined, { ...job, attributes: { notification: 'info' } }).entry
        .vDKInternalNotification,
    ).toEqual(['neu']));
});

test.each([
  ['userCertificate', person, 'certificate'],
  ['cACertificate', ca, 'certificate'],
  ['crossCertificatePair', ca, 'pair of certificates'],
  ['deltaRevocationList', cdp, 'CRL'],
])('junk in %s is an error', (attribute, make, what) =>
  expect(make({ [attribute]: 'junk' })).toEqual(dropped(`^error: a value of ${attribute} is no ${what},`)),
);

describe('Table 19', () => {
  test('the classes, cn and all of pkiCA are taken, and nothing else', () => {
    const more = {
      'certificateRevocationList;binary': 'CRL',
      authorityRevocationList: 'ARL',
      crossCertificatePair: 'PAIR',
      description: 'x',
    };
    expect(ca(more).entry).toEqual({
      objectClass: ['organizationalRole', 'pkiCA', 'vDKControl'],
      cn: ['CA 1'],
      'cACertificate;binary': ['CERT'],
      'certificateRevocationList;binary': ['CRL'],
      'authorityRevocationList;binary': ['ARL'],
      'crossCertificatePair;binary': ['PAIR'],
      ...CONTROL,
    });
  });
  test.each([undefined, ' '])('a cn of %j is a severe error', (cn) =>
    expect(ca({ cn })).toEqual(dropped(/^severe: a CA has no cn/)),
  );
  test('no certificate is an error', () =>
    expect(ca({ cACertificate: undefined })).toEqual(dropped(/^error: .*cACertificate/)));
  test("Active Directory's filler is no CRL", () =>
    expect(ca({ authorityRevocationList: '\0' })).toEqual(ca()));
});

describe('Table 20', () => {
  test('the classes and all of cRLDistributionPoint are taken, and nothing else', () => {
    expect(
      cdp({ authorityRevocationList: 'ARL', deltaRevocationList: 'DELTA', cACertificate: 'xx' }).entry,
    ).toEqual({
      objectClass: ['cRLDistributionPoint', 'vDKControl'],
      cn: ['CA 1'],
      'certificateRevocationList;binary': ['CRL'],
      'authorityRevocationList;binary': ['ARL'],
      'deltaRevocationList;binary': ['DELTA'],
      ...CONTROL,
    });
  });
  test('no list is an error', () =>
    expect(cdp({ certificateRevocationList: undefined })).toEqual(dropped(/^error: .*no revocation list/)));
});

const TEXTS = [
  ['o', 'o'],
  ['ou', 'ou'],
  ['gn', 'givenName'],
  ['sn', 'sn'],
  ['l', 'l'],
  ['serialnumber', 'serialNumber'],
];

describe('Table 21', () => {
  test('the classes, cn and the certificate are taken, and no other content', () => {
    expect(person({ userPassword: 'x', telephoneNumber: '1' }).entry).toEqual({
      objectClass: ['vDKPerson', 'pkiUser', 'vDKControl'],
      cn: ['Eva'],
      mail: ['eva@example.org'],
      o: ['Bayern'],
      ou: ['Amt'],
      'userCertificate;binary': ['CERT'],
      ...CONTROL,
    });
  });
  test('a cn with two values is not taken', () =>
    expect(person({ cn: ['a', 'b'] }, `uid=1,cn=Eva M,ou=Amt,${ROOT}`).entry.cn).toEqual(['Eva M']));
  test('the certificate is renamed', () =>
    expect(
      person({ smime: ['CERT', 'PAIR'] }, undefined, { attributes: { certificate: 'smime' } }).entry[
        'userCertificate;binary'
      ],
    ).toEqual(['CERT', 'PAIR']));
  test('a person with no certificate goes on, with a warning', () =>
    expect(person({ userCertificate: undefined })).toMatchObject({
      dn: EVA,
      remarks: ['warning: there is no userCertificate'],
    }));
  test.each(TEXTS)('%s is taken', (source, target) =>
    expect(person({ [source]: ['A', 'B'] }).entry[target].slice(0, 2)).toEqual(['A', 'B']),
  );
});

describe('Tables 22, 24 and 25', () => {
  const SOURCE = 'CN=CA 1,CN=Host\\, 2,CN=Services,DC=bayern,DC=de';
  test('22 2, 24 1.1: with no constraints, a CA is unchanged', () =>
    expect(ca({}, `cn=CA 1,cn=Root,${CAS}`).dn).toBe(`cn=CA 1,cn=Root,${CAS}`));
  test('22 2, 25 1.1: and so is a CDP', () =>
    expect(cdp({}, `cn=CA 1,cn=Root,${CAS}`).dn).toBe(`cn=CA 1,cn=Root,${CAS}`));
  test("22 1.1, 24 1.2: from Windows, a CA is its cn below the subjects' root", () =>
    expect(ca({}, SOURCE, WINDOWS_JOB).dn).toBe(`cn=CA 1,${CAS}`));
  test('22 1.2, 25 1.2: and a CDP is "CDP" with its old DN, escaped, below that', () => {
    const { dn, entry } = cdp({}, SOURCE, WINDOWS_JOB);
    expect(dn).toBe(String.raw`cn=CDPcn=CA 1\,cn=Host\\\, 2\,cn=Services\,dc=bayern\,dc=de,cn=CA 1,${CAS}`);
    expect(entry.cn).toEqual(['CA 1', 'CDPcn=CA 1,cn=Host\\, 2,cn=Services,dc=bayern,dc=de']);
  });
});

describe('Table 23', () => {
  test('1, 6: the result has the DN of Table 26', () =>
    expect(person()).toMatchObject({ dn: EVA, changeType: 'add', remarks: [] }));
  test('2.1: a delete is its DN alone', () =>
    expect(person({ changeType: 'delete' })).toEqual({
      dn: EVA,
      changeType: 'delete',
      entry: {},
      remarks: [],
    }));
  test("3: mail is the DN's value", () =>
    expect(person({ mail: ['a@x', 'b@x'] }, `email=c@x,ou=Amt,${ROOT}`).entry.mail).toEqual(['c@x']));
  test('4.1: with no cn, the entry is dropped', () =>
    expect(person({ cn: undefined })).toEqual(dropped(/^error: there is no cn/)));
  test("4.2: the DN's cn overwrites the entry's, but a container's does not", () => {
    expect(person({}, `CN=Muster\\2C Eva,CN=Users,ou=Amt,${ROOT}`).entry.cn).toEqual(['Muster, Eva']);
    expect(person({}, `uid=1,CN=Users,ou=Amt,${ROOT}`).entry.cn).toEqual(['Eva']);
  });
  test.each(TEXTS)('5.1 to 5.6: %s of the DN is added, unless the entry has it', (source, target) => {
    const values = (own) =>
      person({ [source]: own }, `${source}=Neu,ou=Amt,${ROOT}`).entry[target].filter(
        (one) => !/^(Amt|Bayern)$/.test(one),
      );
    expect([values('Alt'), values('NEU')]).toEqual([['Alt', 'Neu'], ['NEU']]);
  });
  test('5.7: no other part of the DN is', () =>
    expect(person({}, `uid=1,st=BY,ou=Amt,${ROOT}`)).toEqual(person()));
});

describe('Table 26', () => {
  const AT_COUNTRY = { targetRoot: 'c=DE' };
  test('1: the root is replaced, however it is spelled', () =>
    expect(
      person({}, 'uid=1, DC=People, DC=Bayern, DC=DE', { targetRoot: 'ou=certs,o=Bayern,c=DE' }).dn,
    ).toBe(EVA.replace('Amt', 'certs')));
  test.each(['uid=1,ou=Amt,o=Bayern', 'uid=1,ou=Amt,o=Bayern,c=AT'])('2.1, 10: %s is an error', (dn) =>
    expect(person({}, dn)).toEqual(dropped(/^error: .*c=DE/)),
  );
  test('2.2, 3.1, 6: c and o come from the DN', () =>
    expect(person({ o: 'Other' }, 'uid=1,ou=Amt,o=Bayern,C=DE').dn).toBe(EVA));
  test('3.1: of two, the highest o is taken, with a warning', () =>
    expect(person({}, `uid=1,o=Werk,ou=Amt,${ROOT}`)).toMatchObject({
      dn: EVA,
      remarks: [expect.stringMatching(/^warning/)],
    }));
  test('3.2: or else the one o of the entry', () =>
    expect(person({ o: 'Bayern' }, undefined, AT_COUNTRY).dn).toBe(EVA));
  test.each([[undefined], [['a', 'b']]])('3.3: an o of %j is an error', (o) =>
    expect(person({ o }, undefined, AT_COUNTRY)).toEqual(dropped(/^error: there is no o /)),
  );
  test.each([
    [1, 'Oben'],
    [2, 'Unten'],
  ])('4.1: the ou of rank %i is %s', (unitRank, unit) =>
    expect(person({ ou: 'x' }, `uid=1,ou=Unten,ou=Oben,${ROOT}`, { unitRank }).dn).toBe(
      EVA.replace('Amt', unit),
    ),
  );
  test('4.1: a rank that the DN lacks is an error', () =>
    expect(person({}, undefined, { unitRank: 2 })).toEqual(dropped(/no ou of rank 2/)));
  test('4.2: or else the one ou of the entry, escaped', () =>
    expect(person({ ou: 'Bau, Verkehr' }, `uid=1,${ROOT}`).dn).toBe(EVA.replace('Amt', 'Bau\\, Verkehr')));
  test.each([[undefined], [['a', 'b']]])('4.3: an ou of %j is an error', (ou) =>
    expect(person({ ou }, `uid=1,${ROOT}`)).toEqual(dropped(/^error: there is no ou/)),
  );

  const SET = { attributes: { mail: 'upn' } };
  test('5.1: the attribute that is set comes first', () =>
    expect(person({ upn: 'u@x' }, `mail=d@x,ou=Amt,${ROOT}`, SET).entry.mail).toEqual(['u@x']));
  test.each([[undefined], [['a@x', 'b@x']]])('5.2: its value %j is an error', (upn) =>
    expect(person({ upn }, undefined, SET)).toEqual(dropped(/^error: .*upn/)),
  );
  const TYPES = ['mail', 'email', 'rfc822', 'emailAddress'];
  test.each(TYPES)('5.3 to 5.6: %s in the DN comes before the later types and the entry', (type) => {
    const rdn = TYPES.slice(TYPES.indexOf(type))
      .reverse()
      .map((one) => `${one}=${one}@x`)
      .join('+');
    expect(person({}, `${rdn},ou=Amt,${ROOT}`).dn).toBe(EVA.replace('eva@example.org', `${type}@x`));
  });
  test.each(TYPES)('5.7 to 5.10: a single %s in the entry comes after those with two values', (type) => {
    const values = Object.fromEntries(
      TYPES.map((one, index) => [one, index < TYPES.indexOf(type) ? ['a@x', 'b@x'] : `${one}@x`]),
    );
    expect(person(values).dn).toBe(EVA.replace('eva@example.org', `${type}@x`));
  });
  test('5.11: no address is an error', () =>
    expect(person({ mail: undefined })).toEqual(dropped(/^error: .*a mail attribute/)));
  test('a person who would land outside the root is an error', () =>
    expect(person({}, 'uid=1,ou=Amt,o=Hamburg,c=DE')).toEqual(dropped(/not within targetRoot/)));
});
