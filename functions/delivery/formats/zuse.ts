// ZUSEMSG 1.4.1, the delivery servers' interface.

import { excerpt } from '../../shared/text.js';
import type { Profile } from '../config/schema.js';
import { REFUSALS } from '../phrases/refusals.js';
import { Refusal, Unreachable } from './errors.js';
import { type Markup, xml } from './markup.js';
import { withAttachments } from './multipart.js';
import {
  type Identification,
  PERSON_DATA,
  type Receiver,
  required,
  writeCorporateBody,
  writePerson,
  writePostalAddress,
} from './person.js';
import { alertsIn, type Report, readDeliveryError, timeAt } from './report.js';
import { envelope, readFault, type Wire } from './soap.js';
import { child, children, type Element, textAt } from './xml.js';

export const ZUSE = 'http://reference.e-government.gv.at/namespace/zustellung/msg';

export interface Consignment {
  id: string;
  appId: string;
  quality: string;
  sender: Profile['sender'];
  receiver: Receiver;
  recipient: Identification;
  proofUrl: string;
  container: { fileName: string; mimeType: string; content: Buffer };
}

export function writeParties(
  { sender, receiver }: Pick<Consignment, 'sender' | 'receiver'>,
  moreOnReceiver: Markup[] = [],
): Markup {
  return xml`<Sender>${writeCorporateBody(sender.name, sender.organization)}${writePostalAddress(sender)}</Sender>
    <Receiver>${writePerson(receiver)}${receiver.postal.slice(0, 1).map(writePostalAddress)}${moreOnReceiver}</Receiver>`;
}

/** The ZUSE schema has no element for content, so the container is a SOAP attachment. */
export function handOverRequest(consignment: Consignment): Wire {
  const { id, appId, quality, recipient, proofUrl, container } = consignment;
  const request = xml`<DeliveryRequest xmlns="${ZUSE}" xmlns:p="${PERSON_DATA}" version="1.4.1">
    <Identification><Type>${recipient.type}</Type><Value>${recipient.value}</Value></Identification>
    <NotificationAddress><WebserviceURL>${proofUrl}</WebserviceURL></NotificationAddress>
    ${writeParties(consignment)}
    <MetaData>
      <AppDeliveryID>${appId}</AppDeliveryID><MZSDeliveryID>${id}</MZSDeliveryID>
      <DeliveryQuality>${quality}</DeliveryQuality>
    </MetaData>
    <DocumentReference>
      <URL>cid:container</URL><MimeType>${container.mimeType}</MimeType><FileName>${container.fileName}</FileName>
    </DocumentReference>
  </DeliveryRequest>`;
  return withAttachments(envelope(request), [{ id: 'container', ...container }]);
}

const errorCodeIn = (result: Element | undefined): string | undefined =>
  textAt(result, 'ErrorInfo/Code')?.replace(/\D/g, '').slice(0, 10);

/** A fault that blames us ends the delivery. Any other may go away. */
export function throwIfFault(answer: Element): void {
  const { code, text } = readFault(answer) ?? {};
  if (code === undefined) return;
  if (/^(Client|Sender)/.test(code)) throw new Refusal('handOver', REFUSALS.serverRefusesMessage, text);
  throw new Unreachable(REFUSALS.serverUndecided({ code: code && ` (${code})` }));
}

/** Reads the answer to a hand-over, and returns the server's ID for the delivery. */
export function readHandOver(answer: Element): string {
  const serverId = textAt(answer, 'Success|PartialSuccess|DeliveryConfirmation/ZSDeliveryID');
  if (serverId) return excerpt(serverId, 255);
  const error = child(answer, 'Error');
  if (child(error, 'ErrorInfo'))
    throw new Refusal(
      'handOver',
      REFUSALS.serverRefuses({ code: String(errorCodeIn(error)) }),
      textAt(error, 'ErrorInfo/Text'),
    );
  throwIfFault(answer);
  throw new Unreachable(REFUSALS.serverUndecided({ code: '' }));
}

/** Reads a DeliveryRequestStatus, which says whether the server has the document, or a DeliveryNotification, which is its proof. */
export function readZuse1(message: Element): Report {
  const { name } = message;
  const [result] = children(message, 'Success', 'PartialSuccess', 'DeliveryConfirmation', 'Error');
  if (!result) throw new Refusal('field', REFUSALS.missing({ where: name, field: 'Success' }));
  const where = `${name}/${result.name}`;
  const [at, alerts, text] = [
    timeAt(result, 'ConfirmationTimestamp|DeliveryTimestamp'),
    alertsIn(result),
    textAt(result, 'ErrorInfo/Text'),
  ];
  const [ofSuccess, ofError] =
    name === 'DeliveryNotification'
      ? ([
          'received',
          readDeliveryError(alerts, at, text).outcome === 'unclaimed' ? 'unclaimed' : 'undeliverable',
        ] as const)
      : (['pending', 'failed'] as const);
  return {
    protocol: 'zusemsg-1.4.1',
    name,
    outcome: result.name === 'Error' ? ofError : ofSuccess,
    appId: required(result, 'AppDeliveryID', where),
    id: textAt(result, 'MZSDeliveryID'),
    serverId: excerpt(required(result, 'ZSDeliveryID', where), 255),
    code: errorCodeIn(result),
    text,
    at,
    alerts,
  };
}

export function acknowledgeZuse1({ name, appId, serverId }: Report): Markup {
  return xml`<${name}ACK xmlns="${ZUSE}"><AppDeliveryID>${appId}</AppDeliveryID><ZSDeliveryID>${serverId}</ZSDeliveryID></${name}ACK>`;
}
