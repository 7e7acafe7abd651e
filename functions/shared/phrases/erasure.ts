import { definePhrases } from './phrase.js';

export const ERASURE = definePhrases('erasure', {
  hasNotEnded: [
    '{id} is {state:term}, and its data is still needed',
    '{id} hat den Stand „{state:term}“, und die Daten werden noch gebraucht',
  ],
  isKept: ['{id} is under the legal hold {hold}', '{id} unterliegt der Aufbewahrungsanordnung {hold}'],
  isNotKept: ['{id} has no legal hold of its own', '{id} hat keine eigene Aufbewahrungsanordnung'],
  isShared: [
    '{id} is of the kind {kind:term}, which is about no single person',
    '{id} ist von der Art „{kind:term}“ und betrifft keine einzelne Person',
  ],
  tooManyFound: [
    'more than {most} items have these words; add a first name or a postcode',
    'mehr als {most} Vorgänge enthalten diese Wörter; ergänzen Sie einen Vornamen oder eine Postleitzahl',
  ],
});
