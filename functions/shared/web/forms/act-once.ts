// Makes a form act once. All that it must remember is in the ledger, since a repeat may reach another process.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { EncryptJWT, jwtDecrypt } from 'jose';
import * as z from 'zod';
import { PoststelleError } from '../../errors.js';
import { type ItemOf, internalKey, Kind } from '../../ledger/items.js';
import { commitOne, load, retryOnConflict } from '../../ledger/ledger.js';
import { after, HOUR, SECOND } from '../../time.js';
import type { Services } from '../../work/services.js';
import { type FormValues, HIDDEN } from './values.js';

/** One sending of a form. A `refused` one has done nothing, and may run again. A `broken` one may have done a part. */
const submissions = new Kind({
  name: 'submission',
  states: { running: ['done', 'refused', 'broken'], refused: ['running'], done: [], broken: [] },
  data: z.object({ startedAt: z.string(), encryptedResult: z.string().optional() }),
  summary: () => ({}),
});
type Submission = ItemOf<typeof submissions>;

const RESULT_LIFETIME = HOUR;
// A repeat must be answered before API Gateway gives up, which it does after 29 seconds.
const LONGEST_WAIT = 20 * SECOND;
const POLL_MS = 150;

export type FormServices = Pick<Services, 'ledger' | 'now' | 'log'>;

export interface SentForm {
  /** The path that it was posted to. */
  path: string;
  form: FormValues;
}

/** The form was sent before, and what came of that cannot be shown: it still runs, broke off, or is too long ago. */
export class RepeatError extends PoststelleError {
  override readonly name = 'RepeatError';
}

/**
 * The ID and the key both follow from the form's values. These hold a random token that only the browser has, so
 * whoever reads the ledger learns neither what was typed nor the result, which may be a password.
 */
function identify({ path, form }: SentForm): { id: string; key: Buffer } {
  const digest = (purpose: string): Buffer =>
    createHash('sha256').update(`${purpose}\n${path}\n${form}`).digest();
  return { id: internalKey('form', digest('id').toString('hex')), key: digest('key') };
}

/** Reads a submission, and waits for a while if it is running. */
async function awaitEnd({ ledger, now }: FormServices, id: string): Promise<Submission | undefined> {
  for (const end = after(now(), LONGEST_WAIT); ; await sleep(POLL_MS)) {
    const submission = await load(ledger, submissions, id);
    if (submission?.state !== 'running' || now() > end) return submission;
  }
}

async function resultOf<Result>({ now }: FormServices, { data }: Submission, key: Buffer): Promise<Result> {
  try {
    const { payload } = await jwtDecrypt<{ result: Result }>(data.encryptedResult ?? '', key, {
      currentDate: now(),
    });
    return payload.result;
  } catch (cause) {
    throw new RepeatError('the form was sent before', { cause });
  }
}

/** What came of this very form when it was sent before. Undefined if it has not acted. */
export async function earlierResult<Result>(
  services: FormServices,
  sent: SentForm,
): Promise<Result | undefined> {
  const { id, key } = identify(sent);
  const earlier = await awaitEnd(services, id);
  return earlier?.state === 'done' ? resultOf<Result>(services, earlier, key) : undefined;
}

/** Runs `act`, unless the same form was sent before with the same values. Then it returns that result, which must be JSON. */
export async function actOnce<Result>(
  services: FormServices,
  sent: SentForm,
  act: () => Promise<Result>,
): Promise<Result> {
  // A program that posts to a route has no token, and means each of its requests.
  if (!sent.form.get(HIDDEN.token)) return act();
  const { ledger, now, log } = services;
  const { id, key } = identify(sent);
  const { own, earlier } = await retryOnConflict(async () => {
    const known = await awaitEnd(services, id);
    if (known && known.state !== 'refused') return { earlier: known };
    const start = { state: 'running', data: { startedAt: now().toISOString() } } as const;
    return {
      own: await commitOne(ledger, known ? submissions.advance(known, start) : submissions.create(id, start)),
    };
  });
  if (!own) return resultOf<Result>(services, earlier, key);

  // If the end cannot be stored, the person must still see what came of the form. A repeat then does nothing.
  const end = (state: Submission['state'], encryptedResult?: string): Promise<void> =>
    ledger
      .commit(submissions.advance(own, { state, data: { encryptedResult } }))
      .catch((error: unknown) => log.error('the end of a form was not stored', { error }));
  const result = await act().catch(async (error: unknown) => {
    await end(error instanceof PoststelleError ? 'refused' : 'broken');
    throw error;
  });
  const token = new EncryptJWT({ result })
    .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
    .setExpirationTime(after(now(), RESULT_LIFETIME));
  await end('done', await token.encrypt(key));
  return result;
}
