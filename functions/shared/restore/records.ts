// A record is a copy of an item in the private bucket. It is written before the commit of something that no other file
// shows, such as a hand-over, so that a restore can bring the item back.
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import type { Change, Extras, Item, Kind } from '../ledger/items.js';
import { load } from '../ledger/ledger.js';
import { EVENTS } from '../phrases/events.js';
import type { Services } from '../work/services.js';

export const itemRecord = z.object({
  id: z.string(),
  kind: z.string(),
  state: z.string(),
  receivedAt: z.string().optional(),
  data: z.unknown(),
});
export type ItemRecord = z.output<typeof itemRecord>;

export function writeRecord({ privateBucket }: Services, key: string, item: Item): Promise<void> {
  return privateBucket.write(key, Buffer.from(JSON.stringify(itemRecord.parse(item))));
}

export async function readRecord({ privateBucket }: Services, key: string): Promise<ItemRecord> {
  return itemRecord.parse(await json(privateBucket.read(key)));
}

export const RECOVERED = {
  event: 'recovered',
  detail: EVENTS.recovered,
};

/** The change that makes an item what its record says, whether the ledger has an older version of it or none. */
export async function recover<State extends string, Data>(
  { ledger }: Services,
  kind: Kind<State, Data>,
  record: ItemRecord,
  extras: Extras,
): Promise<Change> {
  const { id, state, data, receivedAt } = kind.parse({ ...record, version: 0 });
  const known = await load(ledger, kind, id);
  const all = { ...extras, events: [RECOVERED] };
  return known
    ? kind.replace(known, { ...all, state, data })
    : kind.create(id, { ...all, state, data, receivedAt: new Date(receivedAt ?? 0) });
}
