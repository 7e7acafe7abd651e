import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import yauzl, { type Entry, type Options, type ZipFile } from 'yauzl';
import { StreamDigest } from '../../functions/shared/digest.js';
import { InputError, messageOf } from '../../functions/shared/errors.js';
import type { ZipMember } from '../../functions/shared/seals/verify-evidence.js';

const MOST_BYTES_KEPT = 256 * 1024 ** 2;

/** The hash of each file in a ZIP, with the content of those that are `wanted`. The others may be of any size. */
export async function readZip(file: string, wanted: (path: string) => boolean): Promise<ZipMember[]> {
  let zip: ZipFile | undefined;
  try {
    zip = await promisify<string, Options, ZipFile>(yauzl.open)(file, {
      lazyEntries: true,
      autoClose: false,
    });
    const open = promisify<Entry, Readable>(zip.openReadStream.bind(zip));
    const entries = (await entriesOf(zip)).filter(({ fileName }) => !fileName.endsWith('/'));
    const kept = entries.filter(({ fileName }) => wanted(fileName));
    if (kept.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > MOST_BYTES_KEPT)
      throw new Error('its timeline and seals are larger than 256 MB');
    const members: ZipMember[] = [];
    for (const entry of entries) {
      const meter = new StreamDigest();
      const chunks: Uint8Array[] | undefined = wanted(entry.fileName) ? [] : undefined;
      for await (const chunk of meter.pass(await open(entry))) chunks?.push(chunk);
      members.push({ path: entry.fileName, sha256: meter.hex(), content: chunks && Buffer.concat(chunks) });
    }
    return members;
  } catch (cause) {
    throw new InputError(`${file} cannot be read as a ZIP: ${messageOf(cause)}`, { cause });
  } finally {
    zip?.close();
  }
}

function entriesOf(zip: ZipFile): Promise<Entry[]> {
  return new Promise((resolve, reject) => {
    const entries: Entry[] = [];
    zip.on('error', reject).on('end', () => resolve(entries));
    zip.on('entry', (entry: Entry) => {
      entries.push(entry);
      zip.readEntry();
    });
    zip.readEntry();
  });
}
