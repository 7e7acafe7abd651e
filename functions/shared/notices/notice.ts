import * as z from 'zod';
import { type Change, type ItemOf, Kind } from '../ledger/items.js';
import { EVENTS } from '../phrases/events.js';
import { inLanguage, type Text } from '../phrases/phrase.js';
import { storeBeforeCommit } from '../retention/expiry.js';
import { excerpt } from '../text.js';
import type { Services } from '../work/services.js';

const recipient = z.discriminatedUnion('channel', [
  z.object({ channel: z.literal('mail'), addresses: z.array(z.string()) }),
  z.object({ channel: z.literal('jira') }),
]);
export type Recipient = z.output<typeof recipient>;

export const noticeContent = z.object({
  subject: z.string(),
  text: z.string(),
  attachment: z
    .object({ name: z.string(), base64: z.string(), contentType: z.string().optional() })
    .optional(),
});

/** A mail or ticket as it is sent. `id` stays the same on every attempt, so the receiver can recognise a repeat. */
export type Message = z.output<typeof noticeContent> & { id: string };

/** A mail or ticket that must go out. It is committed together with its cause, and sent at least once, or it waits for an operator. */
export const notices = new Kind({
  name: 'notice',
  states: {
    waiting: ['sent', 'unsent', 'discarded'],
    unsent: ['waiting', 'discarded'],
    sent: [],
    discarded: [],
  },
  data: z.object({ about: z.string(), to: recipient, contentKey: z.string() }),
  summary: ({ about, to }) => ({ about, channel: to.channel }),
  list: ({ state }) => (state === 'unsent' ? 'failing' : undefined),
});

export type Notice = ItemOf<typeof notices>;

/** A mail or ticket as a step writes it. */
type Draft = Omit<Message, 'subject' | 'text'> & { subject: Text; text: Text; about: string; to: Recipient };

export function inMailLanguage({ config }: Services, text: Text): string {
  return inLanguage(text, { language: config.mail.language, timeZone: config.timeZone });
}

/** Stores the content, which may be too big for the ledger, and returns the change to commit with the cause. */
export async function prepareNotice(
  services: Services,
  { id, about, to, attachment, ...draft }: Draft,
): Promise<Change<Notice>> {
  const subject = excerpt(inMailLanguage(services, draft.subject), 200);
  const text = inMailLanguage(services, draft.text);
  const content = Buffer.from(JSON.stringify({ subject, text, attachment }));
  const contentKey = await storeBeforeCommit(services, id, 'notices', 'json', content);
  return notices.create(id, {
    state: 'waiting',
    data: { about, to, contentKey },
    keys: [about],
    events: [{ event: 'written', detail: EVENTS.about({ id: about }) }],
    dueAt: services.now(),
  });
}

/** With no addresses, the mail goes to the operator. */
export function byMail({ config }: Services, addresses: string[] = []): Recipient {
  return { channel: 'mail', addresses: addresses.length > 0 ? addresses : config.mail.operator };
}
