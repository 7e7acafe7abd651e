import { definePhrases } from '../../shared/phrases/phrase.js';

/** Why something was not done. */
export const REFUSALS = definePhrases('delivery.refusal', {
  // A message that cannot be read
  emptyBody: ['the SOAP body is empty', 'der SOAP-Body ist leer'],
  tooDeep: [
    'the XML is past the limit of {most} levels',
    'das XML überschreitet die Grenze von {most} Ebenen',
  ],
  notUtf8AtLine: [
    'the XML is not in UTF-8 at line {line}; name its encoding in its charset, or with no charset in its declaration',
    'das XML ist in Zeile {line} nicht in UTF-8 kodiert; die Kodierung ist im charset anzugeben, oder ohne charset in der XML-Deklaration',
  ],
  malformed: ['the XML is not well-formed at line {line}', 'das XML ist in Zeile {line} nicht wohlgeformt'],
  notUtf8: ['the XML is not in UTF-8', 'das XML ist nicht in UTF-8 kodiert'],
  unknownEncoding: ['the encoding {encoding} is not known', 'die Kodierung {encoding} ist nicht bekannt'],
  noTextAtLine: [
    'line {line} of the XML has bytes that are no text in {encoding}',
    'Zeile {line} des XML enthält Bytes, die in {encoding} kein Text sind',
  ],
  noCanonicalForm: [
    'the XML has no canonical form, and so cannot be signed; each namespace must be an absolute URI',
    'das XML hat keine kanonische Form und lässt sich daher nicht signieren; jeder Namensraum muss ein absoluter URI sein',
  ],
  noBoundary: ['the Content-Type has no boundary', 'der Content-Type hat keine boundary'],
  noParts: ['the multipart message has no parts', 'die Multipart-Nachricht hat keine Teile'],
  transferEncoding: [
    'an attachment has an unknown Content-Transfer-Encoding',
    'eine Beilage hat ein unbekanntes Content-Transfer-Encoding',
  ],
  anAttachment: ['an attachment', 'einer Beilage'],
  damagedBase64: [
    'the base64 of {what} is damaged or cut off',
    'das Base64 von {what} ist beschädigt oder abgeschnitten',
  ],
  attachmentMissing: [
    '{where} points to an attachment that is not there',
    '{where} verweist auf eine Beilage, die fehlt',
  ],
  attachmentEmpty: ['{where} points to an empty attachment', '{where} verweist auf eine leere Beilage'],
  include: ['the xop:Include at line {line}', 'xop:Include in Zeile {line}'],
  tooBigWith: [
    'with {where}, the documents are past the limit of 100 MB',
    'mit {where} überschreiten die Dokumente die Grenze von 100 MB',
  ],
  unknownMessage: [
    'the message is {name}, and no DeliveryRequest or DeliveryStatusRequest',
    'die Nachricht ist {name}, und weder DeliveryRequest noch DeliveryStatusRequest',
  ],
  longNamespace: [
    "the request's namespace is past the limit of 500 characters",
    'der Namensraum des Auftrags überschreitet die Grenze von 500 Zeichen',
  ],
  cutOff: [
    'the multipart message has no closing boundary, so it may be cut off',
    'der Multipart-Nachricht fehlt die abschließende boundary; sie ist möglicherweise abgeschnitten',
  ],

  // A request
  unknownId: [
    'no request with this AppDeliveryID was accepted',
    'unter dieser AppDeliveryID wurde kein Auftrag angenommen',
  ],
  requestTooBig: [
    'the request is past the limit of 100 MB',
    'der Auftrag überschreitet die Grenze von 100 MB',
  ],
  appId: [
    'MetaData/AppDeliveryID must be one line of up to 255 characters, with single blanks',
    'MetaData/AppDeliveryID muss eine Zeile mit höchstens 255 Zeichen und einfachen Leerzeichen sein',
  ],
  notOneOf: ['MetaData/{field} must be {values}', 'MetaData/{field} muss {values} sein'],
  qualities: ['RSa or nonRSa', 'RSa oder nonRSa'],
  booleans: ['true or false', 'true oder false'],
  twoDocuments: ['there may be only one XMLDocument', 'es darf nur ein XMLDocument geben'],
  notOneElement: [
    '{where}/XMLContent must hold exactly one element',
    '{where}/XMLContent muss genau ein Element enthalten',
  ],
  unknownXmlProfile: [
    'XMLDocument/XMLProfileID: {id} is not known',
    'XMLDocument/XMLProfileID: {id} ist nicht bekannt',
  ],
  signatureIndex: [
    'XMLDocument/SignatureXPath: Index must be a number from 0',
    'XMLDocument/SignatureXPath: Index muss eine Zahl ab 0 sein',
  ],
  emptyPayload: [
    'Payload[{position}] needs one BinaryDocument or one DocumentReference',
    'Payload[{position}] braucht ein BinaryDocument oder eine DocumentReference',
  ],
  wrongChecksum: [
    '{where} does not have its MD5Checksum',
    '{where} stimmt nicht mit der MD5Checksum überein',
  ],
  noChecksum: [
    '{where}/MD5Checksum must be 32 hex digits',
    '{where}/MD5Checksum muss aus 32 Hexadezimalziffern bestehen',
  ],
  missing: ['{where}/{field} is missing or empty', '{where}/{field} fehlt oder ist leer'],
  noPerson: [
    'Receiver needs one PhysicalPerson or one CorporateBody',
    'Receiver braucht eine PhysicalPerson oder einen CorporateBody',
  ],
  noDateOfBirth: [
    '{where}/DateOfBirth is no date such as 1975-01-15',
    '{where}/DateOfBirth ist kein Datum wie 1975-01-15',
  ],
  neededFor: [
    'Receiver/{field} is missing, and {purpose} needs it',
    'Receiver/{field} fehlt, ist aber für {purpose} erforderlich',
  ],
  thisAddressing: ['this way of addressing', 'diese Art der Adressierung'],
  noAddress: [
    'Receiver needs a usable Identification, or an InternetAddress, TelephoneAddress or PostalAddress',
    'Receiver braucht eine verwendbare Identification oder eine InternetAddress, TelephoneAddress oder PostalAddress',
  ],
  otherProfile: [
    'Sender/ProfileID must be {profile}, whose credential this request came with',
    'Sender/ProfileID muss {profile} sein, da der Auftrag mit dessen Zugangsdaten kam',
  ],
  otherKeyGroup: [
    'Sender/SignatureProfileID: {profile} may not sign with {keyGroup}',
    'Sender/SignatureProfileID: {profile} darf nicht mit {keyGroup} signieren',
  ],
  noDocument: [
    'there is no XMLDocument, no Payload and no attachment',
    'es gibt kein XMLDocument, keine Payload und keine Beilage',
  ],
  tooManyDocuments: [
    'there are more documents than the limit of {most}',
    'die Zahl der Dokumente überschreitet die Grenze von {most}',
  ],
  ampersand: [
    'XMLDocument/XMLContent has a namespace with "&" in it, and its signature could not be verified',
    'XMLDocument/XMLContent hat einen Namensraum mit „&“; die Signatur ließe sich nicht prüfen',
  ],
  signedAlready: [
    'XMLDocument/XMLContent is signed already, and a second signature would break the first; send it as a Payload',
    'XMLDocument/XMLContent ist bereits signiert, und eine zweite Signatur würde die erste brechen; bitte als Payload senden',
  ],
  fileName: [
    'a FileName has a folder or a control character, or more than 255 bytes',
    'ein FileName enthält einen Ordner oder ein Steuerzeichen oder hat mehr als 255 Bytes',
  ],
  sameFileName: ['two documents have the same FileName', 'zwei Dokumente haben denselben FileName'],
  mimeType: [
    'a MIMEType is no type such as application/pdf',
    'ein MIMEType ist kein Typ wie application/pdf',
  ],
  resultingMimeType: [
    'XMLDocument/ResultingMIMEType is no type such as text/html',
    'XMLDocument/ResultingMIMEType ist kein Typ wie text/html',
  ],
  emptyAttachment: ['an attachment is empty', 'eine Beilage ist leer'],
  documentsTooBig: [
    'the documents are past the limit of 100 MB',
    'die Dokumente überschreiten die Grenze von 100 MB',
  ],
  noUrl: [
    'a DocumentReference/URL is no http or https URL, or has a login in it',
    'eine DocumentReference/URL ist keine http- oder https-Adresse oder enthält Zugangsdaten',
  ],
  forbiddenHost: [
    'documents of {profile} may not be fetched from {host}',
    'Dokumente von {profile} dürfen nicht von {host} geladen werden',
  ],
  idTaken: [
    'this AppDeliveryID is that of {id}, which has other content',
    'diese AppDeliveryID gehört zu {id}, mit anderem Inhalt',
  ],

  // The recipient
  noSzr: [
    "no SZR is set up here, so another sector's bPK cannot be converted",
    'hier ist kein Stammzahlenregister eingerichtet; das bPK eines anderen Bereichs lässt sich daher nicht umrechnen',
  ],
  notRegistered: [
    'the recipient is not registered for electronic delivery',
    'der Empfänger ist nicht für die elektronische Zustellung registriert',
  ],
  noKnownServer: [
    "none of the recipient's delivery servers is set up here",
    'keiner der Zustelldienste des Empfängers ist hier eingerichtet',
  ],
  typeRefused: ['the recipient does not accept {types}', 'der Empfänger nimmt {types} nicht an'],
  noCertificate: [
    'it must be encrypted, and the recipient has no valid RSA certificate',
    'Verschlüsselung ist verlangt, der Empfänger hat aber kein gültiges RSA-Zertifikat',
  ],
  unknownToSzr: [
    'the SZR knows nobody with this name and bPK (F230)',
    'das Stammzahlenregister kennt niemanden mit diesem Namen und bPK (F230)',
  ],
  szrRefuses: [
    'the SZR refuses the conversion ({code})',
    'das Stammzahlenregister lehnt die Umrechnung ab ({code})',
  ],

  // Other systems
  noBpk: ['the SZR gave no bPK{code}', 'das Stammzahlenregister hat kein bPK geliefert{code}'],
  theSzr: ['the SZR', 'das Stammzahlenregister'],
  theZustellkopf: ['the Zustellkopf', 'der Zustellkopf'],
  httpStatus: ['{whom} answered with HTTP {status}', '{whom} hat mit HTTP {status} geantwortet'],
  serviceReadsIt: [
    'RequiresEncryption is true, but this way out cannot encrypt for the recipient; send false, or have the operator set tlsSuffices for the profile',
    'RequiresEncryption ist true, auf diesem Weg kann aber nicht für den Empfänger verschlüsselt werden; bitte false senden oder für das Profil tlsSuffices setzen lassen',
  ],
  receiverTooLong: [
    'a field of Receiver is past the limit of {most} characters',
    'ein Feld von Receiver überschreitet die Grenze von {most} Zeichen',
  ],
  shortFileName: [
    'ZUSEMSG 2 needs a FileName of at least 5 characters',
    'ZUSEMSG 2 verlangt einen FileName mit mindestens 5 Zeichen',
  ],
  tooBigForZuse2: [
    "the documents are past ZUSEMSG 2's limit of 10 MB for a message, which is about 7.4 MB before base64",
    'die Dokumente überschreiten die Grenze von ZUSEMSG 2: 10 MB je Nachricht, also etwa 7,4 MB vor Base64',
  ],
  countryCode: [
    'Receiver/PostalAddress/CountryCode must be two letters, such as AT',
    'Receiver/PostalAddress/CountryCode muss aus zwei Buchstaben bestehen, etwa AT',
  ],
  noPostalAddress: [
    'the recipient cannot be reached electronically, and paper needs a name and a PostalAddress',
    'der Empfänger ist elektronisch nicht erreichbar, und für Papier sind Name und PostalAddress nötig',
  ],
  notPrintable: [
    'the recipient cannot be reached electronically, and only PDF is printed, not {type}',
    'der Empfänger ist elektronisch nicht erreichbar, und gedruckt wird nur PDF, nicht {type}',
  ],
  addressingRefused: [
    'the provider refuses the pre-addressing with code {code}',
    'der Dienstleister lehnt die Voradressierung mit dem Code {code} ab',
  ],
  noServiceMessage: [
    '{name} is no status or proof of a delivery service',
    '{name} ist weder Status noch Nachweis eines Zustelldienstes',
  ],
  answerOfAnother: [
    "the server's answer is about another delivery",
    'die Antwort des Zustelldienstes betrifft eine andere Zustellung',
  ],
  answerInDoubt: [
    "the server's answer is in doubt, and waits on the list of such proofs",
    'die Antwort des Zustelldienstes ist zweifelhaft und steht auf der Liste solcher Nachweise',
  ],
  notWaiting: ['{id} waits for no answer', '{id} wartet auf keine Antwort'],
  zustellkopfUnreadable: [
    "the Zustellkopf's answer cannot be read",
    'die Antwort des Zustellkopfs ist nicht lesbar',
  ],
  noSoapAnswer: [
    '{whom} answered with HTTP {status}, and no SOAP message that can be used',
    '{whom} hat mit HTTP {status} und ohne verwendbare SOAP-Nachricht geantwortet',
  ],
  noAnswer: ['{whom} gave no answer: {why}', '{whom} hat nicht geantwortet: {why}'],
  serverRefuses: [
    'the delivery server refuses it (its code {code})',
    'der Zustelldienst lehnt die Zustellung ab (sein Code: {code})',
  ],
  serverRefusesMessage: [
    'the delivery server refuses the message',
    'der Zustelldienst lehnt die Nachricht ab',
  ],
  serverUndecided: [
    'the delivery server neither took nor refused it{code}',
    'der Zustelldienst hat weder angenommen noch abgelehnt{code}',
  ],
  referenceStatus: [
    '{host} answered with HTTP {status} for {what}',
    '{host} hat mit HTTP {status} geantwortet, beim Laden von {what}',
  ],
  insecureRedirect: ['{what} is redirected from https to http', '{what} wird von https auf http umgeleitet'],
  tooManyRedirects: [
    '{what} is redirected more than {most} times',
    '{what} wird mehr als {most}-mal umgeleitet',
  ],
  emptyReference: ['{what} is empty', '{what} ist leer'],
  theServer: ['the delivery server {name}', 'der Zustelldienst {name}'],
  noSoapAddress: ['{profile} no longer has a SOAP address', '{profile} hat keine SOAP-Adresse mehr'],
  theApplication: ['the application', 'die Anwendung'],

  // Signing
  xpathMissing: ['is missing or empty', 'fehlt oder ist leer'],
  xpathInvalid: [
    'is no XPath to an element, or has a prefix that is not declared',
    'ist kein XPath zu einem Element oder hat ein nicht deklariertes Präfix',
  ],
  xpathFindsNothing: [
    'finds no element in the document; mind its namespaces',
    'findet im Dokument kein Element; bitte die Namensräume beachten',
  ],
  noStylesheet: [
    'must be a stylesheet with version="1.0" in the namespace {namespace}',
    'muss ein Stylesheet mit version="1.0" im Namensraum {namespace} sein',
  ],
  stylesheetLoads: ['cannot load another file', 'darf keine andere Datei laden'],
  stylesheetWritesNothing: [
    'the signature stylesheet writes nothing, so nothing would be signed',
    'das Signatur-Stylesheet gibt nichts aus, sodass nichts signiert würde',
  ],
  stylesheetRoot: [
    'the signature stylesheet must write one root element, or have method="text"',
    'das Signatur-Stylesheet muss ein Wurzelelement ausgeben oder method="text" haben',
  ],
  stylesheetFails: [
    'the signature stylesheet cannot be applied',
    'das Signatur-Stylesheet lässt sich nicht anwenden',
  ],
  stylesheetTooSlow: [
    'the signature stylesheet did not end within {seconds} s',
    'das Signatur-Stylesheet wurde nicht binnen {seconds:number} s fertig',
  ],
  moaSsSilent: [
    'MOA-SS gave neither a signature nor an error',
    'MOA-SS hat weder eine Signatur noch einen Fehler geliefert',
  ],
  moaSsFault: [
    'MOA-SS gave neither a signature nor an error, but a fault',
    'MOA-SS hat weder eine Signatur noch einen Fehler geliefert, sondern einen SOAP-Fault',
  ],
  moaSsRefuses: [
    'MOA-SS refuses to sign (its code {code})',
    'MOA-SS lehnt die Signatur ab (sein Code: {code})',
  ],

  // A delivery
  givenUp: ['an operator has given it up: {reason}', 'vom Betrieb aufgegeben: {reason}'],
});
