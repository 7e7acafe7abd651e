// The items of an exchange that no partner's file starts.
import { RECOUNT_UPKEEP } from '../balance/recount.js';
import { ERASING_UPKEEP } from '../erasure/on-time.js';
import { ConflictError } from '../errors.js';
import type { Change, Item } from '../ledger/items.js';
import { SEALING_UPKEEP } from '../seals/sealing.js';
import { INDEXING_ID, indexings } from '../timelines/indexing.js';
import { isBeingRestored } from './pauses.js';
import type { Services } from './services.js';

/** An item that walks the ledger. `plan` makes or reschedules it, and returns undefined if all is as it should be. */
export interface Upkeep {
  id: string;
  plan(services: Services, item: Item | undefined): Change | undefined;
}

const UPKEEP: Upkeep[] = [SEALING_UPKEEP, ERASING_UPKEEP, RECOUNT_UPKEEP];

/** Runs before each sweep, which then finds these items due. */
export async function scheduleUpkeep(services: Services): Promise<void> {
  const { ledger, now } = services;
  const items = await ledger.getMany([INDEXING_ID, ...UPKEEP.map(({ id }) => id)]);
  const itemOf = (wanted: string): Item | undefined => items.find(({ id }) => id === wanted);
  const indexing = itemOf(INDEXING_ID);
  const changes = !indexing
    ? [indexings.create(INDEXING_ID, { state: 'running', data: { added: 0 }, dueAt: now() })]
    : indexing.state === 'done'
      ? UPKEEP.flatMap(({ id, plan }) => plan(services, itemOf(id)) ?? [])
      : [];
  if (changes.length === 0 || (await isBeingRestored(services))) return;
  await ledger.commit(...changes).catch((error: unknown) => {
    // The next sweep plans again.
    if (!(error instanceof ConflictError)) throw error;
  });
}
