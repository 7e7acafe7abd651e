import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DeliveryConfig, Server } from '../../functions/delivery/config/schema.js';
import { needsZustellkopf } from '../../functions/delivery/rules/way-out.js';
import { stackPaths } from '../paths.js';
import { apiUrl, ownHost, type Plan } from '../plan.js';
import { LOOPBACK } from '../ports.js';
import type { System } from './stand-ins/server.js';
import type { Setting } from './stand-ins/stand-in.js';

export function standInSetting(plan: Plan, { servers }: DeliveryConfig): Setting {
  const { keys, standIns } = stackPaths(plan.folder);
  return {
    folder: standIns,
    server: servers.find(needsZustellkopf)?.name ?? '',
    recipientCertificate: join(keys, 'recipient.pem'),
    signerKey: join(keys, 'signer.key'),
    serviceKey: join(keys, 'service.key'),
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
  const serverAs = (server: Server) => ({
    ...standIn(
      (
        {
          'zusemsg-1.4.1': 'delivery-server',
          'zusemsg-2': 'delivery-service',
          dual: 'dual-provider',
        } as const
      )[server.protocol],
    ),
    // The stand-in for ZUSEMSG 1.4.1 signs nothing.
    proofTrust: needsZustellkopf(server)
      ? undefined
      : readFileSync(join(stackPaths(plan.folder).keys, 'service.pem'), 'utf8'),
    proofSigners: [],
    dual: { addressingUrl: undefined, statusUrl: undefined },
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
    servers: Object.fromEntries(servers.map((server) => [server.name, serverAs(server)])),
    profiles: Object.fromEntries(
      profiles.map(({ name, notify }) => [
        name,
        { referenceHosts, notify: { soap: notify.soap && standIn('application') } },
      ]),
    ),
  };
}
