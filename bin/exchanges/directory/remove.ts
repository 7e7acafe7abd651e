import { InvalidArgumentError } from 'commander';
import { deletions } from '../../../functions/directory/model.js';
import { CENTRAL, targetOf } from '../../../functions/directory/rules/targets.js';
import { uploadsOf } from '../../../functions/directory/steps/upload/release.js';
import {
  entriesToRemove,
  orderRemoval,
  rootAbove,
} from '../../../functions/directory/steps/upload/removal.js';
import { Dn, dnFault } from '../../../functions/shared/dn.js';
import { PoststelleError } from '../../../functions/shared/errors.js';
import { need } from '../../../functions/shared/ledger/ledger.js';
import { command } from '../../cli/command.js';
import { goesAhead, type PlanOptions, planOptions } from '../../cli/confirm.js';
import { optionalReason } from '../../cli/options.js';
import { print, report, UsageError } from '../../cli/output.js';
import { awaitUploads } from './apply.js';
import { type ExecutionOptions, subscriptionIn, withExecutionTarget } from './execution-target.js';
import { subscription, where } from './options.js';

export const commands = [
  command(
    'remove',
    'remove a CA with the CDPs below it, or a CDP, from central, the public directory and the pages',
    optionalReason,
    subscription,
    ...planOptions,
    ...where,
  )
    .argument('<dn>', 'as the directory has it', distinguishedName)
    .action(remove),
];

function distinguishedName(text: string): Dn {
  const fault = dnFault(text);
  if (fault) throw new InvalidArgumentError(`It is no DN: ${fault}.`);
  return Dn.parse(text);
}

function remove(
  dn: Dn,
  options: ExecutionOptions & PlanOptions & { reason?: string; subscription?: string },
): Promise<void> {
  const { reason, dryRun } = options;
  if (!reason && !dryRun) throw new UsageError('it needs --reason; --dry-run lists what it would remove');
  return withExecutionTarget(options, subscriptionIn(options), async (place) => {
    const { services } = place;
    const target = targetOf(
      services.config,
      options.subscription ? `subscription-${options.subscription}` : CENTRAL,
    );
    rootAbove(target, dn);
    if (dryRun) {
      const entries = (await entriesToRemove(services, target, dn)).map(String);
      return report(options, { entries }, [
        ...entries,
        `Nothing was changed. It would remove ${entries.length}.`,
      ]);
    }
    (options.json ? console.error : print)(`Removes ${dn}, and each CA and CDP below it, from ${target.id}.`);
    if (!reason || !(await goesAhead(options))) return print('Nothing is done.');
    const list = await need(services.ledger, deletions, await orderRemoval(services, target, dn, reason));
    const [upload] = await awaitUploads(
      place,
      uploadsOf(list.data).map(({ id }) => id),
      0,
      options,
    );
    if (upload?.state === 'done' && upload.data.counts.updated === 0)
      throw new PoststelleError(`${target.id} has no CA or CDP of this name`);
  });
}
