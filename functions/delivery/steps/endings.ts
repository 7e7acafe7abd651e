// Spec 1.2.5: the application is told, and the documents are deleted.

import type { Change } from '../../shared/ledger/items.js';
import { writeRecord } from '../../shared/restore/records.js';
import { expiryOf } from '../../shared/retention/expiry.js';
import { commitAndWake, type Services } from '../../shared/work/services.js';
import { deliveryStatement, error } from '../formats/answers.js';
import type { Refusal } from '../formats/errors.js';
import type { Markup } from '../formats/markup.js';
import { type Delivery, deliveries, FRESH, NOT_WAITING } from '../model.js';
import { EVENTS } from '../phrases/events.js';
import { serverNamed } from '../rules/settings.js';
import { answerDeadline, nextLook } from '../rules/waiting.js';
import { notify } from './notify.js';
import { folderOf, recordPrefix } from './stored-request.js';

const ENDED = { ...FRESH, recipient: undefined };

/** Commits a delivery's last change together with its notification, and the deletion of its documents. */
async function end(
  services: Services,
  before: Delivery,
  change: Change,
  content: Markup,
  also: Change[] = [],
): Promise<void> {
  const { id, state } = change.item;
  // A delivery that fails after its hand-over has its record, and has had its documents deleted.
  const isFirstEnd = !before.data.statement;
  if (isFirstEnd) await writeRecord(services, `${recordPrefix(id)}${state}.json`, change.item);
  const notifications = await notify(services, before, state, content);
  await commitAndWake(
    services,
    change,
    ...notifications,
    ...(isFirstEnd ? expiriesOf(services, id) : []),
    ...also,
  );
}

/** An ended delivery's documents are deleted at once, and its record after the retention. */
export function expiriesOf(services: Services, id: string): Change[] {
  return [
    expiryOf(services, id, { private: [folderOf(id)] }, 0),
    expiryOf(services, `${id}-record`, { private: [recordPrefix(id)] }),
  ];
}

export function endHandedOver(services: Services, delivery: Delivery, serverId: string): Promise<void> {
  const { id, data } = delivery;
  const statement = { server: data.server, at: services.now().toISOString(), serverId };
  const events = [{ event: 'handed over', detail: EVENTS.handedOver({ server: data.server, serverId }) }];
  const server = data.protocol && serverNamed(services.config, data.server);
  const answerBy = server && answerDeadline(data, server, services.now())?.toISOString();
  const next = { ...data, ...ENDED, statement, answerBy };
  const dueAt = server ? nextLook(next, server, services.now()) : null;
  const change = deliveries.advance(delivery, {
    state: 'handed-over',
    data: next,
    keys: [serverId],
    events,
    dueAt,
  });
  return end(services, delivery, change, deliveryStatement({ id, appId: data.appId }, statement));
}

export async function endFailed(
  services: Services,
  delivery: Delivery,
  refusal: Refusal,
  also: Change[] = [],
): Promise<void> {
  const { id, data } = delivery;
  const failure = { code: refusal.code, text: refusal.message };
  const events = [{ event: 'failed', detail: EVENTS.error({ code: refusal.code, why: refusal.wording }) }];
  const change = deliveries.advance(delivery, {
    state: 'failed',
    data: { ...ENDED, ...NOT_WAITING, failure },
    events,
    dueAt: null,
  });
  await end(services, delivery, change, error({ id, appId: data.appId }, refusal), also);
  services.log.info('delivery failed', { id, code: failure.code });
}
