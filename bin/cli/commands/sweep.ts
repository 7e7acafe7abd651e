import { exchangesOf } from '../../../functions/exchanges.js';
import { counted } from '../../../functions/shared/text.js';
import { instant, positiveNumber } from '../arguments.js';
import { openDeployment } from '../clients.js';
import { command } from '../command.js';
import { waitUntilIdle } from '../idle-queues.js';
import { config, json, stage } from '../options.js';
import { type JsonOption, report, UsageError } from '../output.js';
import { enterStage, type StageOptions } from '../stage.js';

export const commands = [
  command(
    'sweep [exchange]',
    'enqueue all due work now, and wait until the queues are idle',
    stage,
    config,
    json,
  )
    .option('--as-of <time>', 'treat the deadlines up to then as come; refused in production', instant)
    .option('--timeout <seconds>', 'how long to wait', positiveNumber, 300)
    .action(sweep),
];

async function sweep(
  only: string | undefined,
  options: StageOptions & JsonOption & { asOf?: string; timeout: number },
): Promise<void> {
  const config = await enterStage(options);
  if (options.asOf && config.production) throw new UsageError('--as-of is refused in production');
  const exchanges = exchangesOf(config).filter(({ name }) => name === (only ?? name));
  if (only && exchanges.length === 0)
    throw new UsageError(`the stage ${config.stage} has no exchange ${only}`);
  const deployment = await openDeployment(config);
  const results = await Promise.all(
    exchanges.map(async ({ name: exchange }) => {
      const total = { exchange, inboxes: 0, items: 0 };
      // One run of the function is bounded, and passes over the items that wait in a queue.
      for (;;) {
        const { inboxes, items, hasMore } = await deployment.sweep(exchange, { asOf: options.asOf });
        total.inboxes = Math.max(total.inboxes, inboxes);
        total.items += items;
        await waitUntilIdle(deployment, exchange, options.timeout);
        if (!hasMore) return total;
      }
    }),
  );
  const lines = results.map(
    ({ exchange, inboxes, items }) =>
      `${exchange}: ${counted(items, 'item')} due, files in ${inboxes} of the inboxes; now idle`,
  );
  report(options, results, lines);
}
