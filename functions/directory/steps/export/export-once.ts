// One run of a domain's export (D.2): retrieve, preprocess, convert and send.
import { Readable } from 'node:stream';
import { writeOwnControl } from '../../../shared/drops/own-control.js';
import type { Change } from '../../../shared/ledger/items.js';
import type { ExportJob } from '../../config/export.js';
import { type Scope, writeFileName } from '../../formats/file-name.js';
import { type Deletion, type End, type ExportState, exportId } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { warning } from '../../rules/remark.js';
import { keepsRoster, Roster } from '../../rules/roster.js';
import type { RunLog } from '../run-log.js';
import { type DirectoryServices, using } from '../services.js';
import { convertFile } from './convert-file.js';
import { type ExportRun, fileNameAt, workFolder, workKey } from './export-run.js';
import { type LeaverDecision, newLeaverList } from './leavers.js';
import { retrieve } from './retrieve.js';
import { startOfRun } from './server-time.js';
import { eraseRoster, readRoster, writeRoster } from './stored-roster.js';

export interface Exported {
  /** The directory server's time at the start of the run. The next diff takes what has changed since. */
  watermark: string;
  fileTime: Date;
  file: string;
  /** The key of the file's archived copy. Undefined if there was nothing to send. */
  archived: string | undefined;
  /** The hash of what was sent, if anything was. */
  sha256: string | undefined;
  ends: End[];
  leavers: LeaverDecision;
  leaverList: Change<Deletion> | undefined;
}

export async function exportOnce(
  services: DirectoryServices,
  job: ExportJob,
  scope: Scope,
  state: ExportState,
  log: RunLog,
): Promise<Exported> {
  const { privateBucket } = services;
  // The log is named after our own clock for now, in case the run fails before the server has told its time.
  log.belongsTo(exportId(job.name), writeFileName(fileNameAt(job, scope, services.now())));
  log.announce(`start, ${scope}`);
  const stored = await readRoster(privateBucket, job);

  const { run, start, survey } = await using(services.connect(job.server), async (directory) => {
    for (const cause of directory.passedOver) log.remark(warning(EVENTS.passedOver({ cause })));
    const start = await startOfRun(directory, job, state, log);
    const name = fileNameAt(job, scope, start.fileTime);
    log.belongsTo(exportId(job.name), writeFileName(name));
    const roster = keepsRoster(job) ? new Roster(job, stored, scope, start.fileTime) : undefined;
    const run = { services, job, state, name, startedAt: start.time, log, work: privateBucket, roster };
    return { run, start, survey: await retrieve(run, directory) };
  });
  const leavers = await convertFile(run, survey);

  const hasEntries = log.counts.entries > 0;
  if (run.roster && hasEntries) await writeRoster(privateBucket, job, run.roster.whileSending());
  const sent = hasEntries ? await send(run) : undefined;
  const roster = run.roster?.afterSending();
  if (roster && (hasEntries || !isSame(roster, stored))) await writeRoster(privateBucket, job, roster);
  if (!roster && stored) await eraseRoster(privateBucket, job);
  // The work files of earlier failed runs can go too, since this run has covered their changes.
  await privateBucket.erase(workFolder(job));
  return {
    watermark: start.text,
    fileTime: start.fileTime,
    file: writeFileName(run.name),
    archived: sent?.key,
    sha256: sent?.sha256,
    ends: survey.ends,
    leavers,
    leaverList: await newLeaverList(run, leavers),
  };
}

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Sends the converted file to central, and archives it (Table 16). */
async function send(run: ExportRun): Promise<{ key: string; sha256: string }> {
  const { services, job, log, work } = run;
  const name = writeFileName(run.name);
  log.note(`transfer to ${job.to.host}`);
  const sha256 = await using(services.dial(job.to), async (remote) => {
    const { size, sha256 } = await remote.send(name, work.read(workKey(run, 'convtd')));
    if (job.file.controlFile)
      await remote.send(`${name}.ctrl`, Readable.from([writeOwnControl(name, { size, sha256 })]));
    return sha256;
  });
  const key = `directory/exports/${job.name}/archive/${name}`;
  await services.privateBucket.write(key, work.read(workKey(run, 'convtd')));
  return { key, sha256 };
}
