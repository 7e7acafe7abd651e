// What `letters check` and `letters preview` share: they open a package from two files, as the gateway would.
import { createReadStream, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Command } from 'commander';
import type { Procedure } from '../../../functions/letters/config/schema.js';
import { readControl } from '../../../functions/letters/formats/control.js';
import { readKeys, readSecretKeys } from '../../../functions/letters/formats/keys.js';
import { recognisePackageFile } from '../../../functions/letters/formats/names.js';
import type { PackageReport } from '../../../functions/letters/rules/check-package.js';
import type { Inspection } from '../../../functions/letters/steps/intake/inspect-package.js';
import { diskScratch } from '../../../functions/shared/adapters/disk-scratch.js';
import type { Role } from '../../../functions/shared/drops/inbox.js';
import { CONTROL_FILE_LIMIT } from '../../../functions/shared/drops/own-control.js';
import { PoststelleError } from '../../../functions/shared/errors.js';
import { type ByteStream, readHead } from '../../../functions/shared/storage.js';
import { counted } from '../../../functions/shared/text.js';
import { command } from '../../cli/command.js';
import { readGivenFile } from '../../cli/files.js';
import { config, json, settingsStage } from '../../cli/options.js';
import { type JsonOption, UsageError } from '../../cli/output.js';
import type { StageOptions } from '../../cli/stage.js';

export type PackageOptions = StageOptions & JsonOption & { key: string; partnerKey?: string };

export function packageCommand(name: string, description: string): Command {
  return command(`${name} <control-file>`, description, settingsStage, config, json)
    .requiredOption(
      '--key <file>',
      "the gateway's secret PGP key; a passphrase is read from POSTSTELLE_PASSPHRASE",
    )
    .option('--partner-key <file>', "the BfJ's public PGP keys, with one of which it must be signed");
}

export async function inspectionOf(
  file: string,
  procedures: Procedure[],
  options: PackageOptions,
): Promise<Inspection> {
  const { procedure, name, pathOf } = locate(file, procedures);
  const { partnerKey } = options;
  if (procedure.requireSignature && !partnerKey)
    throw new UsageError(`${procedure.name} has requireSignature set, so --partner-key is needed`);
  const signers = partnerKey ? await readKeys(readGivenFile(partnerKey), partnerKey) : undefined;
  const keys = await readSecretKeys(
    readGivenFile(options.key),
    options.key,
    process.env.POSTSTELLE_PASSPHRASE,
  );
  const claims = readControl(await readHead(contentOf(pathOf('control')), CONTROL_FILE_LIMIT));
  const encrypted = { size: statSync(pathOf('data')).size, content: contentOf(pathOf('data')) };
  return { incoming: { procedure, name, claims }, encrypted, keys, signers, scratch: diskScratch };
}

async function* contentOf(path: string): ByteStream {
  yield* createReadStream(path, { highWaterMark: 1024 * 1024 });
}

/** Finds the two files of a package from either of them, in whatever case they are named. */
function locate(
  file: string,
  procedures: Procedure[],
): { procedure: Procedure; name: string; pathOf(role: Role): string } {
  for (const procedure of procedures) {
    const given = recognisePackageFile(procedure, basename(file));
    if (!given) continue;
    const pathOf = (role: Role): string => {
      if (role === given.role) return file;
      const sibling = readdirSync(dirname(file)).find((other) => {
        const known = recognisePackageFile(procedure, other);
        return known?.name === given.name && known.role === role;
      });
      const expected = given.name + procedure.names[role === 'data' ? 'package' : 'control'];
      if (!sibling) throw new PoststelleError(`${join(dirname(file), expected)} does not exist`);
      return join(dirname(file), sibling);
    };
    return { procedure, name: given.name, pathOf };
  }
  const forms = procedures.map(({ names }) => `${names.prefix}<JJJJMMTThhmmss>${names.control}`);
  throw new UsageError(`${basename(file)} is not named like a control file: ${forms.join(', ')}`);
}

export function summaryOf(name: string, { ack, content }: PackageReport): string {
  if (!content) return `${name}: acknowledged with status ${ack.status}; nothing of it would be printed`;
  const printed = content.letters.filter(({ stopped, hold }) => !stopped && !hold).length;
  return `${name}: acknowledged with status ${ack.status}; ${printed} of ${counted(content.letters.length, 'letter')} would be printed`;
}
