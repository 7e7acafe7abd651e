import { LimitError } from './errors.js';
import { LIMIT_WORDS } from './phrases/limits.js';
import type { Text } from './phrases/phrase.js';

export interface Limit {
  most: number;
  words: Text;
}

export class PastLimitError extends LimitError {
  constructor(
    readonly limit: Limit,
    what: Text,
  ) {
    super(LIMIT_WORDS.thingPastLimit({ what, limit: limit.words }));
  }
}

export function pastLimit(limit: Limit, what: Text): PastLimitError {
  return new PastLimitError(limit, what);
}
