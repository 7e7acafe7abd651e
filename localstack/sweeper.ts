import { SECOND } from '../functions/shared/time.js';
import type { SweepResult } from '../functions/shared/work/sweep.js';

const SHORTEST_PAUSE_MS = SECOND;
const LONGEST_PAUSE_MS = 20 * SECOND;
/** After a change, the pauses stay short for longer than a lone file takes to settle on a local stack. */
const ALERT_MS = 5 * SECOND;

/**
 * Runs an exchange's deployed sweep, so that nobody waits a minute for it. Work only arises from a change, so it runs
 * each second after one, and ever more rarely while nothing happens.
 */
export class Sweeper {
  private changedAt = 0;
  private pauseMs = LONGEST_PAUSE_MS;
  private inboxes = 0;
  private isPaused = true;
  private timer: NodeJS.Timeout | undefined;
  private running: Promise<void> | undefined;

  constructor(private readonly sweep: () => Promise<SweepResult>) {}

  /** Tells it that the exchange's ledger was written to. */
  noteChange(): void {
    this.changedAt = Date.now();
    if (this.pauseMs > SHORTEST_PAUSE_MS) this.schedule();
  }

  resume(): void {
    this.isPaused = false;
    this.schedule();
  }

  /** Resolves once no sweep is under way. */
  async pause(): Promise<void> {
    this.isPaused = true;
    clearTimeout(this.timer);
    await this.running;
  }

  private schedule(): void {
    if (this.isPaused || this.running) return;
    const quietMs = Date.now() - this.changedAt;
    this.pauseMs = quietMs < ALERT_MS ? SHORTEST_PAUSE_MS : Math.min(quietMs, LONGEST_PAUSE_MS);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.run(), this.pauseMs);
  }

  private run(): void {
    this.running = this.sweep()
      .then(({ inboxes, items }) => {
        // A user's own LocalStack reports no writes, so what a sweep finds counts as a change too.
        if (items > 0 || inboxes !== this.inboxes) this.changedAt = Date.now();
        this.inboxes = inboxes;
      })
      .catch((error) => console.error('sweep:', error))
      .finally(() => {
        this.running = undefined;
        this.schedule();
      });
  }
}
