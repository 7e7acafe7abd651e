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
const FLOWS = ['test/{faults,stored}/*.test.ts', 'test/functions/letters/steps/orders.test.ts'];

/** Files of test/support that run before each test file. */
const setUp = (...names) => ['after-file', ...names].map((name) => `test/support/${name}.ts`);

// The time-outs only end a test that hangs. No test measures time.
const common = { setupFiles: setUp(), testTimeout: 600_000, hookTimeout: 600_000 };
const slow = { ...common, fileParallelism: false, testTimeout: 900_000, hookTimeout: 900_000 };

/** For the projects of `npm test`, which package.json runs in two processes side by side. */
const quick = {
  ...common,
  // Importing the source anew for each file would take longer than most tests do.
  isolate: false,
  restoreMocks: true,
  unstubEnvs: true,
  execArgv: V8_FLAGS,
  // Most tests start other programs too, so more workers than cores would only make each of them slower.
  maxWorkers: availableParallelism(),
  // They follow the project `stack`.
  sequence: { groupOrder: 1 },
};

// Some end-to-end tests pause a stack's sweep or let its deadlines come, so no two may share one.
const STACKS = process.env.POSTSTELLE_TEST_STACK || process.env.POSTSTELLE_LOCALSTACK_ENDPOINT ? 1 : 2;
const globalSetup = 'test/support/setup-stack.ts';

const projects = {
  unit: { ...quick, include: UNIT, exclude: [ON_THE_EMULATOR] },
  // All that no other project has, which is mostly the exchanges' steps.
  steps: {
    ...quick,
    include: ['test/**/*.test.ts'],
    exclude: [...UNIT, ...FLOWS, CDK, ON_THE_EMULATOR, END_TO_END],
    setupFiles: setUp('cheap-scrypt'),
  },
  flows: {
    ...quick,
    include: FLOWS,
    exclude: [ON_THE_EMULATOR],
    setupFiles: setUp('cheap-scrypt', 'fresh-flows'),
  },
  stack: {
    ...quick,
    include: [END_TO_END],
    globalSetup,
    setupFiles: setUp('watch-log'),
    env: { POSTSTELLE_TEST_STACKS: String(STACKS) },
    // A test takes the stack with its worker's number. After another group, Vitest would give one number to two workers.
    maxWorkers: STACKS,
    sequence: { groupOrder: 0 },
  },
  emulator: {
    ...quick,
    include: [ON_THE_EMULATOR],
    globalSetup,
    setupFiles: setUp('cheap-scrypt', 'fresh-flows', 'pause-sweeps'),
  },
  // Apart, since a worker that has loaded the CDK is slow from then on to collect its garbage and to start programs.
  // The CDK's own check of templates takes seconds for each app, and only warns. `test:package` runs it, and cfn-lint.
  cdk: { ...quick, include: [CDK], env: { CDK_VALIDATION: 'false' } },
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
