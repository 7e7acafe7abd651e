// Clones of this repository, for benchmarks beside an earlier commit.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect } from 'vitest';
import { toolsFolder } from '../../localstack/paths.js';
import { run } from '../../localstack/run.js';
import { folderWith } from './files.js';

export const COMMITS = ['86a7195', 'HEAD'];

// With a folder of your own, the clones stay for the next run.
const FOLDER = process.env.POSTSTELLE_BENCH_CLONES ?? folderWith();

export const cloneOf = (commit) => join(FOLDER, commit);

/** A new user has none of this checkout's programs and settings, and each clone has its own caches for npm and pip. */
function environmentOf(commit) {
  const isOurs = (folder) => folder === join(toolsFolder(), 'bin') || folder.includes('node_modules');
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(POSTSTELLE_|VITEST|NODE_ENV|npm_(?!config_registry))/.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    PATH: process.env.PATH.split(delimiter)
      .filter((folder) => !isOurs(folder))
      .join(delimiter),
    npm_config_cache: join(FOLDER, `${commit}-caches/npm`),
    PIP_CACHE_DIR: join(FOLDER, `${commit}-caches/pip`),
  };
}

/** Runs a shell command, by default in the clone. Each line that it prints comes with the seconds since its start. */
export async function runIn(commit, command, cwd = cloneOf(commit)) {
  const start = performance.now();
  const seconds = () => (performance.now() - start) / 1000;
  const child = spawn('sh', ['-c', `exec 2>&1; ${command}`], { cwd, env: environmentOf(commit) });
  const lines = [];
  createInterface(child.stdout).on('line', (text) => lines.push({ text, seconds: seconds() }));
  const [status] = await once(child, 'close');
  expect(status, lines.map(({ text }) => text).join('\n')).toBe(0);
  return { lines, seconds: seconds() };
}

/** Clones anew, and empties the clone's caches. */
export async function freshClone(commit) {
  for (const folder of [cloneOf(commit), `${cloneOf(commit)}-caches`])
    rmSync(folder, { recursive: true, force: true });
  await run('git', ['clone', '--quiet', '.', cloneOf(commit)]);
  await run('git', ['checkout', '--quiet', commit], { cwd: cloneOf(commit) });
}

/** Makes sure of a clone in which the demo has run, so that all is installed. */
export async function usedClone(commit) {
  if (existsSync(join(cloneOf(commit), '.local/tools/python'))) return;
  await freshClone(commit);
  await runIn(commit, 'npm run demo');
}
