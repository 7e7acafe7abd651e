import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { toolsFolder } from '../paths.js';

/** Runs `install` while no other process installs into this folder of .local/tools, since stacks and tests may start side by side. */
export async function withToolsLock(folder: string, install: () => Promise<void>): Promise<void> {
  mkdirSync(toolsFolder(), { recursive: true });
  const release = await lockfile.lock(join(toolsFolder(), folder), {
    realpath: false,
    retries: { forever: true, maxTimeout: 500, minTimeout: 100 },
  });
  await install().finally(release);
}
