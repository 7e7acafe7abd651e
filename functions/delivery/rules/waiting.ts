// When a delivery that was handed over is looked at again.
import { after, DAY, MINUTE } from '../../shared/time.js';
import type { Server } from '../config/schema.js';
import type { Delivery } from '../model.js';

/** Undefined with ZUSEMSG 1.4.1, where not every delivery gets an answer. */
export function answerDeadline(
  { protocol, isPaper }: Delivery['data'],
  { finalAnswerDays }: Server,
  handedOverAt: Date,
): Date | undefined {
  return protocol && after(handedOverAt, finalAnswerDays[isPaper ? 'paper' : 'electronic'] * DAY);
}

/** The next question to a provider, or else the deadline. Null if only a message or an operator can move it on. */
export function nextLook(
  { protocol, statement, answerBy, isOverdue }: Delivery['data'],
  server: Server,
  now: Date,
): Date | null {
  if (!answerBy || !statement) return null;
  const deadline = isOverdue ? undefined : new Date(answerBy);
  if (protocol !== 'dual') return deadline ?? null;
  // Most documents are picked up within hours, and the rest take weeks.
  const pause = Math.min(
    Math.max((+now - Date.parse(statement.at)) / 4, server.dual.pollMinutes * MINUTE),
    DAY,
  );
  const question = after(now, pause);
  return deadline && deadline < question ? deadline : question;
}
