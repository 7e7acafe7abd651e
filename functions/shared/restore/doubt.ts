import * as z from 'zod';
import { type Change, type Item, type ItemOf, Kind, revise } from '../ledger/items.js';
import { localized } from '../localized-text.js';
import { inEnglish, type Text } from '../phrases/phrase.js';
import { phraseOf, phraseSchema, storedText } from '../phrases/stored.js';
import { after, HOUR } from '../time.js';
import type { Services } from '../work/services.js';

export const IN_DOUBT = 'in-doubt';
export const IN_DOUBT_TITLE = localized('In doubt after a restore', 'Nach einer Wiederherstellung zu klären');

/** Something that happened after the time of a restored ledger, and that a person must settle. */
export const doubts = new Kind({
  name: 'doubt',
  states: { open: ['released', 'discarded'], released: [], discarded: [] },
  data: z.object({
    about: z.string(),
    why: z.string(),
    phrase: phraseSchema,
    /** The kind of the item `about`, if that is stopped. A release lets it go on. */
    stopped: z.enum(['drop', 'order']).optional(),
  }),
  summary: ({ about, why, phrase }) => ({ about, why: storedText(why, phrase) }),
  list: ({ state }) => (state === 'open' ? IN_DOUBT : undefined),
});
export type Doubt = ItemOf<typeof doubts>;

/** Puts a doubt on the work list, unless it is there. Its ID begins with `at`, so that the list is in the order of events. */
export async function raiseDoubt(
  { ledger }: Services,
  at: string,
  { why, ...subject }: Pick<Doubt['data'], 'about' | 'stopped'> & { why: Text },
  ...alongside: Change[]
): Promise<void> {
  const data = { ...subject, why: inEnglish(why), phrase: phraseOf(why) };
  const id = `doubt-${at.replace(/\D/g, '').slice(0, 17)}-${data.about}`;
  if (await ledger.get(id)) return;
  const events = [{ event: 'opened', detail: why }];
  await ledger.commit(doubts.create(id, { state: 'open', data, keys: [data.about], events }), ...alongside);
}

/**
 * For a deadline that tells a partner of something missing, which may only be waiting on the list. While that is not
 * empty, the item is put off by an hour, and this returns true.
 */
export async function putOffWhileInDoubt({ ledger, now }: Services, item: Item): Promise<boolean> {
  if ((await ledger.listed(IN_DOUBT, 1)).length === 0) return false;
  await ledger.commit(revise(item, { dueAt: after(now(), HOUR) }));
  return true;
}
