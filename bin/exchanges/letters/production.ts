import { Option } from 'commander';
import type * as z from 'zod';
import type { Letter } from '../../../functions/letters/model.js';
import { timeFault } from '../../../functions/letters/rules/take-report.js';
import { advanceResult, orderAdvance } from '../../../functions/letters/steps/orders/advance.js';
import { cancelResult, orderCancel } from '../../../functions/letters/steps/orders/cancel.js';
import { orderReprint, reprintResult } from '../../../functions/letters/steps/orders/reprint.js';
import { isCurrent, needTarget } from '../../../functions/letters/steps/production/targets.js';
import { PoststelleError } from '../../../functions/shared/errors.js';
import { type OperatorServices, resultOf } from '../../../functions/shared/orders/give.js';
import { isRepeatOf } from '../../../functions/shared/orders/order.js';
import { counted } from '../../../functions/shared/text.js';
import { readTime } from '../../../functions/shared/time.js';
import { sentence } from '../../cli/arguments.js';
import { servicesOf } from '../../cli/clients.js';
import { command } from '../../cli/command.js';
import { config, json, reason, stage } from '../../cli/options.js';
import { type JsonOption, progress, report, UsageError } from '../../cli/output.js';
import { enterStage, type StageOptions } from '../../cli/stage.js';

const status = new Option('--status <number>', 'franked, printed, enveloped, dispatched, failed')
  .choices(['5', '6', '7', '8', '99'])
  .makeOptionMandatory();

const common = [stage, config, json];

export const commands = [
  command('advance <target>', "the print shop's report on a package, job, letter or SID", status, ...common)
    .option('--time <time>', 'when it happened, such as "04.01.2027 16:30" (default: now)')
    .option('--reason <text>', 'what happened', sentence)
    .action(advance),
  command(
    'reprint <targets...>',
    'print packages, jobs, letters or SIDs again, before status 8',
    reason,
    ...common,
  ).action(reprint),
  command(
    'cancel <targets...>',
    'fail and recall what is not dispatched of packages, jobs, letters or SIDs',
    reason,
    ...common,
  )
    .option('--unprinted', 'the print shop confirms that no copy went out, so the BfJ may send it again')
    .action(cancel),
];

type Options = StageOptions & JsonOption;

/** Opens the stage and checks every target first, so that one wrong name stops the order before it is recorded. */
async function servicesFor(names: string[], options: Options): Promise<OperatorServices> {
  const services = await servicesOf(await enterStage(options), 'letters');
  for (const name of names)
    if ((await needTarget(services, name)).isRegistering)
      throw new PoststelleError(
        `the letters of ${name} are still being entered, so nothing is ordered; try again in a moment`,
      );
  return services;
}

function awaitOrder<T>(services: OperatorServices, id: string, shape: z.ZodType<T>): Promise<T> {
  progress(`Waiting for ${id}`);
  return resultOf(services, id, shape);
}

/** Fails the command if the order changed no letter of some target, and names the new SIDs of reprinted ones. */
async function failIfUnaffected(
  services: OperatorServices,
  order: string,
  unaffected: string[],
  condition: string,
): Promise<void> {
  const lines: string[] = [];
  for (const name of unaffected) {
    const target = await needTarget(services, name);
    const isRepeat = ({ data }: Letter): boolean => isRepeatOf(order, data.reprintOrder);
    const reprinted = target.letters.filter((letter) => !isCurrent(target, letter) || isRepeat(letter));
    lines.push(
      `no letter of ${name} ${condition}`,
      ...reprinted.map(({ id, data }) => `${id} is now SID ${data.run?.sid}`),
      ...(reprinted.some(isRepeat)
        ? ['This order was carried out before. To print once more, name the new SID or job.']
        : []),
    );
  }
  if (lines.length > 0) throw new PoststelleError(lines.join('\n'));
}

export async function advance(
  name: string,
  options: Options & { status: string; time?: string; reason?: string },
): Promise<void> {
  const services = await servicesFor([name], options);
  const { time, reason = '' } = options;
  const [status, at] = [Number(options.status), time ? readTime(time, services.config.timeZone) : undefined];
  if (time !== undefined && !at)
    throw new UsageError('--time must be like "2027-01-04 16:30" or "04.01.2027 16:30"');
  const target = await needTarget(services, name);
  const fault = timeFault(at, target.letters, services.now());
  if (fault) throw new PoststelleError(`--time ${fault}`);

  const order = await orderAdvance(services, name, { status, at, reason });
  const { letters, concerns } = await awaitOrder(services, order, advanceResult);
  report(options, { status, letters, concerns }, [
    ...concerns,
    `${letters.length} of ${counted(target.letters.length, 'letter')} took status ${status}.`,
  ]);
}

export async function reprint(names: string[], options: Options & { reason: string }): Promise<void> {
  const services = await servicesFor(names, options);
  const order = await orderReprint(services, names, options.reason);
  const { jobs, unaffected } = await awaitOrder(services, order, reprintResult);
  const lines = jobs.map(
    ({ job, letters }) =>
      `${job}: ${counted(letters, 'letter')}, with new SIDs. The print shop must destroy the old copies.`,
  );
  if (unaffected.length < new Set(names).size) report(options, jobs, lines);
  await failIfUnaffected(services, order, unaffected, 'is with the print shop and not yet dispatched');
}

export async function cancel(
  names: string[],
  options: Options & { reason: string; unprinted?: boolean },
): Promise<void> {
  const services = await servicesFor(names, options);
  const order = await orderCancel(services, names, options.reason, options.unprinted);
  const { cancelled, unaffected } = await awaitOrder(services, order, cancelResult);
  const lines = cancelled.map(
    ({ id, sid, job }) =>
      `${id} is cancelled.${job && !options.unprinted ? ` Tell the print shop to pull SID ${sid} from ${job}.` : ''}`,
  );
  if (cancelled.length > 0) report(options, cancelled, lines);
  await failIfUnaffected(services, order, unaffected, 'is still to be dispatched');
}
