import { Dn } from '../../../shared/dn.js';
import type { Bucket } from '../../../shared/storage.js';
import type { ExportJob } from '../../config/export.js';
import { type FileName, type Scope, type Status, stampOf, writeFileName } from '../../formats/file-name.js';
import { writeHeader } from '../../formats/header.js';
import type { ExportState } from '../../model.js';
import { rootsOf } from '../../rules/person-name.js';
import type { Roster } from '../../rules/roster.js';
import type { RunLog } from '../run-log.js';
import type { DirectoryServices } from '../services.js';

/** What the stages of one export's run share, up to its converted file. */
export interface ExportRun {
  services: DirectoryServices;
  job: ExportJob;
  /** As the last run has left it. */
  state: Pick<ExportState, 'watermark' | 'leaverList'>;
  name: FileName;
  /** The directory server's time when the run began. */
  startedAt: Date;
  log: Pick<RunLog, 'note' | 'remark' | 'counts'>;
  /** Where the work files go. A dry run has a place of its own. */
  work: Bucket;
  roster: Roster | undefined;
}

export function fileNameAt(job: ExportJob, scope: Scope, time: Date): FileName {
  return { ...job.file, type: job.type, scope, stamp: stampOf(time, job.file.timeZone), status: 'convtd' };
}

export const workFolder = (job: ExportJob): string => `directory/exports/${job.name}/work/`;

export function workKey({ job, name }: ExportRun, status: Status): string {
  return workFolder(job) + writeFileName({ ...name, status });
}

export function headerOf({ job, name }: ExportRun, status: Status): Buffer {
  const [subtree, root] = [String(Dn.parse(job.subtree)), String(rootsOf(job).target)];
  return writeHeader(name, status, { subtree, root, constraints: job.constraints });
}
