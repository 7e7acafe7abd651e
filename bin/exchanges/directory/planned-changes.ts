import type { DirectoryServices } from '../../../functions/directory/steps/services.js';
import type { UploadContext } from '../../../functions/directory/steps/upload/batches.js';
import { type PlannedChange, preview } from '../../../functions/directory/steps/upload/preview.js';
import type { ByteStream } from '../../../functions/shared/storage.js';
import { type JsonOption, print, report } from '../../cli/output.js';

const WORDS: Record<PlannedChange['action'], string> = {
  create: 'add',
  update: 'change',
  touch: 'mark active',
  delete: 'delete',
  none: 'leave',
  skip: 'skip',
};

/** Prints what the uploads would change, entry by entry. */
export async function printPreview(
  services: DirectoryServices,
  contexts: UploadContext[],
  read: () => ByteStream,
  options: JsonOption,
): Promise<void> {
  const entries: object[] = [];
  const totals: Record<string, number> = {};
  const show = (one: PlannedChange): void => {
    const action = WORDS[one.action];
    totals[action] = (totals[action] ?? 0) + 1;
    const changes = one.changes.map(
      ({ attribute, before, after }) =>
        `${attribute} ${before === 0 ? 'is set' : after === 0 ? 'is removed' : 'is replaced'}`,
    );
    if (options.json) entries.push({ ...one, action });
    else
      print(
        `${action.padEnd(11)}  ${one.dn}`,
        ...[...changes, ...one.notes].map((detail) => `${' '.repeat(15)}${detail}`),
      );
  };
  for (const context of contexts) await preview(services, context, read, show);
  const summary = Object.entries(totals).map(([action, count]) => `${action} ${count}`);
  report(options, { totals, entries }, [
    `Nothing was changed. It would ${summary.join(', ') || 'do nothing'}.`,
  ]);
  if (totals.skip) process.exitCode = 1;
}
