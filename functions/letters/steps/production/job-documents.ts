import pMap from 'p-map';
import { rangedFile } from '../../../shared/ranged-file.js';
import type { Scratch } from '../../../shared/storage.js';
import { AT_ONCE, type Services } from '../../../shared/work/services.js';
import { readZip, type ZipEntry } from '../../formats/zip-reader.js';
import type { JobLetter } from './job-files.js';

/**
 * Hands `use` the PDFs of a job's letters from their package's archive. A job that has less than half of the archive
 * fetches only its own, so that all jobs of a package together read it about once.
 */
export async function withJobDocuments<T>(
  { privateBucket, scratch }: Services & { scratch: Scratch },
  archiveKey: string,
  letters: JobLetter[],
  use: (documents: ZipEntry[]) => Promise<T>,
): Promise<T> {
  const [archive] = await privateBucket.list(archiveKey);
  if (!archive) throw new TypeError(`${archiveKey} is missing from the bucket`);
  const ownBytes = letters.reduce((sum, { document }) => sum + (document?.size ?? 0), 0);
  if (2 * ownBytes >= archive.size)
    return scratch(privateBucket.read(archive), async (file) => use(await readZip(file)));

  const names = new Set(letters.map(({ document }) => document?.name));
  const own = (await readZip(await rangedFile(privateBucket, archive))).filter(({ name }) => names.has(name));
  // They are fetched side by side and ahead of use, since each takes two requests.
  const fetched = async (entry: ZipEntry): Promise<ZipEntry> => {
    const content = await entry.read();
    return { ...entry, read: async () => content };
  };
  return use(await pMap(own, fetched, AT_ONCE));
}
