// Each command waits for this file. An import of a built-in module would load all that Node loads lazily in it.
const { existsSync, readFileSync, statSync } = process.getBuiltinModule('node:fs');
const { fileURLToPath } = process.getBuiltinModule('node:url');

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const STAMP = `${ROOT}dist/.sources`;

/** The commands whose start is much of their time, each with its module. Each is bundled into one file. */
export const BUNDLED_COMMANDS = [
  { words: ['config'], module: './config.js', bundle: 'dist/config.cjs' },
  { words: ['billing', 'convert'], module: './convert.js', bundle: 'dist/billing-convert.cjs' },
];

/**
 * A line for each file and folder, which changes when that does. It uses the ctime, since reading all sources would slow
 * each start, and tools can set the mtime. A folder's changes when a file comes or goes.
 * @param {string[]} paths
 */
export function stampOf(paths) {
  const lines = paths.map((path) => {
    const found = statSync(ROOT + path, { throwIfNoEntry: false });
    return `${path}\t${found?.ctimeMs} ${found?.size}`;
  });
  return lines.join('\n');
}

/** In a checkout, brings dist/ in step with the sources. An installed package has no sources. */
export async function freshBuild() {
  if (!existsSync(`${ROOT}bin`)) return;
  const stamp = existsSync(STAMP) ? readFileSync(STAMP, 'utf8') : '';
  if (stamp !== stampOf(stamp.replace(/\t.*/g, '').split('\n'))) await (await import('./build.js')).build();
}
