import { Readable } from 'node:stream';
import { drops } from '../drops/drop.js';
import type { Item } from '../ledger/items.js';
import { type LocalizedText, localized } from '../localized-text.js';
import { notices } from '../notices/notice.js';
import type { ByteStream } from '../storage.js';
import type { Services } from '../work/services.js';
import type { ExchangeClient } from './client.js';

/** A file that came in or went out for an item. */
export interface EvidenceFile {
  way: 'in' | 'out';
  name: string;
  about: LocalizedText;
  /** Undefined if the file has been deleted. */
  read?: (() => ByteStream) | undefined;
  /** Whether the file also holds other people's data. If so, the evidence ZIP gives only its hash. */
  isShared?: boolean;
  /** The hash that was recorded when the file came in or went out, such as "MD5 9e10…". */
  hash?: string | undefined;
}

type Label = Omit<EvidenceFile, 'read'>;

export async function storedEvidence(
  { privateBucket }: Services,
  key: string,
  label: Label,
): Promise<EvidenceFile> {
  const isThere = (await privateBucket.list(key)).some((file) => file.key === key);
  return { ...label, read: isThere ? () => privateBucket.read(key) : undefined };
}

export function generatedEvidence(content: Uint8Array, label: Label): EvidenceFile {
  return { ...label, read: () => Readable.from([content]) };
}

/** A part of a stored file, cut out only when it is read. */
export function extractedEvidence(
  { read, name, hash }: EvidenceFile,
  cut: (whole: ByteStream) => Promise<Uint8Array>,
  label: Label,
): EvidenceFile {
  return {
    hash: hash && `${name}: ${hash}`,
    ...label,
    read:
      read &&
      async function* () {
        yield await cut(read());
      },
  };
}

export function evidenceFilesOf(client: ExchangeClient, item: Item): Promise<EvidenceFile[]> {
  return (client.operations.evidenceFiles ?? commonEvidenceFiles)(client, item);
}

/** The evidence files of a notice or a drop, which are kinds that every exchange has. Any other item has none here. */
export function commonEvidenceFiles(
  services: Services,
  item: Item,
  isShared = false,
): Promise<EvidenceFile[]> {
  if (item.kind === notices.name) {
    const about = localized(
      'The mail or ticket, with its attachment',
      'Die Mail oder das Ticket, samt Beilage',
    );
    const label = { way: 'out', name: `${item.id}.json`, about, isShared } as const;
    return Promise.all([storedEvidence(services, notices.parse(item).data.contentKey, label)]);
  }
  const files = item.kind === drops.name ? Object.values(drops.parse(item).data.files) : [];
  const about = localized('As the partner sent it', 'Wie vom Partner gesendet');
  return Promise.all(
    files.map(({ key, source, sha256 }) => {
      const name = source.key.replace(/.*\//s, '');
      return storedEvidence(services, key, {
        way: 'in',
        name,
        about,
        isShared,
        hash: sha256 ? `SHA-256 ${sha256}` : `S3 ETag ${source.etag}`,
      });
    }),
  );
}

const MOST_MESSAGES = 100;

/** The mails and notifications about an item, the oldest first. */
export async function messagesAbout(
  { ledger }: Services,
  id: string,
  kinds = [notices.name],
): Promise<Item[]> {
  const found = await ledger.getMany((await ledger.find(id, MOST_MESSAGES)).reverse());
  return found.filter(({ kind }) => kinds.includes(kind));
}

/** The file's path in the evidence ZIP. It is safe there and in an HTTP header, whatever a partner called the file. */
export function pathOf({ way, name }: EvidenceFile): string {
  return `${way}/${name.replace(/[^\p{L}\p{N}_.-]|^\./gu, '_').slice(-150)}`;
}
