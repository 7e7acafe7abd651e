import { createHash } from 'node:crypto';
import { InputError } from '../../shared/errors.js';
import { SECOND } from '../../shared/time.js';
import type { Service } from '../config/schema.js';
import { Unreachable } from '../formats/errors.js';
import type { TimeStamper } from '../formats/signature.js';
import { SEAL } from '../phrases/seal.js';
import type { IntakeServices } from './services.js';

/** Any failure counts as `Unreachable`, a refusal too: it says nothing against the document, so that waits and is not failed. */
export function timeStamper(post: IntakeServices['post'], authority: Service): TimeStamper {
  return async (data) => {
    const { readTimeStamp, TIME_STAMP_TYPES, timeStampQuery } = await import('../../shared/time-stamp.js');
    const query = timeStampQuery(createHash('sha256').update(data).digest());
    const call = {
      contentType: TIME_STAMP_TYPES.query,
      body: query.body,
      whom: SEAL.authority,
      timeoutMs: 30 * SECOND,
    };
    const { status, body } = await post(authority, call);
    if (status !== 200) throw new Unreachable(SEAL.noTimeStamp({ why: `HTTP ${status}` }));
    try {
      return readTimeStamp(body, query).token;
    } catch (error) {
      throw error instanceof InputError ? new Unreachable(SEAL.noTimeStamp({ why: error.wording })) : error;
    }
  };
}
