import type { ExchangeServices } from '../exchange.js';
import { EVENTS } from '../phrases/events.js';
import type { Text } from '../phrases/phrase.js';
import { supersedeLostSeals } from '../seals/supersede.js';
import type { TimelineServices } from '../timelines/indexing.js';
import { noteOnExchange, type Pause } from '../work/pauses.js';
import { type Recovery, reconcile } from './reconcile.js';
import type { Snapshot } from './snapshot.js';

/** A table that a backup was restored to, beside the exchange's own. */
export interface RestoredTable {
  name: string;
  snapshot: Snapshot;
  pauses: Pause[];
  /** If the exchange's own table has lost the exchange's item and its timeline, copies those. */
  mendExchangeItem(): Promise<void>;
  /** Makes the exchange's table equal to this one, but for the exchange's item. Rows are handed to `keep` before they are replaced. */
  takeOver(keep: (rows: unknown[]) => Promise<void>): Promise<void>;
}

export interface RestoreRequest {
  table: RestoredTable;
  reason: string;
  recovery: Recovery | undefined;
  /** Resolves when no step is running any more. */
  waitForWorkers(): Promise<unknown>;
}

/** Stops all work, takes a restored table over and reconciles it. The exchange stays paused. If this is cut off, run it again. */
export async function restore(
  services: ExchangeServices & TimelineServices,
  request: RestoreRequest,
): Promise<void> {
  const { table, reason, recovery, waitForWorkers } = request;
  const { exchange, privateBucket, now } = services;
  const since = now().toISOString();
  const pause = (event: string, detail: Text, isRestore: boolean): Promise<void> =>
    noteOnExchange(services, { event, detail }, (pauses) => {
      const ofPartners = new Map(
        [...table.pauses, ...pauses].flatMap((one) => (one.partner ? [[one.partner, one]] : [])),
      );
      return [...ofPartners.values(), { since, reason: `a restore: ${reason}`, isRestore }];
    });

  await table.mendExchangeItem();
  await pause('paused', EVENTS.pausedForRestore({ table: table.name, reason }), true);
  await waitForWorkers();
  const folder = `${exchange}/restores/${table.name}/`;
  await table.takeOver((rows) =>
    privateBucket.write(
      `${folder}replaced-${crypto.randomUUID()}.jsonl`,
      Buffer.from(rows.map((row) => `${JSON.stringify(row)}\n`).join('')),
    ),
  );
  await supersedeLostSeals(services, table.snapshot.moment);
  await reconcile(services, table.snapshot, folder, recovery);
  await pause(
    'restored',
    EVENTS.restored({ moment: table.snapshot.moment.toISOString(), table: table.name }),
    false,
  );
}
