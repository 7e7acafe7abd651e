import pMap from 'p-map';
import type { Batch } from '../../../shared/batches/batch.js';
import { finishBatch, type Output } from '../../../shared/batches/finish.js';
import type { Change, Item } from '../../../shared/ledger/items.js';
import { load, need, needAll } from '../../../shared/ledger/ledger.js';
import { byMail, prepareNotice } from '../../../shared/notices/notice.js';
import { orders } from '../../../shared/orders/order.js';
import type { Text } from '../../../shared/phrases/phrase.js';
import { localDay } from '../../../shared/time.js';
import { AT_ONCE, type Services, update } from '../../../shared/work/services.js';
import { jobs, type Letter, letters, packages, STATUS } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { MAILS } from '../../phrases/mails.js';
import { assign, isWaitingFor, markExported, misprint } from '../../rules/dispatch.js';
import { printPrefix, procedureOf } from '../../rules/inboxes.js';
import type { LettersServices } from '../services.js';
import { withJobDocuments } from './job-documents.js';
import { jobFiles } from './job-files.js';
import { copiesIn, postJob } from './published-job.js';

/** Builds and publishes a print job, which takes its letters from `ready` (status 1) to `in-production` (status 4). */
export function printJob(services: LettersServices, item: Item): Promise<void> {
  let copies: ReturnType<typeof copiesIn> | undefined;
  return finishBatch(services, jobs, jobs.parse(item), {
    build: (job, members) => build(services, job, members),
    async record(job, id, position) {
      copies ??= copiesIn(services, job);
      const { copy } = (await copies).get(Number(job.data.details.firstSid) + position) ?? {};
      await update(services, letters, id, (letter) => markExported(letter, job.id, copy));
    },
    conclude: async (job, members) => [
      ...(await postJob(services, job)),
      ...(await reportLeftOut(services, job, members)),
    ],
  });
}

async function build(services: LettersServices, job: Batch, members: string[]): Promise<Output[]> {
  const { ledger, fonts, config, now } = services;
  const { firstSid, package: packageName = '' } = job.data.details;
  const reason = await reprintReason(services, job);
  await pMap(
    members,
    (id, index) =>
      update(services, letters, id, (letter) => assign(letter, Number(firstSid) + index, job.id, reason)),
    AT_ONCE,
  );
  const waiting = (await needAll(ledger, letters, members))
    .filter((letter) => isWaitingFor(letter, job.id))
    .map(({ id, data: { fields, document, run } }) => ({ id, sid: run?.sid ?? 0, fields, document }));
  const { content } = (await need(ledger, packages, packageName)).data;
  if (!content || waiting.length === 0) return [];

  const procedure = procedureOf(services, job.data.owner);
  const source = { id: job.id, procedure, letters: waiting, day: localDay(now(), config.timeZone), fonts };
  const { files, remarks } = await withJobDocuments(services, content.archiveKey, waiting, (archive) =>
    jobFiles({ ...source, archive }),
  );
  for (const { letter: id, message, isLeftOut } of remarks) {
    const events = [{ event: 'warning', detail: message }];
    await update(services, letters, id, (letter) =>
      isLeftOut ? misprint(letter, message) : [letters.advance(letter, { events })],
    );
  }
  return files.map((file) => ({ ...file, folder: printPrefix(procedure, 'jobs') }));
}

/** Undefined unless the job is a reprint. A job keeps its reason in English, and the order has its parts. */
async function reprintReason({ ledger }: Services, { data: { details } }: Batch): Promise<Text | undefined> {
  const order = details.order && (await load(ledger, orders, details.order));
  return order ? EVENTS.orderedBy({ reason: order.data.reason, by: order.data.by }) : details.reason;
}

async function reportLeftOut(services: Services, job: Batch, members: string[]): Promise<Change[]> {
  const isLeftOut = ({ state, data: { run } }: Letter): boolean =>
    state === 'misprinted' && run?.job === job.id && run.reached < STATUS.exported;
  const leftOut = (await needAll(services.ledger, letters, members)).filter(isLeftOut).map(({ id }) => id);
  if (leftOut.length === 0) return [];
  const notice = await prepareNotice(services, {
    id: `notice-${job.id}`,
    about: job.id,
    to: byMail(services),
    subject: MAILS.leftOutSubject({ job: job.id, count: leftOut.length }),
    text: MAILS.leftOut({ ids: leftOut.join('\n') }),
  });
  return [notice];
}
