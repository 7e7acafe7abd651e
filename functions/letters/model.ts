import * as z from 'zod';
import { batchKind } from '../shared/batches/batch.js';
import { byState } from '../shared/ledger/index-attributes.js';
import { type ItemOf, Kind } from '../shared/ledger/items.js';
import { joined } from '../shared/phrases/phrase.js';
import { phraseSchema, storedText } from '../shared/phrases/stored.js';
import { SCAN_FIELDS } from './config/scan-layout.js';
import { addressInOneLine } from './formats/address.js';
import { ACK } from './formats/control.js';
import { COLUMNS } from './formats/letter-table.js';
import { EVENTS } from './phrases/events.js';

export const STATUS = {
  inserted: 0,
  complete: 1,
  assigned: 2,
  converted: 3,
  exported: 4,
  franked: 5,
  printed: 6,
  enveloped: 7,
  dispatched: 8,
  reported: 9,
  proofMatched: 20,
  proofProvided: 21,
  proofConfirmed: 22,
  error: 99,
} as const;

export const ERROR = {
  none: 0,
  noPdf: 1,
  noRow: 2,
  address: 3,
  count: 4,
  format: 5,
  corrupt: 6,
  lost: 7,
  table: 99,
} as const;

// SIDs have ten digits and no leading zero, which a spreadsheet would drop.
export const FIRST_SID = 1_000_000_001;

/** The names of the actions that can be made to need a second person. */
export const IRREVERSIBLE = { forceAssignment: 'force-assignment', cancelPackage: 'cancel-package' };

const manifest = z.object({ fileName: z.string(), tableBytes: z.int(), fileCount: z.int() });

export const packages = new Kind({
  name: 'package',
  states: {
    refused: ['registering'],
    registering: ['accepted', 'held'],
    accepted: ['numbered'],
    numbered: ['in-production'],
    'in-production': ['closed'],
    closed: [],
    held: ['released', 'discarded'],
    released: [],
    discarded: [],
  },
  data: z.object({
    procedure: z.string(),
    name: z.string(),
    /** The content that passed the checks. Undefined if every drop under this name was refused. */
    content: z
      .object({
        digest: z.string(),
        archiveKey: z.string(),
        /** The file name, table size and file count that we acknowledged. */
        manifest,
        letters: z.int(),
        documents: z.int(),
        /** The PDFs that had no row. */
        orphans: z.array(z.string()),
      })
      .optional(),
    /** For a held package that an operator has released under a new ID: the name that the BfJ sent it under. */
    sentAs: z.string().optional(),
    firstSid: z.int().optional(),
    /** When the operator is told, or told again, that the package is still open. */
    overdueAt: z.string().optional(),
    /** The acknowledgement of the latest drop, and that drop's sequence number. */
    answer: z
      .object({ sequence: z.int(), ...manifest.shape, status: z.literal(Object.values(ACK)) })
      .optional(),
  }),
  summary: ({ procedure, content, answer, sentAs }) => ({
    procedure,
    ack: answer?.status,
    letters: content?.letters,
    sentAs,
  }),
  searchTexts: ({ id, data }) => [id, data.sentAs],
  outcome: byState({ closed: 'finished', released: 'finished', refused: 'failed', discarded: 'failed' }),
  list: ({ state }) => (state === 'held' ? 'held' : undefined),
  partners: ({ procedure }) => [procedure],
});

const hold = z.object({ field: z.enum(COLUMNS), reason: z.string(), phrase: phraseSchema });

/** Why a letter waits for an operator. */
export type Hold = z.output<typeof hold>;

/** `day` is that of the franking, as `2027-01-04`. */
const postage = z.object({ day: z.string(), product: z.string(), cents: z.int() });

const copy = z.object({
  sid: z.int(),
  job: z.string(),
  envelope: z.string().optional(),
  postage: postage.optional(),
  /** It has gone out although another copy has too. */
  isDispatchedToo: z.boolean().optional(),
});

/** A copy of a letter, as its job has given it to the print shop. */
export type Copy = z.output<typeof copy>;

