import { resolve } from 'node:path';
import { stopStack } from '../../localstack/down.js';
import { emulatorName } from '../../localstack/plan.js';
import { startStack } from '../../localstack/up.js';

// With a folder of your own, the stack stays up for the next run, and with it the code that was deployed.
const KEPT = process.env.POSTSTELLE_TEST_STACK;

const folderOf = (number) => resolve(KEPT ?? `.local/test-${number}`);

/** A project that asks for several stacks has one for each worker. */
export const STACK_FOLDER = folderOf(process.env.POSTSTELLE_TEST_STACKS ? process.env.VITEST_POOL_ID : 1);

export default async function setup({ config }) {
  const folders = Array.from({ length: config.env?.POSTSTELLE_TEST_STACKS ?? 1 }, (_, index) =>
    folderOf(index + 1),
  );
  for (const folder of folders)
    await startStack({
      folder,
      configFile: 'test/e2e/poststelle.yaml',
      emulator: emulatorName.parse(process.env.POSTSTELLE_EMULATOR ?? 'ministack'),
      localstackEndpoint: process.env.POSTSTELLE_LOCALSTACK_ENDPOINT,
      stay: Boolean(KEPT),
      progress: console.log,
    });
  return () => KEPT ?? Promise.all(folders.map(stopStack));
}
