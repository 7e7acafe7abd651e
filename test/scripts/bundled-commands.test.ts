import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sampleBill } from '../../localstack/billing/sample-bills.js';
import { BUNDLED_COMMANDS } from '../../scripts/fresh-build.js';
import { poststelle } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { infoZip } from '../support/programs.js';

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

const BILL = sampleBill(3).toString('latin1');

test.each([
  ['a file in ANSI', Buffer.from(BILL, 'latin1'), 0],
  ['a file in UTF-8, with quoted cells', BILL.replace(/[^;\r\n]+/g, '"$&"'), 0],
  ['a file in UTF-16, with tabs', Buffer.from(`\uFEFF${BILL.replaceAll(';', '\t')}`, 'utf16le'), 0],
  ['garbled text', Buffer.from(BILL).toString('latin1'), 1],
  ['an impossible day', BILL.replace('15.02.2027', '30.02.2027'), 1],
  ['a ZIP', infoZip({ 'a.csv': BILL }), 1],
])('the bundle of "billing convert" answers as its sources do: %s', async (_, content, code) => {
  const [args, cwd] = [['billing', 'convert', 'a.csv', '--type', 'mu'], folderWith({ 'a.csv': content })];
  const { stdout, stderr } = await poststelle(args, { cwd });

  expect(stdout + stderr).not.toBe('');
  expect(await poststelle(args, { cwd, input: '' })).toMatchObject({ code, stdout, stderr });
});

// The test of what offline commands load watches imports, and so cannot look into a bundle.
test.each(BUNDLED_COMMANDS)('$bundle has neither the CDK nor the AWS SDK', ({ bundle }) => {
  const code = readFileSync(bundle, 'utf8');
  expect(code).toContain('node_modules/yaml/');
  expect(code).not.toMatch(/@aws-sdk|aws-cdk|["/]constructs["/]/);
});
