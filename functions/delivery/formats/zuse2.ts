// ZUSEMSG 2.4, the interface of today's delivery services.
import { createHash } from 'node:crypto';
import { type Markup, optional, xml } from './markup.js';
import {
  type Identification,
  type Receiver,
  required,
  writeIdentification,
  writePerson,
  writePostalAddress,
} from './person.js';
import { alertsIn, codeAt, idAt, type Report, readDeliveryError, timeAt } from './report.js';
import type { File } from './request.js';
import { envelope, type Wire } from './soap.js';
import { child, children, type Element, textAt } from './xml.js';

export const ZUSE_2 = 'http://reference.e-government.gv.at/namespace/zustellung/msg/phase2/20181206#';
export const PERSON_DATA_2 = 'http://reference.e-government.gv.at/namespace/persondata/phase2/20181206#';
export const VERSION = '2.4.0-004';

/** The limit on a message whose content is all inline. */
export const MOST_BYTES = 10 * 1000 ** 2;

/** What both of today's protocols are told of a delivery. */
export interface Dispatch {
  /** Our ID is their AppDeliveryID: the application's own is unique neither across profiles nor after a failure. */
  id: string;
  /** The application's ID, which the recipient sees as the file number. */
  fileNumber: string;
  senderProfile: string;
  subject: string;
  quality: string;
  receiver: Receiver;
  /** The bPK or register number that the service can look up. */
  identification: Identification | undefined;
}

/** The receiver as today's schemas take one: they have no date of birth that lacks its day. */
export function withWholeDate(receiver: Receiver): Receiver {
  return { ...receiver, dateOfBirth: receiver.dateOfBirth?.length === 10 ? receiver.dateOfBirth : undefined };
}

export const writeMailAddress = (address: string): Markup =>
  xml`<p:InternetAddress><p:Address>${encodeURI(address)}</p:Address></p:InternetAddress>`;

function writeReceiver({ receiver, identification }: Dispatch): Markup {
  if (identification) return writeIdentification(identification);
  const inAustria = receiver.postal.filter(({ country = 'AT' }) => /^(AT?|AUT)$/i.test(country));
  const numbers = receiver.telephone
    .map((number) => number.replace(/\(0\)|(?!^\+)\D/g, ''))
    .filter((one) => /^\+?\d{3,100}$/.test(one));
  return xml`${writePerson(withWholeDate(receiver))}
    ${inAustria.map((address) => writePostalAddress({ ...address, country: 'AT' }))}
    ${receiver.mail.map(writeMailAddress)}
    ${numbers.map((number) => xml`<p:TelephoneAddress><p:Number>${number}</p:Number></p:TelephoneAddress>`)}`;
}

export function deliveryRequest(dispatch: Dispatch, files: File[], proofUrl: string): Wire {
  const attachments = files.map(
    ({ fileName, mimeType, content }) => xml`<Attachment>
      <FileName>${fileName}</FileName><MimeType>${mimeType}</MimeType><Size>${content.length}</Size>
      <CheckSum><AlgorithmID>SHA256</AlgorithmID><Value>${createHash('sha256').update(content).digest('base64')}</Value></CheckSum>
      <Content>${content.toString('base64')}</Content>
    </Attachment>`,
  );
  return envelope(xml`<DeliveryRequest xmlns="${ZUSE_2}" xmlns:p="${PERSON_DATA_2}" Version="${VERSION}">
    <Sender>
      <SenderCorporateBody><SenderProfile><ProfileID>${dispatch.senderProfile}</ProfileID></SenderProfile></SenderCorporateBody>
      <ConfirmationAddress Type="xml"><WebserviceURL><p:Address>${proofUrl}</p:Address></WebserviceURL></ConfirmationAddress>
    </Sender>
    <Receiver>${writeReceiver(dispatch)}</Receiver>
    <MetaData>
      <AppDeliveryID>${dispatch.id}</AppDeliveryID><Subject>${dispatch.subject}</Subject>
      ${optional('GZ', dispatch.fileNumber)}<DeliveryQuality>${dispatch.quality}</DeliveryQuality>
    </MetaData>
    <Attachments>${attachments}</Attachments>
  </DeliveryRequest>`);
}

type Reading = Pick<Report, 'outcome' | 'doubt' | 'by' | 'isHeldReady'>;

/** What each kind of status and of answer means, save for a DeliveryError. */
const RESULTS: Record<string, Reading> = {
  Success: { outcome: 'pending', isHeldReady: true },
  PartialSuccess: { outcome: 'pending' },
  NotificationInformation: { outcome: 'pending' },
  NotificationInformationAnswer: { outcome: 'pending' },
  TechnicalError: { outcome: 'pending', doubt: 'no-proof' },
  Error: { outcome: 'failed' },
  Accepted: { outcome: 'received' },
  ERVConfirmedDelivery: { outcome: 'received', by: 'court' },
};

/** Reads a DeliveryResponse, a DeliveryRequestStatus or a DeliveryNotification. */
export function readZuse2(message: Element): Report {
  const { name } = message;
  const [result] = children(message, 'DeliveryError', ...Object.keys(RESULTS));
  // A notification has its IDs and its time beside its answer, and a status within it.
  const holder = child(message, 'AppDeliveryID') ? message : (result ?? children(message)[0]);
  const [at, alerts] = [timeAt(holder, 'Timestamp|DeliveryTimestamp'), alertsIn(result)];
  const text = textAt(result, 'ErrorInfo/Text');
  const reading: Reading =
    result?.name === 'DeliveryError'
      ? readDeliveryError(alerts, at, text)
      : (RESULTS[result?.name ?? ''] ?? { outcome: 'pending', doubt: 'unknown-code' });
  return {
    protocol: 'zusemsg-2',
    name,
    appId: required(holder, 'AppDeliveryID', name),
    serverId: idAt(holder, 'ZSDeliveryID'),
    fileNumber: textAt(holder, 'GZ'),
    code: codeAt(result, 'ErrorInfo/Code') ?? result?.name,
    text,
    at,
    alerts,
    ...reading,
  };
}

export function acknowledgeZuse2({ name, appId, serverId }: Report): Markup {
  const answer = name === 'DeliveryNotification' ? 'DeliveryNotificationACK' : 'DeliveryRequestStatusACK';
  return xml`<${answer} xmlns="${ZUSE_2}" Version="${VERSION}"><AppDeliveryID>${appId}</AppDeliveryID><ZSDeliveryID>${serverId}</ZSDeliveryID></${answer}>`;
}
