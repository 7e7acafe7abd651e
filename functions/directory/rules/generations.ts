import type { Text } from '../../shared/phrases/phrase.js';
import { type FileName, groupOf, readFileName, writeFileName } from '../formats/file-name.js';
import { EVENTS } from '../phrases/events.js';

/**
 * Appendix E: splits a group's files into generations, the oldest first. Each is a full file with the diffs
 * after it, including any of the same second.
 */
export function generationsOf<File>(files: File[], nameOf: (file: File) => FileName): File[][] {
  const order = (file: File): string => `${nameOf(file).stamp}${nameOf(file).scope === 'voll' ? 0 : 1}`;
  const generations: File[][] = [];
  for (const file of files.toSorted((a, b) => order(a).localeCompare(order(b)))) {
    if (nameOf(file).scope === 'voll' || generations.length === 0) generations.push([]);
    generations.at(-1)?.push(file);
  }
  return generations;
}

/** Whether a subscription's pattern matches a file's name or its entry group. `?` is one character, `*` any number. */
function matches(pattern: string, name: FileName): boolean {
  const expression = pattern.replaceAll('.', '\\.').replaceAll('?', '.').replace(/\*+/g, '.*');
  const whole = new RegExp(`^${expression}$`, 'i');
  return whole.test(writeFileName(name)) || whole.test(groupOf(name));
}

export interface RemoteFile {
  /** The file's name as the server spells it. */
  remote: string;
  name: FileName;
}

/** Appendix F: of a folder's files, the newest generation of each group that is subscribed to. */
export function subscribedFiles(listing: string[], patterns: string[]): RemoteFile[] {
  const byGroup = new Map<string, RemoteFile[]>();
  for (const remote of listing) {
    const name = readFileName(remote);
    if (!name || !patterns.some((pattern) => matches(pattern, name))) continue;
    byGroup.set(groupOf(name), [...(byGroup.get(groupOf(name)) ?? []), { remote, name }]);
  }
  const newest = [...byGroup.values()].flatMap(
    (files) => generationsOf(files, ({ name }) => name).at(-1) ?? [],
  );
  return newest.toSorted((a, b) => a.name.type.localeCompare(b.name.type));
}

/** Names the patterns that match no file, and the groups that there are. Undefined if each pattern matches one. */
export function whyNoFiles(listing: string[], patterns: string[]): Text | undefined {
  const names = listing.flatMap((remote) => readFileName(remote) ?? []);
  const idle = patterns.filter((pattern) => !names.some((name) => matches(pattern, name)));
  const offered = [...new Set(names.map(groupOf))].sort().join(', ') || EVENTS.nothing;
  return idle.length > 0 ? EVENTS.noSuchGroup({ patterns: idle.join(', '), offered }) : undefined;
}
