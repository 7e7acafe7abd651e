import { sha256 } from '../../shared/digest.js';
import { ConflictError } from '../../shared/errors.js';
import type { Item } from '../../shared/ledger/items.js';
import { byMail, prepareNotice } from '../../shared/notices/notice.js';
import { COMMON } from '../../shared/phrases/common.js';
import type { Text } from '../../shared/phrases/phrase.js';
import { after, DAY, localDay } from '../../shared/time.js';
import { commitAndWake, type Services } from '../../shared/work/services.js';
import { MAILS } from '../phrases/mails.js';
import { directoryOf } from '../rules/targets.js';
import type { DirectoryServices } from './services.js';

export interface Report {
  /** Of the reports with one topic, only each day's first is mailed. */
  topic: string;
  about: string;
  subject: Text;
  text: Text;
  to?: string[];
}

export async function reportToMonitoring(
  services: Services,
  { topic, to, ...report }: Report,
): Promise<void> {
  const { config, ledger, now } = services;
  const id = `notice-${sha256(topic).slice(0, 16)}-${localDay(now(), config.timeZone)}`;
  if (await ledger.get(id)) return;
  const recipient = byMail(services, to ?? directoryOf(config).monitoring);
  const notice = await prepareNotice(services, { ...report, id, to: recipient });
  await commitAndWake(services, notice).catch((error: unknown) => {
    // A conflict means that another worker has just reported the same.
    if (!(error instanceof ConflictError)) throw error;
  });
}

/** Reports a job whose last run was cut off. That comes first in the next run, which may well hang in the same place. */
export async function reportIfCutOff(services: Services, { id, due }: Item, process: Text): Promise<void> {
  if (!due || due.attempts <= 1) return;
  const [subject, text] = [MAILS.cutOffSubject({ process }), MAILS.cutOff({ at: due.at })];
  await reportToMonitoring(services, { topic: `cut off ${id}`, about: id, subject, text });
}

/** `where` are the options that `directory release` needs for this list. */
export function reportHeld(
  services: Services,
  id: string,
  file: string,
  brake: Text,
  where = '',
): Promise<void> {
  services.log.warn('deletions are held', { id });
  const [subject, text] = [MAILS.heldSubject({ file }), MAILS.held({ brake, id, where })];
  return reportToMonitoring(services, { topic: id, about: id, subject, text });
}

export const LOGS_PREFIX = 'directory/logs/';

/** Table 16, step 4, and Table 32, step 25: we never delete a log, and tell the audit when it may. */
export async function remindAudit(services: DirectoryServices, folder: string, about: string): Promise<void> {
  const { retentionDays, audit } = directoryOf(services.config);
  const limit = after(services.now(), -retentionDays * DAY).toISOString();
  const prefix = `${LOGS_PREFIX}${folder}/`;
  const old = (await services.privateBucket.list(prefix)).filter(({ modifiedAt }) => modifiedAt < limit);
  if (old.length === 0) return;
  const used = COMMON.bytes({ count: old.reduce((sum, { size }) => sum + size, 0) });
  const free = services.premises
    ? MAILS.freeSpace({ size: await services.premises.freeBytes() })
    : MAILS.unlimitedSpace;
  await reportToMonitoring(services, {
    topic: `audit ${folder}`,
    about,
    to: audit,
    subject: MAILS.auditSubject({ count: old.length, folder }),
    text: MAILS.audit({
      bucket: services.privateBucket.name,
      prefix,
      count: old.length,
      used,
      days: retentionDays,
      free,
    }),
  });
}
