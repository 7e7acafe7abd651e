// The exchange service (Appendix E), which offers each entry group's newest generation of files to the subscribers.
import { holdOn } from '../../shared/erasure/model.js';
import { PoststelleError } from '../../shared/errors.js';
import { type Change, type Item, markDue } from '../../shared/ledger/items.js';
import { load, need, needAll, retryOnConflict } from '../../shared/ledger/ledger.js';
import type { StoredFile } from '../../shared/storage.js';
import { after, DAY } from '../../shared/time.js';
import { type Services, update } from '../../shared/work/services.js';
import { groupOf, needFileName, writeFileName } from '../formats/file-name.js';
import { groupId, groups, type Offer, offerId, offers, offersKey } from '../model.js';
import type { FileFacts } from '../rules/consistency.js';
import { generationsOf } from '../rules/generations.js';
import { EXCHANGE_PREFIX } from '../rules/inboxes.js';
import { centralOf } from '../rules/targets.js';

const ARCHIVE_PREFIX = 'directory/generations/';
const KEPT_GENERATIONS = 2;
const MOST_FILES = 1_000_000;

async function privateFile({ privateBucket }: Services, key: string): Promise<StoredFile> {
  const file = (await privateBucket.list(key)).find((one) => one.key === key);
  if (!file) throw new PoststelleError(`${key} is missing from the private bucket`);
  return file;
}

/** Makes the exchange service's own copy of a file, and returns the changes that have it published. */
export async function offerFile(
  services: Services,
  { name, createdAt }: FileFacts,
  key: string,
): Promise<Change[]> {
  const { ledger, privateBucket, now } = services;
  const [file, group] = [writeFileName(name), groupOf(name)];
  if (await ledger.get(offerId(file))) return [];
  await privateBucket.copyFrom(privateBucket, await privateFile(services, key), ARCHIVE_PREFIX + file);

  const known = await load(ledger, groups, groupId(group));
  return [
    offers.create(offerId(file), {
      state: 'new',
      data: { file, createdAt: createdAt.toISOString() },
      keys: [file, offersKey(group, 'new')],
    }),
    known
      ? markDue({ ...known, state: 'active' }, now())
      : groups.create(groupId(group), { state: 'active', data: { group }, keys: [group], dueAt: now() }),
  ];
}

/** Table 35: publishes the newest generation, archives the others, and prunes the archive. */
export function updateGroup(services: Services, { id }: Item): Promise<void> {
  const { config, ledger, exchangeBucket, privateBucket, now } = services;
  return retryOnConflict(async () => {
    const item = await need(ledger, groups, id);
    const inState = async (state: Offer['state']): Promise<Offer[]> =>
      needAll(ledger, offers, await ledger.find(offersKey(item.data.group, state), MOST_FILES));
    const isRetired = item.state === 'retired';

    const outdated = generations([...(await inState('new')), ...(await inState('offered'))]);
    const current = (isRetired ? undefined : outdated.pop()) ?? [];
    // The new generation is published before the old is removed, so that a subscriber who misses a file finds its
    // successor.
    for (const offer of current.filter(({ state }) => state === 'new')) {
      const { file } = offer.data;
      const archived = await privateFile(services, ARCHIVE_PREFIX + file);
      await exchangeBucket.copyFrom(privateBucket, archived, EXCHANGE_PREFIX + file);
      await move(services, offer, 'offered');
    }
    for (const offer of outdated.flat()) {
      await exchangeBucket.erase(EXCHANGE_PREFIX + offer.data.file);
      await move(services, offer, 'archived');
    }

    const limit = after(now(), -centralOf(config).minimumArchiveDays * DAY).toISOString();
    const archived = generations(await inState('archived'));
    const surplus = isRetired ? archived : archived.slice(0, -KEPT_GENERATIONS);
    const old = surplus.filter((generation) => generation.every(({ data }) => data.createdAt < limit));
    const kept = await Promise.all(
      old.map((generation) => holdOn(ledger, ...generation.map(({ id }) => id))),
    );
    const expired = old.filter((_, index) => !kept[index]);
    // A generation's full file is deleted last, so that what an interruption leaves is still a generation.
    for (const offer of expired.flat().reverse()) {
      await privateBucket.erase(ARCHIVE_PREFIX + offer.data.file);
      await move(services, offer, 'deleted');
    }
    await ledger.commit(
      groups.advance(item, { dueAt: expired.length < surplus.length ? after(now(), DAY) : null }),
    );
  });
}

function generations(all: Offer[]): Offer[][] {
  return generationsOf(all, ({ data }) => needFileName(data.file));
}

async function move({ ledger, log }: Services, offer: Offer, state: Offer['state']): Promise<void> {
  const { file } = offer.data;
  const group = groupOf(needFileName(file));
  await ledger.commit(
    offers.advance(offer, {
      state,
      events: [{ event: state }],
      keys: state === 'deleted' ? [] : [offersKey(group, state)],
      withdrawnKeys: [offersKey(group, offer.state)],
    }),
  );
  log.info(`exchange service: ${state}`, { file });
}

/** Retires an entry group, as when its domain has left or regrouped. A new file of the group makes it active again. */
export async function retireGroup(services: Services, group: string, reason: string): Promise<void> {
  const id = groupId(group.toLowerCase());
  if (!(await services.ledger.get(id)))
    throw new PoststelleError(
      `there is no entry group ${group}; it is the first 23 characters of its files' names`,
    );
  await update(services, groups, id, (item) => [
    {
      ...markDue({ ...item, state: 'retired' }, services.now()),
      events: [{ event: 'retired', detail: reason }],
    },
  ]);
}
