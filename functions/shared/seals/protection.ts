// Which seals protect the entries of one timeline.

import type { TimelineServices } from '../timelines/indexing.js';
import type { TimelineRow } from '../timelines/timelines.js';
import { headAt } from './chain.js';
import { sealFindings } from './check-seals.js';
import type { SealName } from './names.js';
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
  const names = store.names();
  const wanted: (SealName | undefined)[] = [];
  for (const { at } of rows) wanted.push(await names.covering(at));
  // Rows that were removed from the end lead to no seal. So the next ones are read too, and any that the balance has named.
  const next = Math.max(0, ...wanted.map((name) => name?.number ?? 0)) + 1;
  wanted.push(...(await names.inForceFrom(next, LATER_SEALS)));
  for (const finding of await sealFindings(services))
    if (finding.id === id) wanted.push(await names.inForce(finding.seal));
  const covers: Cover[] = [];
  for (const name of [...new Set(wanted)].flatMap((one) => one ?? []).sort((a, b) => a.number - b.number)) {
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
