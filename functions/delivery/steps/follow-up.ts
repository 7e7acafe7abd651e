// A delivery that was handed over, until its final answer: asks a provider, passes a cancellation on, and minds the deadline.
import { need } from '../../shared/ledger/ledger.js';
import { byMail, prepareNotice } from '../../shared/notices/notice.js';
import { update } from '../../shared/work/services.js';
import { Refusal, Unreachable } from '../formats/errors.js';
import { type Delivery, deliveries } from '../model.js';
import { EVENTS } from '../phrases/events.js';
import { MAILS } from '../phrases/mails.js';
import { REFUSALS } from '../phrases/refusals.js';
import { serverNamed } from '../rules/settings.js';
import { nextLook } from '../rules/waiting.js';
import { endFailed } from './endings.js';
import { protocolNamed } from './protocols/index.js';
import type { IntakeServices } from './services.js';
import { isAbout, takeMessage } from './take-message.js';

export async function followUp(services: IntakeServices, leased: Delivery): Promise<void> {
  const { config, now } = services;
  const { id, data, due } = leased;
  const refusal = data.cancelReason ? await cancel(services, leased, data.cancelReason) : undefined;
  const silence =
    (await need(services.ledger, deliveries, id)).data.answerBy && (await ask(services, leased));

  // The due time lies in the future if a sweep was told to look ahead, and then counts as the present.
  const moment = new Date(Math.max(+now(), Date.parse(due?.at ?? '') || 0));
  await update(services, deliveries, id, async (delivery) => {
    const { answerBy, isOverdue, cancelReason } = delivery.data;
    if (!delivery.due) return [];
    const runsOut = !isOverdue && answerBy !== undefined && new Date(answerBy) <= moment;
    const next = {
      ...delivery.data,
      isOverdue: isOverdue || runsOut,
      isUnanswered: Boolean(silence),
      cancelReason: cancelReason === data.cancelReason ? undefined : cancelReason,
    };
    const events = [
      ...(refusal ? [{ event: 'not cancelled', detail: refusal.wording }] : []),
      ...(silence && !delivery.data.isUnanswered ? [{ event: 'put off', detail: silence.wording }] : []),
      ...(runsOut ? [{ event: 'overdue', detail: EVENTS.overdue({ at: answerBy }) }] : []),
    ];
    const dueAt = next.cancelReason ? now() : nextLook(next, serverNamed(config, data.server), moment);
    const mail = {
      id: `notice-${id}-overdue`,
      about: id,
      to: byMail(services),
      subject: MAILS.overdueSubject({ id }),
      text: MAILS.overdue({ server: data.server, at: answerBy ?? '', id }),
    };
    return [
      deliveries.advance(delivery, { data: next, events, dueAt }),
      ...(runsOut ? [await prepareNotice(services, mail)] : []),
    ];
  });
}

/** Returns the provider's refusal, if it will not stop the delivery. If it gives no answer, the step fails and is tried again. */
async function cancel(
  services: IntakeServices,
  delivery: Delivery,
  reason: string,
): Promise<Refusal | undefined> {
  try {
    await protocolNamed(delivery.data.protocol).cancel?.(services, delivery);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
  await endFailed(services, delivery, new Refusal('cancelled', REFUSALS.givenUp({ reason })));
  return undefined;
}

/** Returns why there was no answer. That fails nothing: the next question comes anyway, and so does the deadline. */
async function ask(services: IntakeServices, delivery: Delivery): Promise<Refusal | Unreachable | undefined> {
  try {
    const message = await protocolNamed(delivery.data.protocol).askStatus?.(services, delivery);
    if (message && !isAbout(delivery, message.report) && message.report.doubt !== 'unknown-id')
      return new Unreachable(REFUSALS.answerOfAnother);
    if (message) await takeMessage(services, delivery.id, message);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal || error instanceof Unreachable) return error;
    throw error;
  }
}
