// Which server and protocol a request takes, and what ZUSEMSG 2 and Duale Zustellung ask of it.
import { oneNamed } from '../../shared/config/fields.js';
import { excerpt } from '../../shared/text.js';
import type { DeliveryConfig, Profile, Server } from '../config/schema.js';
import { Refusal } from '../formats/errors.js';
import type { DeliveryRequest } from '../formats/request.js';
import { REFUSALS } from '../phrases/refusals.js';

export const needsZustellkopf = ({ protocol }: Server): boolean => protocol === 'zusemsg-1.4.1';

/** The one server that takes all of a profile's deliveries. Undefined if the Zustellkopf decides. */
export function serverOf(
  { server }: Profile,
  { servers, preferredServers }: DeliveryConfig,
): Server | undefined {
  if (!server && servers.some(needsZustellkopf)) return undefined;
  return oneNamed(servers, server ?? preferredServers[0] ?? servers[0]?.name ?? '', 'delivery server');
}

/** The documents that go out as they are: these ways have no cover sheet. */
export function documentsOf({ document, payloads }: DeliveryRequest) {
  return [document ?? [], document?.preview ?? [], payloads].flat();
}

const LONGEST_FIELD = 256;

/** What both ways ask, beyond what any request must have. */
export function checkForService({ requiresEncryption, receiver }: DeliveryRequest, profile: Profile): void {
  if (requiresEncryption && !profile.tlsSuffices) throw new Refusal('noCertificate', REFUSALS.serviceReadsIt);
  const { identifications, postal, mail, telephone, ...person } = receiver;
  const texts = [
    ...[person, ...postal].flatMap(Object.values),
    ...mail,
    ...identifications.map(({ type }) => type),
  ];
  if (
    texts.some((text) => String(text).length > LONGEST_FIELD) ||
    identifications.some(({ value }) => value.length > 1024)
  )
    throw new Refusal('field', REFUSALS.receiverTooLong({ most: LONGEST_FIELD }));
}

export function checkForZuse2(request: DeliveryRequest, mostBytes: number): void {
  const documents = documentsOf(request);
  const short = documents.find(({ fileName }) => [...fileName.replace(/ +/g, ' ')].length < 5);
  if (short) throw new Refusal('field', REFUSALS.shortFileName, excerpt(short.fileName));
  const bytes = documents.reduce((sum, one) => sum + ('content' in one ? one.content.length : 0), 0);
  if ((bytes * 4) / 3 > mostBytes) throw new Refusal('limit', REFUSALS.tooBigForZuse2);
}

export function checkForDual({ receiver }: DeliveryRequest): void {
  if (receiver.postal.some(({ country = 'AT' }) => !/^[A-Z]{2}$/i.test(country)))
    throw new Refusal('field', REFUSALS.countryCode);
}

/** For a recipient who cannot be reached electronically: the quality on paper, or the refusal. */
export function paperQuality(request: DeliveryRequest, { paper }: Profile): string {
  const { isNatural, familyName, fullName, postal } = request.receiver;
  if (!paper) throw new Refusal('notAddressable', REFUSALS.notRegistered);
  if (postal.length === 0 || !(isNatural ? familyName : fullName))
    throw new Refusal('notAddressable', REFUSALS.noPostalAddress);
  const other = documentsOf(request).find(({ mimeType }) => !/^application\/pdf\b/i.test(mimeType));
  if (other) throw new Refusal('typeRefused', REFUSALS.notPrintable({ type: excerpt(other.mimeType, 250) }));
  return paper;
}
