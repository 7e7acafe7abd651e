#!/usr/bin/env node
import { runWithCodeCache } from './code-cache.js';
import { freshBuild } from './fresh-build.js';

await freshBuild();
if (process.argv[2] === 'config') runWithCodeCache(new URL('../dist/config-command.cjs', import.meta.url));
else {
  // Node's compile cache, which exists from Node 22 on, halves the time that a command takes to start.
  Reflect.get(process.getBuiltinModule('node:module'), 'enableCompileCache')?.();
  await import(new URL('../dist/bin/poststelle.js', import.meta.url).href);
}
