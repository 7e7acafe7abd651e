// More paused work than one sweep takes, through the deployed sweep and `poststelle sweep`.
import { expect, test } from 'vitest';
import { Deployment } from '../../../functions/shared/adapters/deployment.js';
import { DynamoLedger } from '../../../functions/shared/adapters/dynamo-ledger.js';
import { rowsOf } from '../../../functions/shared/adapters/ledger-rows.js';
import { expiryOf } from '../../../functions/shared/retention/expiry.js';
import { ITEMS_PER_SWEEP } from '../../../functions/shared/work/sweep-items.js';
import { putRows } from '../../support/emulator.js';
import { linesLoggedSince } from '../../support/function-logs.js';
import { deployed } from '../../support/functions.js';
import { cli, config } from '../../support/stack.js';

const COUNT = ITEMS_PER_SWEEP + 1000;

test(`${COUNT} paused items`, { timeout: 3_600_000 }, async () => {
  const { table } = await new Deployment(config).resources('billing');
  const run = async (...args) => expect(await cli(args)).toMatchObject({ code: 0 });
  const start = Date.now();
  const { FunctionName, LoggingConfig } = await deployed('billing', 'purge');
  const messages = async () =>
    (await linesLoggedSince(start, LoggingConfig?.LogGroup ?? `/aws/lambda/${FunctionName}`)).filter((line) =>
      line.startsWith('REPORT'),
    ).length;

  await run('pause', 'billing', '--reason', 'a weekend');
  const changes = Array.from({ length: COUNT }, (_, index) => {
    const change = expiryOf({ now: () => new Date() }, `backlog-${start}-${index}`, {}, 0);
    return { ...change, item: { ...change.item, partners: ['somebody'] } };
  });
  await putRows(
    table,
    JSON.parse(JSON.stringify(changes.flatMap((change) => rowsOf(change, {})).map(({ Item }) => Item))),
  );
  for (const _ of [1, 2, 3]) await run('sweep', 'billing', '--timeout', '1800');
  const whilePaused = await messages();

  await run('resume', 'billing', '--reason', 'Monday');
  await run('sweep', 'billing', '--timeout', '1800');
  const items = await new DynamoLedger(table, 'test').getMany(changes.map(({ item }) => item.id));
  expect(items.filter(({ state }) => state === 'deleted')).toHaveLength(COUNT);
  const inAll = await messages();
  console.log(`${COUNT} items: ${whilePaused} messages while paused, and ${inAll} in all`);
  expect(inAll).toBeGreaterThanOrEqual(COUNT);
  expect(inAll).toBeLessThanOrEqual(2 * COUNT);
});
