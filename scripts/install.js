// Lets `npm test` and `npm run demo` work in a fresh clone, and after a pull that changed the lock file.
// With `--omit=dev` it leaves out the tools for tests, which are a third of the download.
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';

const WORKSHOP = '.local/install';
const options = process.argv.slice(2);

/** @param {string} file */
const changedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/**
 * The lock file, with each package's address. Without one, npm first fetches and parses the list of all its versions,
 * which takes as long as the install itself. npm puts the configured registry in the place of this host.
 */
function lockWithAddresses() {
  const lock = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  for (const [path, entry] of Object.entries(lock.packages)) {
    const name = entry.name ?? path.split('node_modules/').at(-1);
    if (entry.integrity)
      entry.resolved ??= `https://registry.npmjs.org/${name}/-/${name.split('/').at(-1)}-${entry.version}.tgz`;
  }
  return JSON.stringify(lock);
}

const isComplete = options.includes('--omit=dev') || existsSync('node_modules/vitest');
if (!isComplete || changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.log('Installing the npm packages, once …');
  mkdirSync(WORKSHOP, { recursive: true });
  for (const file of ['package.json', '.npmrc']) cpSync(file, `${WORKSHOP}/${file}`);
  writeFileSync(`${WORKSHOP}/package-lock.json`, lockWithAddresses());
  const quietly = ['--ignore-scripts', '--no-audit', '--no-fund'];
  const { status } = spawnSync('npm', ['ci', '--prefix', WORKSHOP, ...quietly, ...options], {
    stdio: 'inherit',
  });
  if (status === 0) {
    rmSync('node_modules', { recursive: true, force: true });
    renameSync(`${WORKSHOP}/node_modules`, 'node_modules');
  }
  rmSync(WORKSHOP, { recursive: true });
  process.exitCode = status ?? 1;
}