export const letters = new Kind({
  name: 'letter',
  states: {
    ready: ['in-production', 'failed'],
    held: ['ready', 'failed'],
    'in-production': ['misprinted', 'dispatched', 'returned', 'undeliverable', 'failed'],
    misprinted: ['in-production', 'dispatched', 'returned', 'undeliverable', 'failed'],
    dispatched: ['returned', 'lost', 'undeliverable'],
    // The spec allows a proof to arrive after its letter was listed as lost.
    lost: ['returned', 'undeliverable'],
    undeliverable: ['returned'],
    returned: ['confirmed'],
    confirmed: [],
    // A cancelled letter can still be dispatched, if its recall reaches the print shop too late.
    failed: ['dispatched'],
  },
  data: z.object({
    procedure: z.string(),
    /** The ID of the letter's package. Undefined for a letter that was imported from a predecessor system. */
    package: z.string().optional(),
    registeredAt: z.string(),
    line: z.int(),
    fields: z.record(z.enum(COLUMNS), z.string()),
    status: z.int(),
    errorCode: z.int(),
    /** The PDF in the package's archive. */
    document: z.object({ name: z.string(), size: z.int(), sha256: z.string() }).optional(),
    /** Whether the letter passed the checks without a hold, and so is in one of its package's first jobs. */
    isPrintable: z.boolean(),
    hold: hold.optional(),
    /** The unique keys that this letter holds for its Dok-ID and barcode, so that no second letter with them is printed. */
    guards: z.array(z.string()),
    /** The letter's latest print run. A reprint has a new SID, so that late reports on the old copy do no harm. */
    run: z
      .object({ sid: z.int(), job: z.string(), reached: z.int(), isRecalled: z.boolean().optional() })
      .optional(),
    /** Each published copy that has a kind of envelope or postage, for the invoice and for refunds. */
    copies: z.array(copy).optional(),
    /** The ID of the latest order that changed the letter, so that an order which is run again recognises its own work. */
    order: z.string().optional(),
    /** The ID of the latest order to reprint the letter. */
    reprintOrder: z.string().optional(),
    /** The operator's reason for cancelling the letter. It stays on record if the letter goes out all the same. */
    cancelled: z.string().optional(),
    cancelledAt: z.string().optional(),
    errorCodeBeforeCancel: z.int().optional(),
    /** The dispatch was reported only after the package was closed, so the status message has the letter as cancelled. */
    isDispatchedLate: z.boolean().optional(),
    /** The letter was imported with no time of dispatch, so it may be much older than `registeredAt`. */
    isUndated: z.boolean().optional(),
    dispatchedAt: z.string().optional(),
    /** The SID that the print shop reported as dispatched. Undefined if the dispatch is only inferred, as from a proof. */
    dispatchedSid: z.int().optional(),
    /** The print shop's report had no time, so `dispatchedAt` is when we read it. */
    lacksDispatchTime: z.boolean().optional(),
    isInStatusMessage: z.boolean().optional(),
    /** The ID of the lost list that has reported the letter to the BfJ. */
    listedIn: z.string().optional(),
    proof: z.string().optional(),
    /** Its personal data is erased, so `fields` has only IDs and counts. */
    isErased: z.boolean().optional(),
  }),
  summary: ({ procedure, status, errorCode, fields, package: name, run, proof }) => ({
    recipient: addressInOneLine(fields),
    procedure,
    status,
    errorCode,
    docIdBfj: fields.docIdBfj,
    docAz: fields.docAz,
    pzuBc: fields.pzuBc,
    package: name,
    sid: run?.sid,
    job: run?.job,
    proof,
  }),
  searchTexts: ({
    data: {
      fields: { docAz, docIdBfj, pzuBc, PLZ, empfOrt, empfName, empfVorname, empfVertreterregelung },
    },
  }) => [docIdBfj, docAz, pzuBc, PLZ, empfOrt, empfName, empfVorname, empfVertreterregelung],
  outcome({ state, data }) {
    if (state === 'failed' || state === 'lost') return 'failed';
    const needsNoProof = state === 'dispatched' && !data.fields.pzuBc.trim();
    return state === 'confirmed' || state === 'undeliverable' || needsNoProof ? 'finished' : 'open';
  },
  list: ({ state }) => (state === 'held' || state === 'misprinted' ? 'held' : undefined),
  partners: ({ procedure }) => [procedure],
  reportedTimes: ({ dispatchedAt, dispatchedSid, lacksDispatchTime }) => ({
    dispatched: dispatchedSid && !lacksDispatchTime ? dispatchedAt : undefined,
  }),
});

