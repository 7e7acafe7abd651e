import { expect, test } from 'vitest';
import { poststelle } from '../../../support/cli.js';
import { exampleWith } from '../../../support/example-config.js';
import { fileWith, folderWith } from '../../../support/files.js';
import { gnupg, onCurve } from '../../../support/programs.js';

const tools = gnupg();
const [ours, theirs] = ['ours', 'theirs'].map((name) => tools.newKey(name, onCurve('brainpoolP384r1')));
const REQUIRED = { letters: { procedures: { EHUG: { requireSignature: true } } } };

test('"letters check" holds a package to requireSignature', async () => {
  const settings = ['--config', fileWith(exampleWith(REQUIRED)), '--stage', 'test'];
  const check = async (signing, ...options) => {
    const pack = [
      'pack',
      '--sample',
      '1',
      '--key',
      ours.publicFile,
      '--out',
      folderWith(),
      '--json',
      ...signing,
    ];
    const { control } = (await poststelle(['letters', ...pack])).json();
    const { stdout, stderr } = await poststelle([
      'letters',
      'check',
      control,
      '--key',
      ours.secretFile,
      ...settings,
      ...options,
    ]);
    return stdout + stderr;
  };
  const partner = ['--partner-key', theirs.publicFile];
  expect(await check(['--sign', theirs.secretFile], ...partner)).toContain('status 0');
  expect(await check(['--sign', ours.secretFile], ...partner)).toMatch(
    /not a key of the partner's.*status 1/s,
  );
  expect(await check([], ...partner)).toMatch(/has no signature.*status 1/s);
  expect(await check([])).toContain('--partner-key is needed');
});
