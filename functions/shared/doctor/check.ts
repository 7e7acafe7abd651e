import * as z from 'zod';
import { messageOf } from '../errors.js';

export const checkSchema = z.object({
  subject: z.string(),
  /** A `warning` is about something that a stage can work without. Only a `problem` makes `poststelle doctor` fail. */
  result: z.enum(['ok', 'warning', 'problem']),
  detail: z.string().optional(),
});

/** One line of `poststelle doctor`. */
export type Check = z.output<typeof checkSchema>;

export function checkResult(
  subject: string,
  fault: string | undefined,
  as: Check['result'] = 'problem',
): Check {
  return fault ? { subject, result: as, detail: fault } : { subject, result: 'ok' };
}

/** Runs `probe` as a check, which is ok unless it throws. The error's message then becomes the problem. */
export async function runCheck(subject: string, probe: () => Promise<unknown>): Promise<Check> {
  try {
    await probe();
    return checkResult(subject, undefined);
  } catch (error) {
    return checkResult(subject, messageOf(error) || 'it failed, and gave no reason');
  }
}
