// npm runs this before it packs, and when it installs from git.
import { execFileSync } from 'node:child_process';
import { freshBuild } from './fresh-build.js';
import { chooseFilesToPack } from './packed-dependencies.js';

await freshBuild();
// It also does for "npx poststelle" in a checkout. That needs no declarations, and after the demo's install there is no tsc.
if (process.env.npm_command !== 'exec') {
  execFileSync('tsc -p tsconfig.types.json', { shell: true, stdio: 'inherit' });
  chooseFilesToPack();
}
