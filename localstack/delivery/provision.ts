import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KmsKey } from '../../functions/delivery/adapters/signing-keys.js';
import { certificateRequest } from '../../functions/delivery/formats/certificate-request.js';
import { VERWALTUNGSEIGENSCHAFT } from '../../functions/delivery/formats/signing-certificate.js';
import { newPassword } from '../../functions/delivery/rules/passwords.js';
import { type Caller, PATHS, passwordSecret } from '../../functions/delivery/rules/settings.js';
import { Deployment } from '../../functions/shared/adapters/deployment.js';
import { SecretStore } from '../../functions/shared/adapters/secret-store.js';
import type { Config } from '../../functions/shared/config/schema.js';
import { Dn } from '../../functions/shared/dn.js';
import type { LocalEnvironment } from '../environment.js';
import { stackPaths } from '../paths.js';
import type { Plan } from '../plan.js';
import { type Progress, run } from '../run.js';
import { providePrograms } from '../tools/programs.js';
import { standInSetting } from './local-settings.js';

/** The extension that makes a certificate one for an Amtssignatur, as openssl takes it. */
export const AS_AUTHORITY = `${VERWALTUNGSEIGENSCHAFT}=ASN1:NULL`;

/** Writes `<name>.pem`, and `<name>.key` with the key and the certificate, into a folder. */
export async function selfSigned(
  cwd: string,
  name: string,
  subject: string,
  key = ['rsa:2048'],
): Promise<void> {
  const files = ['-keyout', `${name}.key`, '-out', `${name}.pem`];
  await run(
    'openssl',
    ['req', '-x509', '-nodes', '-utf8', '-days', '365', '-newkey', ...key, ...files, '-subj', subject],
    { cwd },
  );
  writeFileSync(join(cwd, `${name}.key`), readFileSync(join(cwd, `${name}.pem`)), { flag: 'a' });
}

/** Does what an operator does once the stack is deployed: gets each key group a certificate, and each caller a password. */
export async function provideDelivery(
  plan: Plan,
  config: Config,
  progress: Progress,
): Promise<LocalEnvironment['delivery']> {
  if (!config.delivery) return undefined;
  const { keyGroups, profiles, servers } = config.delivery;
  const { keys } = stackPaths(plan.folder);
  const secrets = new SecretStore(config);
  await providePrograms(['openssl'], progress);
  await Promise.all([
    selfSigned(keys, 'recipient', '/C=AT/O=Zustelldienst Kärnten/CN=Max Mustermann'),
    selfSigned(keys, 'signer', '/C=AT/CN=Amtssignatur (local)', ['rsa:2048', '-addext', AS_AUTHORITY]),
  ]);

  const certificates: Record<string, string> = {};
  for (const { name, by, secret } of keyGroups) {
    const inKms = by === 'kms' ? await certify(config, name, keys) : undefined;
    certificates[name] = inKms ?? join(keys, 'signer.pem');
    if (secret) await secrets.write(secret, readFileSync(inKms ?? join(keys, 'signer.key'), 'utf8'));
  }
  const passwordsOf = async (caller: Caller, all: { name: string }[]): Promise<Record<string, string>> => {
    const made = all.map(({ name }) => ({ name, ...newPassword() }));
    for (const { name, hash } of made) await secrets.write(passwordSecret(caller, name), hash);
    return Object.fromEntries(made.map(({ name, password }) => [name, password]));
  };
  const passwords = {
    senders: await passwordsOf('sender', profiles),
    servers: await passwordsOf('server', servers),
  };

  const { endpointUrl: base } = await new Deployment(config).resources('delivery');
  const { folder, recipientCertificate } = standInSetting(plan, config.delivery);
  const [{ name: user = '', keyGroups: [first = ''] = [] } = {}] = profiles;
  return {
    url: `${base}/${PATHS.requests}`,
    proofUrl: `${base}/${PATHS.proofs}`,
    user,
    password: passwords.senders[user] ?? '',
    passwords,
    standInDir: folder,
    inboxDir: join(folder, 'inbox'),
    signerCertificate: certificates[first] ?? join(keys, 'signer.pem'),
    recipientCertificate,
    recipientKey: join(keys, 'recipient.key'),
  };
}

async function certify(config: Config, keyGroup: string, cwd: string): Promise<string> {
  const key = new KmsKey(config, keyGroup);
  const subject = Dn.parse('c=AT').child('cn', `Amtssignatur ${keyGroup} (local)`);
  writeFileSync(join(cwd, 'request.pem'), await certificateRequest(subject, await key.publicKey(), key.sign));
  const file = join(cwd, `group-${keyGroup}.pem`);
  writeFileSync(join(cwd, 'extensions.cnf'), `keyUsage=digitalSignature,nonRepudiation\n${AS_AUTHORITY}\n`);
  const issuer = ['-CA', 'signer.key', '-CAcreateserial', '-days', '365', '-extfile', 'extensions.cnf'];
  await run('openssl', ['x509', '-req', '-in', 'request.pem', ...issuer, '-out', file], { cwd });
  return file;
}
