import * as z from 'zod';
import { byState } from '../shared/ledger/index-attributes.js';
import { type Item, type ItemOf, Kind } from '../shared/ledger/items.js';
import { PROTOCOLS } from './config/servers.js';
import { EVENTS } from './phrases/events.js';

/** How often the current step has failed to connect, and whether it now waits for an operator. See `retryPolicy`. */
export const retryState = z.looseObject({ attempts: z.int(), isStalled: z.boolean() });
export const FRESH = { attempts: 0, isStalled: false };

const whileStalled = ({ data }: { data: typeof FRESH }) => (data.isStalled ? 'stalled' : undefined);

/** What a delivery service says has become of a document. `unclaimed`: it was held ready, and never collected. */
const outcome = z.enum(['pending', 'received', 'unclaimed', 'undeliverable', 'failed']);
export type Outcome = z.output<typeof outcome>;

/** `unchecked`: no certificate is trusted for the server. `none`: the message is not signed. */
const signatureState = z.enum(['valid', 'unchecked', 'none', 'invalid', 'untrusted']);
export type SignatureState = z.output<typeof signatureState>;

const dayOfService = z.object({ servedOn: z.iso.date(), basis: z.enum(['fact', 'presumption']) });
export type DayOfService = z.output<typeof dayOfService>;

const service = z.object({
  outcome: outcome.exclude(['pending', 'failed']),
  ...dayOfService.partial().shape,
  /** That of the proof which says so. */
  signature: signatureState,
});
/** Whether and when a document was served. */
export type Service = z.output<typeof service>;

/** The data of a delivery for which no answer is awaited any more. */
export const NOT_WAITING = {
  answerBy: undefined,
  isOverdue: undefined,
  isUnanswered: undefined,
  cancelReason: undefined,
};

// Not every delivery gets a proof, so our part ends with the hand-over.
const outcomeByState = byState({
  'handed-over': 'finished',
  delivered: 'finished',
  undelivered: 'failed',
  failed: 'failed',
});

/** One accepted request. Its documents and its recipient's data lie in its folder, which is deleted when it ends. */
export const deliveries = new Kind({
  name: 'delivery',
  states: {
    accepted: ['loaded', 'failed'],
    loaded: ['sealed', 'failed'],
    sealed: ['handed-over', 'failed'],
    'handed-over': ['delivered', 'undelivered', 'failed'],
    undelivered: ['delivered', 'failed'],
    // The data of a paper receipt may follow its scan, and say otherwise.
    delivered: ['undelivered'],
    failed: [],
  },
  data: z.object({
    profile: z.string(),
    appId: z.string(),
    sequence: z.int(),
    /** SHA-256 of the whole request, by which a repeat is recognised. See `digestOf`. */
    digest: z.string(),
    /** A random ID, which names the subfolder that holds the request's files. See `keyIn`. */
    attempt: z.string(),
    isPartial: z.boolean(),
    dialect: z.object({ namespace: z.string(), version: z.enum(['1.1', '1.2']) }),
    server: z.string(),
    /** Undefined for ZUSEMSG 1.4.1, and so is `quality`. */
    protocol: z.enum(PROTOCOLS).optional(),
    quality: z.string().optional(),
    isPaper: z.boolean().optional(),
    /** The recipient's name and town, for the search. They leave the item when its documents are deleted. */
    recipient: z.string().optional(),
    ...retryState.shape,
    statement: z.object({ server: z.string(), at: z.string(), serverId: z.string() }).optional(),
    failure: z.object({ code: z.int(), text: z.string() }).optional(),
    service: service.optional(),
    /** The day on which service is presumed, by an alert or a deposit that a later report may not repeat. */
    presumedOn: z.iso.date().optional(),
    /** Set for as long as the server's final answer is awaited: by when it should have come. */
    answerBy: z.iso.datetime().optional(),
    isOverdue: z.boolean().optional(),
    /** Whether the last question for its status got no answer. Only the first of a row goes on the timeline. */
    isUnanswered: z.boolean().optional(),
    /** Set while an operator's cancellation is yet to be passed on. */
    cancelReason: z.string().optional(),
  }),
  summary: ({ recipient, profile, appId, server, statement, failure, isStalled, quality, service }) => ({
    recipient,
    profile,
    appId,
    server,
    serverId: statement?.serverId,
    quality,
    servedOn: service?.servedOn,
    errorCode: failure?.code,
    waitsFor: isStalled ? EVENTS.anOperator : undefined,
  }),
  searchTexts: ({ data }) => [data.recipient, data.appId],
  outcome: ({ state, data }) =>
    data.service?.servedOn && state !== 'failed' ? 'finished' : outcomeByState({ state }),
  list: ({ data }) => whileStalled({ data }) ?? (data.isOverdue ? 'unanswered' : undefined),
  partners: ({ profile, server }) => [profile, server],
});
export type Delivery = ItemOf<typeof deliveries>;

const doubt = z.enum([
  'invalid',
  'untrusted',
  'unsigned',
  'unknown-code',
  'unknown-id',
  'no-proof',
  'unreadable',
  'contradiction',
  'of-another',
]);
export type Doubt = z.output<typeof doubt>;

/** A status or proof of a delivery server, which is kept as it came. One that is `doubtful` decides nothing. */
export const proofs = new Kind({
  name: 'proof',
  states: {
    believed: [],
    doubtful: ['waiting', 'discarded'],
    waiting: ['believed', 'doubtful'],
    discarded: [],
  },
  data: z.object({
    about: z.string(),
    server: z.string(),
    key: z.string(),
    charset: z.string().optional(),
    sha256: z.string(),
    /** What it says, whether or not that is believed. */
    outcome,
    code: z.string().optional(),
    signature: signatureState,
    doubt: doubt.optional(),
    /** Whether an operator has had it believed in spite of the doubt. */
    isVouchedFor: z.boolean().optional(),
  }),
  summary: ({ about, server, code }) => ({ about, server, code }),
  list: ({ state }) => (state === 'doubtful' ? 'proofs' : undefined),
  partners: ({ server }) => [server],
});
export type Proof = ItemOf<typeof proofs>;

/** A DeliveryNotification on its way to an application's SOAP endpoint. */
export const callbacks = new Kind({
  name: 'callback',
  states: { waiting: ['sent', 'cancelled'], sent: [], cancelled: [] },
  data: z.object({
    about: z.string(),
    profile: z.string(),
    key: z.string(),
    contentType: z.string(),
    ...retryState.shape,
  }),
  summary: ({ about, isStalled }) => ({ about, waitsFor: isStalled ? EVENTS.anOperator : undefined }),
  list: whileStalled,
  partners: ({ profile }) => [profile],
});

/** `item` is a delivery or a callback. */
export function withRetryState(item: Item, state: typeof FRESH): Item {
  const data = { ...retryState.parse(item.data), ...state };
  return { ...item, data, list: whileStalled({ data }) };
}
