import { join } from 'node:path';
import type { DeliveryConfig } from '../../functions/delivery/config/schema.js';
import { stackPaths } from '../paths.js';
import { apiUrl, ownHost, type Plan } from '../plan.js';
import { LOOPBACK } from '../ports.js';
import type { System } from './stand-ins/server.js';
import type { Setting } from './stand-ins/stand-in.js';

export function standInSetting(plan: Plan, { servers }: DeliveryConfig): Setting {
  const { keys, standIns } = stackPaths(plan.folder);
  return {
    folder: standIns,
    server: servers[0]?.name ?? '',
    recipientCertificate: join(keys, 'recipient.pem'),
    signerKey: join(keys, 'signer.key'),
  };
}

/** What is laid over the user's settings, so that every outside system is a stand-in. */
export function localDeliverySettings(
  plan: Plan,
  { szr, moaSs, timeStamping, servers, profiles }: DeliveryConfig,
): object {
  const standIn = (system: System) => ({
    url: `http://${ownHost(plan)}:${plan.ports.standIns}/${system}`,
    trust: undefined,
    clientCertificate: undefined,
  });
  const referenceHosts = [...new Set([LOOPBACK, ownHost(plan)])].map((host) => `${host}:*`);
  return {
    endpoint: { domain: undefined, webAclArn: undefined, url: apiUrl(plan) },
    zustellkopf: standIn('zustellkopf'),
    szr: szr && standIn('szr'),
    moaSs: moaSs && standIn('moa-ss'),
    timeStamping: timeStamping && {
      url: `http://${ownHost(plan)}:${plan.ports.timeStamping}/`,
      trust: undefined,
      clientCertificate: undefined,
    },
    servers: Object.fromEntries(servers.map(({ name }) => [name, standIn('delivery-server')])),
    profiles: Object.fromEntries(
      profiles.map(({ name, notify }) => [
        name,
        { referenceHosts, notify: { soap: notify.soap && standIn('application') } },
      ]),
    ),
  };
}
