// What each exchange asks of AWS, counted on the steps' own clients.

import { expect, test } from 'vitest';
import { DAY } from '../../../functions/shared/time.js';
import { billing } from '../../faults/flows/billing.js';
import { delivery } from '../../faults/flows/delivery.js';
import { directory } from '../../faults/flows/directory.js';
import { lettersFlow } from '../../faults/flows/letters.js';
import { newWorld } from '../../faults/world.js';
import { onEmulator } from '../../support/emulator.js';

test.each([
  ['letters', 200, 'letter', () => lettersFlow(198)],
  ['directory', 3, 'file', () => directory],
  ['delivery', 2, 'request', () => delivery],
  ['billing', 3, 'file', () => billing],
])('%s', { timeout: 900_000 }, async (exchange, count, unit, flow) => {
  let world: Awaited<ReturnType<typeof newWorld>>;
  const playing = flow();
  await playing.play(
    await playing.open(async (setting) => (world = await newWorld(setting, {}, onEmulator))),
  );
  await world.pass(365 * DAY);
  expect(world.logged.filter(({ level }) => level === 'error')).toEqual([]);
  const sums = {};
  const add = (name, amount) => (sums[name] = (sums[name] ?? 0) + amount);
  // The sweep runs by the clock, however much comes in.
  for (const { name, input, invocation } of world.calls.filter((call) => !call.invocation.isSweep)) {
    add(name, 1);
    if (!invocation.isCounted) add('invocations', 1);
    invocation.isCounted = true;
    for (const { Keys = [] } of Object.values(input.RequestItems ?? {}))
      add('rows read in batches', Keys.length);
  }
  const shown = Object.entries(sums).map(([name, sum]) => `${name} ${(sum / count).toFixed(2)}`);
  console.log(`${exchange}, for each ${unit}: ${shown.sort().join(', ')}`);
  await world.close();
});
