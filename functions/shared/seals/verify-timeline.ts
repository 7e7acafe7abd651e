// Checks the way from the timeline in an evidence ZIP to its seals.
import { createHash, createHmac } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { InputError } from '../errors.js';
import { readToken } from '../time-stamp.js';
import { chainHead } from './chain.js';
import { KEY_PREFIX, NO_DETAILS, PROOF_FILES, SEAL_FILES, SEALS_IN_ZIP } from './proof-files.js';
import { isSignedBy } from './signer.js';
import { readStatement } from './statement.js';
import { type PathStep, rootFrom } from './tree.js';

const event = z.object({
  event: z.string(),
  occurredAt: z.string().optional(),
  sha256: z.array(z.string()).optional(),
});
const stamp = { at: z.string(), by: z.string() };
const chainRow = z.object({
  id: z.string(),
  ...stamp,
  events: z.array(event),
  details: z.string().optional(),
});
type ChainRow = z.output<typeof chainRow>;
const details = z.array(z.object({ detail: z.string().optional() }));
const record = z.object({
  id: z.string(),
  ledger: z.string(),
  timeline: z.array(event.extend({ ...stamp, detail: z.string().optional() })),
});

export interface CheckedSeal {
  number: number;
  sealedAt: string;
  /** How many of the timeline's entries it covers, from the first on. */
  entries: number;
  timeStampedAt?: string | undefined;
}

export interface TimelineVerdict {
  id?: string | undefined;
  /** Whose ledger the evidence says it is from. */
  ledger?: string | undefined;
  seals: CheckedSeal[];
  /** The entries that no seal which holds has covered. */
  unsealed: { at: string; event: string }[];
  problems: string[];
}

type Files = Map<string, Buffer>;

const linesOf = (content: Buffer | undefined): string[] =>
  String(content ?? '')
    .split('\n')
    .slice(0, -1);

function parsed<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export function verifyTimeline(files: Files, key: Buffer): TimelineVerdict {
  const lines = linesOf(files.get(PROOF_FILES.chain));
  const rows = lines.flatMap((line) => parsed(chainRow, line) ?? []);
  const told = parsed(record, String(files.get(PROOF_FILES.record)));
  if (!told || rows.length < lines.length) {
    const path = told ? PROOF_FILES.chain : PROOF_FILES.record;
    return { seals: [], unsealed: [], problems: [`${path} cannot be read`] };
  }

  const texts = linesOf(files.get(PROOF_FILES.details));
  const problems: string[] = [];
  const entries = rows.flatMap((row, index) => {
    const said = detailsOf(row, texts[index] ?? '');
    if (!said) problems.push(`${PROOF_FILES.details} line ${index + 1} is not the text that the chain has`);
    return row.events.map((one, place) => ({ at: row.at, by: row.by, ...one, ...said?.[place] }));
  });
  // For an entry of format 1, the record takes the reported time from the item, and the chain has none.
  const toldEntries = told.timeline.map(({ occurredAt, ...entry }, index) =>
    entries[index]?.occurredAt ? { ...entry, occurredAt } : entry,
  );
  if (rows.some(({ id }) => id !== told.id) || !isDeepStrictEqual(entries, toldEntries))
    problems.push(`the timeline in ${PROOF_FILES.record} is not that of ${PROOF_FILES.chain}`);

  const seals: CheckedSeal[] = [];
  const inSeals = [...files.keys()].filter((path) => path.startsWith(SEALS_IN_ZIP));
  for (const folder of new Set(inSeals.map((path) => path.replace(/[^/]*$/, '')).sort())) {
    const checked = checkSeal(files, folder, key, lines, rows);
    if (typeof checked === 'string') problems.push(checked);
    else seals.push(checked);
  }
  const sealed = Math.max(0, ...seals.map((seal) => seal.entries));
  const unsealed = entries.slice(sealed).map(({ at, event }) => ({ at, event }));
  return { id: told.id, ledger: told.ledger, seals, unsealed, problems };
}

/** Undefined unless `line` has the details whose digest is in the row. */
function detailsOf(row: ChainRow, line: string): z.output<typeof details> | undefined {
  if (line === NO_DETAILS) return [];
  const cut = line.indexOf(' ');
  const [salt, text] = [line.slice(KEY_PREFIX.length, cut), line.slice(cut + 1)];
  return createHmac('sha256', salt).update(text).digest('hex') === row.details
    ? parsed(details, text)
    : undefined;
}

/** The seal, or what is wrong with it. */
function checkSeal(
  files: Files,
  folder: string,
  key: Buffer,
  lines: string[],
  rows: ChainRow[],
): CheckedSeal | string {
  const file = (name: keyof typeof SEAL_FILES) => files.get(folder + SEAL_FILES[name]);
  const [text, signature] = [file('text'), file('signature')];
  const statement = text && signature && isSignedBy(key, text, signature) && readStatement(String(text));
  if (!text || !statement) return `${folder}${SEAL_FILES.text} is no seal that this key has signed`;

  const [[, count] = [], ...steps] = linesOf(file('path')).map((line) => line.split(' '));
  const path = steps.map(([side, hash = '']): PathStep => ({ side: side === 'left' ? side : 'right', hash }));
  if (rootFrom(chainHead(lines.slice(0, Number(count))), path) !== statement.root)
    return `the timeline in ${PROOF_FILES.chain} is not the one that was sealed on ${statement.sealed} (${folder})`;

  const token = file('timeStamp');
  const time = token && timeOfStamp(token, text);
  if (token && !time) return `${folder}${SEAL_FILES.timeStamp} is no time-stamp of this seal`;
  const entries = rows.slice(0, Number(count)).flatMap(({ events }) => events).length;
  return {
    number: statement.number,
    sealedAt: statement.sealed,
    entries,
    timeStampedAt: time?.toISOString(),
  };
}

function timeOfStamp(token: Buffer, text: Buffer): Date | undefined {
  try {
    return readToken(token, createHash('sha256').update(text).digest());
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
