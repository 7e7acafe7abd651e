import * as z from 'zod';
import { byState } from '../shared/ledger/index-attributes.js';
import { type ItemOf, internalKey, Kind } from '../shared/ledger/items.js';
import { phraseSchema, storedText } from '../shared/phrases/stored.js';
import { SCOPES } from './formats/file-name.js';

const time = z.iso.datetime();

const counts = z.object({
  entries: z.int(),
  updated: z.int(),
  activeOnly: z.int(),
  warnings: z.int(),
  errors: z.int(),
});
export type Counts = z.output<typeof counts>;
export const NO_COUNTS: Counts = { entries: 0, updated: 0, activeOnly: 0, warnings: 0, errors: 0 };

/**
 * One LDIF file on its way into one directory. In the state `applied` it is in, and the public directory has
 * yet to follow. A file that comes again is applied again, which changes only what is missing.
 */
export const uploads = new Kind({
  name: 'upload',
  states: {
    waiting: ['applied', 'refused'],
    applied: ['done', 'refused'],
    done: ['waiting'],
    refused: ['waiting'],
  },
  data: z.object({
    file: z.string(),
    target: z.string(),
    lane: z.string(),
    /** The file's key in the private bucket. */
    key: z.string(),
    /** The prefix in the private bucket that is deleted when the file's retention is over. */
    folder: z.string(),
    sha256: z.string(),
    root: z.string(),
    createdAt: time,
    /** The checkpoint: how many records the current pass is done with. */
    position: z.int(),
    counts,
    startedAt: time.optional(),
    /** The error that makes the upload wait, or for which it was refused. */
    trouble: z.string().optional(),
    troublePhrase: phraseSchema,
    /** Only for a deletion list: a person whom a file has named since this time is not deleted. */
    inactiveBefore: time.optional(),
  }),
  summary: ({ file, target, counts, trouble, troublePhrase }) => ({
    file,
    target,
    ...counts,
    trouble: trouble && storedText(trouble, troublePhrase),
  }),
  searchTexts: ({ data }) => [data.file],
  outcome: byState({ done: 'finished', refused: 'failed' }),
  list: ({ state, data }) => (data.trouble && state !== 'refused' ? 'failing' : undefined),
});
export type Upload = ItemOf<typeof uploads>;

export function uploadId(target: string, file: string): string {
  return `${target}-${file}`;
}

/**
 * The lock on a subtree: the worker that has leased this item applies the uploads that wait under its
 * `waitingKey`. Stored data calls a subtree lock a "lane": in the kind's name, its IDs and keys, and the
 * fields `lane` and `lanes`.
 */
export const subtreeLocks = new Kind({
  name: 'lane',
  states: { open: [] },
  data: z.object({ target: z.string() }),
  summary: ({ target }) => ({ target }),
  partners: () => [],
});

export const waitingKey = (lock: string): string => internalKey('lane', lock);

/** A list of entries that are to be deleted. Most are of inactive people: the spec's `genDelS` or `genDelA` file. */
export const deletions = new Kind({
  name: 'deletion',
  states: { held: ['released', 'discarded', 'superseded'], released: [], discarded: [], superseded: [] },
  data: z.object({
    file: z.string(),
    target: z.string(),
    key: z.string(),
    root: z.string(),
    createdAt: time,
    inactiveBefore: time,
    entries: z.int(),
    lanes: z.array(z.string()),
    brake: z.string().optional(),
    brakePhrase: phraseSchema,
    /** Only for an export's leavers, whose deletes that export sends once they are released. */
    exportJob: z.string().optional(),
    /** Only for an operator's order: the DN of the CA or CDP that is removed, with all below it. */
    authority: z.string().optional(),
  }),
  summary: ({ file, target, authority, entries, brake, brakePhrase }) => ({
    file,
    target,
    authority,
    entries,
    brake: brake && storedText(brake, brakePhrase),
  }),
  searchTexts: ({ data }) => [data.file],
  list: ({ state }) => (state === 'held' ? 'deletions' : undefined),
});
export type Deletion = ItemOf<typeof deletions>;

/** Records that an entry was deleted, so that an older file cannot bring it back. Its ID is a hash of the DN. */
export const tombstones = new Kind({
  name: 'tombstone',
  states: { set: [] },
  data: z.object({ deletedAt: time, activeAt: time }),
  summary: ({ deletedAt }) => ({ deletedAt }),
});

