// Which other items hold data of an item, in their rows or in their files.

import type { ExchangeServices } from '../exchange.js';
import type { Item } from '../ledger/items.js';
import { splitAtIds } from '../ledger/mentions.js';
import { orders } from '../orders/order.js';
import { erasures, holds } from './model.js';
import { type ErasureRules, ruleFor } from './rules.js';

const MOST_RELATED = 500;

export interface Relatives {
  /** Those that are about this item alone. */
  own: Item[];
  /** Those that other items have a part in. */
  shared: Item[];
}

export async function relativesOf(
  services: ExchangeServices,
  rules: ErasureRules,
  item: Item,
): Promise<Relatives> {
  const near = await neighboursOf(services, item);
  const further = near.filter(({ kind }) => rules.leadFurther?.includes(kind));
  const all = [near, ...(await Promise.all(further.map((one) => neighboursOf(services, one))))].flat();
  const others = [...new Map(all.map((one) => [one.id, one])).values()].filter(({ id }) => id !== item.id);
  const isOwn = (other: Item): boolean =>
    Reflect.get(Object(other.data), 'about') === item.id ||
    (other.kind === orders.name && orders.parse(other).data.targets.join() === item.id) ||
    Boolean(ruleFor(rules, item)?.owns?.(item, other));
  return { own: others.filter(isOwn), shared: others.filter((other) => !isOwn(other)) };
}

/** The items that an item names, and those that name it. One of the main kind is somebody else's matter. */
async function neighboursOf({ ledger, declaration }: ExchangeServices, { id, data }: Item): Promise<Item[]> {
  const texts = [JSON.stringify(data), ...(await ledger.timeline(id)).map(({ detail = '' }) => detail)];
  const named = texts.flatMap((text) => splitAtIds(text).filter((_, index) => index % 2 === 1));
  const ids = new Set([...named.slice(0, MOST_RELATED), ...(await ledger.find(id, MOST_RELATED))]);
  const unrelated = [declaration.mainKind, holds.name, erasures.name];
  return (await ledger.getMany([...ids])).filter(({ kind }) => !unrelated.includes(kind));
}
