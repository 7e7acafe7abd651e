import type { Target } from '../../rules/targets.js';
import { type Directory, type DirectoryServices, schemaOf } from '../services.js';
import { ActiveDirectoryTarget } from './active-directory-target.js';

/** Connects to a directory that files are applied to. Its entries then read as the exchange schema has them. */
export async function openTarget(services: DirectoryServices, target: Target): Promise<Directory> {
  const server = await services.connect(target.server);
  return target.activeDirectory
    ? new ActiveDirectoryTarget(server, services.ledger, target.id, schemaOf(services))
    : server;
}
