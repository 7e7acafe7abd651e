import pMap from 'p-map';
import * as z from 'zod';
import { PoststelleError } from '../../../shared/errors.js';
import type { Finding } from '../../../shared/findings.js';
import { giveOrder, type OperatorServices, resultOf } from '../../../shared/orders/give.js';
import type { Order } from '../../../shared/orders/order.js';
import { worded } from '../../../shared/phrases/stored.js';
import { AT_ONCE, commitAndWake, type Services } from '../../../shared/work/services.js';
import type { Letter } from '../../model.js';
import { FINDINGS } from '../../phrases/findings.js';
import { REFUSALS } from '../../phrases/refusals.js';
import { cancel } from '../../rules/dispatch.js';
import { procedureOf } from '../../rules/inboxes.js';
import { changeLetter } from '../change-letter.js';
import { markPackagesDue } from '../production/mark-packages-due.js';
import { requestPullLists } from '../production/pull-list.js';
import { isCurrent, needTarget } from '../production/targets.js';
import { reportErrors } from '../report-errors.js';

export const cancelResult = z.object({
  cancelled: z.object({ id: z.string(), sid: z.int().optional(), job: z.string().optional() }).array(),
  /** The targets of which no letter could be cancelled. */
  unaffected: z.string().array(),
});

export function orderCancel(
  services: OperatorServices,
  targets: string[],
  reason: string,
  isUnprinted = false,
): Promise<string> {
  const options = { isUnprinted: String(isUnprinted) };
  return giveOrder(services, { verb: 'cancel', targets, reason, options });
}

/** Orders the cancellation of one letter, and waits for it. */
export async function cancelLetter(
  services: OperatorServices,
  id: string,
  reason: string,
  isUnprinted = false,
): Promise<void> {
  const { unaffected } = await resultOf(
    services,
    await orderCancel(services, [id], reason, isUnprinted),
    cancelResult,
  );
  if (unaffected.length > 0) throw new PoststelleError(REFUSALS.goneMeanwhile({ id }));
}

/** Carries out `letters cancel`: fails the letters that are not dispatched, and recalls each one's current copy. */
export async function cancelLetters(services: Services, order: Order): Promise<z.input<typeof cancelResult>> {
  const { targets, reason, options } = order.data;
  const [ours, unaffected]: [Map<string, Letter>, string[]] = [new Map(), []];
  for (const name of targets) {
    const target = await needTarget(services, name);
    const cancelOne = ({ id }: Letter) =>
      changeLetter(services, id, order.id, (letter) =>
        isCurrent(target, letter)
          ? cancel(letter, reason, options.isUnprinted === 'true', services.now())
          : [],
      );
    const named = await pMap(target.letters, cancelOne, AT_ONCE);
    const cancelled = named.filter(({ data }) => data.order === order.id);
    for (const letter of cancelled) ours.set(letter.id, letter);
    if (cancelled.length === 0) unaffected.push(name);
    await requestPullLists(services, named);
    await markPackagesDue(services, named);
  }
  const all = [...ours.values()];
  await reportCancellations(services, order, all);
  return {
    cancelled: all.map(({ id, data }) => ({ id, sid: data.run?.sid, job: data.run?.job })),
    unaffected,
  };
}

async function reportCancellations(services: Services, order: Order, cancelled: Letter[]): Promise<void> {
  const message = FINDINGS.cancelled({ reason: order.data.reason });
  const owners = new Map(cancelled.map(({ data }) => [data.package ?? '', data.procedure]));
  for (const [packageName, owner] of owners) {
    const procedure = procedureOf(services, owner);
    const file = packageName + procedure.names.table;
    const findings = cancelled
      .filter(({ data }) => data.package === packageName)
      .map(({ data: { line } }): Finding => ({ severity: 'error', file, line, ...worded(message) }));
    const outcome = { packageName, topic: 'cancelled', accepted: true, findings } as const;
    for (const notice of await reportErrors(services, procedure, `${order.id}-${packageName}`, outcome))
      if (!(await services.ledger.get(notice.item.id))) await commitAndWake(services, notice);
  }
}
