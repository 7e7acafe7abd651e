// How a job is doing, in the terms of monitoring systems such as Icinga, Nagios and Checkmk.
import { HOUR, MINUTE } from '../../shared/time.js';
import type { End, ExportState } from '../model.js';
import { isCertificateEnd, isNear } from './watch.js';

/** Each state's index is its exit code. */
export const HEALTH = ['OK', 'WARNING', 'CRITICAL'] as const;
export type Health = (typeof HEALTH)[number];

export interface Symptom {
  health: Exclude<Health, 'OK'>;
  text: string;
}

export function worstOf(symptoms: Symptom[]): Health {
  return HEALTH.findLast((health) => symptoms.some((one) => one.health === health)) ?? 'OK';
}

type Runs = Pick<ExportState, 'lastRun' | 'lastSuccessAt'>;

/** Items of format 1 have only their last run. */
export function lastSuccessOf({ lastRun, lastSuccessAt }: Runs): string | undefined {
  return (
    lastSuccessAt ?? (lastRun?.log === undefined && lastRun?.level !== 'severe' ? lastRun?.at : undefined)
  );
}

export function runSymptoms(runs: Runs, everyMinutes: number, now: Date): Symptom[] {
  const { lastRun } = runs;
  if (!lastRun) return [{ health: 'WARNING', text: 'has never run' }];
  const { at, level, summary } = lastRun;
  // As in Table 14, step 7, a start may be an hour late.
  if (+now - Date.parse(at) > everyMinutes * MINUTE + HOUR)
    return [{ health: 'CRITICAL', text: `has ended no run since ${at}; it hangs, or is no longer started` }];
  if (level === 'fine' && lastSuccessOf(runs)) return [];
  return [{ health: level === 'severe' ? 'CRITICAL' : 'WARNING', text: `its last run: ${summary}` }];
}

export function endSymptoms(ends: End[], now: Date): Symptom[] {
  return ends
    .filter((end) => isNear(end, now))
    .map((end) => {
      const isOver = new Date(end.at) <= now;
      const what = isCertificateEnd(end) ? 'the certificate' : 'a CRL';
      return {
        health: isOver ? 'CRITICAL' : 'WARNING',
        text: `${what} of ${end.dn} ${isOver ? 'has ended' : 'ends'} at ${end.at}`,
      };
    });
}
