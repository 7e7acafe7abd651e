import { textOf } from '../../../shared/errors.js';
import type { Item } from '../../../shared/ledger/items.js';
import type { Text } from '../../../shared/phrases/phrase.js';
import { expiryOf } from '../../../shared/retention/expiry.js';
import { leftToTheSweep, update } from '../../../shared/work/services.js';
import type { ExportJob } from '../../config/export.js';
import type { Scope } from '../../formats/file-name.js';
import { type ExportState, exportId, exportJobs } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { MAILS } from '../../phrases/mails.js';
import {
  delays,
  firstChanceOfFull,
  fullUpdateAfter,
  nextStart,
  runTimeRemark,
  scopeDue,
} from '../../rules/export-schedule.js';
import { lastSuccessOf } from '../../rules/job-health.js';
import { severe, warning } from '../../rules/remark.js';
import { directoryOf } from '../../rules/targets.js';
import { remindAudit, reportHeld, reportIfCutOff } from '../monitoring.js';
import { RunLog } from '../run-log.js';
import type { DirectoryServices } from '../services.js';
import { warnOfEnds } from '../warn-of-ends.js';
import { type Exported, exportOnce } from './export-once.js';
import { settleLeaverLists } from './leavers.js';

/** D.1: one run of a domain's export. Whether it succeeds or fails, it ends by setting the next start. */
export async function runExport(services: DirectoryServices, leased: Item): Promise<void> {
  const { config, now, premises } = services;
  const { id, data: state, due } = exportJobs.parse(leased);
  const job = directoryOf(config).exports.find(({ name }) => name === state.job);
  if (!job || job.onPremises !== Boolean(premises)) {
    await update(services, exportJobs, id, (item) => [exportJobs.advance(item, { dueAt: null })]);
    return;
  }

  const start = now();
  const schedule = { ...job, timeZone: config.timeZone };
  const process = MAILS.exportRun({ job: job.name });
  await reportIfCutOff(services, leased, process);
  const log = new RunLog(services, process);
  for (const remark of delays(state, new Date(due?.at ?? start), start, schedule)) log.remark(remark);
  const scope = state.order ?? scopeDue(state, start, schedule);
  const exported = scope && (await attempt(services, job, scope, state, log));
  const slowness = runTimeRemark(+now() - +start, schedule);
  if (slowness) log.remark(slowness);

  const waits = EVENTS.firstFullWaits({ at: firstChanceOfFull(start, schedule).toISOString() });
  const lastRun = await log.finish(id, '', !scope ? waits : describe(scope, exported, log.counts.entries));
  const next = {
    ...state,
    order: undefined,
    lastRun,
    ...(exported && {
      watermark: exported.watermark,
      lastFileAt: exported.fileTime.toISOString(),
      lastSuccessAt: lastRun.at,
      ends: await warnOfEnds(services, id, MAILS.ofExport({ name: job.name }), exported.ends),
    }),
    ...(exported && scope === 'voll' && { nextFullUpdate: fullUpdateAfter(start, schedule).toISOString() }),
    ...(!exported && { lastSuccessAt: lastSuccessOf(state) }),
  };
  const dueAt = nextStart(next, start, Boolean(scope && !exported), schedule);
  await update(leftToTheSweep(services), exportJobs, id, async (item) => {
    if (!exported) return [exportJobs.advance(item, { data: next, dueAt })];
    const { leavers, leaverList: fresh, file, archived, sha256 } = exported;
    const events = sha256 ? [{ event: 'sent', detail: file, sha256: [sha256] }] : [];
    const { leaverList, changes, isDecided } = await settleLeaverLists(services, leavers, fresh, file);
    return [
      exportJobs.advance(item, { data: { ...next, leaverList }, events, dueAt: isDecided ? now() : dueAt }),
      ...(archived ? [expiryOf(services, `${id}-${item.version}`, { private: [archived] })] : []),
      ...changes,
    ];
  });
}

async function attempt(
  services: DirectoryServices,
  job: ExportJob,
  scope: Scope,
  state: ExportState,
  log: RunLog,
): Promise<Exported | undefined> {
  const report = (error: unknown): undefined => void log.remark(severe(textOf(error)));
  const exported = await exportOnce(services, job, scope, state, log).catch(report);
  const folder = exportId(job.name);
  if (exported && scope === 'voll') await remindAudit(services, folder, folder).catch(report);
  if (exported) await tellOfHeldLeavers(services, job, exported, log);
  return exported;
}

/** Each run says that a list is held, and the first also mails how to look at it. */
async function tellOfHeldLeavers(
  services: DirectoryServices,
  job: ExportJob,
  { leavers: { held, earlier }, leaverList }: Exported,
  log: RunLog,
): Promise<void> {
  const list = leaverList?.item ?? earlier;
  if (!held || !list) return;
  log.remark(warning(EVENTS.leaversHeld({ count: held.names.length, id: list.id })));
  const where = services.premises ? ` --export ${job.name} --folder …` : '';
  if (leaverList) await reportHeld(services, list.id, list.data.file, held.brake, where);
}

function describe(scope: Scope, exported: Exported | undefined, entries: number): Text {
  if (!exported) return EVENTS.aborted({ scope });
  return exported.archived
    ? EVENTS.sent({ count: entries, file: exported.file })
    : EVENTS.nothingToSend({ scope });
}
