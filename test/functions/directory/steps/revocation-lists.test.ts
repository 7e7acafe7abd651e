// What central does with CRLs and CA certificates, on real OpenLDAP servers.
import { describe, expect, test } from 'vitest';
import { targetOf } from '../../../../functions/directory/rules/targets.js';
import { orderRemoval } from '../../../../functions/directory/steps/upload/removal.js';
import { Dn } from '../../../../functions/shared/dn.js';
import { DAY } from '../../../../functions/shared/time.js';
import { authority } from '../../../support/authority.js';
import { central } from '../../../support/directory.js';
import { slapd } from '../../../support/ldap.js';
import { ca, cdp, ldifFile, minutesAgo, person } from '../../../support/ldif.js';

const [ldap, mirror] = [await slapd(), await slapd()];
const [own, impostor] = [authority('/CN=CA'), authority('/CN=CA')];
const [CRL, DELTA, CERTIFICATE] = ['certificateRevocationList', 'deltaRevocationList', 'cACertificate'];
const base64 = (...values) => values.map((value) => value.toString('base64')).sort();
const START = minutesAgo(30);
const at = (minute) => new Date(+START + minute * 60_000);

let runs = 0;

/** Central with a root of its own. A file is given as its minute and its entries, each as kind, name and values. */
async function fresh() {
  const root = `o=Run ${++runs},c=DE`;
  await Promise.all([ldap.make([root]), mirror.make([root])]);
  const gateway = central(ldap, { domains: { bayern: { subtrees: [root] } } }, mirror);
  const fileOf = (minute, ...entries) => {
    const records = entries.map(([kind, name, values, parent]) => {
      const binary = Object.entries(values).map(([attribute, value]) => [`${attribute};binary`, value]);
      return kind(name, at(minute), {
        parent: parent ? `cn=${parent},${root}` : root,
        publicVisible: 'TRUE',
        ...Object.fromEntries(binary),
      });
    });
    return ldifFile(at(minute), records, { type: 'CA', root });
  };
  return {
    ...gateway,
    root,
    fileOf,
    async sendEach(...files) {
      for (const file of files) await gateway.send(fileOf(...file));
    },
    held: (attribute, server = ldap) => server.values(root, '(cn=*)', attribute),
  };
}

const permutations = (all) =>
  all.length < 2
    ? [all]
    : all.flatMap((first, index) => permutations(all.toSpliced(index, 1)).map((rest) => [first, ...rest]));

