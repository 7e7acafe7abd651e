// Bundles one of `BUNDLED_COMMANDS` with the packages that it imports.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from './fresh-build.js';

/** Modules that are slow to load, and that a command imports but may never call. */
const ON_FIRST_USE = /^(jschardet|iconv-lite|node:(child_process|crypto|v8|zlib|stream.*))$/;

/** @param {string} module @returns {import('esbuild').Plugin} */
const leaveOutAllBut = (module) => ({
  name: 'leave out the rest',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: ON_FIRST_USE }, ({ path, namespace }) =>
      namespace === 'lazy' ? { path, external: true } : { path, namespace: 'lazy' },
    );
    onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `module.exports = Object.create(new Proxy({}, { get: (_, name) => require('${path}')[name] }));`,
    }));
    // The other commands and the exchanges' steps are imported on demand.
    onResolve({ filter: /^\./ }, ({ kind, path }) =>
      kind === 'dynamic-import' && path !== module ? { external: true } : undefined,
    );
  },
});

/** The licences of the packages that `inputs` are from, as a comment. @param {string[]} inputs */
function licences(inputs) {
  const packages = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const texts = [...packages].sort().flatMap((folder) =>
    readdirSync(join(ROOT, folder))
      .filter((name) => /^licen[cs]e/i.test(name))
      .map(
        (name) =>
          `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(join(ROOT, folder, name), 'utf8')}`,
      ),
  );
  return texts.join('\n').replace(/^/gm, '// ');
}

/** @param {string} module */
export async function bundleCommand(module) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['bin/bundled-command.ts'],
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    define: { 'import.meta.url': 'moduleUrl' },
    minifyWhitespace: true,
    lineLimit: 200,
    plugins: [leaveOutAllBut(module)],
    metafile: true,
    write: false,
  });
  return `${outputFiles[0]?.text}${licences(Object.keys(metafile.inputs))}\n`;
}
