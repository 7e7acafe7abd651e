import { definePhrases } from '../../shared/phrases/phrase.js';

/** What the timeline says of an Amtssignatur, and why there can be none. */
export const SEAL = definePhrases('delivery.seal', {
  sealedWith: ['sealed with {keyGroup} as {formats}', 'amtssigniert mit {keyGroup} als {formats}'],
  pdfs: ['{level} on {count:PDF|PDFs}', '{level} auf {count:PDF|PDFs}'],
  pageAfterSignature: [
    'the block needed a page of its own, which validators report as a change after the earlier signature',
    'der Signaturblock brauchte eine eigene Seite, was Prüfprogramme als Änderung nach der früheren Signatur melden',
  ],

  // The settings
  noKeyGroup: [
    'the profile {profile} seals its documents, but has no key group',
    'das Profil {profile} amtssigniert seine Dokumente, hat aber keine Schlüsselgruppe',
  ],
  inMoaSs: [
    'the profile {profile} seals its documents, but the key group {keyGroup} is in MOA-SS, which cannot seal PDFs',
    'das Profil {profile} amtssigniert seine Dokumente, aber die Schlüsselgruppe {keyGroup} liegt in MOA-SS, das keine PDFs signieren kann',
  ],
  noAttribute: [
    'it lacks the Verwaltungseigenschaft (extension {oid}), so what it signs is no Amtssignatur',
    'ihm fehlt die Verwaltungseigenschaft (Erweiterung {oid}), daher ergibt es keine Amtssignatur',
  ],
  noBildmarke: [
    'there is none, but § 19 (3) E-GovG wants it shown in each sealed document',
    'es gibt keine, aber § 19 Abs. 3 E-GovG verlangt sie in jedem amtssignierten Dokument',
  ],
  badBildmarke: [
    'the Bildmarke must be a JPEG or a PNG without interlacing, in grey or RGB, of at most 2,000 by 2,000 pixels',
    'die Bildmarke muss ein JPEG oder ein PNG ohne Interlacing sein, in Grau oder RGB, mit höchstens 2.000 mal 2.000 Pixeln',
  ],
  blockTooLong: [
    "the signer's name and the verification page are too long for the block",
    'Unterzeichner und Prüfadresse sind zu lang für den Signaturblock',
  ],

  // The time-stamp authority
  authority: ['the time-stamp authority', 'der Zeitstempeldienst'],
  noTimeStamp: [
    'the time-stamp authority gave no time-stamp: {why}',
    'der Zeitstempeldienst lieferte keinen Zeitstempel: {why}',
  ],

  // A PDF
  payload: [
    'Payload {position} cannot be sealed: {why}',
    'Payload {position} kann nicht amtssigniert werden: {why}',
  ],
  notPdf: ['it does not begin as a PDF does', 'die Datei beginnt nicht wie ein PDF'],
  cutOff: ['the PDF is cut off', 'das PDF ist abgeschnitten'],
  damaged: ['the PDF is damaged; make it anew', 'das PDF ist beschädigt; erzeugen Sie es neu'],
  encrypted: [
    'the PDF is encrypted; save it without a password',
    'das PDF ist verschlüsselt; speichern Sie es ohne Passwort',
  ],
  certified: [
    'the PDF is certified or locked by a signature (DocMDP), which a seal would break',
    'das PDF ist durch eine Signatur zertifiziert oder gesperrt (DocMDP), die ein Siegel brechen würde',
  ],
  dynamicForm: [
    'the PDF is a dynamic XFA form, in which the block would not be shown; print it to a plain PDF',
    'das PDF ist ein dynamisches XFA-Formular, das den Signaturblock nicht zeigen würde; drucken Sie es in ein einfaches PDF',
  ],
  pastLimit: ['the PDF is past the limit of {limit}', 'das PDF überschreitet die Grenze von {limit}'],
  notRendered: [
    'page {page} of the PDF cannot be rendered, so there is no telling where the block has room',
    'Seite {page} des PDF lässt sich nicht darstellen, daher bleibt offen, wo der Signaturblock Platz hat',
  ],
  oddName: [
    "a name in the PDF's page or form is not in UTF-8, and would be changed",
    'ein Name in der Seite oder im Formular des PDF steht nicht in UTF-8 und würde verändert',
  ],
});
