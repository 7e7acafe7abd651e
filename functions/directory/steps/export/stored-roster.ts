import { json } from 'node:stream/consumers';
import type { Bucket } from '../../../shared/storage.js';
import type { ExportJob } from '../../config/export.js';
import { rosterSchema, type StoredRoster } from '../../rules/roster.js';

const folderOf = ({ name }: ExportJob): string => `directory/exports/${name}/roster/`;

export async function readRoster(bucket: Bucket, job: ExportJob): Promise<StoredRoster | undefined> {
  const latest = (await bucket.list(folderOf(job))).at(-1);
  return latest && rosterSchema.parse(await json(bucket.read(latest.key)));
}

/** Each roster gets the next number, so that all versions of the one before can be erased, with its people's addresses. */
export async function writeRoster(bucket: Bucket, job: ExportJob, roster: StoredRoster): Promise<void> {
  const folder = folderOf(job);
  const earlier = await bucket.list(folder);
  const number = Number.parseInt(earlier.at(-1)?.key.slice(folder.length) ?? '0', 10) + 1;
  await bucket.write(
    `${folder}${String(number).padStart(10, '0')}.json`,
    Buffer.from(JSON.stringify(roster)),
  );
  for (const { key } of earlier) await bucket.erase(key);
}

/** For an export that no longer keeps one. An outdated roster would mislead it if it did again. */
export function eraseRoster(bucket: Bucket, job: ExportJob): Promise<void> {
  return bucket.erase(folderOf(job));
}
