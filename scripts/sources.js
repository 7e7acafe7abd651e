import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './fresh-build.js';

export const SOURCE_FOLDERS = ['bin', 'lib', 'functions', 'localstack'];

export function sourceFiles() {
  return SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.ts'))
      .map((file) => join(ROOT, folder, file)),
  ).sort();
}
