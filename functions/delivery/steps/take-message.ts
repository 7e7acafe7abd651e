// Checks and keeps a delivery server's status or proof, however it has come, and acts on it if it can be believed.

import { buffer } from 'node:stream/consumers';
import { sha256 } from '../../shared/digest.js';
import type { Change, Item, TimelineEvent } from '../../shared/ledger/items.js';
import { load, need, retryOnConflict } from '../../shared/ledger/ledger.js';
import { byMail, prepareNotice } from '../../shared/notices/notice.js';
import { expiryOf, storeBeforeCommit } from '../../shared/retention/expiry.js';
import { commitAndWake, type Services } from '../../shared/work/services.js';
import { checkSignature } from '../formats/message-signature.js';
import type { Report } from '../formats/report.js';
import { readServiceMessage, type ServiceMessage } from '../formats/service-message.js';
import { certificatesIn } from '../formats/trust.js';
import { type Delivery, deliveries, type Proof, proofs } from '../model.js';
import { doubtText, EVENTS } from '../phrases/events.js';
import { MAILS } from '../phrases/mails.js';
import { misfitOf } from '../rules/progress.js';
import { serverNamed } from '../rules/settings.js';
import { applyReport } from './apply-report.js';

/** Whether a report speaks of this delivery, and in its protocol: another might need no signature. */
export function isAbout({ id, data }: Delivery, report: Report): boolean {
  const { protocol = 'zusemsg-1.4.1', appId, statement } = data;
  if (report.protocol !== protocol) return false;
  if (protocol !== 'zusemsg-1.4.1')
    return report.appId ? report.appId === id : report.serverId === statement?.serverId;
  return report.appId === appId && (statement?.serverId ?? report.serverId) === report.serverId;
}

type Judgement = Pick<Proof['data'], 'signature' | 'doubt'>;

function judge(
  { config, now }: Services,
  delivery: Delivery,
  message: ServiceMessage,
  mayBeUnsigned: boolean,
): Judgement {
  const { proofTrust, proofSigners } = serverNamed(config, delivery.data.server);
  const doubt = message.report.doubt ?? misfitOf(delivery, message.report);
  if (!proofTrust) return { signature: 'unchecked', doubt };
  const trust = { anchors: certificatesIn(proofTrust), names: proofSigners };
  const { state: signature } = checkSignature(message, trust, now());
  if (signature === 'invalid' || signature === 'untrusted') return { signature, doubt: signature };
  // A provider signs nothing itself. Its statuses and paper receipts rest on TLS and its login.
  const isProviders =
    message.report.protocol === 'dual' && !(message.report.enclosed && 'proof' in message.report.enclosed);
  return { signature, doubt: signature === 'none' && !isProviders && !mayBeUnsigned ? 'unsigned' : doubt };
}

/** The same for a message that comes again, and for a provider's proof whether it is pushed or asked for. */
function proofIdOf(deliveryId: string, { report, original }: ServiceMessage): string {
  const { protocol, enclosed, code = '', outcome, doubt = '' } = report;
  const content = !enclosed
    ? `${code} ${outcome} ${doubt}`
    : 'proof' in enclosed
      ? enclosed.proof
      : `${code} ${outcome} ${enclosed.receipt}`;
  return `proof-${deliveryId}-${sha256(protocol === 'dual' ? content : original).slice(0, 12)}`;
}

/**
 * Returns false if the message is in doubt, and so has decided nothing. `mayBeUnsigned` is for the answer to a
 * hand-over in ZUSEMSG 1.4.1, whose signature is optional.
 */
export function takeMessage(
  services: Services,
  deliveryId: string,
  message: ServiceMessage,
  mayBeUnsigned = false,
): Promise<boolean> {
  const { ledger } = services;
  const id = proofIdOf(deliveryId, message);
  return retryOnConflict(async () => {
    const known = await load(ledger, proofs, id);
    if (known) return known.state === 'believed';
    const delivery = await need(ledger, deliveries, deliveryId);
    const { report, original, charset } = message;
    const judgement = judge(services, delivery, message, mayBeUnsigned);
    const data = {
      ...judgement,
      about: deliveryId,
      server: delivery.data.server,
      key: await storeBeforeCommit(services, id, 'proofs', 'xml', original),
      charset,
      sha256: sha256(original),
      outcome: report.outcome,
      code: report.code,
    };
    const state = judgement.doubt ? 'doubtful' : 'believed';
    await settle(
      services,
      proofs.create(id, {
        state,
        data,
        keys: [deliveryId],
        events: [{ ...eventOf(data), sha256: [data.sha256] }],
      }),
      message,
    );
    return state === 'believed';
  });
}

function eventOf(data: Proof['data']): TimelineEvent {
  return data.doubt ? { event: 'doubtful', detail: doubtText(data) } : { event: 'believed' };
}

/** Commits a proof's change with what follows from it: the delivery's, or word to the operator. */
async function settle(services: Services, change: Change<Proof>, message: ServiceMessage): Promise<void> {
  const { id, version, data } = change.item;
  if (!data.doubt || data.isVouchedFor)
    return applyReport(services, change.item, message, [
      change,
      expiryOf(services, id, { private: [data.key] }),
    ]);
  const why = doubtText(data);
  const notice = await prepareNotice(services, {
    id: `notice-${id}-${version}`,
    about: id,
    to: byMail(services),
    subject: MAILS.doubtfulSubject({ about: data.about }),
    text: MAILS.doubtful({ server: data.server, why, id }),
  });
  const delivery = await need(services.ledger, deliveries, data.about);
  const events = [{ event: 'doubtful', detail: EVENTS.decidesNothing({ id, why }) }];
  await commitAndWake(services, change, deliveries.advance(delivery, { events }), notice);
}

export async function readKeptMessage(
  { privateBucket }: Services,
  key: string,
  charset?: string,
): Promise<ServiceMessage> {
  return readServiceMessage(await buffer(privateBucket.read(key)), charset && `text/xml; charset=${charset}`);
}

/** Judges a doubtful message again, for an operator who has mended the trust or vouches for it. */
export async function judgeAgain(services: Services, item: Item): Promise<void> {
  const { key, charset, about } = proofs.parse(item).data;
  const message = await readKeptMessage(services, key, charset);
  await retryOnConflict(async () => {
    const proof = await need(services.ledger, proofs, item.id);
    if (proof.state !== 'waiting') return;
    const data = {
      ...proof.data,
      ...judge(services, await need(services.ledger, deliveries, about), message, false),
    };
    const isBelieved = !data.doubt || data.isVouchedFor;
    const events = [isBelieved ? { event: 'believed' } : eventOf(data)];
    await settle(
      services,
      proofs.advance(proof, { state: isBelieved ? 'believed' : 'doubtful', data, events, dueAt: null }),
      message,
    );
  });
}
