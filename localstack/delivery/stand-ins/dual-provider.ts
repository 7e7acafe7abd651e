// A stand-in for a provider of Duale Zustellung. A delivery has ended by the time it is asked after, unless a file
// `dual-provider.slow` lies in the folder. Only then can it be cancelled. Whoever is called "Abwesend" collects no paper.
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  DUAL,
  DUAL_ADDRESSING,
  DUAL_CANCELLATION,
  DUAL_NOTIFICATION,
} from '../../../functions/delivery/formats/dual-requests.js';
import { asFile, type Markup, xml } from '../../../functions/delivery/formats/markup.js';
import { envelope, messageIn, withMessage } from '../../../functions/delivery/formats/soap.js';
import { descendant, textAt, withXml } from '../../../functions/delivery/formats/xml.js';
import { picksUp, savedRequest, saveRequest, standInNotification } from './delivery-service.js';
import type { Setting, StandIn } from './stand-in.js';

const status = (code: string, text: string): Markup =>
  xml`<Status><Code>${code}</Code><Text>${text}</Text></Status>`;
const [SUCCESS, REFUSED] = [status('0', 'SUCCESS'), status('39', 'The stand-in refuses it')];
const idsOf = (id: string): Markup =>
  xml`<AppDeliveryID>${id}</AppDeliveryID><DualDeliveryID>DD-${id}</DualDeliveryID>`;
const isSlow = (folder: string): boolean => existsSync(join(folder, 'dual-provider.slow'));
const cancelMark = (folder: string, id: string): string => `${savedRequest(folder, id)}.cancelled`;

export const dualProvider: StandIn = async (request, setting, refuses) => {
  const { folder } = setting;
  const { name, id, isReachable } = withMessage(request, (message) => ({
    name: message.name,
    id:
      descendant(message, 'AppDeliveryID')?.content ??
      textAt(message, 'DualDeliveryID')?.slice('DD-'.length) ??
      '',
    isReachable: picksUp(message) !== undefined,
  }));
  if (name === 'StatusRequest') return envelope(await standInStatus('StatusResponse', id, setting));
  if (name === 'DualDeliveryPreAddressingRequest') {
    const result = xml`<pa:AddressingResult>
      <pa:DeliveryChannelAddressingResult><Name>stand-in</Name>${status('4', 'ADDRESSABLE')}</pa:DeliveryChannelAddressingResult>
      <RecipientID>1</RecipientID>
    </pa:AddressingResult>`;
    return envelope(xml`<pa:DualDeliveryPreAddressingResponse xmlns="${DUAL}" xmlns:pa="${DUAL_ADDRESSING}" version="1.0">
      <AppDeliveryID>${id}</AppDeliveryID>${refuses ? REFUSED : SUCCESS}<pa:AddressingResults>${isReachable ? result : undefined}</pa:AddressingResults>
    </pa:DualDeliveryPreAddressingResponse>`);
  }
  if (name === 'DualDeliveryCancellationRequest') {
    const isStopped = isSlow(folder) && !refuses;
    if (isStopped) writeFileSync(cancelMark(folder, id), '');
    return envelope(xml`<c:DualDeliveryCancellationResponse xmlns="${DUAL}" xmlns:c="${DUAL_CANCELLATION}" version="1.0">
      <DualDeliveryID>DD-${id}</DualDeliveryID><AppDeliveryID>${id}</AppDeliveryID>${isStopped ? SUCCESS : REFUSED}
    </c:DualDeliveryCancellationResponse>`);
  }
  if (!refuses && !existsSync(savedRequest(folder, id))) saveRequest(folder, id, request);
  return envelope(xml`<DualDeliveryResponse xmlns="${DUAL}" version="1.0">
    <AppDeliveryID>${id}</AppDeliveryID>${refuses ? REFUSED : xml`${SUCCESS}<DualDeliveryID>DD-${id}</DualDeliveryID>`}
  </DualDeliveryResponse>`);
};

/** A delivery's status, as the answer to a question or as the provider pushes it. */
export async function standInStatus(
  name: 'StatusResponse' | 'DualNotificationRequest',
  id: string,
  setting: Pick<Setting, 'folder' | 'serviceKey'>,
): Promise<Markup> {
  const { folder } = setting;
  const content = !existsSync(savedRequest(folder, id))
    ? xml`<AppDeliveryID>${id}</AppDeliveryID>${status('17', 'Unknown ID')}`
    : existsSync(cancelMark(folder, id))
      ? xml`${idsOf(id)}${status('P9', 'Failed')}`
      : isSlow(folder)
        ? xml`${idsOf(id)}${status('P3', 'InDelivery')}`
        : xml`${idsOf(id)}<n:Result><n:NotificationChannel>${await proofOf(id, setting)}</n:NotificationChannel></n:Result>${status('P6', 'AllNotificationsReceived')}`;
  return xml`<n:${name} xmlns="${DUAL}" xmlns:n="${DUAL_NOTIFICATION}" version="1.0">${content}</n:${name}>`;
}

async function proofOf(id: string, setting: Pick<Setting, 'folder' | 'serviceKey'>): Promise<Markup> {
  const file = savedRequest(setting.folder, id);
  const [isPickedUp, isAway] = withXml(readFileSync(file), ({ root }) => [
    picksUp(messageIn(root)),
    descendant(root, 'FamilyName')?.content === 'Abwesend',
  ]);
  // The time of the request, so that each answer encloses the same proof.
  const at = statSync(file).mtime;
  if (isPickedUp !== undefined) {
    const proof = asFile(await standInNotification(id, isPickedUp, setting, at)).toString('base64');
    return xml`<n:EDeliveryNotification><n:BinaryDeliveryNotification>${proof}</n:BinaryDeliveryNotification></n:EDeliveryNotification>`;
  }
  return xml`<n:PostalNotification><n:ScannedData>
    <n:BinaryDocument MIMEType="text/plain"><Content>${Buffer.from("The stand-in's return receipt").toString('base64')}</Content></n:BinaryDocument>
    <n:ExtractedMetaData namespace="urn:poststelle:stand-in"><SendungStatus xmlns="urn:poststelle:stand-in">
      <StatusID>${isAway ? 2 : 1}</StatusID><StatusText>${isAway ? 'nicht behoben' : 'zugestellt'}</StatusText><Datum>${at.toISOString()}</Datum>
    </SendungStatus></n:ExtractedMetaData>
  </n:ScannedData></n:PostalNotification>`;
}
