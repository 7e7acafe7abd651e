// The index of due items as the sweep uses it. A label keeps items that wait apart, so that the sweep can pass over them.
import type { Item } from '../ledger/items.js';
import type { DueItem } from '../ledger/ledger.js';

export interface DueGroup {
  /** What these items wait for. Undefined for those that have no label. */
  label: string | undefined;
  items: DueItem[];
  /** Whether the group may have more items than these. */
  isCut: boolean;
}

export interface DueIndex {
  /**
   * The items that are due by `time`, by label, and about `most` of each: those that have been due the longest. Of
   * items without a label it has as many of the latest too, so that no backlog hides what has just come due.
   */
  groupsDueBy(time: Date, most: number): Promise<DueGroup[]>;
  /**
   * Labels a due item. This makes no new version, and the next commit ends it. Returns false, and does nothing, if the
   * item has changed since it was read or has this label already.
   */
  label(item: Item, label: string): Promise<boolean>;
}
