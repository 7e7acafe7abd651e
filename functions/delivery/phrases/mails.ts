import { definePhrases } from '../../shared/phrases/phrase.js';

/** The subjects and texts of mails and tickets, which are worded in `mail.language`. */
export const MAILS = definePhrases('delivery.mail', {
  // To the application
  handedOver: ['handed-over', 'übergeben'],
  confirmed: ['confirmed', 'bestätigt'],
  delivered: ['delivered', 'zugestellt'],
  undelivered: ['undelivered', 'nicht zugestellt'],
  failed: ['failed', 'gescheitert'],
  notificationSubject: ['Delivery {appId}: {topic}', 'Zustellung {appId}: {topic}'],
  notification: [
    '{subject}\nMZSDeliveryID: {id}\n\nThe attachment has the details.\n',
    '{subject}\nMZSDeliveryID: {id}\n\nNäheres steht in der Beilage.\n',
  ],

  // To the operator
  doubtfulSubject: ['A message on {about} is in doubt', 'Eine Meldung zu {about} ist zweifelhaft'],
  doubtful: [
    'A message from {server} is kept, and decides nothing: {why}.\n\nDetails, and what you can do: poststelle show {id}\n',
    'Eine Meldung von {server} wird aufbewahrt, entscheidet aber nichts: {why}.\n\nNäheres, und was Sie tun können: poststelle show {id}\n',
  ],
  overdueSubject: ['{id} has no final answer', '{id} ist ohne abschließende Antwort'],
  overdue: [
    '{server} should have said by {at:date} what has become of this delivery. Ask there.\n\nDetails: poststelle show {id}\n',
    '{server} hätte bis {at:date} mitteilen sollen, was aus dieser Zustellung geworden ist. Fragen Sie dort nach.\n\nNäheres: poststelle show {id}\n',
  ],

  // Outages
  stalledSubject: ['{id} waits for you', '{id} wartet auf Sie'],
  stalled: [
    'The step "{step}" has failed {count:time|times}: {cause}.\nNothing is lost. When the cause is mended: poststelle retry {id} --reason …\n\nDetails: poststelle show {id}\n',
    'Der Schritt „{step}“ ist {count:Mal|Mal} gescheitert: {cause}.\nNichts ist verloren. Sobald die Ursache behoben ist: poststelle retry {id} --reason …\n\nNäheres: poststelle show {id}\n',
  ],
});
