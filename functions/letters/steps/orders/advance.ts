import * as z from 'zod';
import { giveOrder, type OperatorServices } from '../../../shared/orders/give.js';
import type { Order } from '../../../shared/orders/order.js';
import { inEnglish } from '../../../shared/phrases/phrase.js';
import type { Services } from '../../../shared/work/services.js';
import type { PrintReport } from '../../formats/print-reports.js';
import { STATUS } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { applyReport } from '../production/apply-report.js';
import { lateRecallWarning } from '../production/late-recall.js';
import { markPackagesDue } from '../production/mark-packages-due.js';
import { requestPullLists } from '../production/pull-list.js';
import { needTarget } from '../production/targets.js';

export const advanceResult = z.object({ letters: z.string().array(), concerns: z.string().array() });

export function orderAdvance(
  services: OperatorServices,
  target: string,
  { status, at, reason }: PrintReport,
): Promise<string> {
  const options = { status: String(status), at: at?.toISOString() ?? '' };
  return giveOrder(services, { verb: 'advance', targets: [target], reason: inEnglish(reason), options });
}

/** Carries out `letters advance`: applies a report of the print shop's that an operator has entered. */
export async function advanceLetters(
  services: Services,
  order: Order,
): Promise<z.input<typeof advanceResult>> {
  const { targets, reason, options } = order.data;
  const report = {
    status: Number(options.status),
    at: options.at ? new Date(options.at) : undefined,
    reason,
  };
  const target = await needTarget(services, targets[0] ?? '');
  const { letters, concerns } = await applyReport(services, target, report, {
    source: EVENTS.enteredByHand,
    order: order.id,
  });
  await requestPullLists(services, letters);
  await markPackagesDue(services, letters);
  const moved = letters.filter(({ data }) => data.order === order.id);
  const despiteRecall = moved.filter(({ data }) => data.cancelled && report.status === STATUS.dispatched);
  return {
    letters: moved.map(({ id }) => id),
    concerns: [...concerns, ...despiteRecall.map(lateRecallWarning)].map(inEnglish),
  };
}
