import { definePhrases } from '../../shared/phrases/phrase.js';

/** The subjects and texts of mails and tickets, which are worded in `mail.language`. */
export const MAILS = definePhrases('directory.mail', {
  // Runs
  warning: ['warning', 'Warnung'],
  error: ['error', 'Fehler'],
  severe: ['severe', 'schwerwiegender Fehler'],
  log: ['Log: {key}\n', 'Protokoll: {key}\n'],
  runSubject: ['{process}{file}: {level}', '{process}{file}: {level}'],
  run: [
    '{at:date}, {process}{file}\nHighest level: {level}\n{summary}\n\n{log}Further runs with this trouble today are only in the overview log.\n',
    '{at:date}, {process}{file}\nHöchste Stufe: {level}\n{summary}\n\n{log}Weitere Läufe mit dieser Störung stehen heute nur im Übersichtsprotokoll.\n',
  ],
  freeSpace: ['{size:byte|bytes} are free', 'Frei sind {size:Byte|Bytes}'],
  unlimitedSpace: ['The space is not limited', 'Der Speicherplatz ist nicht begrenzt'],
  auditSubject: [
    '{count:log|logs} of {folder} may be deleted',
    'Zum Löschen freigegeben: {count:Protokoll|Protokolle} von {folder}',
  ],
  audit: [
    'In {bucket}/{prefix}, {count:log|logs} with {used} have been kept for more than {days} days. {free}.\n',
    'In {bucket}/{prefix} ist die Aufbewahrungsfrist von {days} Tagen für {count:Protokoll|Protokolle} mit {used} abgelaufen. {free}.\n',
  ],
  silentSubject: ['The domain {domain} has fallen silent', 'Die Domäne {domain} sendet nichts mehr'],
  silent: [
    'Its last file came at {at:date}, more than {hours} hours ago. Ask whether its export still runs.\n',
    'Ihre letzte Datei kam am {at:date}, vor mehr als {hours} Stunden. Fragen Sie nach, ob ihr Export noch läuft.\n',
  ],
  ofDomain: ['the domain {name}', 'der Domäne {name}'],
  ofExport: ['the export {name}', 'des Exports {name}'],
  ofSubscription: ['the subscription {name}', 'des Abonnements {name}'],
  end: ['{at:date}  {attribute} of {dn}\n', '{at:date}  {attribute} von {dn}\n'],
  staleListSubject: [
    'A CRL of {owner} is near or past its nextUpdate',
    'Eine Sperrliste {owner} läuft bald ab oder ist abgelaufen (nextUpdate)',
  ],
  staleLists: [
    '{lines}\nAfter that time, no certificate of the CA can be checked. Ask its operator for a new CRL.\n',
    '{lines}\nNach diesem Zeitpunkt lässt sich kein Zertifikat der CA mehr prüfen. Bitten Sie ihren Betreiber um eine neue Sperrliste.\n',
  ],
  endingCertificateSubject: [
    'A CA certificate of {owner} is near or past its end',
    'Ein CA-Zertifikat {owner} läuft bald ab oder ist abgelaufen',
  ],
  endingCertificates: [
    '{lines}\nAfter that time, no certificate of the CA is valid. Ask its operator to renew it. A CA that has ended for good is to be removed.\n',
    '{lines}\nNach diesem Zeitpunkt ist kein Zertifikat der CA mehr gültig. Bitten Sie ihren Betreiber, es zu erneuern. Eine endgültig eingestellte CA ist zu entfernen.\n',
  ],
  hangsSubject: ['{job} hangs', '{job} hängt'],
  hangs: [
    'A run of {job} began at {at:date}, and has not ended. No other starts meanwhile. Its overview.LOG says how far it has come. End its process, and the next start makes up for it.\n',
    'Ein Lauf von {job} hat am {at:date} begonnen und ist nicht beendet. Solange startet kein weiterer. Wie weit er gekommen ist, steht in seinem overview.LOG. Beenden Sie seinen Prozess; der nächste Start holt alles nach.\n',
  ],
  cutOffSubject: ['{process}: a run has not ended', '{process}: ein Lauf wurde nicht beendet'],
  cutOff: [
    'The run that was due at {at:date} hung until its time was up, or was killed. It is now tried again.\n',
    'Der am {at:date} fällige Lauf hing bis zum Ablauf seiner Zeit oder wurde abgebrochen. Er wird jetzt wiederholt.\n',
  ],
  exportRun: ['export {job}', 'Export {job}'],
  pullRun: ['pull {job}', 'Abruf {job}'],

  // Uploads
  inboxRun: ['check of the inbox {inbox}', 'Prüfung des Eingangsordners {inbox}'],
  uploadRun: ['upload to {target}', 'Einspielen in {target}'],

  // Deletions
  heldSubject: ['Deletions are held: {file}', 'Löschungen angehalten: {file}'],
  held: [
    '{brake}, so none is deleted.\n\nLook at them: poststelle directory release {id} --dry-run{where}\n',
    '{brake}, daher wird keiner gelöscht.\n\nZum Ansehen: poststelle directory release {id} --dry-run{where}\n',
  ],
});
