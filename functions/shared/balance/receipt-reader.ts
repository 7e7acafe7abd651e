import type { Outcome } from '../ledger/index-attributes.js';
import type { Page } from '../ledger/search.js';

/** One received item as the balance sees it: its receipt, which is written once, joined with the item as it is now. */
export interface BalanceEntry {
  id: string;
  kind: string;
  receivedAt: string;
  partner?: string | undefined;
  hasReceipt: boolean;
  /** Undefined when a receipt exists but its item row does not. */
  outcome?: Outcome | undefined;
}

/** A received item as the index has it. `receipt` is the time of its receipt, "#" and its ID. */
export interface ReceivedItem {
  id: string;
  kind: string;
  outcome: Outcome;
  receipt: string;
}

/** The receipts that are `from` or later, and lower than `before`. */
export type ReceiptRange = Partial<Record<'from' | 'before', string | undefined>>;

export interface ReceiptReader {
  /** A page of the items received in that range, the newest first, from an index that may lag. */
  latest(range: ReceiptRange, fromAShard?: number): Promise<Page<ReceivedItem>>;
  /** The entries of the items received at `time` or later, and before `before`, a page at a time and in no particular order. */
  entriesSince(time: Date, before?: Date): AsyncIterable<BalanceEntry[]>;
  /** When the first item was received at `time` or later, even if its row or its receipt is gone. */
  firstSince(time: Date): Promise<Date | undefined>;
}
