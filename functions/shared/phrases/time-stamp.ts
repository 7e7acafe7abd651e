import { definePhrases } from './phrase.js';

/** What is wrong with the answer of a time-stamp authority. */
export const TIME_STAMP = definePhrases('timeStamp', {
  noneForSeal: [
    'the authority has given no time-stamp for a seal: {why}',
    'der Zeitstempeldienst hat ein Siegel nicht bestätigt: {why}',
  ],
  unreadable: ['its answer is no time-stamp by RFC 3161', 'die Antwort ist kein Zeitstempel nach RFC 3161'],
  refused: ['it refuses, with status {status}', 'die Anfrage wurde mit Status {status} abgelehnt'],
  otherDigest: ['its time-stamp is for other data', 'der Zeitstempel gilt anderen Daten'],
  otherNonce: ['its time-stamp answers another query', 'der Zeitstempel beantwortet eine andere Anfrage'],
});
