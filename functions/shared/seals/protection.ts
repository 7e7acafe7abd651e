// Which seals protect the entries of one timeline.

import type { TimelineServices } from '../timelines/indexing.js';
import type { TimelineRow } from '../timelines/timelines.js';
import { headAt } from './chain.js';
import { sealFindings } from './check-seals.js';
import { type Seal, SealStore } from './store.js';
import { type PathStep, pathToRoot } from './tree.js';

/** A seal that was the first to cover some of a timeline's rows. */
export interface Cover {
  seal: Seal;
  timeStamp: Buffer | undefined;
  /** It covers the rows up to this version. */
  version: number;
  path: PathStep[];
  /** False if those rows are no longer as they were sealed. */
  holds: boolean;
}

const LATER_SEALS = 40;

/** The oldest is first. */
export async function coversOf(
  services: TimelineServices,
  id: string,
  rows: TimelineRow[],
): Promise<Cover[]> {
  const store = new SealStore(services);
  const { inForce } = await store.list();
  const wanted = new Set(rows.map(({ at }) => inForce.findLast(({ from }) => from <= at)));
  // Rows that were removed from the end lead to no seal. So the next ones are read too, and any that the balance has named.
  const next = inForce.findLastIndex((name) => wanted.has(name)) + 1;
  const named = (await sealFindings(services)).flatMap((finding) => (finding.id === id ? finding.seal : []));
  for (const name of inForce.slice(next, next + LATER_SEALS)) wanted.add(name);
  for (const name of inForce.filter(({ number }) => named.includes(number))) wanted.add(name);
  const covers: Cover[] = [];
  for (const name of inForce.filter((one) => wanted.has(one))) {
    const seal = await store.read(name);
    const leaves = await store.leavesOf(seal);
    const position = leaves.findIndex((leaf) => leaf.id === id);
    const leaf = leaves[position];
    if (!leaf) continue;
    const heads = leaves.map(({ head }) => head);
    covers.push({
      seal,
      timeStamp: await store.timeStampOf(name),
      version: leaf.version,
      path: pathToRoot(heads, position),
      holds: headAt(id, rows, leaf.version) === leaf.head,
    });
  }
  return covers;
}

/** Since when an entry is protected. Without `seal`, it is not sealed yet. */
export interface EntryProtection {
  at: string;
  event: string;
  seal?: number | undefined;
  sealedAt?: string | undefined;
}

/** One for each event of `rows`, in their order. */
export function protectionOf(rows: TimelineRow[], covers: Cover[]): EntryProtection[] {
  return rows.flatMap(({ version, at, events }) => {
    const seal = covers.find((cover) => cover.version >= version)?.seal;
    return events.map(({ event }) => ({ at, event, seal: seal?.number, sealedAt: seal?.sealed }));
  });
}
