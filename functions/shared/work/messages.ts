import * as z from 'zod';
import type { Change, Item } from '../ledger/items.js';

/** Asks a worker to look at an inbox. `asOf` comes from a sweep that was told to look ahead. */
export const inboxMessage = z.object({ inbox: z.string(), asOf: z.iso.datetime().optional() });
export type InboxMessage = z.output<typeof inboxMessage>;

/** Asks a worker to look at an item. A sweep that looks ahead names a `deadline`, which then counts as reached. */
export const itemMessage = z.object({ id: z.string(), kind: z.string(), deadline: z.string().optional() });
export type ItemMessage = z.output<typeof itemMessage>;

/** `partner` lets the queue serve others first while that one has a backlog. It is no part of the message's body. */
export type WorkMessage = (InboxMessage | ItemMessage) & { partner?: string | undefined };

/** Messages may be lost, late or doubled, so a worker always asks the inbox or the ledger what there is to do. */
export interface Queues {
  send(messages: WorkMessage[]): Promise<void>;
  hasQueueFor(kind: string): boolean;
  /** Whether messages wait for a worker in the queue of this kind. Only the sweep may ask. */
  hasBacklog(kind: string): Promise<boolean>;
}

/** Sends nothing, for work that the next sweep finds, or the one process on premises. */
export const NO_QUEUES: Queues = {
  send: async () => undefined,
  hasQueueFor: () => true,
  hasBacklog: async () => false,
};

export function messageFor({ id, kind, partners }: Item): WorkMessage {
  return { id, kind, partner: partners?.[0] };
}

/** The messages for committed changes that are due already, so that they need not wait for the sweep. */
export function messagesFor(changes: Change[], now: Date): WorkMessage[] {
  return changes
    .filter(({ item }) => item.due && !item.due.leasedUntil && new Date(item.due.at) <= now)
    .map(({ item }) => messageFor(item));
}
