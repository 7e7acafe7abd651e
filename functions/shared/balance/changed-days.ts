// Counts the days again on which something has come in, or whose items have changed.
import * as z from 'zod';
import { after, localDay, MINUTE } from '../time.js';
import type { TimelineServices } from '../timelines/indexing.js';
import type { WrittenRow } from '../timelines/timelines.js';
import { type CountServices, countDay, dayAfter, firstDaySince, startOf, storedSums } from './day-sums.js';

export type BalanceServices = CountServices & TimelineServices;

/** The sums take in all that was received before `receipts`, and all timeline entries before `changes`. */
export const progress = z.object({ receipts: z.string(), changes: z.string() });
export type Progress = z.output<typeof progress>;

/** The indexes may lag, so what is younger than this is looked at again by the next run. */
const MARGIN = 5 * MINUTE;
const ROWS_PER_PAGE = 10_000;
/** A timeline's entry makes its whole item be read, which takes as long as counting so many entries. */
const COST_OF_A_CHANGE = 5;
/** Only a run that ends stores how far it has come, so it begins nothing after half of its function's time. */
const MOST_TIME = 7 * MINUTE;

export const settledBefore = (time: Date): string => after(time, -MARGIN).toISOString();

/** One run. Each of its parts stops at `most` entries, and the next run goes on there. */
export class ChangedDays {
  private readonly start: Date;
  /** When each day was last counted. */
  private countedAt = new Map<string, string>();
  private readonly done = new Set<string>();

  constructor(
    private readonly services: BalanceServices,
    private readonly most: number,
  ) {
    this.start = services.now();
  }

  async count(from: Progress): Promise<Progress> {
    const months = await storedSums(this.services);
    const days = months.flatMap((month) => Object.entries(month.days));
    this.countedAt = new Map(days.map(([day, { at }]) => [day, at]));
    const reached = {
      receipts: await this.received(from.receipts),
      changes: await this.changed(from.changes),
    };
    // A discrepancy ends, and its alarm with it, as soon as the row is back.
    let read = 0;
    for (const { day } of months.flatMap(({ amiss }) => amiss))
      if (!this.isSpent(read)) read += await this.once(day);
    return reached;
  }

  private async received(since: string): Promise<string> {
    const settled = settledBefore(this.start);
    for (let [from, read] = [new Date(since), 0]; ; ) {
      const day = await firstDaySince(this.services, from);
      if (!day) return settled;
      if (this.isSpent(read)) return earlierOf(from.toISOString(), settled);
      read += await this.once(day);
      from = startOf(dayAfter(day), this.services);
    }
  }

  /** Each change of an outcome has a timeline entry, so the index of those by time leads to the days. */
  private async changed(since: string): Promise<string> {
    const [settled, before] = [settledBefore(this.start), after(this.start, 1).toISOString()];
    for (let [from, read, changes] = [since, 0, 0]; from < before; ) {
      const { rows, upTo } = await this.services.timelines.writtenBetween(from, before, ROWS_PER_PAGE);
      for (const day of await this.staleDays(rows)) {
        if (this.isSpent(read)) return earlierOf(from, settled);
        read += await this.once(day);
      }
      changes += rows.length;
      from = upTo;
      if (this.isSpent(changes * COST_OF_A_CHANGE)) return earlierOf(from, settled);
    }
    return settled;
  }

  /** The days that these entries have changed, the longest uncounted first. A run that is behind finds few, and so catches up. */
  private async staleDays(rows: WrittenRow[]): Promise<string[]> {
    const { ledger, config } = this.services;
    const changedAt = new Map(
      rows.toSorted((a, b) => a.at.localeCompare(b.at)).map(({ id, at }) => [id, at]),
    );
    const countedAt = (day: string): Date => new Date(this.countedAt.get(day) ?? 0);
    const days = (await ledger.getMany([...changedAt.keys()])).flatMap(({ id, receivedAt }) => {
      const day = receivedAt && localDay(new Date(receivedAt), config.timeZone);
      return day && (changedAt.get(id) ?? '') >= settledBefore(countedAt(day)) ? day : [];
    });
    return [...new Set(days)].sort((a, b) => +countedAt(a) - +countedAt(b));
  }

  private isSpent(entries: number): boolean {
    return entries >= this.most || +this.services.now() - +this.start > MOST_TIME;
  }

  private async once(day: string): Promise<number> {
    if (this.done.has(day)) return 0;
    this.done.add(day);
    return countDay(this.services, day);
  }
}

const earlierOf = (a: string, b: string): string => (a < b ? a : b);
