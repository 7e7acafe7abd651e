import { definePhrases } from '../../shared/phrases/phrase.js';

/** What is wrong or odd in a partner's file. Most go on from the name of the file or the field. */
export const FINDINGS = definePhrases('letters.finding', {
  // Limits
  pastLimit: ['is past the limit of {limit}', 'überschreitet die Grenze von {limit}'],
  limitEncrypted: ['1 GiB for an encrypted package', '1 GiB für ein verschlüsseltes Paket'],
  limitUnpacked: ['4 GiB for an unpacked package', '4 GiB für ein entpacktes Paket'],
  limitFiles: ['20,000 files in a package', '20.000 Dateien in einem Paket'],
  limitRecords: ["20,000 records in a carrier's log", '20.000 Datensätzen in einer Datei des Zustellers'],
  limitFile: ['100 MB for a file in a package', '100 MB für eine Datei in einem Paket'],
  // Only stored findings have these five codes. New ones take those of shared/phrases/limits.ts.
  thingPastLimit: ['{what} is past the limit of {limit}', '{what} überschreitet die Grenze von {limit}'],
  limitStructure: [
    '8 MB for the unpacked object streams and forms of a PDF',
    '8 MB für die entpackten Objektströme und Formulare eines PDF',
  ],
  limitContent: [
    '100 MB for the unpacked page content of a PDF',
    '100 MB für den entpackten Seiteninhalt eines PDF',
  ],
  limitObjects: ['1,000,000 objects in a PDF', '1.000.000 Objekten in einem PDF'],
  it: ['it', 'es'],

  theFile: ['the file', 'die Datei'],
  thePackage: ['the package', 'das Paket'],
  theArchive: ['the archive', 'das Archiv'],

  // Archives
  twoFiles: ['holds two files named {name}', 'enthält zwei Dateien namens {name}'],
  noZip: ['is no ZIP archive, or a damaged one', 'ist kein ZIP-Archiv oder ist beschädigt'],
  zipPassword: ['{name} is locked with a ZIP password', '{name} ist mit einem ZIP-Passwort geschützt'],
  zipMethod: [
    '{name} is packed with ZIP method {method}; use Deflate or none',
    '{name} ist mit der ZIP-Methode {method} gepackt; bitte Deflate oder keine Kompression verwenden',
  ],
  zipChecksum: [
    '{name} is damaged: it does not match its checksum',
    '{name} ist beschädigt: Die Prüfsumme stimmt nicht',
  ],
  zipDamaged: ['{name} is damaged', '{name} ist beschädigt'],
  withCause: ['{fault} ({cause})', '{fault} (technische Meldung: {cause})'],
  secondZip: [
    'has a second ZIP archive after its end, whose files would be lost',
    'enthält nach seinem Ende ein zweites ZIP-Archiv, dessen Dateien verloren gingen',
  ],
  notOneFile: ['must hold exactly one {ending} file', 'muss genau eine {ending}-Datei enthalten'],

  // Encryption and signatures
  theDecryptedPackage: ['the decrypted package', 'das entschlüsselte Paket'],
  plainZip: [
    'is a plain ZIP archive; it must be encrypted',
    'ist ein unverschlüsseltes ZIP-Archiv; es muss verschlüsselt sein',
  ],
  noPgp: [
    'is not an OpenPGP message, or is damaged at its start',
    'ist keine OpenPGP-Nachricht oder ist am Anfang beschädigt',
  ],
  noIntegrity: [
    'has no integrity protection; encrypt it with a current GnuPG, or set allowLegacyPgp for this procedure',
    'hat keinen Integritätsschutz; bitte mit einem aktuellen GnuPG verschlüsseln oder für dieses Verfahren allowLegacyPgp setzen',
  ],
  noPublicKey: [
    'is not encrypted to a public key',
    'ist nicht für einen öffentlichen Schlüssel verschlüsselt',
  ],
  foreignKey: [
    'is encrypted to {keys}, and not to a key of ours',
    'ist für {keys} verschlüsselt und nicht für einen unserer Schlüssel',
  ],
  signOnlyKey: [
    'is encrypted to our sign-only key {keys}; use the encryption subkey, or set allowLegacyPgp for this procedure',
    'ist für unseren reinen Signaturschlüssel {keys} verschlüsselt; bitte den Unterschlüssel zum Verschlüsseln verwenden oder für dieses Verfahren allowLegacyPgp setzen',
  ],
  undecryptable: [
    'cannot be decrypted: it is cut off or damaged ({cause})',
    'lässt sich nicht entschlüsseln: Die Datei ist abgeschnitten oder beschädigt (technische Meldung: {cause})',
  ],
  cipher: [
    'is encrypted with the cipher {name}, which is not supported; use AES-256',
    'ist mit dem nicht unterstützten Verfahren {name} verschlüsselt; bitte AES-256 verwenden',
  ],
  foreignSignature: [
    "has a signature by {keys}, which is not a key of the partner's",
    'ist mit {keys} signiert, und das ist kein Schlüssel des Partners',
  ],
  invalidSignature: [
    'has a signature by {keys} that is not valid ({cause})',
    'trägt eine ungültige Signatur von {keys} (technische Meldung: {cause})',
  ],
  notSigned: [
    "has no signature; it must be signed with the partner's key as it is encrypted",
    'ist nicht signiert; die Datei muss beim Verschlüsseln mit dem Schlüssel des Partners signiert werden',
  ],

  // The control file and the package
  noWholeNumber: ['is not a whole number', 'ist keine ganze Zahl'],
  saysBytes: ['says {count:byte|bytes}', 'nennt {count:Byte|Bytes}'],
  saysFiles: ['says {count:file|files}', 'nennt {count:Datei|Dateien}'],
  namesOtherFile: ['names "{claimed}", not {name}', 'nennt „{claimed}“ statt {name}'],
  wrongSize: ['{claim}, but {table} has {size:byte|bytes}', '{claim}; {table} hat aber {size:Byte|Bytes}'],
  wrongCount: [
    '{claim}, but the package holds {count:file|files}',
    '{claim}; das Paket enthält aber {count:Datei|Dateien}',
  ],
  notInPackage: ['is not in the package', 'ist nicht im Paket enthalten'],
  misnamed: ['should be named {expected}', 'sollte {expected} heißen'],
  otherEncoding: [
    'is in {found} and was read as such, but {procedure} is set to {expected}',
    'ist in {found} kodiert und wurde so gelesen; für {procedure} ist aber {expected} eingestellt',
  ],
  noRow: ['has no row in {table}', 'hat keine Zeile in {table}'],
  strayFile: [
    'is neither a letter nor the metadata file, and is left out',
    'ist weder ein Brief noch die Metadatendatei und wird übergangen',
  ],

  // The metadata file
  noHeader: ['has no header row', 'hat keine Kopfzeile'],
  tooManyRows: [
    'the metadata file is past the limit of {most:row|rows}',
    'die Metadatendatei überschreitet die Grenze von {most:Zeile|Zeilen}',
  ],
  headerWithoutTabs: [
    'should be the header row, but has no tabs between its fields',
    'sollte die Kopfzeile sein, hat aber keine Tabulatoren zwischen den Feldern',
  ],
  headerWithoutNames: [
    'should be the header row, but has none of its names',
    'sollte die Kopfzeile sein, enthält aber keinen der Spaltennamen',
  ],
  headerLacks: ['the header row lacks {columns}', 'in der Kopfzeile fehlt: {columns}'],
  headerTwice: [
    'the header row has two columns for {columns}',
    'die Kopfzeile hat zwei Spalten für {columns}',
  ],
  tooManyColumns: [
    'is past the limit of {most:column|columns}',
    'überschreitet die Grenze von {most:Spalte|Spalten}',
  ],
  extraColumn: [
    'the column {name} is not in the spec, and is left out',
    'die Spalte {name} ist in der Spezifikation nicht vorgesehen und wird übergangen',
  ],
  wrongFieldCount: ['has {count:field|fields}, not {wanted}', 'hat {count:Feld|Felder} statt {wanted}'],
  tabInCell: [
    'a quoted cell seems to hold a tab or a line break',
    'eine Zelle in Anführungszeichen enthält offenbar einen Tabulator oder einen Zeilenumbruch',
  ],
  strayValue: [
    'has a value in field {position}, for which the header row has no name',
    'hat einen Wert in Feld {position}, für das die Kopfzeile keinen Namen hat',
  ],
  guarded: [
    'was quoted or guarded by a spreadsheet, and is read without that, here and in any later row',
    'wurde von einer Tabellenkalkulation in Anführungszeichen gesetzt oder als Text markiert und wird hier und in allen weiteren Zeilen ohne diese Zusätze gelesen',
  ],

  // A letter's row
  noLayout: [
    'is empty, but needs an item such as 1HS for each page',
    'ist leer, braucht aber für jede Seite eine Angabe wie 1HS',
  ],
  layoutItem: [
    'item {position}, "{item}", is not of the form 1HS or 2QD',
    'Angabe {position}, „{item}“, hat nicht die Form 1HS oder 2QD',
  ],
  twoPapers: [
    'pages {front} and {back} share a sheet, but are on paper {frontPaper} and {backPaper}',
    'die Seiten {front} und {back} teilen sich ein Blatt, verlangen aber Papier {frontPaper} und {backPaper}',
  ],
  noPostcode: ['is not a German postcode of five digits', 'ist keine fünfstellige deutsche Postleitzahl'],
  noCountry: [
    'is no country code of ISO 3166 in three letters, such as DEU',
    'ist kein dreistelliger Ländercode nach ISO 3166, wie etwa DEU',
  ],
  abroad: [
    'is abroad, but this procedure sends within Germany only',
    'liegt im Ausland; dieses Verfahren versendet aber nur innerhalb Deutschlands',
  ],
  pdfMissing: ['{name} is not in the package', '{name} ist nicht im Paket enthalten'],
  pdfByDocId: [
    'names no PDF in the package, so {name} is taken, after docIdBfj',
    'nennt kein PDF des Pakets; daher wird anhand von docIdBfj {name} verwendet',
  ],
  layoutCount: [
    'has {items:item|items}, but {name} has {pages:page|pages}',
    'hat {items:Angabe|Angaben}, {name} hat aber {pages:Seite|Seiten}',
  ],
  tooManySheets: [
    'makes {sheets:sheet|sheets} with any form and slip, which is past the limit of {most} for one letter',
    'ergibt samt Vordruck und Überweisungsträger {sheets:Blatt|Blätter} und überschreitet damit die Grenze von {most} für einen Brief',
  ],
  pageCount: [
    'says {claimed:page|pages}, but {name} has {found}',
    'nennt {claimed:Seite|Seiten}, {name} hat aber {found}',
  ],
  sheetCount: [
    'says {claimed:sheet|sheets}, but pdfLayout makes {found}',
    'nennt {claimed:Blatt|Blätter}, pdfLayout ergibt aber {found}',
  ],
  notPortrait: [
    'has page {page} as portrait, but in {name} it is landscape',
    'nennt für Seite {page} Hochformat, in {name} hat sie aber Querformat',
  ],
  notLandscape: [
    'has page {page} as landscape, but in {name} it is portrait',
    'nennt für Seite {page} Querformat, in {name} hat sie aber Hochformat',
  ],
  ticks: [
    'must be 7 places, each a blank or an X',
    'muss aus 7 Stellen bestehen, jede ein Leerzeichen oder ein X',
  ],
  fewTicks: [
    'has {count:place|places}, not 7; they are read from the left',
    'hat {count:Stelle|Stellen} statt 7; gelesen wird von links',
  ],
  barcode: [
    'must be at most 50 ASCII characters, to make a barcode',
    'darf höchstens 50 ASCII-Zeichen haben, um einen Barcode zu ergeben',
  ],
  inserts: ['must be 6 places, each 0 or 1', 'muss aus 6 Stellen bestehen, jede 0 oder 1'],
  noStreet: [
    'is empty; only a recipient with a postcode of its own needs no street',
    'ist leer; nur ein Empfänger mit eigener Postleitzahl braucht keine Straße',
  ],
  noIban: [
    'is no valid IBAN, so the slip has no GiroCode',
    'ist keine gültige IBAN; der Überweisungsträger erhält daher keinen GiroCode',
  ],
  noAmount: [
    'is no clear amount; it is printed as it is, and left out of the GiroCode',
    'ist kein eindeutiger Betrag; er wird unverändert gedruckt und fehlt im GiroCode',
  ],
  longDocId: [
    'is longer than the {most} characters that the PZU return has for it',
    'ist länger als die {most} Zeichen, die der PZU-Rücklauf dafür vorsieht',
  ],
  controlCharacter: [
    'holds a control character, which goes out as a blank',
    'enthält ein Steuerzeichen, das als Leerzeichen ausgegeben wird',
  ],
  tooLongToPrint: [
    'is past the limit of {most} characters for what is printed',
    'überschreitet die Grenze von {most} Zeichen für gedruckte Angaben',
  ],
  longerThanSpec: [
    "is longer than the spec's {most} characters",
    'ist länger als die {most} Zeichen der Spezifikation',
  ],

  // The preflight
  failsPreflight: ['fails the preflight ({objections})', 'besteht die Druckvorprüfung nicht ({objections})'],
  page: ['page {numbers}', 'Seite {numbers}'],
  pages: ['pages {numbers}', 'Seiten {numbers}'],
  objection: ['{name} {pages}: {objection}', '{name}, {pages}: {objection}'],
  notA4: ['{sizes} is not A4, and is fitted to it', '{sizes} ist nicht A4 und wird darauf eingepasst'],
  fonts: [
    'fonts are not embedded, so the printer takes its own: {fonts}',
    'Schriften sind nicht eingebettet, daher verwendet der Drucker eigene: {fonts}',
  ],
  notRendered: [
    'could not be rendered within the limits, so margin, marks and address field are not checked',
    'ließ sich innerhalb der Grenzen nicht darstellen; Rand, Markierungen und Anschriftfeld sind daher nicht geprüft',
  ],
  margin: [
    'content lies within {width} mm of the edge, where it may not be printed',
    'Inhalt liegt weniger als {width:number} mm vom Rand entfernt und wird dort möglicherweise nicht gedruckt',
  ],
  underMark: [
    'content lies under the DataMatrix for the inserter, which covers it',
    'Inhalt liegt unter dem DataMatrix-Code für die Kuvertiermaschine und wird von ihm verdeckt',
  ],
  underFranking: [
    'content lies under the franking mark, which covers it',
    'Inhalt liegt unter dem Frankiervermerk und wird von ihm verdeckt',
  ],
  addressField: ['the address field (DIN 5008, form {form})', 'das Anschriftfeld (DIN 5008, Form {form})'],
  addressLacks: [
    "{place} does not show the row's {columns}",
    '{place} zeigt diese Angaben der Zeile nicht: {columns}',
  ],
  addressBlank: ['{place} has no text', '{place} enthält keinen Text'],
  fileNumberLacks: [
    '{place} does not show the file number that goes on the PZU',
    '{place} zeigt nicht das Aktenzeichen, das auf die PZU gedruckt wird',
  ],

  // A PDF
  pdfLockedOrDamaged: ['needs a password, or is damaged', 'verlangt ein Passwort oder ist beschädigt'],
  pdfBeyondRepair: ['is damaged beyond repair', 'ist irreparabel beschädigt'],
  pdfLocked: ['needs a password', 'verlangt ein Passwort'],
  pdfDamagedPage: ['is damaged on page {page}', 'ist auf Seite {page} beschädigt'],
  notPdf: ['is not a PDF', 'ist kein PDF'],
  pdfCutOff: ['is cut off before its end', 'bricht vor dem Ende ab'],
  pdfNoPages: ['has no pages', 'hat keine Seiten'],
  pdfLacksPages: [
    'is damaged: only {found} of its {declared} pages are there',
    'ist beschädigt: Nur {found} von {declared} Seiten sind vorhanden',
  ],
  xfa: [
    'is a dynamic XFA form, which has no pages to print; print it to a PDF first',
    'ist ein dynamisches XFA-Formular ohne druckbare Seiten; bitte zuerst in ein PDF drucken',
  ],

  // Holds
  hold: ['{field} {reason}', 'Feld {field} {reason}'],
  twoHolds: ['{one}, and its {field} {other}', '{one}, und Feld {field} {other}'],
  noDocId: [
    'is empty, so a second copy of this letter could not be told',
    'ist leer, sodass ein Doppel dieses Briefs nicht zu erkennen wäre',
  ],
  sameAsLine: ['is the same as in line {line}', 'hat denselben Wert wie in Zeile {line}'],
  samePdf: ['names the same PDF as line {line}', 'nennt dasselbe PDF wie Zeile {line}'],
  held: ['{reason}; the letter is held', '{reason}; der Brief ist angehalten'],
  sameAsLetter: ['is the same as that of {letter}', 'hat denselben Wert wie beim Brief {letter}'],
  sameAsCancelled: [
    'is that of {letter}, which was cancelled',
    'hat denselben Wert wie beim stornierten Brief {letter}',
  ],
  newLetters: [
    '{fresh} of its {all:letter|letters} would be new',
    'neu wären {fresh} von {all:Brief|Briefen}',
  ],
  otherContent: [
    'has other content than the package that was accepted under this name, and is held as {id}; {news}',
    'hat einen anderen Inhalt als das unter diesem Namen angenommene Paket und ist als {id} angehalten; {news}',
  ],

  // The print shop's reports
  statusNotOneOf: ['must be one of {values}', 'muss einer dieser Werte sein: {values}'],
  noTime: [
    'must be like 2027-01-04 16:30 or 04.01.2027 16:30',
    'muss die Form 2027-01-04 16:30 oder 04.01.2027 16:30 haben',
  ],
  overlookedDate: [
    'holds a date, but the row has no time; name that column "time"',
    'enthält ein Datum, die Zeile hat aber keine Zeitangabe; bitte diese Spalte „Zeit“ nennen',
  ],
  impossibleTime: [
    'is in the future, or before the letter came',
    'liegt in der Zukunft oder vor dem Eingang des Briefs',
  ],
  failedButDispatched: [
    '{id} is said to have failed, but counts as dispatched',
    '{id} ist als Fehldruck gemeldet, gilt aber als versandt',
  ],
  misprinted: [
    '{id} has failed in the print shop; reprint or cancel it',
    '{id} ist in der Druckerei gescheitert; bitte nachdrucken oder stornieren',
  ],
  cancelledInJob: [
    '{id} is cancelled; make sure that SID {sid} was pulled',
    '{id} ist storniert; bitte sicherstellen, dass die Sendungs-ID {sid} aussortiert wurde',
  ],
  misprintInJob: [
    '{id} had failed, and is not taken as dispatched; reprint it, or report its SID',
    '{id} war ein Fehldruck und gilt nicht als versandt; bitte nachdrucken oder die Sendungs-ID melden',
  ],
  oldCopyDispatched: [
    '{id} went out under its old SID; pull SID {sid} from {job}',
    '{id} wurde unter der alten Sendungs-ID versandt; bitte die Sendungs-ID {sid} aus {job} aussortieren',
  ],
  otherDispatchTime: [
    '{id} is on record with another time of dispatch, which stays',
    'für {id} ist eine andere Versandzeit vermerkt, die bestehen bleibt',
  ],
  dispatchedTwice: ['{id} was dispatched twice', '{id} wurde zweimal versandt'],
  unknownColumn: [
    'is no column that we know, and is left out',
    'ist keine bekannte Spalte und wird übergangen',
  ],
  noSidOrJob: ['{value} is no SID or job', '{value} ist keine Sendungs-ID und kein Druckauftrag'],

  // Orders
  cancelled: ['cancelled: {reason}', 'storniert: {reason}'],
  noPastTime: [
    'must be empty, or a past time such as 2026-12-01T09:30:00',
    'muss leer sein oder einen vergangenen Zeitpunkt wie 2026-12-01T09:30:00 nennen',
  ],

  // The carrier's records and scans
  theLog: ['the log', 'die Datei des Zustellers'],
  anX: ['an X', 'ein X'],
  sixDigits: ['six digits', 'sechs Ziffern'],
  digits: ['digits', 'Ziffern'],
  fourDigits: ['four digits', 'vier Ziffern'],
  otherWidths: [
    'it would be sound if its widths count {unit}, but proofs.widthsIn is {setting}',
    'der Datensatz wäre in Ordnung, wenn die Feldbreiten {unit} zählten; proofs.widthsIn ist aber „{setting}“',
  ],
  ambiguousRecord: ['is ambiguous without its last blanks', 'ist ohne die Leerzeichen am Ende mehrdeutig'],
  noBatch: ['has no Batch of 8 letters or digits', 'hat im Feld Batch keine 8 Buchstaben oder Ziffern'],
  noImage: ['has no Image of 8 digits', 'hat im Feld Image keine 8 Ziffern'],
  wrongForm: [
    'has neither blanks nor {form} in {field}, so its fields may have shifted',
    'hat weder Leerzeichen noch {form} im Feld {field}; die Felder sind möglicherweise verrutscht',
  ],
  notLeftAligned: [
    'is short, and {field} is not left-aligned, so its fields may have shifted',
    'ist zu kurz, und das Feld {field} ist nicht linksbündig; die Felder sind möglicherweise verrutscht',
  ],
  notTiff: ['is not a TIFF', 'ist kein TIFF'],
  notGroup4: [
    'is not CCITT Group 4 on page {page}',
    'ist auf Seite {page} nicht nach CCITT Gruppe 4 komprimiert',
  ],
  tiffPageCutOff: ['is cut off on page {page}', 'bricht auf Seite {page} ab'],
  tiffTooLong: ['has more than {most} pages', 'hat mehr als {most} Seiten'],
  tiffCutOff: ['is cut off', 'ist abgeschnitten'],
  scanWithoutRecord: ['has no record that can be read', 'hat keinen lesbaren Datensatz'],
  scanMissing: ['{number}.tif is not in the archive', '{number}.tif ist nicht im Archiv enthalten'],
  proofHeld: [
    '{id} is held, since {doubt}; "poststelle show" says how to settle it',
    '{id} ist angehalten: {doubt}; „poststelle show“ nennt die Abhilfe',
  ],

  // The BfJ's lists
  unknownPzuPackage: ['answers no PZU package of ours', 'bezieht sich auf keines unserer PZU-Pakete'],
  noLetterWithProof: [
    'is no letter of {procedure} with a PZU',
    'ist kein Brief des Verfahrens {procedure} mit PZU',
  ],
  otherFileNumber: ['is not that of {letter}', 'ist nicht das des Briefs {letter}'],
});
