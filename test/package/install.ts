// As a new user would: in an empty folder, with npm and its registry.
import { cpSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { EMULATORS } from '../../localstack/emulators/index.js';
import { isolatedEnvironment } from '../../localstack/isolation.js';
import { stackPaths, toolsFolder } from '../../localstack/paths.js';
import { loopbackUrl } from '../../localstack/plan.js';
import { run, waitFor } from '../../localstack/run.js';
import { sshKeyPair } from '../../localstack/ssh-keys.js';
import { prepare } from '../../localstack/up.js';
import { folderWith } from '../support/files.js';

// A new user has none of the programs that this checkout has unpacked.
process.env.PATH = process.env.PATH.split(delimiter)
  .filter((folder) => folder !== join(toolsFolder(), 'bin'))
  .join(delimiter);

async function tarball() {
  const folder = folderWith();
  await run('npm', ['pack', '--pack-destination', folder]);
  return join(folder, readdirSync(folder)[0]);
}

/** With the files as they are now, committed or not. */
async function gitUrl() {
  const cwd = folderWith();
  const files = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0').filter((one) => one && existsSync(one))) cpSync(file, join(cwd, file));
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.org'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '--message', 'All']])
    await run('git', args, { cwd });
  return `git+file://${cwd}`;
}

async function emptyEmulator() {
  const plan = await prepare({ folder: folderWith(), emulator: 'ministack' });
  writeFileSync(stackPaths(plan.folder).sftpHostKey, sshKeyPair().privateKey);
  await EMULATORS.ministack.install(console.log);
  const emulator = EMULATORS.ministack.start(plan);
  onTestFinished(() => emulator.stop());
  await waitFor('emulator', () =>
    fetch(`${loopbackUrl(plan.ports.aws)}/_localstack/health`).catch(() => false),
  );
  return isolatedEnvironment(plan);
}

const OWN_APP = `import { readFileSync } from 'node:fs';
import { App, Tags } from 'aws-cdk-lib';
import { CoreStack, LettersStack, parseConfig } from 'poststelle';

const app = new App({ outdir: 'own.out' });
const [config] = parseConfig(readFileSync('poststelle.yaml', 'utf8'), 'poststelle.yaml');
const core = new CoreStack(app, config);
Tags.of(new LettersStack(app, core)).add('team', 'post');
const names: (string | undefined)[] = [
  config.letters?.procedures[0].name,
  config.directory?.exports[0].name,
  config.delivery?.profiles[0].name,
  config.billing?.types[0].name,
];
// @ts-expect-error: it has a type, and that is no string
const bucket: string = core.exchangeBucket;
console.log(app.synth().stacks.map((stack) => [stack.stackName, stack.tags.team]).join(' '));
`;

async function installedFrom(source) {
  const cwd = folderWith({ 'package.json': '{ "private": true }' });
  await run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', await source()], { cwd });
  return cwd;
}

describe("from npm pack's tarball", () => {
  let cwd = '';
  const npx = (args, env?) => run('npx', ['--no', '--', ...args.split(' ')], { cwd, env });

  beforeAll(async () => {
    cwd = await installedFrom(tarball);
  });

  // So all that the other tests show holds for it too.
  test('a git URL installs the very same files, commands and dependencies', async () => {
    const folders = [cwd, await installedFrom(gitUrl)].map((folder) => join(folder, 'node_modules'));
    // npm's own record names the source, and what node-gyp builds for a dependency names its folder.
    const excluded = ['--exclude=.package-lock.json', '--exclude=build'];
    expect(await run('diff', ['--recursive', '--brief', ...excluded, ...folders])).toBe('');
  });

  test('it carries its largest dependencies without the files that we never load, and npm still knows them', async () => {
    const carried = readdirSync(join(cwd, 'node_modules/poststelle/node_modules'), { recursive: true });
    expect(carried).toEqual(expect.arrayContaining(['openpgp/LICENSE', '@aws-sdk/client-s3/LICENSE']));
    expect(carried.filter((path) => /^openpgp.*\.map$|^@aws-sdk.*dist-types/.test(path))).toEqual([]);
    expect(await run('npm', ['ls', 'openpgp'], { cwd })).toContain('openpgp@');
  });

  test('the demo shows all four exchanges', async () => {
    const shown = await npx('poststelle demo');
    for (const words of [
      'status 22',
      'The same bytes are now at',
      'Signature: valid',
      'its size and MD5 agree',
    ])
      expect(shown).toContain(words);
  });

  test("it has LocalStack's plug-in whole", async () => {
    const plugin = 'localstack/emulators/localstack-plugin';
    expect(await run('diff', ['--recursive', plugin, join(cwd, 'node_modules/poststelle', plugin)])).toBe('');
  });

  test('init gives a project that "cdk deploy" takes, and the CLI then finds', async () => {
    const env = await emptyEmulator();
    await npx('poststelle init');
    await npx('cdk bootstrap --no-notices', env);
    await npx('cdk deploy --all --no-notices --require-approval=never', env);

    const balances = JSON.parse(await npx('poststelle balance --stage test --json', env));
    expect(balances.map(({ exchange }) => exchange)).toEqual(['letters', 'directory', 'delivery', 'billing']);
  });

  test("the stacks go into someone's own app, with types", async () => {
    writeFileSync(join(cwd, 'own.mts'), OWN_APP);
    const types = ['--typeRoots', resolve('node_modules/@types'), '--types', 'node'];
    await run(resolve('node_modules/.bin/tsc'), ['--strict', '--module', 'nodenext', ...types, 'own.mts'], {
      cwd,
    });

    expect(await run(process.execPath, ['own.mjs'], { cwd })).toBe(
      'poststelle-test-core, poststelle-test-letters,post\n',
    );
  });
});
