import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { httpGet } from '../../functions/delivery/adapters/http.js';
import { withAdapters } from '../../functions/delivery/adapters/index.js';
import { libxslt } from '../../functions/delivery/adapters/libxslt.js';
import { signingKeys } from '../../functions/delivery/adapters/signing-keys.js';
import { serve } from '../../functions/delivery/steps/serve.js';
import { parseConfig } from '../../functions/exchanges.js';
import { installedFonts } from '../../functions/shared/adapters/font-files.js';
import { sha256 } from '../../functions/shared/digest.js';
import { selfSigned } from '../../localstack/delivery/provision.js';
import { deliveryStandIns } from '../../localstack/delivery/stand-ins/server.js';
import { CLEAN_UPS } from './clean-ups.js';
import { basic, decrypted, field, partsOf, standInsIn } from './delivery.js';
import { folderWith } from './files.js';
import { MAIL, stepByStep } from './step-by-step.js';

export const KEYS = folderWith();
await Promise.all([
  selfSigned(KEYS, 'recipient', '/C=AT/O=Zustelldienst Kärnten/CN=Max'),
  selfSigned(KEYS, 'signer', '/CN=Amt'),
  selfSigned(KEYS, 'curve', '/CN=Kurve', ['ec', '-pkeyopt', 'ec_paramgen_curve:P-256']),
]);

// The tests on stored data set the clock back, and the recipient's certificate must be valid then too.
// OpenSSL 3.0 gives it a key identifier only when asked to.
const CA = `[ca]
database = index
new_certs_dir = .
rand_serial = yes
default_md = sha256
policy = any
x509_extensions = key_id
[any]
[key_id]
subjectKeyIdentifier = hash
`;
const openssl = (line, cwd = KEYS) => execFileSync('openssl', line.split(' '), { cwd, stdio: 'pipe' });
openssl('x509 -x509toreq -in recipient.pem -signkey recipient.key -out recipient.csr');
openssl(
  `ca -batch -notext -preserveDN -selfsign -config ca.cnf -name ca -keyfile ${KEYS}/recipient.key -in ${KEYS}/recipient.csr -out ${KEYS}/recipient.pem -startdate 20200101000000Z -days 365`,
  folderWith({ 'ca.cnf': CA, index: '' }),
);

export const keyFile = (name) => join(KEYS, name);
export const RECIPIENT = {
  recipientCertificate: keyFile('recipient.pem'),
  recipientKey: keyFile('recipient.key'),
};

export async function listening(server, scheme = 'http') {
  CLEAN_UPS.push(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `${scheme}://127.0.0.1:${server.address().port}`;
}

/** The real steps and adapters, with stand-ins of their own. Each caller's password is "pw-" and its name. */
export async function moaZs(settings = {}, place = stepByStep) {
  const folder = folderWith();
  const base = await listening(
    deliveryStandIns({
      folder,
      server: 'zd',
      ...RECIPIENT,
      signerKey: keyFile('signer.key'),
      serviceKey: keyFile('signer.key'),
    }),
  );
  const at = (system) => ({ url: `${base}/${system}` });
  const sender = {
    name: 'Amt & Co',
    street: 'Gasse',
    building: '1',
    postalCode: '1010',
    municipality: 'Wien',
  };
  const pvp = { participantId: 'a', userId: 'b', cn: 'c', ouId: 'd', ou: 'e', role: 'f' };
  const retries = Object.fromEntries(
    ['references', 'signing', 'handOver', 'notification'].map((step) => [
      step,
      { attempts: 3, intervalSeconds: 60 },
    ]),
  );
  const delivery = {
    retries,
    zustellkopf: at('zustellkopf'),
    szr: { ...at('szr'), vkz: 'BKA', pvp },
    moaSs: at('moa-ss'),
    servers: { zd: at('delivery-server'), other: at('delivery-server') },
    keyGroups: {
      Amt: { by: 'secret', secret: 'signer' },
      Kurve: { by: 'secret', secret: 'curve' },
      Moa: { by: 'moa-ss' },
    },
    profiles: {
      absender123: {
        sender,
        keyGroups: ['Amt', 'Kurve', 'Moa'],
        referenceHosts: ['127.0.0.1:*'],
        notify: { soap: at('application') },
      },
      andere: { sender, notify: { mail: ['app@example.org'] } },
    },
  };
  Object.assign(delivery, typeof settings === 'function' ? settings(at, delivery) : settings);
  const [config] = parseConfig(JSON.stringify({ mail: MAIL, delivery }), 'test');
  const secrets = {
    read: async (name) => readFileSync(keyFile(`${name}.key`), 'utf8'),
    readIfThere: async (name) => sha256(name.replace(/^delivery-\w+/, 'pw')),
  };
  const outside = {
    get: httpGet(),
    signingKey: signingKeys(config, secrets),
    xslt: libxslt(),
    fonts: installedFonts,
    proofUrl: 'https://poststelle.example.org/proofs',
  };
  const gateway = await place('delivery', config, (plain) => ({
    ...withAdapters(plain, secrets),
    ...outside,
  }));
  const standIns = standInsIn(folder);

  async function post(
    body,
    { user = 'absender123', password = `pw-${user}`, contentType = 'text/xml', path = 'delivery' } = {},
  ) {
    const call = {
      method: 'POST',
      url: `https://poststelle.example.org/${path}`,
      authorization: basic(user, password),
      contentType,
      body: Buffer.from(body),
    };
    const response = await serve(gateway.services, call, '');
    const text = String(response.body);
    return {
      ...response,
      text,
      id: field('MZSDeliveryID', text),
      code: field('Code', text),
      why: field('Text', text) ?? field('faultstring', text),
    };
  }
  const { settle = () => gateway.run('drop', 'delivery', 'callback', 'notice', 'expiry') } = gateway;
  async function deliver(...args) {
    const { id, why } = await post(...args);
    if (!id) throw new Error(why);
    await settle();
    return id;
  }
  return {
    ...gateway,
    ...standIns,
    post,
    settle,
    deliver,
    item: (id) => gateway.services.ledger.get(id),
    filesOf: (id) => partsOf(decrypted(standIns.container(id), RECIPIENT)),
    /** Lets one interval pass, and does what has come due. */
    later: () => settle(gateway.moveClock(61_000)),
  };
}
