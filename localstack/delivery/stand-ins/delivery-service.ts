// A stand-in for a delivery service with ZUSEMSG 2. It saves each request as `inbox/<AppDeliveryID>.xml`.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { XmlElement } from 'libxml2-wasm';
import { libxslt } from '../../../functions/delivery/adapters/libxslt.js';
import { signingKeyFrom } from '../../../functions/delivery/adapters/signing-keys.js';
import { asFile, Markup, xml } from '../../../functions/delivery/formats/markup.js';
import { sign } from '../../../functions/delivery/formats/signature.js';
import { envelope, type Wire, withMessage } from '../../../functions/delivery/formats/soap.js';
import { descendant, textAt } from '../../../functions/delivery/formats/xml.js';
import { PERSON_DATA_2, VERSION, ZUSE_2 } from '../../../functions/delivery/formats/zuse2.js';
import { after, DAY } from '../../../functions/shared/time.js';
import { splitDeclaration } from '../../../functions/shared/xml.js';
import type { Setting, StandIn } from './stand-in.js';

/** The made-up recipients who can be reached electronically, by family name or ID, and whether each picks up. */
const PICKS_UP: Record<string, boolean> = {
  Mustermann: true,
  'MAX-ZU': true,
  'MAX-ENCRYPTED': true,
  'FooBar GmbH': true,
  '123456a': true,
  Musterfrau: false,
  'ERIKA-ZU': false,
};

/** Undefined if the request's recipient cannot be reached electronically. */
export function picksUp(request: XmlElement): boolean | undefined {
  const recipient = descendant(request, 'Receiver') ?? descendant(request, 'RecipientData');
  const names = ['Value', 'FamilyName', 'FullName'].map(
    (name) => recipient && descendant(recipient, name)?.content,
  );
  return Object.entries(PICKS_UP).find(([name]) => names.includes(name))?.[1];
}

export const savedRequest = (folder: string, id: string): string =>
  join(folder, 'inbox', `${basename(id)}.xml`);

export function saveRequest(folder: string, id: string, { body }: Wire): void {
  writeFileSync(`${savedRequest(folder, id)}.part`, body);
  renameSync(`${savedRequest(folder, id)}.part`, savedRequest(folder, id));
}

async function signed(name: string, content: Markup, keyFile: string): Promise<Markup> {
  const document = {
    fileName: name,
    mimeType: 'text/xml',
    content: asFile(
      xml`<${name} xmlns="${ZUSE_2}" xmlns:p="${PERSON_DATA_2}" Version="${VERSION}">${content}</${name}>`,
    ),
    placement: { xpath: '/*', namespaces: {}, index: Number.MAX_SAFE_INTEGER },
  };
  const key = signingKeyFrom(readFileSync(keyFile, 'utf8'), keyFile);
  return new Markup(splitDeclaration(String(await sign(document, [], key, libxslt())))[1]);
}

const idsOf = (id: string): Markup =>
  xml`<DeliverySystem>urn:poststelle:stand-in</DeliverySystem><ZSDeliveryID>ZS-${id}</ZSDeliveryID><AppDeliveryID>${id}</AppDeliveryID>`;

export const deliveryService: StandIn = async (request, { folder, serviceKey }, refuses) => {
  const [id, isKnown] = withMessage(
    request,
    (message) => [textAt(message, 'MetaData/AppDeliveryID') ?? '', picksUp(message) !== undefined] as const,
  );
  const isTaken = isKnown && !refuses;
  if (isTaken) saveRequest(folder, id, request);
  const result = isTaken
    ? xml`<Success>${idsOf(id)}<DeliveryTimestamp>${new Date().toISOString()}</DeliveryTimestamp></Success>`
    : xml`<Error>${idsOf(id)}<ErrorInfo><Code>502</Code><Text>The stand-in refuses it</Text></ErrorInfo></Error>`;
  return envelope(await signed('DeliveryResponse', result, serviceKey));
};

/** The service's signed proof: that the document was picked up now, or that its two weeks are over. */
export function standInNotification(
  id: string,
  isPickedUp: boolean,
  { serviceKey }: Pick<Setting, 'serviceKey'>,
  now = new Date(),
): Promise<Markup> {
  const party = xml`<p:Identification><p:Value>stand-in</p:Value><p:Type>urn:poststelle:stand-in</p:Type></p:Identification>
    <p:CorporateBody><p:FullName>Stand-in</p:FullName></p:CorporateBody>`;
  const alertAt = isPickedUp ? now : after(now, -15 * DAY);
  const alerts = xml`<NotificationsPerformed><RecipientNotification><Timestamp>${alertAt.toISOString()}</Timestamp></RecipientNotification></NotificationsPerformed>`;
  const answer = isPickedUp
    ? xml`<Accepted>${alerts}</Accepted>`
    : xml`<DeliveryError>${alerts}<ErrorInfo><Code>601</Code><Text>Die Abholfrist ist abgelaufen</Text></ErrorInfo></DeliveryError>`;
  const content = xml`${idsOf(id)}<SenderDetails>${party}</SenderDetails><ReceiverDetails>${party}</ReceiverDetails>
    <Timestamp>${now.toISOString()}</Timestamp>${answer}`;
  return signed('DeliveryNotification', content, serviceKey);
}
