import { X509Certificate } from 'node:crypto';
import { accountName, type Mismatch } from '../../shared/config/fields.js';
import type { DeliveryConfig } from './schema.js';
import { servicesIn } from './services.js';

export function* deliveryMismatches(delivery: DeliveryConfig, production: boolean): Iterable<Mismatch> {
  const { keyGroups, profiles, servers, preferredServers, moaSs } = delivery;
  for (const [path, { url }] of servicesIn(delivery))
    if (production && new URL(url).protocol !== 'https:')
      yield { path: ['delivery', ...path, 'url'], message: 'must use https in production' };

  for (const { name, by, secret } of keyGroups) {
    const path = ['delivery', 'keyGroups', name];
    if (by === 'moa-ss' && !moaSs) yield { path, message: 'needs the section "moaSs"' };
    if (by !== 'moa-ss' && !secret) yield { path, message: 'needs "secret"' };
  }
  for (const { name, account = name, keyGroups: allowed, seal } of profiles) {
    const path = ['delivery', 'profiles', name];
    if (!accountName.safeParse(account).success)
      yield { path, message: 'is too short to name an SFTP account, so it needs "account"' };
    for (const group of allowed.filter((one) => !keyGroups.some((known) => known.name === one)))
      yield { path: [...path, 'keyGroups'], message: `${group} is not in delivery.keyGroups` };
    if (seal.keyGroup !== undefined && !allowed.includes(seal.keyGroup))
      yield {
        path: [...path, 'seal', 'keyGroup'],
        message: `${seal.keyGroup} is not in the profile's keyGroups`,
      };
  }
  yield* wrongWaysOut(delivery, production);
  for (const name of preferredServers.filter((one) => !servers.some((known) => known.name === one)))
    yield { path: ['delivery', 'preferredServers'], message: `${name} is not in delivery.servers` };
}

function* wrongWaysOut(
  { servers, profiles, zustellkopf }: DeliveryConfig,
  production: boolean,
): Iterable<Mismatch> {
  const hasOld = servers.some(({ protocol }) => protocol === 'zusemsg-1.4.1');
  if (hasOld && !zustellkopf) yield { path: ['delivery', 'zustellkopf'], message: 'is missing' };
  for (const { name, protocol, clientCertificate, proofTrust, dual } of servers) {
    const path = ['delivery', 'servers', name];
    if (production && protocol !== 'zusemsg-1.4.1' && !clientCertificate)
      yield { path, message: 'needs "clientCertificate" in production, since that is our login there' };
    for (const key of ['addressingUrl', 'statusUrl'] as const)
      if (production && dual[key]?.startsWith('http:'))
        yield { path: [...path, 'dual', key], message: 'must use https in production' };
    if (proofTrust && !isReadable(proofTrust))
      yield { path: [...path, 'proofTrust'], message: 'has a certificate that cannot be read' };
  }
  for (const { name, server, paper } of profiles) {
    const path = ['delivery', 'profiles', name];
    const named = servers.find((one) => one.name === server);
    if (server && (!named || named.protocol === 'zusemsg-1.4.1'))
      yield {
        path: [...path, 'server'],
        message: 'must be one of delivery.servers with the protocol zusemsg-2 or dual',
      };
    else if (paper && !(named ? [named] : servers).every(({ protocol }) => protocol === 'dual'))
      yield { path: [...path, 'paper'], message: 'needs a "server" with the protocol dual' };
  }
}

function isReadable(pem: string): boolean {
  try {
    return pem
      .split(/(?=-----BEGIN CERTIFICATE)/)
      .every((one) => !one.startsWith('-----BEGIN') || new X509Certificate(one));
  } catch {
    return false;
  }
}
