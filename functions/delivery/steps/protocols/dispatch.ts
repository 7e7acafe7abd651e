// What ZUSEMSG 2 and Duale Zustellung have in common: the documents go out as they are, in one SOAP message.
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { sha256, sha256OfStream } from '../../../shared/digest.js';
import type { FileNote } from '../../../shared/ledger/items.js';
import type { Profile } from '../../config/schema.js';
import type { Identification } from '../../formats/person.js';
import type { File } from '../../formats/request.js';
import type { ServiceMessage } from '../../formats/service-message.js';
import { contentTypeOf, type Wire } from '../../formats/soap.js';
import type { Dispatch } from '../../formats/zuse2.js';
import type { Delivery } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { deliveryOf, profileNamed, serverNamed } from '../../rules/settings.js';
import { checkForService } from '../../rules/way-out.js';
import type { DeliveryServices, IntakeServices } from '../services.js';
import { containerKey, type StoredRequest } from '../stored-request.js';
import { askServer, callTo, identificationOf } from './calls.js';
import type { Intake } from './protocol.js';

export const senderProfileOf = ({ senderProfile, name }: Profile): string => senderProfile ?? name;

/** Checks a request, and returns the ID by which the server is to find its recipient. With no SZR, the name counts. */
export function admit(
  services: IntakeServices,
  { request, profile, addressing }: Intake,
): Promise<Identification | undefined> {
  checkForService(request, profile);
  const lacksSzr = addressing.by === 'other-sector' && !deliveryOf(services.config).szr;
  return identificationOf(services, request.receiver, lacksSzr ? { by: 'address' } : addressing);
}

export async function packMessage(
  services: DeliveryServices,
  delivery: Delivery,
  request: StoredRequest,
  write: (dispatch: Dispatch, files: File[]) => Wire,
): Promise<FileNote> {
  const { config, privateBucket } = services;
  const { signDocuments } = await import('../amtssignatur.js');
  const { document, preview, attachments, signature, hashes } = await signDocuments(
    services,
    delivery,
    request,
    {
      sealsByDefault: true,
    },
  );
  const files = [document ?? [], preview ?? [], attachments].flat();
  const profile = profileNamed(config, delivery.data.profile);
  const dispatch = {
    id: delivery.id,
    fileNumber: delivery.data.appId,
    senderProfile: senderProfileOf(profile),
    subject: profile.subject,
    quality: request.quality,
    receiver: request.receiver,
    identification: request.identification,
  };
  await privateBucket.writeOnce(containerKey(delivery), Readable.from([write(dispatch, files).body]));
  const documents = files.map(({ content }) => sha256(content));
  // An earlier attempt's message may be the one that is kept.
  const message = await sha256OfStream(privateBucket.read(containerKey(delivery)));
  const detail = EVENTS.packed({
    signature,
    given: hashes.join(' '),
    documents: documents.join(' '),
    message,
  });
  return { detail, sha256: [...documents, message] };
}

export async function sendMessage(services: DeliveryServices, delivery: Delivery): Promise<ServiceMessage> {
  const server = serverNamed(services.config, delivery.data.server);
  const body = await buffer(services.privateBucket.read(containerKey(delivery)));
  return askServer(services, server, callTo(server, { body, contentType: contentTypeOf('1.1') }));
}
