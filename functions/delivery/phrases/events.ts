import { definePhrases, type Text } from '../../shared/phrases/phrase.js';

/** What timelines say, and why an item waits. */
export const EVENTS = definePhrases('delivery.event', {
  // Outages
  anOperator: ['an operator', 'eine Entscheidung des Betriebs'],
  stepReferences: ['references', 'Laden der Dokumente'],
  stepSigning: ['signing', 'Signieren'],
  stepHandOver: ['handOver', 'Übergabe'],
  stepNotification: ['notification', 'Rückmeldung'],
  attempt: [
    '{step}, attempt {attempt} of {attempts}: {cause}',
    '{step}, Versuch {attempt} von {attempts}: {cause}',
  ],
  acceptedSince: [
    'A request was accepted since, and cannot be entered again. It lies in {prefix} of the private bucket. Ask its sender to send it again.',
    'Seither wurde ein Auftrag angenommen, der sich nicht nachtragen lässt. Er liegt unter {prefix} im privaten Bucket. Bitten Sie den Absender, ihn erneut zu senden.',
  ],

  // A request
  error: ['error {code}: {why}', 'Fehler {code}: {why}'],
  acceptedAs: ['accepted as {id}', 'angenommen als {id}'],
  statusOf: ['status of {id}', 'Auskunft zum Stand von {id}'],
  byIdentification: ['identification', 'Kennzeichen'],
  byOtherSector: ['other-sector', 'bPK eines anderen Bereichs'],
  byAddress: ['address', 'Name und Adresse'],
  accepted: [
    '{quality}, {count:document|documents}, addressed by {way}, for {server}',
    '{quality}, {count:Dokument|Dokumente}, adressiert über {way}, für den Zustelldienst {server}',
  ],

  // A delivery
  signedWith: ['signed with {keyGroup}', 'signiert mit {keyGroup}'],
  unsigned: ['unsigned', 'nicht signiert'],
  notEncrypted: ['not encrypted', 'nicht verschlüsselt'],
  sealed: [
    '{signature}, {encryption}; SHA-256 of the documents: {documents}; of the container: {container}',
    '{signature}, {encryption}; SHA-256 der Dokumente: {documents}; des Containers: {container}',
  ],
  onPaper: ['{quality} on paper', '{quality} auf Papier'],
  packed: [
    '{signature}; SHA-256 of the documents as they came: {given}; as they go out: {documents}; of the message: {message}',
    '{signature}; SHA-256 der Dokumente, wie sie kamen: {given}; wie sie hinausgehen: {documents}; der Nachricht: {message}',
  ],
  withCode: ['{reported}: {code}', '{reported}: {code}'],
  decidesNothing: ['{id} decides nothing: {why}', '{id} entscheidet nichts: {why}'],
  overdue: [
    'no final answer has come by {at:date}',
    'bis {at:date} ist keine abschließende Antwort gekommen',
  ],
  handedOver: [
    'to {server}, which has it as {serverId}',
    'an den Zustelldienst {server}, dort geführt als {serverId}',
  ],
  reported: ['says {server}, as of {at:date}', 'laut Zustelldienst {server}, Stand {at:date}'],
});

/** Why a delivery server's message is not believed. */
const DOUBTS = definePhrases('delivery.doubt', {
  invalid: [
    'its signature is broken, or does not cover all of it',
    'die Signatur ist ungültig oder deckt nicht die ganze Meldung',
  ],
  untrusted: [
    "its signer's certificate is not valid, or not among those of proofTrust and proofSigners",
    'das Zertifikat des Signators ist nicht gültig oder nicht durch proofTrust und proofSigners gedeckt',
  ],
  unsigned: ['it is not signed', 'die Meldung ist nicht signiert'],
  'unknown-code': ['its code "{code}" is not known here', 'der Code „{code}“ ist hier unbekannt'],
  'unknown-id': [
    'the provider does not know the delivery (code {code})',
    'der Dienstleister kennt die Zustellung nicht (Code {code})',
  ],
  unreadable: ['the proof that it encloses cannot be read', 'der beiliegende Nachweis ist nicht lesbar'],
  contradiction: [
    'it contradicts itself, or what is known of the delivery',
    'sie widerspricht sich selbst oder dem bekannten Stand der Zustellung',
  ],
  'of-another': [
    'the proof that it encloses has another file number, or is older than the delivery',
    'der beiliegende Nachweis trägt eine andere Geschäftszahl oder ist älter als die Zustellung',
  ],
  'no-proof': [
    'the service could not make its proof (code {code})',
    'der Dienst konnte den Nachweis nicht erstellen (Code {code})',
  ],
});

export function doubtText({
  doubt,
  code = '',
}: {
  doubt?: keyof typeof DOUBTS | undefined;
  code?: string | undefined;
}): Text {
  const phrase = doubt ? DOUBTS[doubt] : '';
  return typeof phrase === 'function' ? phrase({ code }) : phrase;
}
