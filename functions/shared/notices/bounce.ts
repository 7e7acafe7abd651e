import * as z from 'zod';
import { revise } from '../ledger/items.js';
import { load, retryOnConflict } from '../ledger/ledger.js';
import { MAILS } from '../phrases/mails.js';
import { messagesFor } from '../work/messages.js';
import type { Services } from '../work/services.js';
import { byMail, notices, prepareNotice } from './notice.js';

/** The tags of a mail that SES could not deliver. They hold no address. */
export const bounceTags = z.object({ notice: z.tuple([z.string()]) });

const REPORT = '-bounced';

/** The ID of the report on a notice. It is in the ledger only if that notice has bounced. */
export const bounceReportId = (noticeId: string): string => noticeId + REPORT;

/** Tells the operator that a notice has bounced, once for each notice. */
export async function reportBounce(services: Services, noticeId: string): Promise<void> {
  const { ledger, log } = services;
  const notice = await load(ledger, notices, noticeId);
  if (notice?.data.to.channel !== 'mail') return;
  log.warn('a mail bounced', { id: noticeId });
  // A report on a bounced report would bounce for ever. The warning above still sets off the alarm.
  if (noticeId.endsWith(REPORT)) return;

  const { about, to } = notice.data;
  const id = noticeId + REPORT;
  await retryOnConflict(async () => {
    if (await ledger.get(id)) return;
    const report = await prepareNotice(services, {
      id,
      about,
      to: byMail(services),
      subject: MAILS.bouncedSubject({ about }),
      text: MAILS.bounced({ addresses: to.addresses.join(', '), about }),
    });
    const item = await ledger.get(about);
    const events = [{ event: 'bounced', detail: noticeId }];
    await ledger.commit(report, ...(item ? [revise(item, { events })] : []));
    // Only the report is woken. The item may be due as well, but this function may not send to its queue.
    await services.queues.send(messagesFor([report], services.now()));
  });
}
