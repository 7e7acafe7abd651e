// For whoever shows what is stored. An exchange's own catalogues are imported by its operations.
import './common.js';
import './events.js';
import './findings.js';
import './erasure.js';
import './limits.js';
import './refusals.js';
import './time-stamp.js';
import { inLanguage, type Phrase, type Reader, type Text } from './phrase.js';
import { storedText } from './stored.js';

/** A timeline entry, a finding or a hold. */
type Stored = { phrase?: Phrase | undefined } & Partial<
  Record<'detail' | 'message' | 'reason', string | undefined>
>;

/** Words a text, or something that was stored with one, for a reader. What has no code shows as it was stored. */
export function word(what: Text | Stored, reader: Reader): string {
  if (typeof what === 'string' || isPhrase(what)) return inLanguage(what, reader);
  const english = what.detail ?? what.message ?? what.reason ?? '';
  return reader.language === 'en' ? english : inLanguage(storedText(english, what.phrase), reader);
}

/** A finding has a `code` too, but that is the spec's number. */
function isPhrase(what: Phrase | Stored): what is Phrase {
  return 'code' in what && typeof what.code === 'string';
}
