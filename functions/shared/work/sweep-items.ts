// The sweep's messages for due items. An item that waits in a queue or is paused gets a label, and then no more messages.
import pMap from 'p-map';
import { sha256 } from '../digest.js';
import { isFailing } from '../ledger/index-attributes.js';
import { type Item, revise, wakeTimeOf } from '../ledger/items.js';
import { type DueItem, retryOnConflict } from '../ledger/ledger.js';
import { inPartsOf } from '../lists.js';
import { EVENTS } from '../phrases/events.js';
import { after, HOUR } from '../time.js';
import type { DueGroup, DueIndex } from './due-index.js';
import { messageFor } from './messages.js';
import { pauseAmong, pausesOf } from './pauses.js';
import { AT_ONCE, type Services } from './services.js';

export interface SweepServices extends Services {
  dueIndex: DueIndex;
}

export interface SweptItems {
  sent: number;
  /** The due items that were read, whether or not they got a message. */
  seen: DueItem[];
  /** Whether a later sweep may have to send more for what is due already. */
  hasMore: boolean;
}

/** The most items that one sweep reads whole, and sends or labels. */
export const ITEMS_PER_SWEEP = 4000;
/** An item that has its label and not yet its message looks like one whose message is lost, so few are labelled ahead. */
const CLAIMS_AT_ONCE = 100;

// A label names the item's partners. Items with the same ones are stopped by the same pauses, so one speaks for all.
const partnersOf = ({ partners }: Item): string => sha256(String(partners)).slice(0, 16);
const pausedLabel = (item: Item): string => `paused/${partnersOf(item)}`;
const queuedLabel = (item: Item): string => `queued/${item.kind}/${partnersOf(item)}`;
/** Replaces `queued` after a failure. No sweep passes over it, so the item need not wait for an empty queue. */
const UNSENT = 'unsent';

/**
 * Sends one message for each item that has come due, or whose pause has ended. Once its queue is empty, the message of
 * an item that is still due must have been lost, and only then does it get another.
 */
export async function sweepItems(services: SweepServices): Promise<SweptItems> {
  const { dueIndex, ledger } = services;
  const time = services.now();
  const groups = await dueIndex.groupsDueBy(time, ITEMS_PER_SWEEP);
  const seen = groups.flatMap(({ items }) => items);
  const pauses = seen.length > 0 ? await pausesOf(services) : [];
  // Nothing may be written while a restore copies the table.
  if (seen.length === 0 || pauses.some(({ isRestore }) => isRestore))
    return { sent: 0, seen, hasMore: false };

  const busyKinds = await kindsWithBacklog(services, seen);
  // The label that an item has if it must wait now. A group that has it already is passed over.
  const waitsAs = (item: Item): string | undefined => {
    if (pauseAmong(pauses, item)) return pausedLabel(item);
    return busyKinds.has(item.kind) ? queuedLabel(item) : undefined;
  };
  const firsts = await ledger.getMany(groups.flatMap(({ label, items }) => (label && items[0]?.id) || []));
  const labelOfFirst = new Map(groups.map(({ label, items }) => [items[0]?.id, label]));
  const waiting = firsts.filter((item) => labelOfFirst.get(item.id) === waitsAs(item));
  const passedOver = new Set(waiting.flatMap((item) => waitsAs(item) ?? []));
  const ready = groups.filter(({ label = '' }) => !passedOver.has(label));
  const turns = inTurns(ready);
  const labels = new Map(turns.slice(0, ITEMS_PER_SWEEP));
  const due = await routed(services, await ledger.getMany([...labels.keys()]), time);
  // The first of a group may have moved on since the index was read, and then does not speak for the others.
  const stillWaits = (item: Item): boolean =>
    waitsAs(item) !== undefined && waitsAs(item) === labels.get(item.id);
  // An empty queue takes its messages at once, so the usual item needs no label and costs no write.
  // Where the label changes, only one of several overlapping sweeps succeeds, and sends the message.
  const claim = async (item: Item): Promise<boolean> => {
    const label = waitsAs(item) ?? (labels.get(item.id) && queuedLabel(item));
    return !label || label === labels.get(item.id) || dueIndex.label(item, label);
  };
  const isFree = (item: Item): boolean => !pauseAmong(pauses, item) && !stillWaits(item);
  const claimed: Item[] = [];
  for (const part of inPartsOf(CLAIMS_AT_ONCE, due))
    claimed.push(...(await claimAndSend(services, part, claim, isFree)));
  const hasMore =
    claimed.length < due.length ||
    [...waiting, ...due.filter(stillWaits)].some((item) => !pauseAmong(pauses, item)) ||
    turns.length > labels.size ||
    ready.some(({ isCut }) => isCut);
  return { sent: claimed.filter(isFree).length, seen, hasMore };
}

