// Tests import the product's code as it is built in dist/, which Node loads itself. Vitest would transform each source
// again, and hand it to each worker one by one.
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Plugin } from 'vitest/config';
import { ROOT } from '../../scripts/fresh-build.js';
import { SOURCE_FOLDERS } from '../../scripts/sources.js';

export const builtCode: Plugin = {
  name: 'built code',
  enforce: 'pre',
  resolveId(specifier, importer) {
    if (!importer || !specifier.startsWith('.')) return undefined;
    const path = relative(ROOT, resolve(dirname(importer), specifier.replace(/\.ts$/, '.js')));
    return SOURCE_FOLDERS.includes(path.split(sep)[0]) ? join(ROOT, 'dist', path) : undefined;
  },
};
