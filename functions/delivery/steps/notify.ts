import { buffer } from 'node:stream/consumers';
import { sha256 } from '../../shared/digest.js';
import type { Change, Item } from '../../shared/ledger/items.js';
import { byMail, prepareNotice } from '../../shared/notices/notice.js';
import type { Text } from '../../shared/phrases/phrase.js';
import { expiryOf, storeBeforeCommit } from '../../shared/retention/expiry.js';
import { SECOND } from '../../shared/time.js';
import { RetryError } from '../../shared/work/retries.js';
import type { Services } from '../../shared/work/services.js';
import { message } from '../formats/answers.js';
import { Unreachable } from '../formats/errors.js';
import { asFile, type Markup } from '../formats/markup.js';
import { envelope } from '../formats/soap.js';
import { callbacks, type Delivery, FRESH } from '../model.js';
import { MAILS } from '../phrases/mails.js';
import { REFUSALS } from '../phrases/refusals.js';
import { profileNamed } from '../rules/settings.js';
import { retryPolicy } from './retry-policy.js';
import type { IntakeServices } from './services.js';

const TOPICS: Record<string, Text> = {
  'handed-over': MAILS.handedOver,
  confirmed: MAILS.confirmed,
  delivered: MAILS.delivered,
  undelivered: MAILS.undelivered,
  failed: MAILS.failed,
};

const idsOf = ({ id }: Delivery, topic: string): [string, string] => [
  `callback-${id}-${topic}`,
  `notice-${id}-${topic}`,
];

export async function isNotified({ ledger }: Services, delivery: Delivery, topic: string): Promise<boolean> {
  return (await ledger.getMany(idsOf(delivery, topic))).length > 0;
}

/** The changes that send a DeliveryNotification, by each way that the profile has. */
export async function notify(
  services: Services,
  delivery: Delivery,
  topic: string,
  content: Markup,
): Promise<Change[]> {
  const { id: about, data } = delivery;
  const { soap, mail } = profileNamed(services.config, data.profile).notify;
  const notification = message('DeliveryNotification', data.dialect, content);
  const [callbackId, noticeId] = idsOf(delivery, topic);
  const changes: Change[] = [];
  if (soap) {
    const { body, contentType } = envelope(notification, data.dialect.version);
    const key = await storeBeforeCommit(services, callbackId, 'callbacks', 'xml', body);
    const stored = { about, key, contentType, profile: data.profile, ...FRESH };
    changes.push(
      callbacks.create(callbackId, { state: 'waiting', data: stored, keys: [about], dueAt: services.now() }),
    );
  }
  if (mail.length > 0) {
    const subject = MAILS.notificationSubject({
      appId: data.appId,
      topic: TOPICS[topic.replace(/-[\da-f]{12}$/, '')] ?? topic,
    });
    const text = MAILS.notification({ subject, id: about });
    const attachment = { name: 'DeliveryNotification.xml', base64: asFile(notification).toString('base64') };
    const to = byMail(services, mail);
    changes.push(await prepareNotice(services, { id: noticeId, about, to, subject, text, attachment }));
  }
  return changes;
}

/** Posts a notification to the application. A refusal is retried like an outage, since there is nobody else to tell. */
export async function sendCallback(services: IntakeServices, item: Item): Promise<void> {
  const { config, privateBucket } = services;
  const { profile, key, contentType } = callbacks.parse(item).data;
  const { soap } = profileNamed(config, profile).notify;
  let sent: string;
  try {
    if (!soap) throw new Unreachable(REFUSALS.noSoapAddress({ profile }));
    const body = await buffer(privateBucket.read(key));
    sent = sha256(body);
    const call = { contentType, body, whom: REFUSALS.theApplication, timeoutMs: 30 * SECOND };
    const { status } = await services.post(soap, call);
    if (status < 200 || status > 299) throw new Unreachable(REFUSALS.httpStatus({ whom: call.whom, status }));
  } catch (error) {
    throw error instanceof Unreachable ? new RetryError(retryPolicy(services, 'notification'), error) : error;
  }
  await endCallback(services, item, 'sent', undefined, [sent]);
}

export function endCallback(
  services: Services,
  item: Item,
  state: 'sent' | 'cancelled',
  detail?: string,
  hashes?: string[],
): Promise<void> {
  const callback = callbacks.parse(item);
  return services.ledger.commit(
    callbacks.advance(callback, {
      state,
      data: FRESH,
      events: [{ event: state, detail, sha256: hashes }],
      dueAt: null,
    }),
    expiryOf(services, callback.id, { private: [callback.data.key] }),
  );
}
