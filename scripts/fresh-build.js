import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
const DIST = join(ROOT, 'dist');
const STAMP = join(DIST, '.sources');

/** @param {string} folder @param {string} suffix */
function filesBelow(folder, suffix) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith(suffix))
    .map((file) => join(folder, file));
}

export function sourceFiles() {
  return ['bin', 'lib', 'functions', 'localstack']
    .flatMap((folder) => filesBelow(join(ROOT, folder), '.ts'))
    .sort();
}

/** In a checkout, brings dist/ in step with the sources. An installed package has no sources. */
export async function freshBuild() {
  if (!existsSync(join(ROOT, 'bin'))) return;
  const sources = sourceFiles();
  const hash = createHash('sha256');
  // The stamp uses each file's ctime, since reading all sources would slow each start, and tools can set the mtime.
  for (const file of sources) {
    const { ctimeMs, size } = statSync(file);
    hash.update(`${file} ${ctimeMs} ${size}\n`);
  }
  const stamp = hash.digest('hex');
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === stamp) return;

  const { build } = await import('esbuild');
  const { outputFiles } = await build({
    entryPoints: sources,
    outbase: ROOT,
    outdir: DIST,
    format: 'esm',
    target: 'node20.19',
    write: false,
  });
  for (const { path, contents } of outputFiles) {
    // Another command may be loading this file right now, so it is swapped in whole.
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.${process.pid}`, contents);
    renameSync(`${path}.${process.pid}`, path);
  }
  const built = new Set(outputFiles.map((file) => file.path));
  for (const file of filesBelow(DIST, '.js')) if (!built.has(file)) rmSync(file, { force: true });
  // The declarations of a source that has moved would otherwise end up in the package.
  for (const file of filesBelow(DIST, '.d.ts'))
    if (!built.has(file.replace(/\.d\.ts$/, '.js'))) rmSync(file, { force: true });
  writeFileSync(STAMP, stamp);
}