export const CONTROL_FIELDS = [
  'publicVisible',
  'lastModified',
  'activeIndicator',
  'notification',
  'sourceFile',
] as const;

/** The control attributes of an entry in an Active Directory, whose schema has none. Its ID is a hash of the DN. */
export const entryControls = new Kind({
  name: 'entry',
  states: { set: [] },
  data: z.partialRecord(z.enum(CONTROL_FIELDS), z.array(z.string())),
  summary: ({ sourceFile }) => ({ file: sourceFile?.[0] }),
});
export type EntryControl = ItemOf<typeof entryControls>['data'];

/** A file in the exchange service. */
export const offers = new Kind({
  name: 'offer',
  states: { new: ['offered', 'archived'], offered: ['archived'], archived: ['deleted'], deleted: [] },
  data: z.object({ file: z.string(), createdAt: time }),
  summary: ({ file }) => ({ file }),
});
export type Offer = ItemOf<typeof offers>;

export const offerId = (file: string): string => `offer-${file}`;
export const offersKey = (group: string, state: Offer['state']): string => internalKey(state, group);

export const groups = new Kind({
  name: 'group',
  states: { active: ['retired'], retired: ['active'] },
  data: z.object({ group: z.string() }),
  summary: ({ group }) => ({ group }),
  partners: () => [],
});

export const groupId = (group: string): string => `group-${group}`;

const end = z.object({ dn: z.string(), attribute: z.string(), at: time, warnFrom: time });
/** When a CRL or a CA's certificate ends, and from when on that is warned of. */
export type End = z.output<typeof end>;
const ends = z.array(end).optional();

/** The watch on the CRLs and CA certificates in a subscriber's directory. */
export const watches = new Kind({
  name: 'watch',
  states: { watched: [] },
  data: z.object({ job: z.string(), ends }),
  summary: ({ job }) => ({ job }),
  partners: ({ job }) => [job],
});

export const watchId = (job: string): string => `watch-${job}`;

/** Central's watch on a domain: when its last file came, and which CA pages were published for it. */
export const domains = new Kind({
  name: 'domain',
  states: { watched: [] },
  data: z.object({
    domain: z.string(),
    lastFileAt: time.optional(),
    pagesDigest: z.string().optional(),
    ends,
  }),
  summary: ({ lastFileAt }) => ({ lastFileAt }),
});

/** The name under which the release of a deletion list can be made to need a second person. */
export const RELEASE_DELETIONS = 'release-deletions';

export const domainId = (domain: string): string => `domain-${domain}`;

const lastRun = z
  .object({
    at: time,
    level: z.string(),
    summary: z.string(),
    phrase: phraseSchema,
    log: z.string().optional(),
  })
  .optional();

/** When the last run ended that was not given up. */
const lastSuccessAt = time.optional();

/** A domain's export. Its lease keeps two runs apart, and its due time is the next start. */
export const exportJobs = new Kind({
  name: 'export',
  states: { scheduled: [] },
  data: z.object({
    job: z.string(),
    /** When the last successful run began, as the directory server wrote it. */
    watermark: z.string().optional(),
    nextFullUpdate: time,
    /** The scope that an operator has ordered for the next run. */
    order: z.enum(SCOPES).optional(),
    /** The time in the name of the last run's file. */
    lastFileAt: time.optional(),
    /** The ID of the list of leavers that the brake has held, until a run has acted on the decision. */
    leaverList: z.string().optional(),
    lastRun,
    lastSuccessAt,
    ends,
  }),
  summary: ({ watermark, nextFullUpdate, lastRun }) => ({
    watermark,
    nextFullUpdate,
    lastRun: lastRun && storedText(lastRun.summary, lastRun.phrase),
  }),
  partners: ({ job }) => [job],
});
export type ExportState = ItemOf<typeof exportJobs>['data'];

export const exportId = (job: string): string => `export-${job}`;

export const pullJobs = new Kind({
  name: 'pull',
  states: { scheduled: [] },
  data: z.object({ job: z.string(), lastRun, lastSuccessAt }),
  summary: ({ lastRun }) => ({ lastRun: lastRun && storedText(lastRun.summary, lastRun.phrase) }),
  partners: ({ job }) => [job],
});

export const pullId = (job: string): string => `pull-${job}`;
