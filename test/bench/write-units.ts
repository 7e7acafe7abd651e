// What each exchange writes to DynamoDB, from the drop to the erasure.

import { test } from 'vitest';
import { billing } from '../faults/flows/billing.js';
import { delivery } from '../faults/flows/delivery.js';
import { directory } from '../faults/flows/directory.js';
import { lettersFlow } from '../faults/flows/letters.js';
import { writeUnitsOf } from '../support/write-units.js';

test.each([
  ['letter', 1000, () => lettersFlow(998)],
  ['LDIF file', 3, () => directory],
  ['delivery', 2, () => delivery],
  ['file of bills', 3, () => billing],
])('%s', async (unit, count, flow) => {
  const { units, transactions, bytes } = await writeUnitsOf(flow());
  const all = Object.values(units).reduce((sum, some) => sum + some);
  const shown = Object.entries({ ...units, 'in all': all, transactions, bytes }).map(
    ([name, sum]) => `${name} ${(sum / count).toFixed(1)}`,
  );
  console.log(`For each ${unit}: ${shown.join(', ')}`);
});
