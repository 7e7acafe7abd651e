import { definePhrases } from '../../shared/phrases/phrase.js';

/** What is wrong or odd in a partner's file. Most go on from the name of the file or the field. */
export const FINDINGS = definePhrases('directory.finding', {
  // The name and the header
  fileName: [
    'the name is not of the form bayern__-ee-ldap1-all__-20270104-081500-diff-convtd_.LDIF',
    'der Name hat nicht die Form bayern__-ee-ldap1-all__-20270104-081500-diff-convtd_.LDIF',
  ],
  headerTwice: [
    'the header gives {label} otherwise in line {line}',
    'der Dateikopf gibt {label} in Zeile {line} anders an',
  ],
  headerGives: ['gives {label} as "{value}"', 'gibt {label} als „{value}“ an'],
  headerLacks: ['has no {label}', 'enthält keine Angabe {label}'],
  headerMismatch: ['the header {found}, but {source} {wanted}', 'der Dateikopf {found}; {source} {wanted}'],
  mustBe: ['it must be', 'verlangt ist'],
  nameSays: ['the name says', 'der Name nennt aber'],
  inboxIs: ['the inbox is that of', 'der Eingangsordner gehört aber zu'],
  otherDomain: [
    'the name is of the domain {named}, but the inbox is that of {domain}',
    'der Name gehört zur Domäne {named}, der Eingangsordner aber zu {domain}',
  ],
  foreignRoot: [
    'the root in the header is in no subtree that {domain} may write to',
    'die Wurzel im Dateikopf liegt in keinem Teilbaum, in den {domain} schreiben darf',
  ],
  datedAhead: [
    "it is dated {stamp} ({timeZone}), more than {minutes} minutes ahead; check the sender's clock and time zone",
    'die Datei ist auf {stamp} ({timeZone}) datiert, mehr als {minutes} Minuten in der Zukunft; bitte Uhr und Zeitzone des Absenders prüfen',
  ],
  rootNoDn: ['the header has no DN as {label}: {fault}', 'der Dateikopf hat als {label} keinen DN: {fault}'],
  nameTaken: [
    'a file of this name came before, with other content; give the new one a new time',
    'eine Datei dieses Namens ist schon mit anderem Inhalt eingegangen; bitte der neuen einen neuen Zeitstempel geben',
  ],

  // LDIF
  noDn: ['a record must begin with "dn:"', 'ein Datensatz muss mit „dn:“ beginnen'],
  dnNotUtf8: ['the base64 of the DN holds no UTF-8', 'das Base64 des DN enthält kein UTF-8'],
  noEmptyLine: ['an empty line is missing before this "dn:"', 'vor diesem „dn:“ fehlt eine Leerzeile'],
  unreadableLine: [
    'is neither "name: value", a comment, nor the rest of a folded line',
    'ist weder „Name: Wert“ noch ein Kommentar noch die Fortsetzung einer umbrochenen Zeile',
  ],
  url: [
    '{name} is given as a URL, and no URL is ever followed',
    '{name} ist als URL angegeben, und URLs werden nie abgerufen',
  ],
  damagedBase64: [
    'the base64 of {name} is damaged or cut off',
    'das Base64 von {name} ist beschädigt oder abgeschnitten',
  ],
  mixedEncodings: [
    'mixes encodings, or is in one of MS-DOS; save the file as UTF-8',
    'mischt Zeichensätze oder verwendet einen von MS-DOS; bitte die Datei als UTF-8 speichern',
  ],
  entryTooBig: [
    'the entry at line {line} is past the limit of 16 MB',
    'der Eintrag in Zeile {line} überschreitet die Grenze von 16 MB',
  ],
  entryTooLong: [
    'the entry at line {line} is past the limit of 500,000 lines',
    'der Eintrag in Zeile {line} überschreitet die Grenze von 500.000 Zeilen',
  ],
  damagedUtf16: [
    'the file begins as UTF-16, but is cut off or damaged',
    'die Datei beginnt als UTF-16, ist aber abgeschnitten oder beschädigt',
  ],
  fileTooBig: ['the file is past the limit of 2 GiB', 'die Datei überschreitet die Grenze von 2 GiB'],
  referral: [
    'the search was referred to another server for a part of the subtree, which a full file must not lack',
    'die Suche wurde für einen Teil des Teilbaums an einen anderen Server verwiesen; in einer Volldatei darf aber nichts fehlen',
  ],
  morePages: [
    'the search has more pages, and the file ends without them',
    'die Suche hat weitere Seiten, und die Datei endet ohne sie',
  ],
  noResult: [
    "the search's result is missing, so the file may be cut off",
    'das Ergebnis der Suche fehlt; die Datei ist möglicherweise abgeschnitten',
  ],
  searchFailed: [
    'the search ended with result {code} ({words}), so entries may be missing',
    'die Suche endete mit dem Ergebnis {code} ({words}); es können Einträge fehlen',
  ],

  // Single entries
  changeType: [
    'the changetype {changeType} is not exchanged',
    'der changetype {changeType} wird nicht ausgetauscht',
  ],
  deletedByHand: ['CAs and CDPs are only deleted by hand', 'CAs und CDPs werden nur von Hand gelöscht'],
  outsideRoot: [
    'the entry is not within the root that the header gives',
    'der Eintrag liegt nicht unter der Wurzel, die der Dateikopf nennt',
  ],
  rdnTooLong: [
    'a part of the DN is past the limit of {most} bytes',
    'ein Teil des DN überschreitet die Grenze von {most} Bytes',
  ],
  unknownClass: [
    'the entry is no {person}, pkiCA or cRLDistributionPoint',
    'der Eintrag ist weder {person} noch pkiCA noch cRLDistributionPoint',
  ],
  personInCaFile: ['a CA file cannot hold a person', 'eine CA-Datei darf keine Person enthalten'],
  caInPeopleFile: [
    'an EE file cannot hold a CA or CDP',
    'eine EE-Datei darf weder eine CA noch einen CDP enthalten',
  ],
  notInSchema: [
    '{attribute} is not in the schema, and is left out',
    '{attribute} ist nicht im Schema und wird übergangen',
  ],
  namedWrongly: [
    'such an entry cannot be named by {type}',
    'ein solcher Eintrag kann nicht nach {type} benannt werden',
  ],
  aCertificate: ['certificate', 'Zertifikat'],
  aPair: ['pair of certificates', 'Zertifikatspaar'],
  aCrl: ['CRL', 'Sperrliste'],
  isJunk: [
    'a value of {attribute} is no {what}, or one that is cut off or damaged',
    'ein Wert von {attribute} lässt sich nicht als {what} lesen; er ist etwas anderes, abgeschnitten oder beschädigt',
  ],
  isPem: [
    'a value of {attribute} is PEM text, but a directory holds a {what} in DER; convert it with "openssl … -outform DER"',
    'ein Wert von {attribute} ist PEM-Text, als {what} nimmt ein Verzeichnis aber nur DER; bitte mit „openssl … -outform DER“ umwandeln',
  ],
  deltaMisplaced: [
    '{attribute} holds a delta CRL, which belongs in the deltaRevocationList of a CDP',
    '{attribute} enthält eine Delta-Sperrliste; sie gehört in die deltaRevocationList eines CDP',
  ],
  wrongSignature: [
    "the CRL in {attribute} is not signed with the key of any of its CA's certificates",
    'die Sperrliste in {attribute} ist mit keinem Schlüssel aus den Zertifikaten ihrer CA signiert',
  ],
  unknownKey: [
    'the CRL in {attribute} names a key of its CA whose certificate is not here, so its signature is not checked',
    'die Sperrliste in {attribute} nennt einen Schlüssel ihrer CA, dessen Zertifikat fehlt; ihre Signatur bleibt ungeprüft',
  ],
  unknownAlgorithm: [
    'the CRL in {attribute} is signed with an algorithm that is not known here, so its signature is not checked',
    'die Sperrliste in {attribute} ist mit einem unbekannten Verfahren signiert; ihre Signatur bleibt ungeprüft',
  ],
  noTime: [
    "{attribute} is missing, so the file's time counts",
    '{attribute} fehlt, daher gilt die Zeit der Datei',
  ],
  notOneTime: [
    '{attribute} is not one time such as 20270104081500Z',
    '{attribute} ist nicht genau eine Zeit wie 20270104081500Z',
  ],
  timeAhead: [
    '{attribute} is more than a day after the file was made',
    '{attribute} liegt mehr als einen Tag nach der Erzeugung der Datei',
  ],
});
