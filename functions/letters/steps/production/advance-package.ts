import { type Batch, freeze, membersOf } from '../../../shared/batches/batch.js';
import { folderPrefix } from '../../../shared/config/names.js';
import type { Change, Item } from '../../../shared/ledger/items.js';
import { commitOne, load, need, needAll, retryOnConflict } from '../../../shared/ledger/ledger.js';
import { byMail, prepareNotice } from '../../../shared/notices/notice.js';
import { joined } from '../../../shared/phrases/phrase.js';
import { expiryOf } from '../../../shared/retention/expiry.js';
import type { Scratch } from '../../../shared/storage.js';
import { after, SECOND } from '../../../shared/time.js';
import { commitAndWake, type Services } from '../../../shared/work/services.js';
import { packageName } from '../../formats/names.js';
import {
  answers,
  jobId,
  jobs,
  type Letter,
  letterIdsOf,
  letters,
  type Package,
  packages,
} from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { MAILS } from '../../phrases/mails.js';
import { deadlineOf, nextReminder } from '../../rules/deadline.js';
import { isSettled } from '../../rules/dispatch.js';
import { procedureOf } from '../../rules/inboxes.js';
import { planJobs } from '../../rules/plan-jobs.js';
import { registerReleased } from '../intake/register-released.js';
import { freezeJobs, reserveSids } from './jobs.js';
import { recordRecoveredJobs } from './recovered-jobs.js';

const MOST_OPEN_LISTED = 200;

/** Gives an accepted package its jobs, and closes it when each of its letters is dispatched or has failed. */
export function advancePackage(services: Services & { scratch: Scratch }, leased: Item): Promise<void> {
  return retryOnConflict(async () => {
    let item = await need(services.ledger, packages, leased.id);
    if (item.state === 'registering') item = await registerReleased(services, item);
    const printed = await recordRecoveredJobs(services, item);
    const members = await needAll(services.ledger, letters, letterIdsOf(item));
    // Letters are picked by `isPrintable` and not by state, so that a cancellation between attempts changes no job.
    const printable = members.filter(({ id, data }) => data.isPrintable && !printed.has(id));
    if (item.state === 'accepted') item = await numberLetters(services, item, members, printable.length);
    if (item.state === 'numbered') item = await startJobs(services, item, printable);
    if (item.state !== 'in-production') return;

    const open = members.filter((letter) => !isSettled(letter));
    const changes = await (open.length === 0
      ? closePackage(services, item)
      : awaitDeadline(services, item, open, leased));
    await commitAndWake(services, ...changes);
  });
}

/** Reserves a sid, the number that a letter has in the print shop, for each printable letter. */
async function numberLetters(
  services: Services,
  item: Package,
  members: Letter[],
  count: number,
): Promise<Package> {
  const { firstSid, change } = await reserveSids(services, count);
  const procedure = procedureOf(services, item.data.procedure);
  const arrival = new Date(members[0]?.data.registeredAt ?? services.now());
  const overdueAt = deadlineOf(arrival, procedure, services.config.timeZone).toISOString();
  const numbered = packages.advance(item, { state: 'numbered', data: { firstSid, overdueAt } });
  await services.ledger.commit(change, numbered);
  return numbered.item;
}

/** Jobs from an earlier attempt stay as they are, since the settings that planned them may have changed. */
async function startJobs(services: Services, item: Package, printable: Letter[]): Promise<Package> {
  const { procedure, name, firstSid = 0 } = item.data;
  const inJobs = new Set<string>();
  const made: Batch[] = [];
  let sid = firstSid;
  while (printable.some(({ id }) => !inJobs.has(id))) {
    const job = await load(services.ledger, jobs, jobId(procedure, sid));
    if (!job) break;
    for (const member of await membersOf(services, job)) inJobs.add(member);
    made.push(job);
    sid += job.data.size;
  }
  const planned = planJobs(printable, procedureOf(services, procedure).print, inJobs);
  for (const job of await freezeJobs(services, planned, { procedure, package: name, firstSid: sid })) {
    await commitAndWake(services, job);
    made.push(job.item);
  }
  const events = made.map(({ id, data }) => ({
    event: 'job',
    detail: joined([EVENTS.job({ job: id, count: data.size }), data.details.group || undefined]),
  }));
  return commitOne(services.ledger, packages.advance(item, { state: 'in-production', events }));
}

