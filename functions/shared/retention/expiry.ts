import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import * as z from 'zod';
import { holdOn } from '../erasure/model.js';
import { ConfigError } from '../errors.js';
import { sectionOf } from '../exchange.js';
import { type Change, type Item, Kind } from '../ledger/items.js';
import { retryOnConflict } from '../ledger/ledger.js';
import { inPartsOf } from '../lists.js';
import { EVENTS } from '../phrases/events.js';
import type { Text } from '../phrases/phrase.js';
import { after, DAY } from '../time.js';
import { AT_ONCE, type Services } from '../work/services.js';

const prefixes = z.array(z.string().min(1)).default([]);

/** Files that have served, and are deleted when the exchange's retention is over. Their items and timelines stay. */
export const expiries = new Kind({
  name: 'expiry',
  states: { waiting: ['deleted'], deleted: [] },
  data: z.object({
    about: z.string(),
    private: prefixes,
    exchange: prefixes,
    /** Keys in the exchange bucket that may have been published twice. Only the second copy is deleted. */
    repeats: z.array(z.string()).optional(),
    /** Files that were written before the commit of the item `about`. See `expireUnlessCommitted`. */
    provisional: z.object({ attempt: z.string(), prefix: z.string().min(1) }).optional(),
    /** Items that each have a private folder of their ID within `parent`. See `expireFolders`. */
    folders: z.object({ parent: z.string().min(1), ids: z.array(z.string().min(1)) }).optional(),
  }),
  summary: ({ about }) => ({ about }),
});

function retentionDays({ config, exchange }: Services): number {
  const days = sectionOf(config, exchange)?.retentionDays;
  if (days === undefined) throw new ConfigError(`the section "${exchange}" is gone from the config`);
  return days;
}

/** The change that starts the retention of some files: key prefixes in the private bucket, whole keys in the other. */
export function expiryOf(
  services: Services,
  about: string,
  files: { private?: string[]; exchange?: string[] },
  days = retentionDays(services),
): Change {
  const data = { about, private: [], exchange: [], ...files };
  const dueAt = after(services.now(), days * DAY);
  return expiries.create(`expiry-${about}`, { state: 'waiting', data, dueAt });
}

const FOLDERS_PER_EXPIRY = 500;

/** Starts the retention of many items' folders, with one expiry for hundreds. Called again for the same `about`, it adds nothing. */
export async function expireFolders(
  services: Services,
  about: string,
  parent: string,
  all: string[],
): Promise<void> {
  const { ledger, now } = services;
  const dueAt = after(now(), retentionDays(services) * DAY);
  for (const [index, ids] of inPartsOf(FOLDERS_PER_EXPIRY, all).entries()) {
    const [id, data] = [
      `expiry-${about}-folders${index}`,
      { about, private: [], exchange: [], folders: { parent, ids } },
    ];
    await retryOnConflict(async () => {
      if (!(await ledger.get(id)))
        await ledger.commit(expiries.create(id, { state: 'waiting', data, dueAt }));
    });
  }
}

// An item with several expiries tells them apart by one of these endings, or by its version.
const PARTS = ['-record', '-answer', '-unmatched'];
const PART_OF_ITEM = new RegExp(`(${PARTS.join('|')}|-\\d+(-copy)?)$`);
const MOST_VERSIONS = 100;

/** The expiries of an item whose files are still there. */
export async function waitingExpiriesOf({ ledger }: Services, { id, version }: Item): Promise<Item[]> {
  const versions = Array.from(
    { length: Math.min(version, MOST_VERSIONS) },
    (_, index) => `-${version - index}`,
  );
  const endings = ['', ...PARTS, ...versions, ...versions.map((one) => `${one}-copy`)];
  return (await ledger.getMany(endings.map((ending) => `expiry-${id}${ending}`))).filter(({ due }) => due);
}

/** The change that has a second publication of these files taken back at once. */
export function expiryOfRepeats({ now }: Services, about: string, repeats: string[]): Change {
  const data = { about, private: [], exchange: [], repeats };
  return expiries.create(`expiry-${randomUUID()}`, { state: 'waiting', data, dueAt: now() });
}

/**
 * Call this before writing private files below `prefix` for the item `owner`, since a crash or a conflict may prevent
 * its commit. A day later the files are deleted, unless the owner's data then contains `attempt` and its own expiry
 * has not run. `attempt` is a random ID within `prefix`, so that no other writer's files are ever deleted.
 */
