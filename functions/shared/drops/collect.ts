import { sha256OfStream } from '../digest.js';
import { ConflictError } from '../errors.js';
import type { Change } from '../ledger/items.js';
import { byMail, prepareNotice } from '../notices/notice.js';
import { EVENTS } from '../phrases/events.js';
import { MAILS } from '../phrases/mails.js';
import { joined, type Text } from '../phrases/phrase.js';
import { expiryOf } from '../retention/expiry.js';
import type { StoredFile } from '../storage.js';
import { printable } from '../text.js';
import { after, MINUTE, SECOND } from '../time.js';
import { isBeingRestored } from '../work/pauses.js';
import { commitAndWake, type Services } from '../work/services.js';
import { pairableFiles, whyIncomplete } from './completion.js';
import {
  copyKey,
  type Drop,
  dropFolder,
  dropId,
  dropKeys,
  dropSeries,
  drops,
  isStopped,
  type KeptFiles,
  lastDropOf,
} from './drop.js';
import { type Arrival, type Inbox, listInbox, pairUp, type Role } from './inbox.js';
import { firstSeen } from './sighting.js';

/** Reading a larger file could outlast the function, and would then block its inbox for good. */
const MOST_BYTES_HASHED = 5 * 1024 ** 3;

type Files = Arrival['files'];

/**
 * Takes every drop that is whole: copy to the private bucket, claim in the ledger, remove from the inbox.
 * A crash after any of the three is mended by the next round. A drop that stays incomplete is taken as well, and
 * reported. Its files are kept, so the missing half can still come alone.
 */
export async function collect(services: Services, inbox: Inbox, asOf?: Date): Promise<void> {
  const arrivals = pairUp(inbox, await listInbox(services.exchangeBucket, inbox));
  if (arrivals.length === 0 || (await isBeingRestored(services))) return;
  const failures: unknown[] = [];
  for (const arrival of arrivals) {
    await collectOne(services, inbox, arrival, asOf).catch((error: unknown) => {
      // After a conflict, another collector has the drop or the partner is still writing it.
      if (!(error instanceof ConflictError)) failures.push(error);
    });
  }
  if (failures.length > 0) throw failures[0];
}

async function collectOne(services: Services, inbox: Inbox, arrival: Arrival, asOf?: Date): Promise<void> {
  const { config, exchangeBucket } = services;
  const { name, convention } = arrival;
  const series = dropSeries(inbox.id, convention?.type, name);
  const last = await lastDropOf(services, series);
  const before = last?.data.files ?? {};
  const kept = pairableFiles(last, services.now());
  const fresh: Files = Object.fromEntries(
    entriesOf(arrival.files).filter(([role, file]) => !isSame(file, before[role]?.source)),
  );

  if (entriesOf(fresh).length > 0) {
    // Files of one name must be dealt with in their order.
    if (last && isStopped(last)) return;
    const hasWaited = async (milliseconds: number): Promise<boolean> => {
      const files = entriesOf(fresh).map(([, file]) => file);
      return (
        milliseconds === 0 ||
        after(await firstSeen(services, series, files), milliseconds) <= (asOf ?? services.now())
      );
    };
    // A single new file may be the first half of a new pair, and an empty file may be the start of an upload.
    const isPair = convention?.completion !== 'settled' && fresh.data?.size && fresh.control?.size;
    if (!isPair && !(await hasWaited(config.drops.settleSeconds * SECOND))) return;
    const problem = await whyIncomplete(services, { ...arrival, files: fresh }, kept);
    const { settleSeconds, waitMinutes } = config.drops;
    if (problem && !(await hasWaited(Math.max(settleSeconds * SECOND, waitMinutes * MINUTE)))) return;

    const sequence = (last?.data.sequence ?? 0) + 1;
    const id = dropId(series, sequence);
    const files = { ...kept, ...(await copyToPrivateBucket(services, id, fresh)) };
    const isHalfNew = Object.keys(files).length > entriesOf(fresh).length;
    const { id: inboxId, partner } = inbox;
    const data = { inbox: inboxId, partner, type: convention?.type, name, sequence, isHalfNew, files };
    await commitAndWake(services, ...(await claim(services, { id, series, data, fresh, problem })));
  }
  for (const [, file] of entriesOf(arrival.files)) await exchangeBucket.remove(file);
}

function entriesOf(files: Files): [Role, StoredFile][] {
  return (['data', 'control'] as const).flatMap((role) => (files[role] ? [[role, files[role]]] : []));
}

function isSame(file: StoredFile, other: StoredFile | undefined): boolean {
  return file.key === other?.key && file.etag === other.etag && file.modifiedAt === other.modifiedAt;
}

async function copyToPrivateBucket(services: Services, id: string, fresh: Files): Promise<KeptFiles> {
  const kept: KeptFiles = {};
  for (const [role, source] of entriesOf(fresh)) {
    const key = copyKey(services, id, role, source);
    await services.privateBucket.copyFrom(services.exchangeBucket, source, key);
    const isHashed = source.size <= MOST_BYTES_HASHED;
    kept[role] = {
      source,
      key,
      sha256: isHashed ? await sha256OfStream(services.privateBucket.read(key)) : undefined,
    };
  }
  return kept;
}

interface Claim {
  id: string;
  series: string;
  data: Drop['data'];
  fresh: Files;
  problem: Text | undefined;
}

async function claim(services: Services, { id, series, data, fresh, problem }: Claim): Promise<Change[]> {
  const files = entriesOf(fresh).map(([, file]) => file);
  const listing = joined(files.map(({ key, size }) => EVENTS.file({ key: printable(key), size })));
  const keys = dropKeys(series, data.name, files);
  const sha256 = entriesOf(fresh).flatMap(([role]) => data.files[role]?.sha256 ?? []);
  const taken = { event: 'taken', detail: listing, sha256 };
  const first = { data, keys, receivedAt: services.now() };
  if (!problem)
    return [drops.create(id, { ...first, state: 'taken', events: [taken], dueAt: services.now() })];

  const notice = await prepareNotice(services, {
    id: `notice-${id}`,
    about: id,
    to: byMail(services),
    subject: MAILS.incompleteSubject({ exchange: services.exchange, inbox: data.inbox, name: data.name }),
    text: MAILS.incomplete({ listing, problem, id }),
  });
  const events = [taken, { event: 'incomplete', detail: problem }];
  return [
    drops.create(id, { ...first, state: 'incomplete', events }),
    notice,
    expiryOf(services, id, { private: [dropFolder(services, id)] }),
  ];
}