/** One scanned proof of service from the carrier. */
export const proofs = new Kind({
  name: 'proof',
  states: { unmatched: ['matched'], matched: ['confirmed'], confirmed: [] },
  data: z.object({
    procedure: z.string(),
    scan: z.partialRecord(z.enum(SCAN_FIELDS), z.string()),
    image: z.object({ key: z.string(), size: z.int(), sha256: z.string() }),
    letter: z.string().optional(),
    /** Why the proof could not be matched. `near` has the letters that come close. */
    why: z.string().optional(),
    whyPhrase: phraseSchema,
    near: z.array(z.object({ letter: z.string(), how: z.string(), phrase: phraseSchema })),
    pzuPackage: z.string().optional(),
    nokPackage: z.string().optional(),
    /** An operator has taken the proof off the list of unmatched ones. It can still be assigned to a letter. */
    isSetAside: z.boolean().optional(),
    /** What is wrong with the proof's day of service. It goes into no PZU package until an operator has settled that. */
    doubt: z.string().optional(),
    doubtPhrase: phraseSchema,
    /** The day of service (TTMMJJ) that an operator has put in place of the scanned one. Empty if no day is legible. */
    correctedDay: z.string().optional(),
  }),
  summary: ({ procedure, letter, why, whyPhrase, doubt, doubtPhrase, near, pzuPackage, nokPackage }) => ({
    procedure,
    letter,
    why: doubt ? storedText(doubt, doubtPhrase) : why && storedText(why, whyPhrase),
    near: joined(
      near.map((one) => EVENTS.near({ letter: one.letter, how: storedText(one.how, one.phrase) })),
    ),
    pzuPackage,
    nokPackage,
  }),
  // A proof that has its letter is found through that.
  searchTexts: ({ state, data: { scan } }) =>
    state === 'unmatched'
      ? [scan.Kennz, scan.GeschaeftsNr, scan.TTBarcode, scan.PLZAdres, scan.OrtAdres, scan.Name1, scan.Name2]
      : [],
  outcome: ({ state, data }) =>
    state === 'confirmed' ? 'finished' : state === 'unmatched' && data.isSetAside ? 'failed' : 'open',
  list({ state, data }) {
    if (data.doubt) return 'held';
    return state === 'unmatched' && !data.isSetAside ? 'unmatched' : undefined;
  },
});

const CAUSES = {
  cancelled: EVENTS.causeCancelled,
  reprinted: EVENTS.causeReprinted,
  duplicate: EVENTS.causeDuplicate,
};

/** The recall of one printed copy of a letter, which the print shop must not post. */
export const recalls = new Kind({
  name: 'recall',
  states: { waiting: ['listed'], listed: [] },
  data: z.object({
    letter: z.string(),
    sid: z.int(),
    job: z.string(),
    pzuBc: z.string(),
    /** `duplicate`: an earlier copy of the letter has gone out. */
    cause: z.enum(['cancelled', 'reprinted', 'duplicate']),
    pullList: z.string().optional(),
  }),
  summary: ({ sid, job, cause, pullList }) => ({ sid, job, why: CAUSES[cause], pullList }),
});

const postingLine = postage.extend({ count: z.int() });

/** So many letters at one price. Those that no product takes have an empty one, at no postage. */
export type PostingLine = z.output<typeof postingLine>;

/** An entry for a day's posting list: what a job has franked, or the postage of a recalled copy. */
export const postings = new Kind({
  name: 'posting',
  states: { waiting: ['listed'], listed: [] },
  data: z.object({
    job: z.string(),
    lines: z.array(postingLine),
    refund: z.object({ letter: z.string(), sid: z.int() }).optional(),
    postingList: z.string().optional(),
  }),
  summary: ({ job, refund, postingList }) => ({ job, sid: refund?.sid, postingList }),
});

/** The counter from which SIDs are taken. */
export const counters = new Kind({
  name: 'counter',
  states: { counting: [] },
  data: z.object({ next: z.int() }),
  summary: ({ next }) => ({ next }),
});

const usage = z.object({
  letters: z.int(),
  sheets: z.int(),
  proofs: z.int(),
  slips: z.int(),
  inserts: z.int(),
});
export type Usage = z.output<typeof usage>;

/** A tally's ID is this and the ID of its package, or of a letter that was dispatched after its package was closed. */
export const TALLY_PREFIX = 'tally-';

/** What one package adds to the invoice, by month of dispatch. */
export const tallies = new Kind({
  name: 'tally',
  states: { counted: [] },
  data: z.object({ procedure: z.string(), months: z.record(z.string(), usage) }),
  summary: ({ procedure }) => ({ procedure }),
});

export const jobs = batchKind('job');
/** Status messages, PZU and NOK packages, and lost lists. */
export const answers = batchKind('answer');
/** The print shop's lists of recalled copies. */
export const pullLists = batchKind('pull-list');
/** The print shop's lists of what was franked on a day. */
export const postingLists = batchKind('posting-list');

export const BATCH_KINDS = [jobs, answers, pullLists, postingLists];

export type Package = ItemOf<typeof packages>;
export type Letter = ItemOf<typeof letters>;
export type Proof = ItemOf<typeof proofs>;
export type Recall = ItemOf<typeof recalls>;
export type Scan = Proof['data']['scan'];

/** A letter's ID, from its package's name and the position of its row, counted from 1. */
export function letterId(packageName: string, position: number): string {
  return `${packageName}-${String(position).padStart(5, '0')}`;
}

/** A job is named after its first SID. */
export function jobId(procedure: string, firstSid: number): string {
  return `JOB_${procedure}_${firstSid}`;
}

export function letterIdsOf({ state, data }: Package): string[] {
  if (!['accepted', 'numbered', 'in-production', 'closed'].includes(state)) return [];
  return Array.from({ length: data.content?.letters ?? 0 }, (_, index) => letterId(data.name, index + 1));
}
