// Checks an evidence ZIP with nothing but itself and, if given, the public key that it should be signed with.
import { PROOF_FILES, SEALS_IN_ZIP } from './proof-files.js';
import { fingerprintOf, isSignedBy } from './signer.js';
import { type TimelineVerdict, verifyTimeline } from './verify-timeline.js';

export interface ZipMember {
  path: string;
  sha256: string;
  /** Only needed for a path that `isProofFile`. */
  content?: Buffer | undefined;
}

export interface Verdict extends TimelineVerdict {
  /** The fingerprint of the key in the ZIP. */
  signer?: string | undefined;
}

export function isProofFile(path: string): boolean {
  return Object.values(PROOF_FILES).includes(path) || path.startsWith(SEALS_IN_ZIP);
}

/** `expectedSigner` is the fingerprint of the operator's key. */
export function verifyEvidence(members: ZipMember[], expectedSigner?: string): Verdict {
  const files = new Map(members.flatMap(({ path, content }) => (content ? [[path, content]] : [])));
  const needed = [PROOF_FILES.sums, PROOF_FILES.signature, PROOF_FILES.signer];
  const [sums, signature, key] = needed.map((path) => files.get(path));
  if (!sums || !signature || !key) {
    const missing = needed.filter((path) => !files.has(path));
    return { seals: [], unsealed: [], problems: missing.map((path) => `${path} is missing`) };
  }

  const signer = fingerprintIfKey(key);
  const problems: string[] = [];
  if (expectedSigner && signer !== expectedSigner)
    problems.push(`${PROOF_FILES.signer} is not the key that was given, which is ${expectedSigner}`);
  if (!isSignedBy(key, sums, signature))
    problems.push(`${PROOF_FILES.sums} is not what was signed, so any file may have been changed with it`);
  const timeline = verifyTimeline(files, key);
  return {
    ...timeline,
    signer,
    problems: [...problems, ...changedFiles(members, sums), ...timeline.problems],
  };
}

function fingerprintIfKey(pem: Buffer): string | undefined {
  try {
    return fingerprintOf(pem);
  } catch {
    return undefined;
  }
}

function changedFiles(members: ZipMember[], sums: Buffer): string[] {
  const listed = new Map(
    [...String(sums).matchAll(/^(\w{64}) {2}(.+)$/gm)].map(([, sum, path]) => [path, sum]),
  );
  // These two cannot list themselves. Of each the ZIP may have one, since programs differ in which of two they unpack.
  const unlisted = new Set([PROOF_FILES.sums, PROOF_FILES.signature]);
  const changed = members.flatMap(({ path, sha256 }) => {
    if (unlisted.delete(path) || listed.get(path) === sha256) return [];
    return `${path} was ${listed.has(path) ? 'changed' : 'added'}`;
  });
  const removed = [...listed.keys()].filter((path) => !members.some((member) => member.path === path));
  return [...changed, ...removed.map((path) => `${path} was removed`)];
}
