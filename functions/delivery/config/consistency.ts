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
  for (const name of preferredServers.filter((one) => !servers.some((known) => known.name === one)))
    yield { path: ['delivery', 'preferredServers'], message: `${name} is not in delivery.servers` };
}
