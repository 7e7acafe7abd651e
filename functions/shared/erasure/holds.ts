// `poststelle keep`: a legal hold, which stops each deletion of an item and of the files that hold its data.
import { PoststelleError } from '../errors.js';
import type { ExchangeServices } from '../exchange.js';
import { type Item, internalKey } from '../ledger/items.js';
import { commitOne, load, retryOnConflict } from '../ledger/ledger.js';
import { ERASURE } from '../phrases/erasure.js';
import { after, DAY } from '../time.js';
import { coveredKey, type Hold, holdId, holds } from './model.js';
import { relativesOf } from './relatives.js';
import { rulesOf } from './shared-rules.js';

// Each covered item is a row in the hold's commit.
const KEYS_PER_COMMIT = 90;
const ALL_HOLDS = internalKey('holds');
const MOST_LISTED = 10_000;

/** Returns the IDs that the hold covers. To give it again changes its reason. */
export function keep(services: ExchangeServices, { id: about }: Item, reason: string): Promise<string[]> {
  const { ledger, now } = services;
  return retryOnConflict(async () => {
    const known = await load(ledger, holds, holdId(about));
    const covers = [...new Set([about, ...(known?.data.covers ?? [])])];
    // It is due, so that a worker finishes it if this command is killed.
    const next = {
      state: 'kept' as const,
      data: { about, reason, covers },
      keys: [about, coveredKey(about), ALL_HOLDS],
      events: [{ event: 'kept', detail: reason }],
      dueAt: now(),
    };
    const hold = await commitOne(
      ledger,
      known ? holds.advance(known, next) : holds.create(holdId(about), next),
    );
    return (await widen(services, hold)).data.covers;
  });
}

export function lift(services: ExchangeServices, { id }: Item, reason: string): Promise<void> {
  const { ledger, now } = services;
  return retryOnConflict(async () => {
    const hold = await load(ledger, holds, holdId(id));
    if (!hold?.due) throw new PoststelleError(ERASURE.isNotKept({ id }));
    const lifted = {
      state: 'lifted' as const,
      withdrawnKeys: [ALL_HOLDS],
      events: [{ event: 'lifted', detail: reason }],
      dueAt: now(),
    };
    await release(
      services,
      hold.state === 'lifted' ? hold : await commitOne(ledger, holds.advance(hold, lifted)),
    );
  });
}

export async function allHolds({ ledger }: ExchangeServices): Promise<Hold[]> {
  return (await ledger.getMany(await ledger.find(ALL_HOLDS, MOST_LISTED))).map((item) => holds.parse(item));
}

export async function tendHold(services: ExchangeServices, item: Item): Promise<void> {
  const hold = holds.parse(item);
  await (hold.state === 'kept' ? widen(services, hold) : release(services, hold));
}

/** Covers what has come since, such as a letter's proof. Daily is enough, as no retention is shorter than two weeks. */
async function widen(services: ExchangeServices, start: Hold): Promise<Hold> {
  const { ledger, declaration, now } = services;
  const [item] = await ledger.getMany([start.data.about]);
  const { own = [], shared = [] } = item ? await relativesOf(services, await rulesOf(declaration), item) : {};
  const uncovered = [...own, ...shared].map(({ id }) => id).filter((id) => !start.data.covers.includes(id));
  let hold = start;
  do {
    const ids = uncovered.splice(0, KEYS_PER_COMMIT);
    const next = { data: { covers: [...hold.data.covers, ...ids] }, keys: ids.map(coveredKey) };
    hold = await commitOne(
      ledger,
      holds.advance(hold, uncovered.length > 0 ? next : { ...next, dueAt: after(now(), DAY) }),
    );
  } while (uncovered.length > 0);
  return hold;
}

async function release({ ledger }: ExchangeServices, start: Hold): Promise<void> {
  for (let hold = start; hold.due; ) {
    const [ids, covers] = [
      hold.data.covers.slice(0, KEYS_PER_COMMIT),
      hold.data.covers.slice(KEYS_PER_COMMIT),
    ];
    const next = { data: { covers }, withdrawnKeys: ids.map(coveredKey) };
    hold = await commitOne(ledger, holds.advance(hold, covers.length > 0 ? next : { ...next, dueAt: null }));
  }
}
