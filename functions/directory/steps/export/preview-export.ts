import { load } from '../../../shared/ledger/ledger.js';
import type { Bucket } from '../../../shared/storage.js';
import type { ExportJob } from '../../config/export.js';
import type { Scope } from '../../formats/file-name.js';
import { readLdif } from '../../formats/ldif.js';
import { exportId, exportJobs, NO_COUNTS } from '../../model.js';
import type { Level } from '../../rules/remark.js';
import { keepsRoster, Roster } from '../../rules/roster.js';
import { type DirectoryServices, using } from '../services.js';
import { convertFile } from './convert-file.js';
import { type ExportRun, fileNameAt, workKey } from './export-run.js';
import { retrieve } from './retrieve.js';
import { readRoster } from './stored-roster.js';

export interface ExportPreview {
  scope: Scope;
  entries: { action: 'send' | 'delete' | 'hold'; dn: string }[];
  remarks: { level: Level; message: string; dn?: string | undefined }[];
}

/**
 * What a run would send now. It calls the hook, and writes only to `work`, not even to `timeEntry`. Without a scope,
 * it shows the next diff, or the first full file.
 */
export async function previewExport(
  services: DirectoryServices,
  job: ExportJob,
  ordered: Scope | undefined,
  work: Bucket,
): Promise<ExportPreview> {
  const state = (await load(services.ledger, exportJobs, exportId(job.name)))?.data ?? {};
  const scope = ordered ?? ('watermark' in state && state.watermark ? 'diff' : 'voll');
  const { entries, remarks }: Omit<ExportPreview, 'scope'> = { entries: [], remarks: [] };
  const now = services.now();
  const run: ExportRun = {
    services,
    job,
    state,
    work,
    name: fileNameAt(job, scope, now),
    startedAt: now,
    roster: keepsRoster(job)
      ? new Roster(job, await readRoster(services.privateBucket, job), scope, now)
      : undefined,
    log: {
      counts: { ...NO_COUNTS },
      note: () => undefined,
      remark: ({ level, message }, place) => void remarks.push({ level, message, dn: place?.dn }),
    },
  };
  const survey = await using(services.connect(job.server), (directory) => retrieve(run, directory));
  const { held } = await convertFile(run, survey);
  for await (const { dn, changeType } of readLdif(work.read(workKey(run, 'convtd'))))
    entries.push({ action: changeType === 'delete' ? 'delete' : 'send', dn });
  for (const dn of held?.names ?? []) entries.push({ action: 'hold', dn });
  return { scope, entries, remarks };
}
