// What is held on one person, for a request under Article 15 GDPR.

import { PoststelleError } from '../errors.js';
import { sectionOf } from '../exchange.js';
import { findItems } from '../ledger/find.js';
import type { Item } from '../ledger/items.js';
import { wordsOf } from '../ledger/words.js';
import { type ExchangeClient, needItem } from '../operations/client.js';
import { evidenceFilesOf } from '../operations/evidence-files.js';
import { ERASURE } from '../phrases/erasure.js';
import { holdOn } from './model.js';
import { relativesOf } from './relatives.js';
import { ruleFor } from './rules.js';
import { rulesOf } from './shared-rules.js';

const MOST_ITEMS = 1000;

export interface ItemOfPerson {
  client: ExchangeClient;
  item: Item;
  name: string;
  address?: string;
  data: Record<string, unknown>;
}

async function personIn(client: ExchangeClient, item: Item): Promise<ItemOfPerson | undefined> {
  const person = ruleFor(await rulesOf(client.declaration), item)?.person?.(item);
  return person && { client, item, ...person };
}

/** Words count whole, since "Berg" is not "Bergmann". Only numbers count in the address, since Berg is also a town. */
function isNamed({ name, address = '' }: ItemOfPerson, text: string): boolean {
  const [asked, inName] = [wordsOf(text), wordsOf(name)];
  const numbers = wordsOf(address).filter((word) => /^\d/.test(word));
  return (
    asked.some((word) => inName.includes(word)) &&
    asked.every((word) => [...inName, ...numbers].includes(word))
  );
}

export async function itemsOfPerson(clients: ExchangeClient[], text: string): Promise<ItemOfPerson[]> {
  const { found, isCut } = await findItems(clients, text, MOST_ITEMS);
  if (isCut) throw new PoststelleError(ERASURE.tooManyFound({ most: MOST_ITEMS }));
  const items: ItemOfPerson[] = [];
  for (const { id } of found.filter(({ state }) => state !== 'missing')) {
    const one = await personIn(...(await needItem(clients, id)));
    if (one && isNamed(one, text)) items.push(one);
  }
  return items;
}

export async function itemsWithIds(clients: ExchangeClient[], ids: string[]): Promise<ItemOfPerson[]> {
  const items: ItemOfPerson[] = [];
  for (const id of new Set(ids)) {
    const [client, item] = await needItem(clients, id);
    const one = await personIn(client, item);
    if (!one) throw new PoststelleError(ERASURE.isShared({ id, kind: item.kind }));
    items.push(one);
  }
  return items;
}

/** Adds what belongs to these items and names their person too, such as a letter's proof. */
export async function withOwnParts(items: ItemOfPerson[]): Promise<ItemOfPerson[]> {
  const all = new Map(items.map((one) => [one.item.id, one]));
  for (const { client, item } of items)
    for (const part of (await relativesOf(client, await rulesOf(client.declaration), item)).own) {
      const one = await personIn(client, part);
      if (one) all.set(part.id, one);
    }
  return [...all.values()];
}

/** A timeline's details and its operators are left out, and files are only described: any of those may name others. */
export async function disclosureOf({ client, item, data }: ItemOfPerson) {
  const { exchange, ledger, config } = client;
  const files = (await evidenceFilesOf(client, item)).filter(({ read }) => read);
  return {
    exchange,
    id: item.id,
    kind: item.kind,
    state: item.state,
    data,
    timeline: (await ledger.timeline(item.id)).map(({ at, occurredAt, event }) => ({
      at: occurredAt ?? at,
      event,
    })),
    files: files.map(({ about }) => about),
    eraseAfterDays: sectionOf(config, exchange)?.eraseAfterDays ?? null,
    isKept: Boolean(await holdOn(ledger, item.id)),
  };
}
export type Disclosure = Awaited<ReturnType<typeof disclosureOf>>;
