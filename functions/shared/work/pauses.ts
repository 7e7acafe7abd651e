import * as z from 'zod';
import { PoststelleError } from '../errors.js';
import { fitsInItem, type Item, type ItemOf, Kind, type TimelineEvent } from '../ledger/items.js';
import { load, retryOnConflict } from '../ledger/ledger.js';
import { REFUSALS } from '../phrases/refusals.js';
import type { Services } from './services.js';

const pause = z.object({
  partner: z.string().optional(),
  since: z.string(),
  reason: z.string(),
  /** Set while a restore rewrites the table. No step and no request may then work on it, and only the restore ends that. */
  isRestore: z.boolean().optional(),
});
/** A pause without a partner stops the whole exchange. */
export type Pause = z.output<typeof pause>;

/** An exchange as an item. Its timeline has what operators did to the whole of it. */
export const exchanges = new Kind({
  name: 'exchange',
  states: { running: ['paused'], paused: ['running'] },
  data: z.object({ pauses: z.array(pause) }),
  summary: ({ pauses }) => ({ paused: pauses.flatMap(({ partner }) => partner ?? []).join(', ') }),
});

export const exchangeId = (exchange: string): string => `exchange-${exchange}`;

type Place = Pick<Services, 'exchange' | 'ledger'>;

export async function pausesOf({ exchange, ledger }: Place): Promise<Pause[]> {
  return (await load(ledger, exchanges, exchangeId(exchange)))?.data.pauses ?? [];
}

/** The pause that keeps an item's work waiting, if one does. */
export function pauseAmong(pauses: Pause[], { partners }: Item): Pause | undefined {
  return pauses.find(
    ({ partner, isRestore }) => isRestore || (partners && (!partner || partners.includes(partner))),
  );
}

export async function pauseOn(place: Place, item: Item): Promise<Pause | undefined> {
  return pauseAmong(await pausesOf(place), item);
}

export async function isBeingRestored(place: Place): Promise<boolean> {
  return (await pausesOf(place)).some(({ isRestore }) => isRestore);
}

export function noteOnExchange(
  { exchange, ledger }: Place,
  event: TimelineEvent,
  change = (pauses: Pause[]): Pause[] => pauses,
): Promise<void> {
  return retryOnConflict(async () => {
    const id = exchangeId(exchange);
    const item = await load(ledger, exchanges, id);
    const pauses = change(item?.data.pauses ?? []);
    const isPaused = pauses.some(({ partner }) => !partner);
    const state: ItemOf<typeof exchanges>['state'] = isPaused ? 'paused' : 'running';
    const next = { state, data: { pauses }, events: [event] };
    await ledger.commit(item ? exchanges.advance(item, next) : exchanges.create(id, next));
  });
}

/** A pause keeps new steps from starting. It does not stop one that is running. */
export function beginPause(place: Place, wanted: Pause): Promise<void> {
  const whom = wanted.partner ?? place.exchange;
  return noteOnExchange(place, { event: 'paused', detail: `${whom}: ${wanted.reason}` }, (pauses) => {
    if (pauses.some(({ partner }) => partner === wanted.partner))
      throw new PoststelleError(REFUSALS.pausedAlready({ whom }));
    const all = [...pauses, wanted];
    // The one pause of the whole exchange is never refused, since it may be urgent.
    if (wanted.partner && !fitsInItem(all))
      throw new PoststelleError(REFUSALS.tooManyPauses({ whom, exchange: place.exchange }));
    return all;
  });
}

export function endPause(place: Place, partner: string | undefined, reason: string): Promise<void> {
  const whom = partner ?? place.exchange;
  return noteOnExchange(place, { event: 'resumed', detail: `${whom}: ${reason}` }, (pauses) => {
    if (pauses.some(({ isRestore }) => isRestore))
      throw new PoststelleError(REFUSALS.restoreUnfinished({ exchange: place.exchange }));
    const others = pauses.filter((one) => one.partner !== partner);
    if (others.length === pauses.length) throw new PoststelleError(REFUSALS.notPaused({ whom }));
    return others;
  });
}
