import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { poststelle } from '../support/cli.js';
import { folderWith } from '../support/files.js';

const EXAMPLE = readFileSync('poststelle.yaml', 'utf8');

// With an input, the command gets a process of its own, and so goes through the launcher to the bundle.
test.each([
  ['the example', 'check', EXAMPLE, 0],
  ['a file in UTF-16', 'check --json', Buffer.from(`\uFEFF${EXAMPLE}`, 'utf16le'), 0],
  ['a file in ANSI', 'check', Buffer.from('name: Müller\n', 'latin1'), 1],
  ['garbled text', 'check', 'name: MÃ¼ller\n', 1],
  ['wrong settings', 'check', 'mail: { from: nobody }\ntimeZone: Wien\n', 1],
  ['the schema', 'schema', '', 0],
  ['help', '--help', '', 0],
  ['wrong usage', 'nonsense', '', 2],
])('the bundle of "config" answers as its sources do: %s', async (_, words, content, code) => {
  const [args, cwd] = [['config', ...words.split(' ')], folderWith({ 'poststelle.yaml': content })];
  const { stdout, stderr } = await poststelle(args, { cwd });

  expect(stdout + stderr).not.toBe('');
  expect(await poststelle(args, { cwd, input: '' })).toMatchObject({ code, stdout, stderr });
});

// The test of what offline commands load watches imports, and so cannot look into the bundle.
test('the bundle of "config" has neither the CDK nor the AWS SDK', () => {
  const bundle = readFileSync('dist/config-command.cjs', 'utf8');
  expect(bundle).toContain('node_modules/yaml/');
  expect(bundle).not.toMatch(/@aws-sdk|aws-cdk|["/]constructs["/]/);
});
