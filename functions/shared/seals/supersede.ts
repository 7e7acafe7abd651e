import { after, HOUR } from '../time.js';
import type { TimelineServices } from '../timelines/indexing.js';
import { changedTimelines } from './changed-timelines.js';
import { type Seal, SealStore } from './store.js';

/**
 * After the table was set back to `moment`, supersedes the first later seal that no longer holds, and all after it.
 * They stay in the bucket. The next seal covers anew what is left of their ranges.
 */
export async function supersedeLostSeals(services: TimelineServices, moment: Date): Promise<void> {
  const store = new SealStore(services);
  // A backup's rows are not all of the very same instant.
  const since = after(moment, -HOUR).toISOString();
  const later: Seal[] = [];
  for await (const name of store.names().newestFirst()) {
    if (!name.isInForce) continue;
    const seal = await store.read(name);
    if (seal.sealed < since) break;
    later.unshift(seal);
  }
  for (const [index, seal] of later.entries()) {
    if ((await changedTimelines(services, await store.leavesOf(seal))).length === 0) continue;
    // The newest goes first, so that a restore that is cut off leaves no gap between the seals in force.
    for (const lost of later.slice(index).reverse()) await store.supersede(lost);
    return;
  }
}
