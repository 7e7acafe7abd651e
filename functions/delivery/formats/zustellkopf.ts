// The Zustellkopf's format is not public. This one is ours: see docs/delivery.md.
import * as z from 'zod';
import { REFUSALS } from '../phrases/refusals.js';
import { Unreachable } from './errors.js';
import { type Identification, identification, type Receiver } from './person.js';
import type { Wire } from './soap.js';

export const mailbox = z.object({
  server: z.string(),
  /** The ID under which that server knows the recipient. */
  recipient: identification,
  mimeTypes: z.array(z.string()),
  /** The recipient's certificate, as DER in base64. */
  certificate: z.string().optional(),
});
export type Mailbox = z.output<typeof mailbox>;

/** The query to the Zustellkopf. With an identification, no name or address is sent. */
export function lookUpRequest({ identifications: _, ...person }: Receiver, by?: Identification): Wire {
  const query = by ? { identification: by } : { person };
  return { contentType: 'application/json', body: Buffer.from(JSON.stringify(query)) };
}

export function readMailboxes(body: Buffer): Mailbox[] {
  try {
    return z.object({ mailboxes: z.array(mailbox) }).parse(JSON.parse(String(body))).mailboxes;
  } catch {
    throw new Unreachable(REFUSALS.zustellkopfUnreadable);
  }
}
