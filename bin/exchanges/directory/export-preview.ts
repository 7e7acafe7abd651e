import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FolderBucket } from '../../../functions/directory/adapters/premises/folder-bucket.js';
import type { Scope } from '../../../functions/directory/formats/file-name.js';
import { directoryOf } from '../../../functions/directory/rules/targets.js';
import { previewExport } from '../../../functions/directory/steps/export/preview-export.js';
import { oneNamed } from '../../../functions/shared/config/fields.js';
import { report } from '../../cli/output.js';
import { type ExecutionOptions, readOnlyServices } from './execution-target.js';

/** Prints what an export would send, entry by entry. It runs on this machine, also for a stage. */
export async function printExportPreview(
  name: string,
  ordered: Scope | undefined,
  options: ExecutionOptions,
): Promise<void> {
  const services = await readOnlyServices(options, { sort: 'export', name });
  const job = oneNamed(directoryOf(services.config).exports, name, 'export');
  const folder = await mkdtemp(join(tmpdir(), 'poststelle-export-'));
  const preview = await previewExport(services, job, ordered, new FolderBucket(folder)).finally(() =>
    rm(folder, { recursive: true, force: true }),
  );
  const { scope, entries, remarks } = preview;
  const count = (wanted: string): number => entries.filter(({ action }) => action === wanted).length;
  report(
    options,
    preview,
    [
      entries.map(({ action, dn }) => `${action.padEnd(7)}  ${dn}`),
      remarks.map(({ level, message, dn }) => `${level.padEnd(7)}  ${dn ? `${dn}: ` : ''}${message}`),
      `Nothing was sent. A ${scope === 'diff' ? 'diff' : 'full run'} would send ${count('send')}, delete ${count('delete')}, and hold back the deletes of ${count('hold')}.`,
    ].flat(),
  );
  if (remarks.some(({ level }) => level !== 'warning')) process.exitCode = 1;
}
