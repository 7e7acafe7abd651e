import { definePhrases } from '../../shared/phrases/phrase.js';

/** Why something was not done. */
export const REFUSALS = definePhrases('directory.refusal', {
  // Runs
  runningAlready: ['{id} is running already', '{id} läuft bereits'],

  // Uploads
  beingTried: ['{id} is being tried at this moment', '{id} wird gerade bearbeitet'],
  notPutOff: ['{id} is not put off', '{id} ist nicht wegen einer Störung verschoben'],

  // Removals
  notNamedByCn: [
    'the DN of a CA or CDP begins with "cn="',
    'der DN einer CA oder eines CDP beginnt mit „cn=“',
  ],
  outsideRoots: [
    'the DN lies below none of the roots: {roots}',
    'der DN liegt unter keiner der Wurzeln: {roots}',
  ],

  // Servers and hooks that cannot be used
  hookUnstartable: ['the hook cannot be started: {cause}', 'der Hook lässt sich nicht starten: {cause}'],
  hookTooSlow: [
    'the hook {program} did not end within {seconds} s',
    'der Hook {program} wurde nicht binnen {seconds:number} s fertig',
  ],
  exitCode: ['exit code {code}', 'Exit-Code {code}'],
  hookFailed: ['the hook {program} ended with {ending}', 'der Hook {program} endete mit {ending}'],
  noAnswer: ['no answer within 10 s', 'keine Antwort binnen 10 s'],
  connectionLost: ['the connection was lost', 'die Verbindung ist abgebrochen'],
  result: ['{name} (result {code})', '{name} (Ergebnis {code})'],
  searchIncomplete: ['the search at {url} is not whole', 'die Suche bei {url} ist unvollständig'],
  valuesIncomplete: [
    'the server gave only a part of the values of {attribute}',
    'der Server hat nur einen Teil der Werte von {attribute} geliefert',
  ],
});