describe('in every order of files, central and the public directory end with', () => {
  const [tenth, third] = [own.list({ number: 10, age: 1 }), own.list({ number: 3, age: 15 })];
  const [later, earlier] = [own.list({ age: 1 }), own.list({ age: 2 })];
  const [backdated, delta] = [own.list({ number: 11, age: 3 }), own.list({ number: 12, isDelta: true })];
  const partial = own.list({ number: 2, scope: 'http://example.org/part.crl' });
  const ofNewKey = impostor.list({ number: 1, namesKey: true });
  const ofOldKey = own.list({ number: 9, namesKey: true });

  test.each([
    ['the higher number, though its entry is the older', [{ [CRL]: tenth }, { [CRL]: third }], [tenth]],
    ['the higher number, whatever the times', [{ [CRL]: backdated }, { [CRL]: tenth }], [backdated]],
    ['the later CRL, where they have no numbers', [{ [CRL]: later }, { [CRL]: earlier }], [later]],
    ['a CRL of another scope, though its number is lower', [{ [CRL]: tenth }, { [CRL]: partial }], [partial]],
    ['the first CRL of a CA with a new key', [{ [CRL]: ofOldKey }, { [CRL]: ofNewKey }], [ofNewKey]],
    ['the higher number, though only one names its key', [{ [CRL]: ofOldKey }, { [CRL]: third }], [ofOldKey]],
    [
      'one CRL, where numbers and times go round in a circle',
      [{ [CRL]: backdated }, { [CRL]: earlier }, { [CRL]: tenth }],
      [earlier],
    ],
    ['a CRL for each key', [{ [CRL]: ofOldKey }, { [CRL]: [ofOldKey, ofNewKey] }], [ofOldKey, ofNewKey]],
    ['the base CRL beside its delta', [{ [CRL]: tenth }, { [CRL]: third, [DELTA]: delta }], [tenth], [delta]],
    ['no delta once it is withdrawn', [{ [CRL]: tenth, [DELTA]: delta }, { [CRL]: tenth }], [tenth]],
    [
      'the newest CRL also after a state that lacked it',
      [{ [CRL]: tenth }, { [CRL]: partial }, { [CRL]: third }],
      [tenth],
    ],
  ])('%s', async (_, states, lists, deltas = []) => {
    for (const files of permutations(states.map((values, minute) => [minute, [cdp, 'CDP', values]]))) {
      const { sendEach, held } = await fresh();
      await sendEach(...files);
      expect([held(CRL), held(CRL, mirror), held(DELTA)]).toEqual([
        base64(...lists),
        base64(...lists),
        base64(...deltas),
      ]);
    }
  });

  test('and a file that brings an older CRL is told so', async () => {
    const { sendEach, fileOf, logOf } = await fresh();
    const stale = [1, [cdp, 'CDP', { [CRL]: third }]];
    await sendEach([0, [cdp, 'CDP', { [CRL]: tenth }]], stale);
    expect(await logOf(fileOf(...stale))).toMatch(
      /WARNING its CRL is older than one that came before.*cn=CDP/,
    );
  });
});

describe('a record is an error, and the rest of its file goes in,', () => {
  const good = own.list({ number: 1 });
  const forged = impostor.list({ number: 99 });
  const CA = [ca, 'CA', { [CERTIFICATE]: own.certificate }];

  test.each([
    ['for junk as a CRL', [cdp, 'Bad', { [CRL]: Buffer.from('junk') }], `a value of ${CRL} is no CRL`],
    ['for a certificate as a CRL', [cdp, 'Bad', { [CRL]: own.certificate }], 'is no CRL'],
    ['for a CRL as a certificate', [ca, 'Bad', { [CERTIFICATE]: good }], 'is no certificate'],
    ['for PEM', [cdp, 'Bad', { [CRL]: Buffer.from('-----BEGIN X509 CRL-----') }], 'is PEM text'],
    [
      'for a delta CRL in the place of the base',
      [cdp, 'Bad', { [CRL]: own.list({ number: 2, isDelta: true }) }],
      'holds a delta CRL',
    ],
    [
      'for a CRL that a CA further down in the file has not signed',
      [cdp, 'Bad', { [CRL]: forged }],
      'is not signed with',
    ],
    [
      "for a CRL in a CA's own entry that names another key",
      [ca, 'Bad', { [CERTIFICATE]: own.certificate, [CRL]: impostor.list({ number: 1, namesKey: true }) }],
      'is not signed with',
    ],
  ])('%s', async (_, bad, message) => {
    const { send, fileOf, logOf, root } = await fresh();
    const file = fileOf(0, bad, CA, [cdp, 'Good', { [CRL]: good }]);
    await send(file);
    expect(ldap.values(root, '(cn=*)', 'cn')).toEqual(['CA', 'Good']);
    expect(await logOf(file)).toMatch(new RegExp(`ERROR .*${message}.*cn=Bad`));
  });

  test('for a CRL that the CA in the directory has not signed', async () => {
    const { sendEach, held } = await fresh();
    await sendEach([0, CA, [cdp, 'CDP', { [CRL]: good }]], [1, [cdp, 'CDP', { [CRL]: forged }]]);
    expect(held(CRL)).toEqual(base64(good));
  });

  test("for a person's certificate that is none", async () => {
    const { send, logOf, root } = await fresh();
    const file = ldifFile(START, [person('eva', START, { parent: root, 'userCertificate;binary': good })], {
      root,
    });
    await send(file);
    expect(await logOf(file)).toMatch(/ERROR a value of userCertificate is no certificate.*mail=eva/);
  });
});

