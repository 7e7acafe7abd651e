import type { Check } from '../../functions/shared/doctor/check.js';
import { columns, type JsonOption, report } from './output.js';

/** Prints a doctor's checks with its verdict on `patient`, and sets the exit code. */
export function reportChecks(
  options: JsonOption,
  patient: string,
  checks: (Check & { part: string })[],
): void {
  const problems = checks.filter(({ result }) => result === 'problem').length;
  const rows = checks.map(({ result, part, subject, detail }) => [
    result,
    part,
    detail ? `${subject}: ${detail}` : subject,
  ]);
  report(options, checks, [
    ...columns(rows),
    '',
    `${patient} has ${problems || 'no'} problem${problems > 1 ? 's' : ''}.`,
  ]);
  if (problems > 0) process.exitCode = 1;
}
