import { existsSync } from 'node:fs';
import { uploadSettings } from '../../../functions/directory/config/fields.js';
import { type Central, schemaNames } from '../../../functions/directory/config/schema.js';
import { readFileName } from '../../../functions/directory/formats/file-name.js';
import { admit } from '../../../functions/directory/rules/admission.js';
import type { Expectations } from '../../../functions/directory/rules/consistency.js';
import { ExchangeSchema } from '../../../functions/directory/rules/exchange-schema.js';
import { inspect } from '../../../functions/directory/steps/intake/inspect.js';
import { signersInFile } from '../../../functions/directory/steps/upload/signers.js';
import { oneNamed } from '../../../functions/shared/config/fields.js';
import { describeFinding, type Finding, isError } from '../../../functions/shared/findings.js';
import { counted, excerpt } from '../../../functions/shared/text.js';
import { command } from '../../cli/command.js';
import { CONFIG_FILE_NAME, loadStage } from '../../cli/config-file.js';
import { config, json, settingsStage } from '../../cli/options.js';
import { type JsonOption, report } from '../../cli/output.js';
import type { StageOptions } from '../../cli/stage.js';
import { givenFile } from './given-file.js';

export const commands = [
  command(
    'check <file>',
    'check an LDIF file offline, just as central would',
    settingsStage,
    config,
    json,
  ).action(check),
];

const MOST_FINDINGS = 1000;

/** What central would expect of a file if it came to the inbox of the domain in its name. */
export function expectedAt(central: Central | undefined, fileName: string): Expectations {
  const name = readFileName(fileName);
  const domain = central && name && oneNamed(central.domains, name.domain, 'domain');
  const futureSkewMinutes = uploadSettings.futureSkewMinutes.parse(central?.futureSkewMinutes);
  return { domain, futureSkewMinutes, timeZone: domain?.timeZone ?? 'UTC' };
}

export async function check(path: string, options: StageOptions & JsonOption): Promise<void> {
  const hasConfig = options.config || options.stage || existsSync(CONFIG_FILE_NAME);
  const settings = hasConfig
    ? loadStage(options.config ?? CONFIG_FILE_NAME, options.stage).directory
    : undefined;
  const schema = new ExchangeSchema(settings?.schema ?? schemaNames.parse({}));
  const file = givenFile(path);
  const expected = expectedAt(settings?.central, file.name);

  const findings: Finding[] = [];
  const counts = { add: 0, delete: 0, skipped: 0, findings: 0 };
  // A file that cannot be read has no certificates to offer, and `inspect` says why.
  const signers =
    readFileName(file.name)?.type === 'CA' ? await signersInFile(file.read()).catch(() => []) : [];
  const inspection = await inspect(file, expected, new Date(), (record, facts) => {
    const { request, remarks } = admit(record, { file: facts, schema, signers });
    counts[request && request.type !== 'mention' ? request.type : 'skipped']++;
    for (const { level, ...said } of remarks) {
      const severity = level === 'warning' ? 'warning' : 'error';
      if (++counts.findings <= MOST_FINDINGS)
        findings.push({ severity, file: excerpt(file.name), line: record.line, ...said });
    }
  });
  const isRefused = 'refusal' in inspection;
  if (isRefused) findings.push(inspection.refusal);

  const verdict = isRefused
    ? 'The whole file would be refused.'
    : `Accepted: ${counted(counts.add, 'record')} to add or update, ${counts.delete} to delete, ${counts.skipped} skipped.`;
  report(options, { accepted: !isRefused, counts, findings }, [
    ...findings.map(describeFinding),
    ...(counts.findings > MOST_FINDINGS ? [`… and ${counts.findings - MOST_FINDINGS} more findings`] : []),
    verdict,
    ...(settings?.central
      ? []
      : ["Not checked, for want of central's config: whether the domain may write to this subtree."]),
  ]);
  if (counts.skipped > 0 || findings.some(isError)) process.exitCode = 1;
}
