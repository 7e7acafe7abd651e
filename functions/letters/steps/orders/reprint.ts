import pMap from 'p-map';
import * as z from 'zod';
import { type Batch, membersOf } from '../../../shared/batches/batch.js';
import { revise } from '../../../shared/ledger/items.js';
import { need, needAll, retryOnConflict } from '../../../shared/ledger/ledger.js';
import { giveOrder, type OperatorServices } from '../../../shared/orders/give.js';
import { isRepeatOf, type Order, orders } from '../../../shared/orders/order.js';
import { inEnglish } from '../../../shared/phrases/phrase.js';
import { AT_ONCE, commitAndWake, type Services } from '../../../shared/work/services.js';
import { jobs, type Letter, letters } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { canBeReprinted, isSettled } from '../../rules/dispatch.js';
import { procedureOf } from '../../rules/inboxes.js';
import { planJobs } from '../../rules/plan-jobs.js';
import { advanceAndRecall } from '../../rules/recall.js';
import { changeLetter } from '../change-letter.js';
import { freezeJobs, nextSid, reserveSids } from '../production/jobs.js';
import { requestPullLists } from '../production/pull-list.js';
import { needTarget, type Target } from '../production/targets.js';

export const reprintResult = z.object({
  jobs: z.object({ job: z.string(), letters: z.int() }).array(),
  /** The targets of which no letter could be reprinted. */
  unaffected: z.string().array(),
});

export async function orderReprint(
  services: OperatorServices,
  targets: string[],
  reason: string,
): Promise<string> {
  const seen = { nextSid: String(await nextSid(services)) };
  return giveOrder(services, { verb: 'reprint', targets, reason, seen });
}

/** Carries out `letters reprint`: recalls each copy, which only one order can do, and makes new jobs for those letters. */
export async function reprint(services: Services, order: Order): Promise<z.input<typeof reprintResult>> {
  const [ours, unaffected]: [Map<string, Letter>, string[]] = [new Map(), []];
  for (const name of order.data.targets) {
    const target = await needTarget(services, name);
    const recall = ({ id }: Letter) =>
      changeLetter(services, id, order.id, (letter) =>
        appliesTo(order, target, letter)
          ? advanceAndRecall(letter, { data: { reprintOrder: order.id } }, 'reprinted')
          : [],
      );
    const recalled = (await pMap(target.letters, recall, AT_ONCE)).filter(
      ({ data }) => data.reprintOrder === order.id,
    );
    for (const letter of recalled) ours.set(letter.id, letter);
    if (recalled.length === 0) unaffected.push(name);
  }
  await requestPullLists(services, [...ours.values()]);
  const made = await retryOnConflict(() => makeJobs(services, order.id, [...ours.keys()]), 30);
  return { jobs: made.map(({ id, data }) => ({ job: id, letters: data.size })), unaffected };
}

/**
 * Whether a reprint order applies to a letter's current copy. The ID of a package or letter stands for the
 * latest copy, so one that is newer than the order, or that came from the same order given before, is left
 * out.
 */
function appliesTo({ id, data }: Order, target: Target, letter: Letter): boolean {
  const { sid } = target.referenceTo(letter);
  if (!canBeReprinted(letter) || sid === undefined || sid !== letter.data.run?.sid) return false;
  const isYoungerThanOrder = sid >= Number(data.seen.nextSid);
  const isResultOfSameOrder = isRepeatOf(id, letter.data.reprintOrder) && letter.state !== 'misprinted';
  return !isYoungerThanOrder && !isResultOfSameOrder;
}

/**
 * Makes a reprint's missing jobs and returns all. Each commit also revises the order, so two workers cannot
 * both make one.
 */
async function makeJobs(services: Services, orderId: string, recalled: string[]): Promise<Batch[]> {
  const { ledger } = services;
  let order = await need(ledger, orders, orderId);
  const related = await ledger.getMany((await ledger.find(orderId, recalled.length + 1)).reverse());
  const made = related.flatMap((item) => (item.kind === jobs.name ? jobs.parse(item) : []));
  const inJobs = new Set((await pMap(made, (job) => membersOf(services, job), AT_ONCE)).flat());
  const missing = recalled.filter((id) => !inJobs.has(id));
  const waiting = (await needAll(ledger, letters, missing)).filter((letter) => !isSettled(letter));

  // The job's worker writes the letters' timelines under its own name, so the operator's is added to the reason.
  const reason = inEnglish(EVENTS.orderedBy({ reason: order.data.reason, by: order.data.by }));
  for (const [name, procedure] of new Map(waiting.map(({ data }) => [data.package ?? '', data.procedure]))) {
    const ofPackage = waiting.filter(({ data }) => data.package === name);
    for (const planned of planJobs(ofPackage, procedureOf(services, procedure).print)) {
      const { firstSid, change } = await reserveSids(services, planned.members.length);
      const details = { procedure, package: name, firstSid, reason, order: orderId };
      const frozen = await freezeJobs(services, [planned], details);
      const noted = revise(order, { events: frozen.map(({ item }) => ({ event: 'job', detail: item.id })) });
      await commitAndWake(services, change, noted, ...frozen);
      order = noted.item;
      made.push(...frozen.map(({ item }) => item));
    }
  }
  return made;
}
