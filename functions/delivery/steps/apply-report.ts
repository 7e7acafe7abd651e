import type { Change } from '../../shared/ledger/items.js';
import { need } from '../../shared/ledger/ledger.js';
import { commitAndWake, type Services } from '../../shared/work/services.js';
import { proofOfDelivery } from '../formats/answers.js';
import { Refusal } from '../formats/errors.js';
import type { ServiceMessage } from '../formats/service-message.js';
import { deliveries, NOT_WAITING, type Proof } from '../model.js';
import { EVENTS } from '../phrases/events.js';
import { REFUSALS } from '../phrases/refusals.js';
import { presumedDay } from '../rules/day-of-service.js';
import { isFinal, newService } from '../rules/progress.js';
import { endFailed, endHandedOver } from './endings.js';
import { isNotified, notify } from './notify.js';

const WORDS = {
  pending: 'confirmed',
  received: 'delivered',
  unclaimed: 'undelivered',
  undeliverable: 'undelivered',
} as const;

/** Commits what a believed message does to its delivery, and the application's notification, together with `also`. */
export async function applyReport(
  services: Services,
  proof: Proof,
  { report, original }: ServiceMessage,
  also: Change[],
): Promise<void> {
  const { ledger, now } = services;
  const { about: id, server, signature } = proof.data;
  const known = await need(ledger, deliveries, id);
  if (report.outcome === 'failed') {
    const refusal = new Refusal(
      'handOver',
      REFUSALS.serverRefuses({ code: String(report.code) }),
      report.text,
    );
    const isOpen = known.state === 'sealed' || known.state === 'handed-over' || known.data.answerBy;
    return isOpen ? endFailed(services, known, refusal, also) : commitAndWake(services, ...also);
  }
  // Whatever else the server says shows that it has the delivery, also if the answer to the hand-over was lost.
  if (known.state === 'sealed') await endHandedOver(services, known, report.serverId ?? id);
  const delivery = await need(ledger, deliveries, id);
  const { state, data } = delivery;

  const service = newService(delivery, report, signature);
  // Only in ZUSEMSG 1.4.1 is each sort of message passed on. The others confirm each step of the way.
  const word = WORDS[service?.outcome ?? (data.protocol ? 'pending' : report.outcome)];
  const isNews = data.protocol ? service : !(await isNotified(services, delivery, word));
  const at = (report.at ?? now()).toISOString();
  const reported = EVENTS.reported({ server, at });
  const detail = data.protocol ? EVENTS.withCode({ reported, code: report.code ?? '' }) : reported;
  const events = [
    {
      event: service?.outcome === 'unclaimed' ? 'unclaimed' : isNews ? word : 'reported',
      detail,
      occurredAt: report.at?.toISOString(),
    },
  ];
  const hasEnded = service && isFinal(service, report);
  const change = deliveries.advance(delivery, {
    state: !service || word === 'confirmed' || state === 'failed' ? state : word,
    data: {
      service: service ?? data.service,
      presumedOn: presumedDay(report) ?? data.presumedOn,
      ...(hasEnded && NOT_WAITING),
    },
    events,
    ...(hasEnded && { dueAt: null }),
  });
  const statement = { server, serverId: data.statement?.serverId ?? report.serverId ?? id, at };
  const content = proofOfDelivery(
    { id, appId: data.appId },
    statement,
    { outcome: word, service, signature },
    original,
  );
  // A later report may correct one that the application has had, and so needs a notification of its own.
  const topic = data.protocol && data.service ? `${word}-${proof.id.slice(-12)}` : word;
  const isTold = !isNews || (await isNotified(services, delivery, topic));
  await commitAndWake(
    services,
    change,
    ...(isTold ? [] : await notify(services, delivery, topic, content)),
    ...also,
  );
}
