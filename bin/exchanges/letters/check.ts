import { findingsOf } from '../../../functions/letters/rules/check-package.js';
import { inspectPackage } from '../../../functions/letters/steps/intake/inspect-package.js';
import { describeFinding, isError } from '../../../functions/shared/findings.js';
import { progress, report } from '../../cli/output.js';
import { inspectionOf, type PackageOptions, packageCommand, summaryOf } from './offline-package.js';
import { offlineSettings } from './offline-settings.js';

export const commands = [
  packageCommand('check', 'check a package offline, just as the gateway would').action(check),
];

export async function check(file: string, options: PackageOptions): Promise<void> {
  const inspection = await inspectionOf(file, offlineSettings(options).procedures, options);
  const { name } = inspection.incoming;
  progress(`Checking ${name}`);
  const result = await inspectPackage(inspection);

  const findings = findingsOf(result);
  const { status, ...found } = result.ack;
  const letters = (result.content?.letters ?? []).map(({ fields, errorCode, line, stopped, hold }) => ({
    docIdBfj: fields.docIdBfj,
    errorCode,
    printed: !stopped && !hold,
    line,
    fields,
  }));
  report(options, { ack: status, found, letters, findings }, [
    ...findings.map(describeFinding),
    summaryOf(name, result),
  ]);
  if (findings.some(isError)) process.exitCode = 1;
}
