import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { freshBuild } from './scripts/fresh-build.js';
import { builtCode } from './test/support/built-code.js';

const UNIT = [
  'test/*.test.ts',
  'test/functions/*.test.ts',
  'test/functions/shared/**/*.test.ts',
  'test/functions/*/{config,formats,rules}/**/*.test.ts',
];
const ON_THE_EMULATOR = 'test/**/*.aws.test.ts';
const END_TO_END = 'test/e2e/**/*.test.ts';
// A flow's servers are started when it is imported, and end with the test file.
const WITH_FLOWS = ['test/{faults,stored}/*.test.ts', 'test/functions/letters/steps/orders.test.ts'];

// The time-outs only end a test that hangs. No test measures time.
const common = { setupFiles: ['test/support/after-file.ts'], testTimeout: 600_000, hookTimeout: 600_000 };
const slow = { ...common, fileParallelism: false, testTimeout: 900_000, hookTimeout: 900_000 };

// Tests wait much for other programs, so there are more workers than cores.
const sideBySide = { ...common, maxWorkers: availableParallelism() + 1, sequence: { groupOrder: 1 } };

// Importing the source anew for each file would take longer than most of these tests do.
const sharingModules = {
  ...sideBySide,
  isolate: false,
  restoreMocks: true,
  unstubEnvs: true,
  // The CDK's own check of templates takes seconds for each app, and only warns. `test:package` runs it, and cfn-lint.
  env: { CDK_VALIDATION: 'false' },
};

// Some end-to-end tests pause a stack's sweep or let its deadlines come, so no two may share one.
// Each takes the stack with its worker's number. They run first: after another group, Vitest gives one number to two workers.
const STACKS = process.env.POSTSTELLE_TEST_STACK || process.env.POSTSTELLE_LOCALSTACK_ENDPOINT ? 1 : 2;
const globalSetup = 'test/support/setup-stack.ts';

const projects = {
  unit: { ...sharingModules, include: UNIT, exclude: [ON_THE_EMULATOR] },
  steps: {
    ...sharingModules,
    include: ['test/**/*.test.ts'],
    exclude: [...UNIT, ...WITH_FLOWS, ON_THE_EMULATOR, END_TO_END],
  },
  flows: { ...sideBySide, include: WITH_FLOWS, exclude: [ON_THE_EMULATOR] },
  emulator: {
    ...sideBySide,
    include: [ON_THE_EMULATOR],
    globalSetup,
    setupFiles: [...common.setupFiles, 'test/support/pause-sweeps.ts'],
  },
  stack: {
    ...common,
    isolate: false,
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

await freshBuild();

export default defineConfig({
  test: {
    globalSetup: 'test/support/setup-tools.ts',
    projects: Object.entries(projects).map(([name, test]) => ({
      plugins: [builtCode],
      test: { name, server: { deps: { external: [/\/dist\//] } }, ...test },
    })),
  },
});
