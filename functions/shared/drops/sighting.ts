import * as z from 'zod';
import { sha256 } from '../digest.js';
import { Kind } from '../ledger/items.js';
import { load } from '../ledger/ledger.js';
import type { StoredFile } from '../storage.js';
import type { Services } from '../work/services.js';

/**
 * When we first saw the files that wait under a drop's name. S3's own time cannot say how long they have waited: it is
 * that of an upload's start, which may be hours before the file appears.
 */
const sightings = new Kind({
  name: 'sighting',
  states: { seen: [] },
  data: z.object({ files: z.string(), at: z.string() }),
  summary: ({ at }) => ({ at }),
});

const idOf = (series: string): string => `sighting-${series}`;
const digestOf = (files: StoredFile[]): string =>
  sha256(JSON.stringify(files.map(({ key, etag, modifiedAt }) => [key, etag, modifiedAt])));

/** When just these files were first seen. If they were not, that is now, and is recorded. */
export async function firstSeen(
  { ledger, now }: Services,
  series: string,
  files: StoredFile[],
): Promise<Date> {
  const known = await load(ledger, sightings, idOf(series));
  if (known?.data.files === digestOf(files)) return new Date(known.data.at);
  const data = { files: digestOf(files), at: now().toISOString() };
  await ledger.commit(
    known ? sightings.advance(known, { data }) : sightings.create(idOf(series), { state: 'seen', data }),
  );
  return new Date(data.at);
}

/** Whether the files under a drop's name were first seen after `time`. */
export async function isSeenAfter({ ledger }: Services, series: string, time: Date): Promise<boolean> {
  const known = await load(ledger, sightings, idOf(series));
  return known !== undefined && new Date(known.data.at) > time;
}
