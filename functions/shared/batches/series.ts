import pMap from 'p-map';
import * as z from 'zod';
import { type ItemOf, internalKey, Kind, markDue } from '../ledger/items.js';
import { load, need, needAll, retryOnConflict } from '../ledger/ledger.js';
import { after, SECOND, timeStamp } from '../time.js';
import { AT_ONCE, commitAndWake, type Services, update } from '../work/services.js';
import { type BatchKind, freeze, membersOf } from './batch.js';
import { type BatchStrategy, finishBatch } from './finish.js';

/**
 * Batches that follow one another, fed from a pool. An item joins the pool by taking its look-up key, and leaves it
 * when its batch is recorded. No batch is frozen before the last is done, so no item is in two.
 */
export const series = new Kind({
  name: 'series',
  states: { running: [] },
  data: z.object({
    type: z.string(),
    owner: z.string(),
    /** If true, the series keeps running while its partner or its exchange is paused. */
    isUrgent: z.boolean().optional(),
    requests: z.int(),
    latest: z.object({ id: z.string(), stamp: z.string() }).optional(),
    /** The last day for which `requestDaily` was called. */
    lastDay: z.string().optional(),
  }),
  summary: ({ type, owner, latest }) => ({ type, owner, latest: latest?.id }),
  partners: ({ owner, isUrgent }) => (isUrgent ? undefined : [owner]),
});

export type Series = ItemOf<typeof series>;
export type SeriesName = Pick<Series['data'], 'type' | 'owner' | 'isUrgent'>;

export function seriesId({ type, owner }: SeriesName): string {
  return `series-${owner}-${type}`;
}

export function poolKey(name: SeriesName): string {
  return internalKey('pool', seriesId(name));
}

/** The look-up key of the batches of a series that a restore has found to be published. */
export function recoveredKey(name: SeriesName): string {
  return internalKey('recovered', seriesId(name));
}

async function loadOrNewSeries(services: Services, name: SeriesName): Promise<Series> {
  const id = seriesId(name);
  return (
    (await load(services.ledger, series, id)) ??
    series.withIndexAttributes({
      id,
      kind: series.name,
      state: 'running',
      version: 0,
      data: { ...name, requests: 0 },
    })
  );
}

function withNewRequest(item: Series, data: Partial<Series['data']> = {}): Series {
  return { ...item, data: { ...item.data, ...data, requests: item.data.requests + 1 } };
}

/** Requests a batch of whatever is in the pool. Without `wake` it starts at the next sweep, so that more items can gather. */
export function requestBatch(
  services: Services,
  name: SeriesName,
  { wake }: { wake: boolean },
): Promise<void> {
  return retryOnConflict(async () => {
    const change = markDue(withNewRequest(await loadOrNewSeries(services, name)), services.now());
    await (wake ? commitAndWake(services, change) : services.ledger.commit(change));
  }, 30);
}

/** Requests one batch for each `day`. The very first call only records the day, since that day's time may be long past. */
export function requestDaily(services: Services, name: SeriesName, day: string): Promise<void> {
  return retryOnConflict(async () => {
    const item = await loadOrNewSeries(services, name);
    const { lastDay } = item.data;
    if (lastDay === undefined) await services.ledger.commit(series.advance(item, { data: { lastDay: day } }));
    else if (lastDay < day)
      await commitAndWake(services, markDue(withNewRequest(item, { lastDay: day }), services.now()));
  });
}

export interface SeriesStrategy extends BatchStrategy {
  kind: BatchKind;
  /** The start of each batch's ID. A time stamp follows it. */
  prefix: string;
  allowEmpty?: boolean;
  /** Picks the items of the pool that can go into one batch. The series then stays due, so the rest follow in the next. */
  select?(pool: string[]): Promise<string[]>;
}

const MOST_MEMBERS = 10_000;

export async function runSeries(services: Services, leased: Series, strategy: SeriesStrategy): Promise<void> {
  const { ledger, now } = services;
  const { latest, requests, type, owner } = leased.data;
  if (latest)
    await finishBatch(services, strategy.kind, await need(ledger, strategy.kind, latest.id), strategy);

  const found = (await ledger.find(poolKey(leased.data), MOST_MEMBERS)).reverse();
  const pool = await withoutPublished(services, leased, strategy, found);
  const members = (await strategy.select?.(pool)) ?? pool;
  if (members.length > 0 || strategy.allowEmpty) {
    const stamp = nextStamp(services, latest?.stamp);
    const frozen = await freeze(services, strategy.kind, {
      id: strategy.prefix + stamp,
      type,
      owner,
      members,
    });
    const committed = await update(services, series, leased.id, (item) =>
      // Another worker has frozen a batch since this one read the pool.
      item.data.latest?.id === latest?.id
        ? [series.advance(item, { data: { latest: { id: frozen.item.id, stamp } } }), frozen]
        : [],
    );
    if (committed.length === 0) return;
    await finishBatch(services, strategy.kind, frozen.item, strategy);
  }
  const isLeftOver = members.length < pool.length || found.length === MOST_MEMBERS;
  await retryOnConflict(async () => {
    const item = await need(ledger, series, leased.id);
    // No queue message is sent, and the sweep finds the series: Lambda stops a function that keeps sending itself messages.
    await ledger.commit(
      series.advance(item, { dueAt: isLeftOver || item.data.requests !== requests ? now() : null }),
    );
  });
}

/** After a restore, the pool may hold items that have gone out. Each is recorded with its batch, and the rest are returned. */
async function withoutPublished(
  services: Services,
  { data }: Series,
  strategy: SeriesStrategy,
  pool: string[],
): Promise<string[]> {
  const { ledger } = services;
  const rest = new Set(pool);
  const ids = pool.length > 0 ? await ledger.find(recoveredKey(data), MOST_MEMBERS) : [];
  for (const batch of await needAll(ledger, strategy.kind, ids)) {
    const published = [...(await membersOf(services, batch)).entries()].filter(([, member]) =>
      rest.delete(member),
    );
    await pMap(published, ([position, member]) => strategy.record(batch, member, position), AT_ONCE);
  }
  return [...rest];
}

/** A time stamp that sorts after `last`, even within the same second, or in the hour that repeats when summer time ends. */
function nextStamp({ config, now }: Services, last = ''): string {
  let time = now();
  while (timeStamp(time, config.timeZone) <= last) time = after(time, SECOND);
  return timeStamp(time, config.timeZone);
}
