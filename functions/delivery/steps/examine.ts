import { createPublicKey, X509Certificate } from 'node:crypto';
import { type Check, checkResult, runCheck } from '../../shared/doctor/check.js';
import { ConfigError, PoststelleError } from '../../shared/errors.js';
import type { Services } from '../../shared/work/services.js';
import type { Service } from '../config/schema.js';
import { servicesIn, signingSecrets } from '../config/services.js';
import { type Caller, deliveryOf, passwordSecret } from '../rules/settings.js';
import { checkCertificates } from './check-certificates.js';
import { checkAttribute, checkSeals } from './check-seals.js';
import type { IntakeServices } from './services.js';

export interface DoctorServices extends Services {
  secrets: IntakeServices['secrets'];
  headStatus(service: Service): Promise<number>;
  /** A key group's public key, as DER. */
  kmsPublicKey(keyGroup: string): Promise<Buffer>;
}

// A SOAP service may answer a HEAD with any status. These mean that a gateway keeps us from reaching it.
const BLOCKED_BY_GATEWAY = [401, 403, 407, 502, 503, 504];

export async function examine(services: DoctorServices): Promise<Check[]> {
  const { config, secrets, now } = services;
  const delivery = deliveryOf(config);
  const certificates = await checkCertificates(config, secrets, now());
  return Promise.all([
    ...certificates.map(({ name, problem }) =>
      problem
        ? checkResult(`the certificate ${name}`, problem)
        : runCheck(`the certificate ${name}`, () => matchWithKey(services, name)),
    ),
    ...certificates
      .filter(({ name, problem }) => !problem && signingSecrets(delivery).includes(name))
      .map(async ({ name }) => checkAttribute(name, await secrets.read(name))),
    ...checkSeals(delivery),
    ...delivery.profiles.map(({ name }) => hasPassword(services, 'sender', name)),
    ...delivery.servers.map(({ name }) => hasPassword(services, 'server', name)),
    ...servicesIn(delivery).map(([path, service]) =>
      runCheck(`the service ${path.join('.')}`, async () => {
        const status = await services.headStatus(service);
        if (BLOCKED_BY_GATEWAY.includes(status)) throw new PoststelleError(`it answers with HTTP ${status}`);
      }),
    ),
  ]);
}

async function matchWithKey({ config, secrets, kmsPublicKey }: DoctorServices, name: string): Promise<void> {
  const pem = await secrets.read(name);
  const inKms = deliveryOf(config).keyGroups.find(({ by, secret }) => by === 'kms' && secret === name);
  const privateKey = /-----BEGIN [A-Z ]*PRIVATE KEY-----.+PRIVATE KEY-----/s.exec(pem)?.[0];
  const source = inKms
    ? ({ key: await kmsPublicKey(inKms.name), format: 'der', type: 'spki' } as const)
    : privateKey;
  if (!source) throw new ConfigError('its secret holds no private key');
  if (!new X509Certificate(pem).publicKey.equals(createPublicKey(source)))
    throw new ConfigError(`it is not that of the key in ${inKms ? 'KMS' : 'its secret'}`);
}

/** A missing password is only a warning: a sender that only drops files needs none, nor does a server that sends no proofs. */
async function hasPassword({ secrets }: DoctorServices, caller: Caller, name: string): Promise<Check> {
  const command = `poststelle delivery password ${name}${caller === 'server' ? ' --server' : ''}`;
  const isSet = await secrets.readIfThere(passwordSecret(caller, name));
  const fault = isSet ? undefined : `there is none, so it cannot log in over HTTP; "${command}" makes one`;
  return checkResult(`the password of the ${caller} ${name}`, fault, 'warning');
}
