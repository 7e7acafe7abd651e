import { expect, test } from 'vitest';
import { lettersFlow } from '../../../faults/flows/letters.js';
import { writeUnitsOf } from '../../../support/write-units.js';

test('from its drop to its erasure, one more letter with its proof costs at most 135 write units', async () => {
  const total = async (count) =>
    Object.values((await writeUnitsOf(lettersFlow(count))).units).reduce((sum, some) => sum + some);
  expect(((await total(11)) - (await total(1))) / 10).toBeLessThanOrEqual(135);
});