async function closePackage(services: Services, item: Package): Promise<Change[]> {
  const { name, procedure: owner, content, sentAs } = item.data;
  const { outbox, names } = procedureOf(services, owner);
  const statusName = await freeStatusName(services, item);
  const draft = {
    id: `${name}-status`,
    type: 'status',
    owner,
    members: letterIdsOf(item),
    details: { package: name, name: statusName },
  };
  const events = [{ event: 'closed', detail: EVENTS.closed }];
  const isRenamed = !sentAs && statusName !== name;
  const renaming = EVENTS.renamed({ name: statusName });
  if (isRenamed) events.push({ event: 'warning', detail: renaming });
  const notice = {
    id: `notice-${name}-renamed`,
    about: name,
    to: byMail(services),
    subject: MAILS.renamedSubject({ name }),
    text: MAILS.renamed({ renaming }),
  };
  const files = {
    private: content ? [content.archiveKey] : [],
    exchange: sentAs ? [] : [folderPrefix('letters', outbox) + name + names.acknowledgement],
  };
  return [
    packages.advance(item, {
      state: 'closed',
      events,
      uniqueKeys: [statusUniqueKey(statusName)],
      dueAt: null,
    }),
    await freeze(services, answers, { ...draft, keys: [name], dueAt: services.now() }),
    expiryOf(services, name, files),
    ...(isRenamed ? [await prepareNotice(services, notice)] : []),
  ];
}

const statusUniqueKey = (name: string): string => `status-message/${name}`;

/**
 * The name of a package's status message. A released package's is that of the time of its release. If another
 * message has that name, or a package of the BfJ's needs it, the next free second is taken.
 */
async function freeStatusName(services: Services, { id, data, receivedAt }: Package): Promise<string> {
  const { ledger, config } = services;
  const procedure = procedureOf(services, data.procedure);
  const nameAt = (seconds: number): string =>
    packageName(procedure, after(new Date(receivedAt ?? 0), seconds * SECOND), config.timeZone);
  for (let seconds = 0; ; seconds++) {
    const name = seconds === 0 && !data.sentAs ? id : nameAt(seconds);
    const holders = await ledger.holdersOf([statusUniqueKey(name)]);
    if (holders.size === 0 && (name === id || !(await ledger.get(name)))) return name;
  }
}

async function awaitDeadline(
  services: Services,
  item: Package,
  open: Letter[],
  leased: Item,
): Promise<Change[]> {
  const { name, overdueAt = '' } = item.data;
  // The leased due time is compared, not the item's present one: another worker may have set that for days ahead.
  const isOverdue = leased.due?.at === overdueAt || new Date(overdueAt) <= services.now();
  if (!isOverdue) return [packages.advance(item, { dueAt: new Date(overdueAt) })];

  services.log.warn('package overdue', { id: name, open: open.length });
  const detail = EVENTS.overdue({ count: open.length });
  const listing = open
    .slice(0, MOST_OPEN_LISTED)
    .map(({ id, state, data }) => MAILS.openLetter({ id, state, status: data.status }));
  const notice = await prepareNotice(services, {
    id: `notice-${name}-overdue-${overdueAt.slice(0, 10)}`,
    about: name,
    to: byMail(services),
    subject: MAILS.overdueSubject({ name }),
    text: MAILS.overdue({ name, detail, listing: joined(listing, '\n') }),
  });
  const toldAt = new Date(Math.max(Date.parse(overdueAt), services.now().getTime()));
  const again = nextReminder(toldAt, procedureOf(services, item.data.procedure), services.config.timeZone);
  return [
    packages.advance(item, {
      data: { overdueAt: again.toISOString() },
      events: [{ event: 'overdue', detail }],
      dueAt: again,
    }),
    notice,
  ];
}
