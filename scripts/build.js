// Makes dist/ from the sources of a checkout.
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import * as esbuild from 'esbuild';
import { bundleCommand } from './bundle-command.js';
import { CODE_CACHE } from './code-cache.js';
import { BUNDLED_COMMANDS, ROOT, STAMP, stampOf } from './fresh-build.js';
import { SOURCE_FOLDERS, sourceFiles } from './sources.js';

const DIST = join(ROOT, 'dist');
// The bundles also have code from packages, and these scripts shape them.
const OTHER_INPUTS = [
  'node_modules/.package-lock.json',
  'scripts/build.js',
  'scripts/bundle-command.js',
  'scripts/fresh-build.js',
];

/** @param {string} folder @returns {string[]} */
function foldersFrom(folder) {
  const inner = readdirSync(join(ROOT, folder), { withFileTypes: true }).filter((one) => one.isDirectory());
  return [folder, ...inner.flatMap(({ name }) => foldersFrom(join(folder, name)))];
}

/** Another command may be loading this file right now, so it is swapped in whole. @param {string} path @param {string | Uint8Array} contents */
export function replaceFile(path, contents) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, contents);
  renameSync(`${path}.${process.pid}`, path);
}

export async function build() {
  // The stamp is taken first, so that a change during the build leads to another.
  const folders = stampOf(SOURCE_FOLDERS.flatMap(foldersFrom));
  const sources = sourceFiles();
  const files = stampOf([...sources.map((file) => relative(ROOT, file)), ...OTHER_INPUTS]);

  const [{ outputFiles }] = await Promise.all([
    esbuild.build({
      entryPoints: sources,
      outbase: ROOT,
      outdir: DIST,
      format: 'esm',
      target: 'node20.19',
      write: false,
    }),
    ...BUNDLED_COMMANDS.map(async ({ module, bundle }) =>
      replaceFile(join(ROOT, bundle), await bundleCommand(module)),
    ),
  ]);
  for (const { path, contents } of outputFiles) replaceFile(path, contents);
  rmSync(CODE_CACHE, { recursive: true, force: true });

  // The code and the declarations of a source that has moved would otherwise end up in the package.
  const built = new Set(outputFiles.map((file) => file.path));
  for (const name of readdirSync(DIST, { recursive: true, encoding: 'utf8' }))
    if (/\.(js|d\.ts)$/.test(name) && !built.has(join(DIST, name.replace(/\.d\.ts$/, '.js'))))
      rmSync(join(DIST, name), { force: true });
  replaceFile(STAMP, `${folders}\n${files}`);
}
