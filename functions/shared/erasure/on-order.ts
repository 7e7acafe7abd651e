// `poststelle erase`: one item now, with all that is about it alone.

import { PoststelleError } from '../errors.js';
import type { ExchangeServices } from '../exchange.js';
import type { Item } from '../ledger/items.js';
import { retryOnConflict } from '../ledger/ledger.js';
import { orders } from '../orders/order.js';
import { ERASURE } from '../phrases/erasure.js';
import type { Text } from '../phrases/phrase.js';
import { deleteExpired, waitingExpiriesOf } from '../retention/expiry.js';
import { commitAndWake } from '../work/services.js';
import { type ErasureServices, eraseItem, erasureOf } from './erase-item.js';
import { erasures, holdOn } from './model.js';
import { eraseOverdue } from './on-time.js';
import { relativesOf } from './relatives.js';
import { type ErasureRules, hasEnded, ruleFor } from './rules.js';
import { rulesOf } from './shared-rules.js';

/** An item whose files also hold other people's data. `goesAt` is undefined while its retention has not begun. */
export interface Remainder {
  id: string;
  kind: string;
  goesAt: string | undefined;
  hold: string | undefined;
}

async function whyNot(
  services: ExchangeServices,
  rules: ErasureRules,
  item: Item,
  own: Item[],
): Promise<Text | undefined> {
  const { id, kind } = item;
  // The files of any other kind may be all that others have, as a print job is for its letters.
  if (kind !== services.declaration.mainKind && !ruleFor(rules, item)?.person)
    return ERASURE.isShared({ id, kind });
  for (const one of [item, ...own]) {
    const hold = await holdOn(services.ledger, one.id);
    if (hold) return ERASURE.isKept({ id: one.id, hold });
    if (!(await hasEnded(services, rules, one))) return ERASURE.hasNotEnded({ id: one.id, state: one.state });
  }
  return undefined;
}

/** What an erasure would take along, and what it would leave. Throws if the item cannot be erased now. */
export async function planErasure(
  services: ExchangeServices,
  item: Item,
): Promise<{ own: string[]; remainders: Remainder[] }> {
  const rules = await rulesOf(services.declaration);
  const { own, shared } = await relativesOf(services, rules, item);
  const why = await whyNot(services, rules, item, own);
  if (why) throw new PoststelleError(why);
  const remainders: Remainder[] = [];
  for (const other of shared) {
    const times = (await waitingExpiriesOf(services, other)).flatMap(({ due }) => due?.at ?? []);
    const { id, kind } = other;
    if (times.length > 0 || other.outcome === 'open' || (kind === orders.name && erasureOf(rules, other)))
      remainders.push({ id, kind, goesAt: times.sort().at(-1), hold: await holdOn(services.ledger, id) });
  }
  return { own: own.map(({ id }) => id), remainders };
}

/** Returns the ID of the erasure, which a worker carries out. */
export async function orderErasure(
  services: ExchangeServices,
  { id: about }: Item,
  reason: string,
): Promise<string> {
  const id = `erasure-${about}-${crypto.randomUUID()}`;
  const events = [{ event: 'ordered', detail: reason }];
  await commitAndWake(
    services,
    erasures.create(id, { state: 'ordered', data: { about }, keys: [about], events, dueAt: services.now() }),
  );
  return id;
}

export async function carryOutErasure(services: ErasureServices, item: Item): Promise<void> {
  const { ledger, timelines, declaration } = services;
  const erasure = erasures.parse(item);
  if (erasure.state === 'overdue') return eraseOverdue(services, item);
  const rules = await rulesOf(declaration);
  const why = await retryOnConflict(async () => {
    const target = await ledger.get(erasure.data.about);
    if (!target) throw new TypeError(`${erasure.data.about} is missing from the ledger`);
    const { own } = await relativesOf(services, rules, target);
    const refusal = await whyNot(services, rules, target, own);
    if (refusal) return refusal;
    // The item itself is last, since it leads to the others.
    for (const one of [...own, target]) {
      for (const expiry of await waitingExpiriesOf(services, one)) await deleteExpired(services, expiry);
      await eraseItem(services, rules, one, await timelines.rowsOf(one.id));
    }
    return undefined;
  });
  const state = why ? 'refused' : 'done';
  await ledger.commit(
    erasures.advance(erasure, { state, events: [{ event: state, detail: why }], dueAt: null }),
  );
}
