import pMap from 'p-map';
import { sha256 } from '../digest.js';
import type { Item } from '../ledger/items.js';
import { after, instantOf, localDay, MINUTE } from '../time.js';
import type { TimelineServices } from '../timelines/indexing.js';
import { BEGINNING, type WrittenRow } from '../timelines/timelines.js';
import { AT_ONCE } from '../work/services.js';
import { headAt } from './chain.js';
import { SEALING_ID, sealings } from './sealing.js';
import type { Signer, TimeStamper } from './signer.js';
import { writeStatement } from './statement.js';
import { type Leaf, type Seal, SealStore } from './store.js';
import { rootOf } from './tree.js';

export interface SealServices extends TimelineServices {
  signer: Signer;
  /** Undefined unless the config names an authority. */
  timeStamp?: TimeStamper | undefined;
}

const ROWS_PER_SEAL = 20_000;
const STAMPS_PER_STEP = 20;
/** Sealing stays so far behind the clock, since the index by time may lag. */
const MARGIN = 10 * MINUTE;
const TIME_OF_DAY = '00:15:00';

/** Seals what was written since the last seal, and then has the seals time-stamped that lack it. */
export async function sealTimelines(
  services: SealServices,
  item: Item,
  mostRows = ROWS_PER_SEAL,
): Promise<void> {
  const { config, ledger, now } = services;
  const sealing = sealings.parse(item);
  // Only a sweep that looks ahead starts a step before its time, and it wants all sealed that there is.
  const looksAhead = item.due !== undefined && new Date(item.due.at) > now();
  const before = after(now(), looksAhead ? 1 : -MARGIN).toISOString();
  // Time-stamps come last, so that an authority that is down holds up no seal.
  const isDone = (await sealNext(services, before, mostRows)) && (await stampSeals(services));
  const tomorrow = instantOf(`${localDay(now(), config.timeZone, 1)} ${TIME_OF_DAY}`, config.timeZone);
  await ledger.commit(sealings.advance(sealing, { dueAt: isDone ? tomorrow : now() }));
}

/** Makes at most one seal. Returns whether all is sealed that was written before `before`. */
async function sealNext(services: SealServices, before: string, mostRows: number): Promise<boolean> {
  const { config, exchange, signer, now, log } = services;
  const store = new SealStore(services);
  let [last, lastInForce]: (Seal | undefined)[] = [];
  for await (const name of store.names().newestFirst()) {
    last ??= await store.read(name);
    if (!name.isInForce) continue;
    lastInForce = name.number === last.number ? last : await store.read(name);
    break;
  }
  const from = lastInForce?.before ?? BEGINNING;
  const { rows, upTo } = await rowsToSeal(services, from, before, mostRows);
  if (rows.length === 0) return true;

  const leaves = await leavesFor(services, rows);
  const statement = {
    ledger: `${config.name}/${config.stage}/${exchange}`,
    number: (last?.number ?? 0) + 1,
    from,
    before: upTo,
    sealed: now().toISOString(),
    previous: last ? sha256(last.text) : 'none',
    root: rootOf(leaves.map(({ head }) => head)),
  };
  const text = writeStatement(statement);
  await store.add({ ...statement, text, signature: await signer.sign(Buffer.from(text)) }, leaves);
  log.info('sealed', { number: statement.number, timelines: leaves.length });
  return upTo >= before;
}

/** The first page with more than sealing's own entries. Sealing those would let a step that fails make work for ever. */
async function rowsToSeal({ timelines }: SealServices, from: string, before: string, mostRows: number) {
  for (let start = from; ; ) {
    const { rows, upTo } = await timelines.writtenBetween(start, before, mostRows);
    const others = rows.filter(({ id }) => id !== SEALING_ID);
    if (others.length > 0 || upTo >= before) return { rows: others, upTo };
    start = upTo;
  }
}

function leavesFor({ timelines }: SealServices, rows: WrittenRow[]): Promise<Leaf[]> {
  const versions = new Map<string, number>();
  for (const { id, version } of rows) versions.set(id, Math.max(version, versions.get(id) ?? 0));
  return pMap(
    [...versions].sort(([a], [b]) => (a < b ? -1 : 1)),
    async ([id, version]) => ({ id, version, head: headAt(id, await timelines.rowsOf(id), version) }),
    AT_ONCE,
  );
}

/** Returns whether each seal has its time-stamp now, or needs none. */
async function stampSeals(services: SealServices): Promise<boolean> {
  const { timeStamp } = services;
  if (!timeStamp) return true;
  const store = new SealStore(services);
  const lacking = await store.unstamped();
  for (const name of lacking.slice(0, STAMPS_PER_STEP))
    await store.addTimeStamp(name, await timeStamp(Buffer.from((await store.read(name)).text)));
  return lacking.length <= STAMPS_PER_STEP;
}