/** Returns the items that `claim` has won, having sent a message for the free ones among them. */
async function claimAndSend(
  { dueIndex, queues }: SweepServices,
  items: Item[],
  claim: (item: Item) => Promise<boolean>,
  isFree: (item: Item) => boolean,
): Promise<Item[]> {
  try {
    // All claims end before a failure is handled, since a late one would replace `UNSENT`.
    const isWon = await pMap(items, claim, { ...AT_ONCE, stopOnError: false });
    const won = items.filter((_, index) => isWon[index]);
    await queues.send(won.filter(isFree).map(messageFor));
    return won;
  } catch (error) {
    await Promise.allSettled(items.filter(isFree).map((item) => dueIndex.label(item, UNSENT)));
    throw error instanceof AggregateError ? error.errors[0] : error;
  }
}

/** Sends a message for all that is due by `asOf` and is not paused. It has no bound, since production refuses it. */
export async function sweepItemsAhead(services: Services, asOf: Date): Promise<SweptItems> {
  const { ledger, queues } = services;
  const pauses = await pausesOf(services);
  const swept: SweptItems = { sent: 0, seen: [], hasMore: false };
  // All is read first: a worker that has its message sets the next deadline, which must not come too.
  for await (const page of ledger.dueBy(asOf)) for (const one of page) swept.seen.push(one);
  const due = await routed(services, await ledger.getMany(swept.seen.map(({ id }) => id)), asOf);
  const free = due.filter((item) => !pauseAmong(pauses, item));
  await queues.send(free.map((item) => ({ ...messageFor(item), deadline: item.due?.at })));
  return { ...swept, sent: free.length };
}

async function kindsWithBacklog({ queues }: Services, items: DueItem[]): Promise<Set<string>> {
  const kinds = [...new Set(items.map(({ kind }) => kind))].filter((kind) => queues.hasQueueFor(kind));
  const areBusy = await Promise.all(kinds.map((kind) => queues.hasBacklog(kind)));
  return new Set(kinds.filter((_, index) => areBusy[index]));
}

/** Each item's ID and label. The groups take turns, and each gives from both its ends, so that all get their share of a sweep. */
function inTurns(groups: DueGroup[]): [id: string, label: string | undefined][] {
  return groups
    .flatMap(({ label, items }) =>
      items
        .toSorted((a, b) => a.dueAt.localeCompare(b.dueAt))
        .map(({ id }, index) => ({ id, label, turn: Math.min(index, items.length - index) })),
    )
    .sort((a, b) => a.turn - b.turn)
    .map(({ id, label }) => [id, label]);
}

/** Those of the items that are really due, whatever the index says, and that have a queue. */
async function routed(services: Services, items: Item[], time: Date): Promise<Item[]> {
  const due = items.filter((item) => (wakeTimeOf(item) ?? '~') <= time.toISOString());
  const hasQueue = ({ kind }: Item): boolean => services.queues.hasQueueFor(kind);
  for (const { id } of due.filter((item) => !hasQueue(item)))
    await retryOnConflict(() => setAside(services, id));
  return due.filter(hasQueue);
}

/** An item of a kind that has no worker goes on the list of failing work, and is looked at again each hour. */
async function setAside({ ledger, log, now }: Services, id: string): Promise<void> {
  const item = await ledger.get(id);
  if (!item?.due || new Date(item.due.at) > now()) return;
  log.error('no queue for a due item', { id, kind: item.kind });
  const due = { at: after(now(), HOUR).toISOString(), attempts: item.due.attempts + 1 };
  const events = isFailing(item)
    ? []
    : [{ event: 'set aside', detail: EVENTS.noWorker({ kind: item.kind }) }];
  await ledger.commit(revise({ ...item, due }, { events }));
}
