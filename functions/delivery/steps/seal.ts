// Spec 1.2.1 to 1.2.3: cover sheet, signature, container, encryption.

import { Readable } from 'node:stream';
import { sha256OfStream } from '../../shared/digest.js';
import type { FileNote } from '../../shared/ledger/items.js';
import { mimeContainer, xmlContainer } from '../formats/container.js';
import { coverSheet } from '../formats/cover-sheet.js';
import { encrypt } from '../formats/smime.js';
import type { Mailbox } from '../formats/zustellkopf.js';
import type { Delivery } from '../model.js';
import { EVENTS } from '../phrases/events.js';
import { deliveryOf, profileNamed } from '../rules/settings.js';
import { signDocuments } from './amtssignatur.js';
import type { DeliveryServices } from './services.js';
import { containerKey, type StoredRequest } from './stored-request.js';

/**
 * Signs, packs and encrypts, and returns a line for the timeline. The container is stored once, so every hand-over
 * sends the same bytes.
 */
export async function seal(
  services: DeliveryServices,
  delivery: Delivery,
  request: StoredRequest & { mailbox: Mailbox },
): Promise<FileNote> {
  const { config, privateBucket } = services;
  const { container: format, cipher } = deliveryOf(config);
  const { mailbox, receiver } = request;
  const { appId, profile } = delivery.data;
  const { document, preview, attachments, signature, hashes } = await signDocuments(
    services,
    delivery,
    request,
    {
      sealsByDefault: false,
      coverSheet: (files) =>
        coverSheet(appId, profileNamed(config, profile).sender, receiver, mailbox.recipient, files),
    },
  );
  if (!document) throw new TypeError('a container needs a document or a cover sheet');
  const contents = { document, preview, attachments };
  const entity = format === 'xml' ? xmlContainer(contents) : await mimeContainer(contents);
  const container = mailbox.certificate
    ? encrypt(entity, Buffer.from(mailbox.certificate, 'base64'), cipher)
    : entity;
  await privateBucket.writeOnce(containerKey(delivery), Readable.from([container]));

  // An earlier attempt's container may be the one that is kept.
  const kept = await sha256OfStream(privateBucket.read(containerKey(delivery)));
  const detail = EVENTS.sealed({
    signature,
    encryption: mailbox.certificate ? cipher : EVENTS.notEncrypted,
    documents: hashes.join(' '),
    container: kept,
  });
  return { detail, sha256: [kept] };
}
