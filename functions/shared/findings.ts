import * as z from 'zod';
import { InputError, LimitError } from './errors.js';
import type { TimelineEvent } from './ledger/items.js';
import { COMMON } from './phrases/common.js';
import { FINDINGS } from './phrases/findings.js';
import { inEnglish, joined, type Text } from './phrases/phrase.js';
import { excerptOf, phraseSchema, storedText, worded } from './phrases/stored.js';
import { excerpt } from './text.js';

export const findingSchema = z.object({
  severity: z.enum(['error', 'warning']),
  file: z.string(),
  line: z.int().optional(),
  field: z.string().optional(),
  /** For a finding in a PDF, the first page that it is about. */
  page: z.int().optional(),
  /** In English. `phrase` has its code and values. */
  message: z.string(),
  phrase: phraseSchema,
  /** The spec's error code, where it has one. */
  code: z.int().optional(),
});

/** Something wrong or odd in a partner's file, and where. */
export type Finding = z.output<typeof findingSchema>;

/** A finding in one line: where, what, and the spec's error. */
export function findingText({ severity, file, line, field, code, ...said }: Finding): Text {
  const inFile = line ? COMMON.line({ file, line }) : file;
  const place = field ? FINDINGS.field({ place: inFile, field }) : inFile;
  const message = storedText(said.message, said.phrase);
  if (severity === 'warning') return FINDINGS.warning({ place, message });
  return code ? FINDINGS.error({ place, message, code }) : joined([place, message], ': ');
}

export function describeFinding(finding: Finding): string {
  return inEnglish(findingText(finding));
}

export function isError(finding: Finding): boolean {
  return finding.severity === 'error';
}

/** Turns an `InputError` or `LimitError` into the finding that refuses a whole file. Rethrows others, which a retry may mend. */
export function refusalOf(name: string, error: unknown): Finding {
  if (!(error instanceof InputError || error instanceof LimitError)) throw error;
  const line = error instanceof InputError ? error.line : undefined;
  return { severity: 'error', file: excerpt(name), line, ...worded(error.wording) };
}

// The findings on a timeline are limited so that they fit into one ledger row. The report to people has them whole.
const MOST_ON_TIMELINE = 100;
const LONGEST_ON_TIMELINE = 1200;

export function asTimelineEvents(findings: Finding[]): TimelineEvent[] {
  const events = findings.slice(0, MOST_ON_TIMELINE).map((finding) => ({
    event: finding.severity,
    detail: excerptOf(findingText(finding), LONGEST_ON_TIMELINE),
  }));
  const rest = findings.length - events.length;
  return rest > 0 ? [...events, { event: 'warning', detail: FINDINGS.leftOut({ count: rest }) }] : events;
}
