import { type Limit, pastLimit } from '../../shared/limits.js';
import type { Text } from '../../shared/phrases/phrase.js';
import { FINDINGS } from '../phrases/findings.js';

export const LIMITS = {
  encryptedBytes: { most: 1024 ** 3, words: FINDINGS.limitEncrypted },
  unpackedBytes: { most: 4 * 1024 ** 3, words: FINDINGS.limitUnpacked },
  files: { most: 20_000, words: FINDINGS.limitFiles },
  // Each record needs a scan in the same archive, so the limit for records is that for files.
  scanRecords: { most: 20_000, words: FINDINGS.limitRecords },
  fileBytes: { most: 100_000_000, words: FINDINGS.limitFile },
} as const satisfies Record<string, Limit>;

export function enforce(limit: Limit, amount: number, what: Text): void {
  if (amount > limit.most) throw pastLimit(limit, what);
}
