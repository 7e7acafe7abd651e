import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../support/files.js';

test('the launcher never runs a stale build', () => {
  const root = folderWith({
    'package.json': '{ "type": "module" }',
    'bin/poststelle.ts': 'console.log(1 as number);',
    'bin/bundled-command.ts': 'console.log(10 as number);',
    'lib/old.ts': '',
  });
  for (const folder of ['functions', 'localstack']) mkdirSync(join(root, folder));
  cpSync('scripts', join(root, 'scripts'), { recursive: true });
  symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
  const launch = (...args) =>
    execFileSync(process.execPath, [join(root, 'scripts/poststelle.js'), ...args], {
      encoding: 'utf8',
      env: { NO_COLOR: '1' },
    });
  expect([launch(), launch('config'), launch('config')]).toEqual(['1\n', '10\n', '10\n']);

  writeFileSync(join(root, 'bin/poststelle.ts'), 'console.log(2 as number);');
  rmSync(join(root, 'lib/old.ts'));

  expect([launch(), existsSync(join(root, 'dist/lib/old.js'))]).toEqual(['2\n', false]);

  // V8 would take the old bytecode for new code of the same length.
  writeFileSync(join(root, 'bin/bundled-command.ts'), 'console.log(20 as number);');
  expect(launch('config')).toBe('20\n');

  mkdirSync(join(root, 'lib/inner'));
  launch();
  writeFileSync(join(root, 'lib/inner/new.ts'), '');
  launch();
  expect(existsSync(join(root, 'dist/lib/inner/new.js'))).toBe(true);
});
