import { definePhrases } from '../../shared/phrases/phrase.js';

/** What timelines say, and why an item waits. */
export const EVENTS = definePhrases('directory.event', {
  // Runs
  counts: [
    '{entries:record|records}, {updated} changed the directory, {activeOnly} only marked active',
    '{entries:Datensatz|Datensätze}, davon {updated} mit Änderung im Verzeichnis und {activeOnly} nur als aktiv markiert',
  ],
  faults: [
    '{warnings:warning|warnings}, {errors:error|errors}',
    '{warnings:Warnung|Warnungen}, {errors:Fehler|Fehler}',
  ],
  severe: ['severe: {cause}', 'schwerwiegend: {cause}'],
  delayed: [
    'the start was delayed by more than an hour',
    'der Start hat sich um mehr als eine Stunde verzögert',
  ],
  fullOverdue: [
    'the full update is more than 24 hours overdue',
    'der Vollabgleich ist seit mehr als 24 Stunden überfällig',
  ],
  verySlow: [
    'the run took more than 80% of its interval of {minutes} minutes',
    'der Lauf hat mehr als 80 % seines Intervalls von {minutes} Minuten gebraucht',
  ],
  slow: [
    'the run took more than half of its interval of {minutes} minutes',
    'der Lauf hat mehr als die Hälfte seines Intervalls von {minutes} Minuten gebraucht',
  ],
  firstFullWaits: [
    'the first full update waits until {at:date}',
    'der erste Vollabgleich wartet bis {at:date}',
  ],
  aborted: ['{scope}: aborted, and nothing counts as sent', '{scope}: abgebrochen, nichts gilt als gesendet'],
  sent: ['{count:record|records} sent in {file}', '{count:Datensatz|Datensätze} in {file} gesendet'],
  nothingToSend: ['{scope}: nothing to send', '{scope}: nichts zu senden'],
  timeEntryUnwritable: [
    'timeEntry cannot be written: {cause}',
    'timeEntry lässt sich nicht schreiben: {cause}',
  ],
  timeEntryWithoutTime: ['timeEntry has no time in {attribute}', 'timeEntry hat in {attribute} keine Zeit'],
  noCurrentTime: [
    'the server does not tell its currentTime, so the export needs a timeEntry',
    'der Server nennt keine currentTime, daher braucht der Export einen timeEntry',
  ],
  passedOver: ['a server was passed over: {cause}', 'ein Server wurde übergangen: {cause}'],
  nobodyFound: [
    'the search has found no entry below {bases} with the filter {filter}; mend that, and order a full run',
    'die Suche hat unter {bases} mit dem Filter {filter} keinen Eintrag gefunden; bitte berichtigen und einen Vollabgleich anstoßen',
  ],
  noSuchGroup: [
    'no file in the exchange service matches {patterns}; on offer: {offered}',
    'keine Datei des Austauschdienstes passt zu {patterns}; im Angebot: {offered}',
  ],
  nothing: ['nothing', 'nichts'],
  clockWentBack: [
    "the directory server's clock has gone back",
    'die Uhr des Verzeichnisservers wurde zurückgestellt',
  ],
  noneOfType: [
    'entries were found, but none of the type {type}; check "classes"',
    'es wurden Einträge gefunden, aber keine vom Typ {type}; bitte „classes“ prüfen',
  ],
  conversionGivenUp: ['the conversion was given up', 'die Umwandlung wurde abgebrochen'],
  hookLeftNoLdif: [
    'the hook left no LDIF: line {line}: {cause}',
    'der Hook hat kein LDIF geliefert: Zeile {line}: {cause}',
  ],
  fetched: ['{count:file|files} fetched', '{count:Datei|Dateien} abgerufen'],
  keptAs: ['{finding}; it is kept as {key}', '{finding}; die Datei wird als {key} aufbewahrt'],

  // Uploads
  recordsFrom: ['{count:record|records}, from {drop}', '{count:Datensatz|Datensätze}, aus {drop}'],
  smokeTest: [
    '{detail}; as a smoke test, it is neither applied nor offered',
    '{detail}; als Funktionstest weder eingespielt noch angeboten',
  ],
  waitingAlready: ['it is waiting already', 'die Datei wartet bereits'],
  refusedAndKept: ['{place}: refused, and kept', '{place}: abgelehnt und aufbewahrt'],
  late: [
    'the file reached the directory more than {hours} h after it was made',
    'die Datei hat das Verzeichnis mehr als {hours:number} h nach ihrer Erzeugung erreicht',
  ],
  waits: [
    'it waits, and is tried again every minute',
    'die Datei wartet und wird jede Minute erneut versucht',
  ],
  theDirectory: ['the directory', 'Verzeichnis'],
  thePublicDirectory: ['the public directory', 'öffentlichen Verzeichnis'],
  rootMissing: [
    '{which} has no {root}, which must be made by hand',
    'im {which} fehlt {root}; der Knoten ist von Hand anzulegen',
  ],

  // Deletions
  cleanUpFailed: ['the clean-up failed: {cause}', 'die Bereinigung ist gescheitert: {cause}'],
  shareTooHigh: [
    "{count} of the group's {total} entries are more than {percent}%",
    '{count:number} von {total:number} Einträgen der Gruppe sind mehr als {percent:number} %',
  ],
  tooMany: ['{count} entries are more than {most}', '{count:number} Einträge sind mehr als {most:number}'],
  leaversHeld: [
    '{count:leaver|leavers} not deleted, and held in {id}',
    '{count:ausgeschiedene Person|ausgeschiedene Personen} nicht gelöscht, sondern angehalten in {id}',
  ],
  noBrake: ['no brake applies', 'keine Bremse greift'],
  superseded: ['by the search for {file}', 'durch die Suche für {file}'],
  checkedAgain: ['each entry is checked again', 'jeder Eintrag wird erneut geprüft'],
});