test("a wrongly signed CRL that came before its CA does not keep the CA's own out", async () => {
  const { sendEach, held } = await fresh();
  const good = own.list({ number: 1 });
  await sendEach(
    [0, [cdp, 'CDP', { [CRL]: impostor.list({ number: 99 }) }]],
    [1, [ca, 'CA', { [CERTIFICATE]: own.certificate }], [cdp, 'CDP', { [CRL]: good }]],
  );
  expect(held(CRL)).toEqual(base64(good));
});

test('a CRL of a key whose certificate has yet to come goes in, with a warning', async () => {
  const { send, fileOf, logOf, held } = await fresh();
  const list = impostor.list({ number: 1, namesKey: true });
  const file = fileOf(0, [ca, 'CA', { [CERTIFICATE]: own.certificate }], [cdp, 'CDP', { [CRL]: list }]);
  await send(file);
  expect([held(CRL), await logOf(file)]).toEqual([
    base64(list),
    expect.stringMatching(/WARNING .*is not checked/),
  ]);
});

test('monitoring hears of a CA certificate near its end, until it is renewed', async () => {
  const { sendEach, settle, moveClock, mails } = await fresh();
  const warnings = async (days) => {
    moveClock(days * DAY);
    await settle();
    return mails.splice(0).filter(({ subject }) => subject.includes('CA certificate of the domain bayern'))
      .length;
  };
  await sendEach([0, [ca, 'CA', { [CERTIFICATE]: own.certificate }]]);
  expect([await warnings(322), await warnings(2)]).toEqual([0, 1]);
  await sendEach([1, [ca, 'CA', { [CERTIFICATE]: [own.certificate, own.renewed(3650)] }]]);
  expect(await warnings(2)).toBe(0);
});

describe("an operator's order", () => {
  const list = own.list({ number: 5 });
  const ENTRIES = [
    [ca, 'CA', { [CERTIFICATE]: own.certificate }],
    [cdp, 'Below', { [CRL]: list }, 'CA'],
    [cdp, 'Beside', { [CRL]: list }],
  ];
  const remove = ({ services, root }, name) =>
    orderRemoval(services, targetOf(services.config, 'central'), Dn.parse(`${name},${root}`), 'has ended');

  test('removes a CA with its CDPs from central, the public directory and the pages, and no older file brings it back', async () => {
    const gateway = await fresh();
    const names = async () => [
      gateway.held('cn'),
      gateway.held('cn', mirror),
      ...(await Promise.all(
        ['internal', 'public'].map(async (set) =>
          [...(await gateway.exchangeText(`pages/${set}/bayern/index.html`)).matchAll(/<h2>cn=(\w+)/g)]
            .map(([, name]) => name)
            .sort(),
        ),
      )),
    ];
    await gateway.sendEach([0, ...ENTRIES]);
    expect(await names()).toEqual(Array(4).fill(['Below', 'Beside', 'CA']));
    await remove(gateway, 'CN=ca');
    await gateway.settle();
    expect(await names()).toEqual(Array(4).fill(['Beside']));
    expect(await gateway.exchangeFiles('pages/public/bayern')).toHaveLength(2);

    await gateway.sendEach([1, ...ENTRIES]);
    expect(await names()).toEqual(Array(4).fill(['Beside']));
    await gateway.sendEach([40, ENTRIES[0]]);
    expect(gateway.held('cn')).toEqual(['Beside', 'CA']);
  });

  test('cannot name a unit, or an entry outside the roots', async () => {
    const gateway = await fresh();
    await expect(remove(gateway, 'ou=CAs')).rejects.toThrow('begins with "cn="');
    await expect(remove({ ...gateway, root: 'o=Other,c=DE' }, 'cn=CA')).rejects.toThrow(
      'below none of the roots',
    );
  });
});
