import * as z from 'zod';
import { closeDrop, type Drop, drops } from '../../shared/drops/drop.js';
import { asTimelineEvents, type Finding, isError, refusalOf } from '../../shared/findings.js';
import type { Item } from '../../shared/ledger/items.js';
import { byMail, prepareNotice } from '../../shared/notices/notice.js';
import type { Text } from '../../shared/phrases/phrase.js';
import { commitAndWake } from '../../shared/work/services.js';
import { EVENTS } from '../phrases/events.js';
import { MAILS } from '../phrases/mails.js';
import { DROP_TYPES, type DropType } from '../rules/inboxes.js';
import { listOf } from '../rules/reports.js';
import type { DropReader, DropResult } from './dropped-file.js';
import { takePackage } from './intake/take-package.js';
import { takePrintReports } from './production/take-print-reports.js';
import { takeConfirmation } from './returns/take-confirmation.js';
import { takeScans } from './returns/take-scans.js';
import { takeUndeliverable } from './returns/take-undeliverable.js';
import type { LettersServices } from './services.js';

const READERS: Record<Exclude<DropType, 'package'>, DropReader> = {
  confirmation: takeConfirmation,
  undeliverable: takeUndeliverable,
  scans: takeScans,
  'print-report': takePrintReports,
};

/** Takes in any drop. A package is acknowledged to the BfJ. The findings on other drops are mailed to the operator. */
export async function takeDrop(services: LettersServices, item: Item): Promise<void> {
  const drop = drops.parse(item);
  const type = z.enum(DROP_TYPES).parse(drop.data.type);
  if (type === 'package') return takePackage(services, drop);

  const { summary, used, findings } = await READERS[type](services, drop).catch(
    (error: unknown): DropResult => ({
      summary: EVENTS.nothingUsed,
      used: 0,
      findings: [refusalOf(drop.data.name, error)],
    }),
  );
  const events = asTimelineEvents(findings);
  const notices = findings.length > 0 ? [await notify(services, drop, summary, findings)] : [];
  const isRefused = used === 0 && findings.some(isError);
  const closed = closeDrop(services, drop, [...events, { event: 'read', detail: summary }], { isRefused });
  await commitAndWake(services, ...closed, ...notices);
}

function notify(services: LettersServices, { id, data }: Drop, summary: Text, findings: Finding[]) {
  return prepareNotice(services, {
    id: `notice-${id}`,
    about: id,
    to: byMail(services),
    subject: MAILS.findingsSubject({ name: data.name, count: findings.length }),
    text: MAILS.findings({ inbox: data.inbox, summary, findings: listOf(findings), id }),
  });
}
