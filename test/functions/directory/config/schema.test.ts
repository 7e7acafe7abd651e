import { expect, test } from 'vitest';
import { EXCHANGES, parseConfig } from '../../../../functions/exchanges.js';
import { sftpAccounts } from '../../../../functions/shared/config/accounts.js';
import { DOMAINS, EXPORT, MAIL, NO_SERVER, NO_SFTP } from '../../../support/directory.js';

const exporting = (settings) => ({ exports: { a: { ...EXPORT, ...settings } } });
const pulling = (settings) => ({
  subscriptions: { a: { from: NO_SFTP, server: NO_SERVER, groups: ['*'], ...settings } },
});
const parse = (directory, production = false) =>
  parseConfig(JSON.stringify({ mail: MAIL, directory, production }), 'f');

test.each([
  [{}, 'directory: needs "central", "exports" or "subscriptions"'],
  [exporting({ everyMinutes: 1441 }), 'a.everyMinutes: must be at most 1440'],
  [exporting({ subtree: 'Bayern' }), 'a.subtree: must be a DN'],
  [exporting({ targetRoot: undefined }), 'a.targetRoot: must be given, and end in c=DE'],
  [exporting({ type: 'CA' }), 'a.targetRoot: must hold the subtree'],
  [exporting({ constraints: 'NT' }), 'a.constraints: must be one of none, W2K'],
  [exporting({ file: { ...EXPORT.file, service: 'polizei' } }), 'a.file.service: must be up to 5'],
  [
    exporting({ server: { ...NO_SERVER, url: 'ldaps://x', startTls: true } }),
    'a.server.startTls: is for ldap://',
  ],
  [
    { exports: { a: EXPORT, b: { ...EXPORT, subtree: 'dc=de' } } },
    'b.file: names the same entry group as the export a',
  ],
  [
    { exports: { a: EXPORT, b: { ...EXPORT, file: { ...EXPORT.file, subtree: 'b' } } } },
    'b.subtree: is exported by a already',
  ],
  [
    exporting({ visible: undefined, public: undefined }),
    'a.visible: is missing, and so are "public" and "filter"',
  ],
  [exporting({ server: { ...NO_SERVER, url: ['ldaps://x', 'http://y'] } }), 'must be a URL such as ldaps://'],
  [exporting({ server: { ...NO_SERVER, url: undefined } }), 'a.server.url: is missing'],
  [exporting({ activeDirectory: true, clases: {} }), 'a.clases: is not a setting (known here: onPremises'],
  [pulling({ activeDirectory: true }), 'a.root: is missing'],
  ...['CN=AIA,CN=Public Key Services,', 'CN=Public Key Services,', ''].map((place) => [
    pulling({
      activeDirectory: true,
      root: 'OU=P,DC=x',
      caRoot: `${place}CN=Services,CN=Configuration,DC=ad,DC=x`,
    }),
    'a.caRoot: is at Public Key Services',
  ]),
  [
    {
      exports: {
        a: { ...EXPORT, leavers: { delete: true } },
        b: { ...EXPORT, subtree: 'dc=de', file: { ...EXPORT.file, subtree: 'b' } },
      },
    },
    'b.targetRoot: overlaps that of a',
  ],
  [pulling({ everyMinutes: 31 }), 'a.everyMinutes: must be at most 30'],
  [
    { central: { server: NO_SERVER, domains: { bw: DOMAINS.bayern } } },
    'bw: is too short to name an SFTP account',
  ],
  [
    { central: { server: NO_SERVER, domains: { bayern: { ...DOMAINS.bayern, version: 'DCF_VDV.02' } } } },
    'version: must be one of DCF_VDV.01',
  ],
])('a wrong setting is named (%#)', (directory, message) => {
  expect(() => parse(directory)).toThrow(message);
});

test('people alone may be pulled more slowly', () => {
  expect(parse(pulling({ everyMinutes: 1440, groups: ['????????-ee-*'] }))).toHaveLength(1);
});

test('production sends no LDAP password in the clear', () => {
  expect(() => parse(pulling({}), true)).toThrow('must use ldaps:// or startTls in production');
});

test('a subscriber without a domain reads the exchange service, and nothing else', () => {
  const [config] = parse({ central: { server: NO_SERVER, domains: DOMAINS, subscribers: ['leser'] } });
  expect(sftpAccounts(config, EXCHANGES).find(({ name }) => name === 'leser').folders).toMatchObject([
    { prefix: 'directory/exchange/', access: 'read' },
  ]);
});
