import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { overlay } from '../../functions/shared/config/overlay.js';
import { isolatedEnvironment } from '../../localstack/isolation.js';
import { run } from '../../localstack/run.js';
import { installPythonTool, programOf } from '../../localstack/tools/python.js';
import { prepare } from '../../localstack/up.js';
import { exampleWith } from '../support/example-config.js';
import { fileWith, folderWith } from '../support/files.js';
import { IN_A_LANDING_ZONE, IN_AN_ACCOUNT, WITH_CONSOLE } from '../support/stacks.js';

const CFN_LINT = {
  name: 'cfn-lint',
  folder: 'cfn-lint',
  requirements: resolve('test/package/requirements.txt'),
};
await installPythonTool(CFN_LINT, console.log);

// Nothing listens at this plan's endpoint, so there is no account to be found.
const env = isolatedEnvironment(await prepare({ folder: folderWith(), emulator: 'ministack' }));
const EXCHANGES = ['billing', 'core', 'delivery', 'directory', 'letters'];

// Two warnings: of a DependsOn that the CDK adds, and of the buckets' names in the output for the CLI.
const HARMLESS = ['W3005', 'W6001'];

test.each([
  ['the first stage', [], EXCHANGES],
  ['production', ['stage=production'], [...EXCHANGES, 'sftp']],
  [
    'production in a VPC and a landing zone, with the console',
    [
      'stage=production',
      `config=${fileWith(exampleWith([IN_AN_ACCOUNT, IN_A_LANDING_ZONE, WITH_CONSOLE].reduce(overlay)))}`,
    ],
    [...EXCHANGES, 'console', 'sftp'].sort(),
  ],
])('"npx cdk synth" makes %s with no account, and cfn-lint finds no error', async (_, context, parts) => {
  const output = folderWith();
  const options = context.flatMap((one) => ['--context', one]);
  await run(
    'npx',
    ['--no', '--', 'cdk', 'synth', '--no-notices', '--strict', '--output', output, ...options],
    { env },
  );

  const templates = readdirSync(output).filter((name) => name.endsWith('.template.json'));
  expect(templates.map((name) => /(\w+)\.template/.exec(name)[1])).toEqual(parts);
  const lint = [
    '--format',
    'json',
    '--non-zero-exit-code',
    'none',
    '--regions',
    'eu-central-1',
    '--template',
  ];
  const findings = JSON.parse(
    await run(programOf(CFN_LINT, 'cfn-lint'), [...lint, ...templates.map((name) => join(output, name))], {
      env,
    }),
  );
  expect(
    findings
      .filter(({ Rule }) => !HARMLESS.includes(Rule.Id))
      .map(({ Rule, Message }) => `${Rule.Id} ${Message}`),
  ).toEqual([]);
});
