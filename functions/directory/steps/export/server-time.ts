// D.2.5.1, step 6: a run goes by the directory server's clock, since that is the one which dates the entries.
import { setTimeout as sleep } from 'node:timers/promises';
import { Dn } from '../../../shared/dn.js';
import { ConfigError } from '../../../shared/errors.js';
import { after, MINUTE, SECOND } from '../../../shared/time.js';
import type { ExportJob } from '../../config/export.js';
import { Attributes } from '../../formats/attributes.js';
import type { ExportState } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { readSourceTime } from '../../rules/convert.js';
import { warning } from '../../rules/remark.js';
import type { RunLog } from '../run-log.js';
import type { Directory } from '../services.js';

/** Kerberos keeps the clocks of a domain's controllers within this of each other. */
export const MOST_SKEW = 5 * MINUTE;

export interface ServerTime {
  /** As the server writes it. */
  text: string;
  time: Date;
}

/** Writes to `timeEntry` and reads when that was last changed. Without one, the server is asked for its `currentTime`. */
export async function askTime(directory: Directory, job: ExportJob): Promise<ServerTime> {
  const { clock, lastModified } = job.attributes;
  const [dn, attribute] = job.timeEntry ? [Dn.parse(job.timeEntry), lastModified] : [Dn.ROOT, 'currentTime'];
  if (job.timeEntry) {
    await directory
      .replace(dn, Attributes.of({ [clock]: `Poststelle ${crypto.randomUUID()}` }))
      .catch((cause: Error) => {
        throw new ConfigError(EVENTS.timeEntryUnwritable({ cause: cause.message }), { cause });
      });
  }
  const text = (await directory.read(dn, [attribute]))?.only(attribute);
  const time = readSourceTime(text, job);
  if (text && time) return { text, time };
  throw new ConfigError(job.timeEntry ? EVENTS.timeEntryWithoutTime({ attribute }) : EVENTS.noCurrentTime);
}

/** The server's time at the start of a run, and the time for its file, which is after that of the last. */
export async function startOfRun(
  directory: Directory,
  job: ExportJob,
  { watermark, lastFileAt }: ExportState,
  log: RunLog,
): Promise<ServerTime & { fileTime: Date }> {
  const last = readSourceTime(watermark, job);
  let answer = await askTime(directory, job);
  if (last && Math.abs(+answer.time - +last) < SECOND) {
    // The last run began in this same second, and its file would have the same name, so this run waits for the next.
    await sleep(SECOND);
    answer = await askTime(directory, job);
  }
  if (last && answer.time < last) log.remark(warning(EVENTS.clockWentBack));
  const earliest = lastFileAt ? after(new Date(lastFileAt), SECOND) : answer.time;
  // Another replica's clock may be a little behind. Central would then take this file for the older one.
  const isBehind = answer.time < earliest && +earliest - +answer.time <= MOST_SKEW;
  return { ...answer, fileTime: isBehind ? earliest : answer.time };
}
