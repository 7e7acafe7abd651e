// Timelines as they are stored, for sealing and erasing them. All other code reads them through the `Ledger`.
import type { RecordedEvent } from '../ledger/items.js';

/** The events of one commit. */
export interface TimelineRow {
  /** The item's version that the commit has made. */
  version: number;
  at: string;
  by: string;
  events: RecordedEvent[];
  /** The random key of `detailsDigest`. It is erased with the details, so that nobody can guess them from the digest. */
  salt?: string | undefined;
  /** Set once the details are erased: what `detailsDigest` was. */
  digest?: string | undefined;
}

export interface WrittenRow {
  id: string;
  version: number;
  at: string;
}

export interface Timelines {
  /** An item's rows, the oldest first. */
  rowsOf(id: string): Promise<TimelineRow[]>;
  /**
   * The rows that were written at `from` or later and before `before`, in no order, from an index that may lag. If
   * there are more than about `limit`, they are those before `upTo`, which otherwise is `before`.
   */
  writtenBetween(from: string, before: string, limit: number): Promise<{ rows: WrittenRow[]; upTo: string }>;
  /** Replaces rows of an item, as only an erasure may. */
  rewrite(id: string, rows: TimelineRow[]): Promise<void>;
  /** Reads about `limit` rows of the table after `cursor`, and adds those that the index lacks. `next` is undefined at the end. */
  indexOlderRows(
    cursor: string | undefined,
    limit: number,
  ): Promise<{ added: number; next: string | undefined }>;
}

/** Lower than every time. */
export const BEGINNING = '0';
