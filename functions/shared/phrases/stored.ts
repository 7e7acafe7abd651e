// A phrase is stored beside its English wording, which programs read, and which shows if the code is not known.
import * as z from 'zod';
import { excerpt } from '../text.js';
import { asPhrase, canBeWorded, inEnglish, type Phrase, type Text } from './phrase.js';

const phrase: z.ZodType<Phrase> = z.object({
  code: z.string(),
  values: z
    .record(z.string(), z.union([z.number(), z.lazy(() => text), z.lazy(() => text.array())]))
    .optional(),
});
const text: z.ZodType<Text> = z.union([z.string(), phrase]);

/** The field for a stored phrase. One that cannot be read is dropped, since its English wording is still there. */
export const phraseSchema = phrase.optional().catch(undefined).optional();

export function phraseOf(given: Text | undefined): Phrase | undefined {
  return typeof given === 'object' ? given : undefined;
}

/** The fields `message` and `phrase` of a finding. */
export function worded(given: Text): { message: string; phrase?: Phrase } {
  return typeof given === 'string' ? { message: given } : { message: inEnglish(given), phrase: given };
}

/** The text that was stored as `english`, with or without a phrase. */
export function storedText(english: string, stored: Phrase | undefined): Text {
  return stored && canBeWorded(stored) ? asPhrase({ ...stored }) : english;
}

/** Like `excerpt`. A text that has to be shortened or cleaned loses its phrase, whose values would still be whole. */
export function excerptOf(given: Text, length?: number): Text {
  const english = inEnglish(given);
  const short = excerpt(english, length);
  return short === english ? given : short;
}
