// Spec 1.2.1: documents that are fetched from the application.

import { sha256 } from '../../shared/digest.js';
import type { FileNote } from '../../shared/ledger/items.js';
import { COMMON } from '../../shared/phrases/common.js';
import { readHead } from '../../shared/storage.js';
import { MINUTE } from '../../shared/time.js';
import { LIMITS, Refusal, Unreachable } from '../formats/errors.js';
import { md5Of } from '../formats/request.js';
import type { Delivery } from '../model.js';
import { REFUSALS } from '../phrases/refusals.js';
import { permittedUrl } from '../rules/check-request.js';
import { profileNamed } from '../rules/settings.js';
import type { DeliveryServices } from './services.js';
import type { StoredRequest } from './stored-request.js';

const MOST_REDIRECTS = 5;
const TIME_FOR_ALL = 5 * MINUTE;

/** Fetches and stores the referenced documents, and returns their size and hashes for the timeline. */
export async function loadReferences(
  services: DeliveryServices,
  { data }: Delivery,
  { payloads, bytes }: StoredRequest,
): Promise<FileNote> {
  const profile = profileNamed(services.config, data.profile);
  const signal = AbortSignal.timeout(TIME_FOR_ALL);
  // Each address on the way must be one that the profile allows.
  const follow = async (start: string, what: string) => {
    let url = permittedUrl(start, profile);
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const { status, location, body } = await services.get(url, signal, profile.referenceTrust);
      if (status === 200) return body;
      const answered = REFUSALS.referenceStatus({ host: url.host, status, what });
      if (status >= 500 || status === 408 || status === 429) throw new Unreachable(answered);
      if (!location || status < 300 || status > 399) throw new Refusal('reference', answered);
      const next = permittedUrl(location, profile, url);
      if (url.protocol === 'https:' && next.protocol === 'http:')
        throw new Refusal('reference', REFUSALS.insecureRedirect({ what }));
      url = next;
    }
    throw new Refusal('reference', REFUSALS.tooManyRedirects({ what, most: MOST_REDIRECTS }));
  };
  const hashes: string[] = [];
  let room = LIMITS.request - bytes;
  for (const [index, { url, md5, key }] of payloads.entries()) {
    if (!url) continue;
    const what = `Payload[${index + 1}]`;
    const content = await readHead(await follow(url, what), room + 1);
    room -= content.length;
    if (room < 0) throw new Refusal('limit', REFUSALS.tooBigWith({ where: what }));
    if (content.length === 0) throw new Refusal('reference', REFUSALS.emptyReference({ what }));
    if (md5 && md5 !== md5Of(content))
      throw new Refusal('reference', REFUSALS.wrongChecksum({ where: what }));
    await services.privateBucket.write(key, content);
    hashes.push(sha256(content));
  }
  return { detail: COMMON.bytes({ count: LIMITS.request - bytes - room }), sha256: hashes };
}
