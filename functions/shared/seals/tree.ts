// A Merkle tree over the heads of chains. It hashes lines of text, so that a shell can follow a path with sha256sum.
import { sha256 } from '../digest.js';

/** The hash beside ours on one level of the tree, and on which side it stands. */
export interface PathStep {
  side: 'left' | 'right';
  hash: string;
}

// The first word keeps an inner node from passing as a leaf.
const leafHash = (head: string): string => sha256(`leaf ${head}\n`);
const nodeHash = (left: string, right: string): string => sha256(`node ${left} ${right}\n`);

/** The last hash of an odd number moves up as it is. */
function levelAbove(level: string[]): string[] {
  return level.flatMap((hash, index) => {
    const right = level[index + 1];
    return index % 2 === 1 ? [] : right ? nodeHash(hash, right) : hash;
  });
}

export function rootOf(heads: string[]): string {
  let level = heads.map(leafHash);
  while (level.length > 1) level = levelAbove(level);
  if (!level[0]) throw new TypeError('a tree needs a leaf');
  return level[0];
}

export function pathToRoot(heads: string[], position: number): PathStep[] {
  const path: PathStep[] = [];
  for (let level = heads.map(leafHash), index = position; level.length > 1; index >>= 1) {
    const hash = level[index ^ 1];
    if (hash) path.push({ side: index % 2 === 1 ? 'left' : 'right', hash });
    level = levelAbove(level);
  }
  return path;
}

export function rootFrom(head: string, path: PathStep[]): string {
  return path.reduce(
    (own, { side, hash }) => (side === 'left' ? nodeHash(hash, own) : nodeHash(own, hash)),
    leafHash(head),
  );
}
