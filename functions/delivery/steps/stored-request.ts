// A request's documents and its recipient, in the private bucket until it ends.
import { buffer, json } from 'node:stream/consumers';
import pMap from 'p-map';
import * as z from 'zod';
import { itemRecord } from '../../shared/restore/records.js';
import { AT_ONCE, type Services } from '../../shared/work/services.js';
import { type Identification, identification, receiver } from '../formats/person.js';
import { type DeliveryRequest, type File, placement } from '../formats/request.js';
import { type Mailbox, mailbox } from '../formats/zustellkopf.js';
import type { Delivery } from '../model.js';

const file = z.object({ fileName: z.string(), mimeType: z.string(), key: z.string() });

export const storedRequest = z.object({
  keyGroup: z.string().optional(),
  quality: z.string(),
  receiver,
  mailbox: mailbox.optional(),
  identification: identification.optional(),
  document: file
    .extend({ resultingMimeType: z.string().optional(), placement, preview: file.optional() })
    .optional(),
  /** A payload with a URL has no file under its key until the delivery is `loaded`. */
  payloads: z.array(file.extend({ url: z.string().optional(), md5: z.string().optional() })),
  /** The size of the documents that came with the request itself. */
  bytes: z.int(),
  /** The delivery as it was accepted, from which a restore brings it back. */
  record: itemRecord.optional(),
});
export type StoredRequest = z.output<typeof storedRequest>;

/** How a request will go out. */
export interface Route {
  server: string;
  /** The quality as the server is told it. */
  quality: string;
  isPaper?: boolean;
  /** What the Zustellkopf knows of the recipient. */
  mailbox?: Mailbox;
  /** The bPK or register number by which the server itself looks the recipient up. */
  identification?: Identification | undefined;
}

export function mailboxOf({ mailbox }: StoredRequest): Mailbox {
  if (!mailbox) throw new TypeError('a request for ZUSEMSG 1.4.1 is stored without its mailbox');
  return mailbox;
}

export const folderOf = (id: string): string => `delivery/requests/${id}/`;

/** Begins the key of a delivery's record. It outlasts the documents, and shows a restore that the delivery has ended. */
export const recordPrefix = (id: string): string => `delivery/records/${id}.`;

/** The key of a request's file. Each attempt has its own subfolder, since two requests may race for one ID. */
export function keyIn({ id, data }: Pick<Delivery, 'id' | 'data'>, name: string): string {
  return `${folderOf(id)}${data.attempt}/${name}`;
}

export async function storeRequest(
  { privateBucket }: Services,
  delivery: Delivery,
  request: DeliveryRequest,
  { quality, mailbox, identification }: Route,
): Promise<void> {
  const contents = new Map<string, Buffer>();
  const keyed = <Given extends Partial<File>>({ content, ...rest }: Given, name: string) => {
    const key = keyIn(delivery, name);
    if (content) contents.set(key, content);
    return { ...rest, key };
  };
  const { keyGroup, document } = request;
  const stored: Omit<StoredRequest, 'bytes'> = {
    record: itemRecord.parse(delivery),
    keyGroup,
    quality,
    receiver: request.receiver,
    mailbox,
    identification,
    document: document && {
      ...keyed(document, 'document'),
      preview: document.preview && keyed(document.preview, 'preview'),
    },
    payloads: request.payloads.map((payload, index) => keyed(payload, `payload-${index + 1}`)),
  };
  const bytes = [...contents.values()].reduce((sum, { length }) => sum + length, 0);
  contents.set(keyIn(delivery, 'request.json'), Buffer.from(JSON.stringify({ ...stored, bytes })));
  await pMap(contents, ([key, content]) => privateBucket.write(key, content), AT_ONCE);
}

export async function readStoredRequest(services: Services, delivery: Delivery): Promise<StoredRequest> {
  return storedRequest.parse(await json(services.privateBucket.read(keyIn(delivery, 'request.json'))));
}

export async function withContent<Stored extends { key: string }>(
  { privateBucket }: Services,
  stored: Stored,
): Promise<Stored & { content: Buffer }> {
  return { ...stored, content: await buffer(privateBucket.read(stored.key)) };
}

/** What is handed over: a container with ZUSEMSG 1.4.1, and else the whole message. */
export const containerKey = (delivery: Delivery): string =>
  keyIn(delivery, delivery.data.protocol ? 'message.xml' : 'container.eml');
