import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { LocalExchange } from '../local-exchange.js';
import { stackPaths } from '../paths.js';
import { LOOPBACK } from '../ports.js';
import { timeStampAuthority } from '../stand-ins/time-stamp-authority.js';
import { providePrograms } from '../tools/programs.js';
import { localDeliverySettings, standInSetting } from './local-settings.js';
import { provideDelivery, selfSigned } from './provision.js';
import { deliveryStandIns } from './stand-ins/server.js';

declare module '../environment.js' {
  interface LocalEnvironment {
    /** `user` and `password` are those of the first profile. */
    delivery?:
      | (Record<'url' | 'proofUrl' | 'user' | 'password' | 'standInDir' | 'inboxDir', string> &
          Record<'signerCertificate' | 'recipientCertificate' | 'recipientKey', string> & {
            passwords: Record<'senders' | 'servers', Record<string, string>>;
          })
      | undefined;
  }
}

export const localDelivery: LocalExchange = {
  ports: ['standIns', 'timeStamping'],
  async settings(plan, { delivery }, { progress }) {
    if (!delivery) return {};
    // The stand-in service's certificate goes into the config, and so is made first.
    const { keys } = stackPaths(plan.folder);
    await providePrograms(['openssl'], progress);
    mkdirSync(keys, { recursive: true });
    await selfSigned(keys, 'service', '/C=AT/CN=Zustelldienst (stand-in)');
    return { delivery: localDeliverySettings(plan, delivery) };
  },

  start(plan, { delivery }) {
    if (delivery) deliveryStandIns(standInSetting(plan, delivery)).listen(plan.ports.standIns, LOOPBACK);
    if (delivery?.timeStamping)
      timeStampAuthority(join(stackPaths(plan.folder).standIns, 'time-stamping')).listen(
        plan.ports.timeStamping,
        LOOPBACK,
      );
    return [];
  },

  afterDeploy: async (plan, config, _env, progress) => ({
    delivery: await provideDelivery(plan, config, progress),
  }),
  addresses: ({ delivery }) => (delivery ? [['SOAP', delivery.url]] : []),
};
