import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import { freshBuild } from './scripts/fresh-build.js';
import { builtCode } from './test/support/built-code.js';
import { V8_FLAGS } from './test/support/v8-flags.js';

const UNIT = [
  'test/*.test.ts',
  'test/functions/*.test.ts',
  'test/functions/shared/**/*.test.ts',
  'test/functions/*/{config,formats,rules}/**/*.test.ts',
];
const ON_THE_EMULATOR = 'test/**/*.aws.test.ts';
const END_TO_END = 'test/e2e/**/*.test.ts';
const CDK = 'test/lib/*.test.ts';
const WITH_FLOWS = ['test/{faults,stored}/*.test.ts', 'test/functions/letters/steps/orders.test.ts'];

// The time-outs only end a test that hangs. No test measures time.
const common = { setupFiles: ['test/support/after-file.ts'], testTimeout: 600_000, hookTimeout: 600_000 };
const slow = { ...common, fileParallelism: false, testTimeout: 900_000, hookTimeout: 900_000 };

// Importing the source anew for each file would take longer than most tests do.
const sharingModules = { ...common, isolate: false, execArgv: V8_FLAGS };

// Most tests start other programs too, so more workers than cores would only make each of them slower.
const sideBySide = {
  ...sharingModules,
  maxWorkers: availableParallelism(),
  sequence: { groupOrder: 1 },
  restoreMocks: true,
  unstubEnvs: true,
};
const withSteps = { ...sideBySide, setupFiles: [...common.setupFiles, 'test/support/cheap-scrypt.ts'] };
const withFlows = { ...withSteps, setupFiles: [...withSteps.setupFiles, 'test/support/fresh-flows.ts'] };

// Some end-to-end tests pause a stack's sweep or let its deadlines come, so no two may share one.
// Each takes the stack with its worker's number. They run first: after another group, Vitest gives one number to two workers.
const STACKS = process.env.POSTSTELLE_TEST_STACK || process.env.POSTSTELLE_LOCALSTACK_ENDPOINT ? 1 : 2;
const globalSetup = 'test/support/setup-stack.ts';

const projects = {
  unit: { ...sideBySide, include: UNIT, exclude: [ON_THE_EMULATOR] },
  steps: {
    ...withSteps,
    include: ['test/**/*.test.ts'],
    exclude: [...UNIT, ...WITH_FLOWS, CDK, ON_THE_EMULATOR, END_TO_END],
  },
  flows: { ...withFlows, include: WITH_FLOWS, exclude: [ON_THE_EMULATOR] },
  // Apart, since a worker that has loaded the CDK is slow from then on to collect its garbage and to start programs.
  // The CDK's own check of templates takes seconds for each app, and only warns. `test:package` runs it, and cfn-lint.
  cdk: { ...sideBySide, include: [CDK], env: { CDK_VALIDATION: 'false' } },
  emulator: {
    ...withFlows,
    include: [ON_THE_EMULATOR],
    globalSetup,
    setupFiles: [...withFlows.setupFiles, 'test/support/pause-sweeps.ts'],
  },
  stack: {
    ...sharingModules,
    include: [END_TO_END],
    globalSetup,
    setupFiles: [...common.setupFiles, 'test/support/watch-log.ts'],
    env: { POSTSTELLE_TEST_STACKS: String(STACKS) },
    maxWorkers: STACKS,
  },
  samba: { ...slow, include: ['test/samba/*.ts'] },
  dss: { ...slow, include: ['test/dss/*.ts'] },
  limits: { ...slow, include: ['test/limits/*.ts'] },
  package: { ...slow, fileParallelism: true, maxWorkers: 2, include: ['test/package/*.ts'] },
  dump: { ...common, include: ['test/stored/dump*.ts'] },
  bench: { ...slow, include: ['test/bench/*.ts'] },
  'bench-stack': { ...slow, include: ['test/bench/stack/*.ts'], globalSetup },
};

/** Each balance and seal after the volume test would read its 1,000 letters, so no file follows it on its stack. */
class VolumeLast extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => Number(moduleId.endsWith('letters-volume.test.ts'));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

await freshBuild();

export default defineConfig({
  test: {
    globalSetup: 'test/support/setup-tools.ts',
    sequence: { sequencer: VolumeLast },
    projects: Object.entries(projects).map(([name, test]) => ({
      plugins: [builtCode],
      test: { name, server: { deps: { external: [/\/dist\//] } }, ...test },
    })),
  },
});
