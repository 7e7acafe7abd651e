// Our tarball carries `bundleDependencies`, so that an install gets only the files that we load. They stay whole
// packages to `npm ls` and `npm audit`, with their licences.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from './build.js';
import { ROOT } from './fresh-build.js';

const PACKAGES = join(ROOT, 'node_modules');

/** The rest of each is builds for browsers, source maps and examples. */
const LOADED = {
  '@embedpdf/pdfium': ['dist/index.js', 'dist/index.cjs', 'dist/**/*.d.ts', 'dist/pdfium.wasm'],
  '@expo-google-fonts/arimo': ['400Regular/*.ttf', '700Bold/*.ttf'],
  '@zip.js/zip.js': ['index.js', 'index.d.ts', 'lib'],
  'bwip-js': ['dist/bwip-js-gen.*', 'dist/bwipp.mjs'],
  jschardet: ['build'],
  openpgp: ['dist/node/openpgp.mjs', 'dist/types'],
};

/** Node loads the one build of the AWS SDK, and esbuild the other. The rest is types, which no export of ours needs. */
const OF_THE_AWS_SDK = ['dist-cjs', 'dist-es'];

/** npm packs a bundled package by the `files` of its own manifest. @param {string} name @param {string[]} files */
function packOnly(name, files) {
  const manifest = join(PACKAGES, name, 'package.json');
  const changed = { ...JSON.parse(readFileSync(manifest, 'utf8')), files: [...files, 'LICENSE*', 'NOTICE*'] };
  // Replacing the file changes its folder. Otherwise npm would trust its own record of the package, which has no `files`.
  replaceFile(manifest, JSON.stringify(changed, null, 2));
}

export function chooseFilesToPack() {
  for (const [name, files] of Object.entries(LOADED)) packOnly(name, files);
  for (const scope of ['@aws-sdk', '@smithy'])
    for (const name of readdirSync(join(PACKAGES, scope))) packOnly(`${scope}/${name}`, OF_THE_AWS_SDK);
}