export function expireUnlessCommitted(
  { ledger, now }: Services,
  owner: string,
  attempt: string,
  prefix: string,
): Promise<void> {
  const data = { about: owner, private: [], exchange: [], provisional: { attempt, prefix } };
  const dueAt = after(now(), DAY);
  return ledger.commit(expiries.create(`expiry-${randomUUID()}`, { state: 'waiting', data, dueAt }));
}

/** The change that has files deleted after the retention, unless `owner` exists by then and its data contains `mention`. */
export function expiryUnlessOwned(
  services: Services,
  owner: string,
  mention: string,
  prefix: string,
): Change {
  const data = { about: owner, private: [], exchange: [], provisional: { attempt: mention, prefix } };
  const dueAt = after(services.now(), retentionDays(services) * DAY);
  return expiries.create(`expiry-${randomUUID()}`, { state: 'waiting', data, dueAt });
}

/** Writes one file under `expireUnlessCommitted`, and returns its key, which the owner's data must contain. */
export async function storeBeforeCommit(
  services: Services,
  owner: string,
  folder: string,
  extension: string,
  content: Buffer,
): Promise<string> {
  const attempt = randomUUID();
  const key = `${services.exchange}/${folder}/${owner}.${attempt}.${extension}`;
  await expireUnlessCommitted(services, owner, attempt, key);
  await services.privateBucket.write(key, content);
  return key;
}

async function isInUse({ ledger }: Services, owner: string, attempt: string): Promise<boolean> {
  const [item, ownExpiry] = await Promise.all([ledger.get(owner), ledger.get(`expiry-${owner}`)]);
  return item !== undefined && JSON.stringify(item.data).includes(attempt) && ownExpiry?.state !== 'deleted';
}

/**
 * A private key belongs to one item. But partners choose the names in the exchange bucket, and may get a later answer
 * under the same one. So each version there has the whole retention, and the expiry waits for the last.
 */
export async function deleteExpired(services: Services, item: Item): Promise<void> {
  const { ledger, privateBucket, exchangeBucket, now } = services;
  const expiry = expiries.parse(item);
  const { about, provisional, repeats, folders } = expiry.data;
  const dueAt = new Date(expiry.due?.at ?? '');
  const end = (detail: Text): Promise<void> =>
    ledger.commit(
      // A partner may have named a file after a person.
      expiries.advance(expiry, {
        state: 'deleted',
        data: { exchange: [], folders: undefined },
        events: [{ event: 'deleted', detail }],
        dueAt: null,
      }),
    );
  if (repeats) {
    for (const key of repeats) await exchangeBucket.eraseRepeats(key);
    return end(EVENTS.deletedRepeats({ about }));
  }
  if (provisional) {
    if (await isInUse(services, about, provisional.attempt)) return end(EVENTS.deletedNothing({ about }));
    // A sweep that looks ahead must not shorten the day: the writer may be just about to commit.
    if (dueAt > now()) return ledger.commit(expiries.advance(expiry, { dueAt }));
    await privateBucket.erase(provisional.prefix);
    return end(EVENTS.deletedUnused({ about }));
  }
  if (folders) {
    const eraseUnlessKept = async (id: string): Promise<string[]> => {
      if (await holdOn(ledger, id)) return [id];
      await privateBucket.erase(`${folders.parent}${id}/`);
      return [];
    };
    const ids = (await pMap(folders.ids, eraseUnlessKept, AT_ONCE)).flat();
    if (ids.length === 0) return end(EVENTS.deletedAll({ about }));
    return ledger.commit(
      expiries.advance(expiry, { data: { folders: { ...folders, ids } }, dueAt: after(now(), DAY) }),
    );
  }
  if (await holdOn(ledger, about, about.replace(PART_OF_ITEM, '')))
    return ledger.commit(expiries.advance(expiry, { dueAt: after(now(), DAY) }));
  for (const prefix of expiry.data.private) await privateBucket.erase(prefix);

  // The due time lies in the future if a sweep was told to look ahead, and then counts as the present.
  const moment = Math.max(now().getTime(), dueAt.getTime());
  const ends: number[] = [];
  for (const key of expiry.data.exchange) {
    const retention = retentionDays(services) * DAY;
    const kept = await exchangeBucket.eraseUpTo(key, new Date(moment - retention));
    if (kept) ends.push(kept.getTime() + retention);
  }
  if (ends.length > 0) return ledger.commit(expiries.advance(expiry, { dueAt: new Date(Math.max(...ends)) }));
  await end(EVENTS.deletedAll({ about }));
}
