import { readDeletionList } from '../../../functions/directory/formats/deletion-list.js';
import { deletions } from '../../../functions/directory/model.js';
import {
  heldDeletions,
  release as releaseHeld,
  uploadsOf,
} from '../../../functions/directory/steps/upload/release.js';
import { uploadContextOf } from '../../../functions/directory/steps/upload/upload-run.js';
import { PoststelleError } from '../../../functions/shared/errors.js';
import { sentence } from '../../cli/arguments.js';
import { command } from '../../cli/command.js';
import { columns, report, UsageError } from '../../cli/output.js';
import { awaitUploads } from './apply.js';
import { type ExecutionOptions, jobIn, withExecutionTarget } from './execution-target.js';
import { awaitExport } from './jobs.js';
import { dryRun, exportJob, where } from './options.js';
import { printPreview } from './planned-changes.js';

export const commands = [
  command('release [id]', 'release deletions that a brake holds; with no ID, list them', dryRun, ...where)
    .option('--subscription <name>', 'with --folder: whose deletions')
    .addOption(exportJob)
    .option('--reason <text>', 'why; it goes on the timeline with your identity', sentence)
    .action(release),
];

type Options = ExecutionOptions & {
  dryRun?: boolean;
  reason?: string;
  subscription?: string;
  export?: string;
};

export function release(id: string | undefined, options: Options): Promise<void> {
  const { dryRun, reason = '' } = options;
  if (id && !dryRun && !reason)
    throw new UsageError('a release needs --reason; --dry-run shows what it would delete');
  return withExecutionTarget(options, jobIn(options), async (place) => {
    const { services } = place;
    if (!id) {
      const held = (await heldDeletions(services)).map(({ id, data: { entries, brake = '' } }) => ({
        id,
        entries,
        brake,
      }));
      const rows = held.map(({ id, brake }) => [id, brake]);
      return report(options, held, held.length > 0 ? columns(rows) : ['No deletions are held.']);
    }

    const item = await services.ledger.get(id);
    if (item?.kind !== deletions.name)
      throw new PoststelleError(`${id} is no list of deletions; with no ID, this command lists them`);
    const { data } = deletions.parse(item);
    const { exportJob: job } = data;
    if (job && !dryRun) return awaitExport(place, job, () => releaseHeld(services, id, reason), options);
    if (job) {
      const entries = await readDeletionList(services.privateBucket.read(data.key));
      return report(options, { entries }, [
        ...entries.map((dn) => `delete  ${dn}`),
        `Nothing was changed. It would delete ${entries.length}, save those who are back.`,
      ]);
    }
    const parts = uploadsOf(data);
    if (dryRun) {
      const contexts = parts.map((part) => uploadContextOf(services, part.data));
      return printPreview(services, contexts, () => services.privateBucket.read(data.key), options);
    }
    await releaseHeld(services, id, reason);
    const ids = parts.map((part) => part.id);
    await awaitUploads(place, ids, 0, options);
  });
}
