import { createHash } from 'node:crypto';
import type { Config } from '../config/schema.js';
import { InputError, PoststelleError } from '../errors.js';
import type { Text } from '../phrases/phrase.js';
import { TIME_STAMP } from '../phrases/time-stamp.js';
import type { TimeStamper } from '../seals/signer.js';
import { readHead } from '../storage.js';
import { SECOND } from '../time.js';
import { callHttp } from './http.js';

const MOST_BYTES = 1024 ** 2;

/** Undefined unless `evidence.timeStamping` is set. */
export function sealTimeStamper({ evidence, proxy }: Config): TimeStamper | undefined {
  const { timeStamping } = evidence;
  if (!timeStamping) return undefined;
  const noAnswer = (why: Text): Error => new PoststelleError(TIME_STAMP.noneForSeal({ why }));
  return async (data) => {
    const { readTimeStamp, TIME_STAMP_TYPES, timeStampQuery } = await import('../time-stamp.js');
    const query = timeStampQuery(createHash('sha256').update(data).digest());
    const { status, body } = await callHttp(new URL(timeStamping.url), {
      method: 'POST',
      headers: { 'content-type': TIME_STAMP_TYPES.query },
      body: query.body,
      ca: timeStamping.trust,
      signal: AbortSignal.timeout(30 * SECOND),
      proxy,
      noAnswer,
    });
    const answer = await readHead(body, MOST_BYTES);
    if (status !== 200) throw noAnswer(`HTTP ${status}`);
    try {
      return readTimeStamp(answer, query).token;
    } catch (error) {
      throw error instanceof InputError ? noAnswer(error.wording) : error;
    }
  };
}
