import { deletions, uploads } from '../../../functions/directory/model.js';
import { directoryOperations } from '../../../functions/directory/operations/index.js';
import { notices } from '../../../functions/shared/notices/notice.js';
import { runAction } from '../../../functions/shared/operations/actions.js';
import { command } from '../../cli/command.js';
import { config, reason } from '../../cli/options.js';
import { print } from '../../cli/output.js';
import { type ExecutionOptions, jobIn, withExecutionTarget } from './execution-target.js';
import { exportJob, folder, stageOrSettings, subscription } from './options.js';

export const commands = [
  command(
    'abandon <id>',
    'give up an upload that the directory will never take, or a held list of deletions',
    reason,
    subscription,
    exportJob,
    folder,
    stageOrSettings,
    config,
  ).action(abandon),
];

export function abandon(
  id: string,
  options: ExecutionOptions & { reason: string; subscription?: string; export?: string },
): Promise<void> {
  return withExecutionTarget(options, jobIn(options), async ({ services }) => {
    const client = { ...services, operations: directoryOperations };
    // Lists and notices too, since there is no "poststelle discard" on premises.
    await runAction(client, { verb: 'discard', kinds: [uploads, deletions, notices] }, id, options.reason);
    const isUpload = (await services.ledger.get(id))?.kind === uploads.name;
    print(`${id} is given up.${isUpload ? ' What it has written stays.' : ''}`);
  });
}
