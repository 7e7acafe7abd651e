// Duale Zustellung 1.0.3: what we send to a provider.
import { firstCharacters } from '../../shared/text.js';
import type { Server } from '../config/schema.js';
import { type Markup, optional, xml } from './markup.js';
import { writeIdentification, writeName, writePostalAddress } from './person.js';
import type { File } from './request.js';
import { envelope, type Wire } from './soap.js';
import { type Dispatch, withWholeDate, writeMailAddress } from './zuse2.js';

const namespace = (part: string): string => `http://reference.e-government.gv.at/namespace/${part}/20130121#`;
export const DUAL = namespace('zustellung/dual');
export const DUAL_NOTIFICATION = namespace('zustellung/dual_notification');
export const DUAL_ADDRESSING = namespace('zustellung/dual_pa');
export const DUAL_CANCELLATION = namespace('zustellung/dual_ca');
const NAMESPACES = xml`xmlns="${DUAL}" xmlns:p="${namespace('persondata')}"`;

type Settings = Server['dual'];
type Addressee = Pick<Dispatch, 'id' | 'senderProfile' | 'receiver' | 'identification'>;

// The return receipt has no room for a longer file number.
export const LONGEST_FILE_NUMBER_ON_PAPER = 25;

const writeSenderProfile = (name: string): Markup =>
  xml`<SenderProfile version="1.0">${name}</SenderProfile>`;

const writeApplication = (name: string | undefined): Markup | undefined =>
  name ? xml`<ApplicationID version="1.0">${name}</ApplicationID>` : undefined;

function writeRecipient({ receiver, identification }: Addressee): Markup {
  const { isNatural, familyName, dateOfBirth, fullName, organization } = withWholeDate(receiver);
  const id = identification && writeIdentification(identification);
  const person = isNatural
    ? xml`<p:PhysicalPerson>${id}${familyName && [writeName(receiver), optional('p:DateOfBirth', dateOfBirth)]}</p:PhysicalPerson>`
    : xml`<p:CorporateBody>${id}${fullName && [optional('p:FullName', fullName), optional('p:Organization', organization)]}</p:CorporateBody>`;
  const postal = receiver.postal.map(({ country = 'AT', ...address }) =>
    writePostalAddress({ ...address, country: country.toUpperCase() }),
  );
  return xml`<Recipient><RecipientData>${person}${postal}${receiver.mail.map(writeMailAddress)}</RecipientData></Recipient>`;
}

/** Asks whether the recipient can be reached electronically. It opens no case at the provider. */
export function preAddressingRequest(addressee: Addressee, settings: Settings): Wire {
  return envelope(xml`<pa:DualDeliveryPreAddressingRequest ${NAMESPACES} xmlns:pa="${DUAL_ADDRESSING}" version="1.0">
    <Sender>${writeSenderProfile(addressee.senderProfile)}</Sender>
    <pa:Recipients><pa:Recipient><RecipientID>1</RecipientID>${writeRecipient(addressee)}</pa:Recipient></pa:Recipients>
    <pa:MetaData>
      <AppDeliveryID>${addressee.id}</AppDeliveryID>${writeApplication(settings.applicationId)}
      <TestCase>${settings.testCase}</TestCase>
      <ProcessingProfile version="1.1">${settings.electronicProfile}</ProcessingProfile>
      <Asynchronous>false</Asynchronous><pa:PreCreateSendings>false</pa:PreCreateSendings>
    </pa:MetaData>
    <DeliveryChannels/>
  </pa:DualDeliveryPreAddressingRequest>`);
}

export function dualDeliveryRequest(
  dispatch: Dispatch,
  files: File[],
  isPaper: boolean,
  settings: Settings,
): Wire {
  // The optional checksum is left out, since providers do not agree with the schema on its form.
  const payloads = files.map(
    ({ fileName, mimeType, content }, index) => xml`<Payload>
      <PayloadAttributes>
        <FileName>${fileName}</FileName><MIMEType>${mimeType}</MIMEType><Size>${content.length}</Size><Index>${index + 1}</Index>
      </PayloadAttributes>
      <BinaryDocument><Content>${content.toString('base64')}</Content></BinaryDocument>
    </Payload>`,
  );
  const fileNumber = isPaper
    ? firstCharacters(dispatch.fileNumber, LONGEST_FILE_NUMBER_ON_PAPER)
    : dispatch.fileNumber;
  return envelope(xml`<DualDeliveryRequest ${NAMESPACES} version="1.0">
    <Sender>${writeSenderProfile(dispatch.senderProfile)}</Sender>
    ${writeRecipient(dispatch)}
    <MetaData>
      <AppDeliveryID>${dispatch.id}</AppDeliveryID>${writeApplication(settings.applicationId)}
      <DeliveryQuality>${dispatch.quality}</DeliveryQuality><Subject>${dispatch.subject}</Subject><GZ>${fileNumber}</GZ>
      <TestCase>${settings.testCase}</TestCase>
      <ProcessingProfile version="1.0">${isPaper ? settings.paperProfile : settings.electronicProfile}</ProcessingProfile>
    </MetaData>
    <DeliveryChannels/>
    ${payloads}
  </DualDeliveryRequest>`);
}

/** Without `serverId`, it asks after a hand-over whose answer was lost. */
export function statusRequest(id: string, serverId: string | undefined, { applicationId }: Settings): Wire {
  return envelope(xml`<n:StatusRequest xmlns="${DUAL}" xmlns:n="${DUAL_NOTIFICATION}">
    ${writeApplication(applicationId)}<AppDeliveryID>${id}</AppDeliveryID>${optional('DualDeliveryID', serverId)}
  </n:StatusRequest>`);
}

export function cancellationRequest(
  senderProfile: string,
  serverId: string,
  { applicationId }: Settings,
): Wire {
  return envelope(xml`<c:DualDeliveryCancellationRequest xmlns="${DUAL}" xmlns:c="${DUAL_CANCELLATION}" version="1.0">
    ${writeSenderProfile(senderProfile)}${writeApplication(applicationId ?? 'Poststelle')}<DualDeliveryID>${serverId}</DualDeliveryID>
  </c:DualDeliveryCancellationRequest>`);
}

export function acknowledgeDual(): Markup {
  return xml`<DualNotificationResponse xmlns="${DUAL_NOTIFICATION}" version="1.0"><Success>true</Success></DualNotificationResponse>`;
}
