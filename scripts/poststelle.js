#!/usr/bin/env node
import { runWithCodeCache } from './code-cache.js';
import { BUNDLED_COMMANDS, freshBuild } from './fresh-build.js';

await freshBuild();
const bundled = BUNDLED_COMMANDS.find(({ words }) =>
  words.every((word, index) => process.argv[2 + index] === word),
);
if (bundled) runWithCodeCache(new URL(`../${bundled.bundle}`, import.meta.url));
else {
  // Node's compile cache, which exists from Node 22 on, halves the time that a command takes to start.
  Reflect.get(process.getBuiltinModule('node:module'), 'enableCompileCache')?.();
  await import(new URL('../dist/bin/poststelle.js', import.meta.url).href);
}
