// A timeline as a chain of hashes. The note in the evidence ZIP repeats these steps in a shell, so they must never change.
import { sha256 } from '../digest.js';
import { detailsDigest, sortedJson } from '../timelines/details.js';
import type { TimelineRow } from '../timelines/timelines.js';

/** One row as one line. It has only the digest of the details, so it is the same after an erasure. */
export function chainLine(id: string, row: TimelineRow): string {
  const { version, at, by } = row;
  const events = row.events.map(({ detail, phrase, ...event }) => event);
  return sortedJson({ id, version, at, by, events, details: detailsDigest(row) });
}

/** The hash that stands for all of `lines`, in their order. */
export function chainHead(lines: string[]): string {
  return lines.reduce((head, line) => sha256(`${head} ${line}\n`), 'start');
}

/** The head of an item's chain as it was at `version`. */
export function headAt(id: string, rows: TimelineRow[], version: number): string {
  return chainHead(rows.filter((row) => row.version <= version).map((row) => chainLine(id, row)));
}
