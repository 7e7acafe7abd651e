// How pages and lists speak of deliveries.

import { type LocalizedText, localized } from '../../shared/localized-text.js';
import type { ExchangeOperations } from '../../shared/operations/exchange-operations.js';
import { dayText } from '../../shared/operations/explanation.js';
import { inLanguage } from '../../shared/phrases/phrase.js';
import { localDay } from '../../shared/time.js';
import { type Delivery, deliveries, type Proof, proofs } from '../model.js';
import { doubtText } from '../phrases/events.js';
import { SIGNATURES, serviceText } from './service-text.js';

const STEPS: Record<string, LocalizedText> = {
  accepted: localized('Fetching its documents', 'Abruf der Dokumente'),
  loaded: localized('Signing and encrypting', 'Signatur und Verschlüsselung'),
  sealed: localized('Handing it to the delivery server', 'Übergabe an den Zustelldienst'),
  'handed-over': localized('Looking for the final answer', 'Abfrage der abschließenden Antwort'),
  undelivered: localized('Looking for the final answer', 'Abfrage der abschließenden Antwort'),
  waiting: localized('Telling the application', 'Rückmeldung an die Anwendung'),
};

function answerOn({ state, data }: Delivery, timeZone: string): LocalizedText[] {
  const { recipient, statement, isStalled, server, service, isPaper, isOverdue } = data;
  const [day, step] = [statement && dayText(localDay(new Date(statement.at), timeZone)), STEPS[state]];
  return [
    recipient && localized(`To ${recipient}.`, `An ${recipient}.`),
    day && localized(`Handed to ${server} on ${day.en}.`, `Am ${day.de} an ${server} übergeben.`),
    isPaper &&
      localized(
        'The recipient cannot be reached electronically, and gets paper.',
        'Der Empfänger ist elektronisch nicht erreichbar und bekommt Papier.',
      ),
    service && serviceText(service),
    // Deliveries of format 1 have their state, and no more.
    !service && ['delivered', 'undelivered'].includes(state) && SIGNATURES.unchecked,
    isOverdue &&
      localized(
        `The final answer is overdue: ask ${server}.`,
        `Die abschließende Antwort ist überfällig: Fragen Sie bei ${server} nach.`,
      ),
    isStalled &&
      step &&
      localized(
        `This step keeps failing, and waits for you: ${step.en}.`,
        `Dieser Schritt ist wiederholt gescheitert und wartet auf Sie: ${step.de}.`,
      ),
  ].flatMap((sentence) => sentence || []);
}

function answerOnProof({ state, data }: Proof, timeZone: string): LocalizedText[] {
  const [en, de] = (['en', 'de'] as const).map((language) =>
    inLanguage(doubtText(data), { language, timeZone }),
  );
  const verdict =
    state === 'believed'
      ? localized(`${data.server} says:`, `${data.server} meldet:`)
      : localized(
          `This message decides nothing: ${en}. It claims:`,
          `Diese Meldung entscheidet nichts: ${de}. Sie behauptet:`,
        );
  return [verdict, serviceText(data)[0] ?? [], SIGNATURES[data.signature]].flat();
}

export const deliveryExplained: ExchangeOperations = {
  async explain({ config }, item) {
    if (item.kind === proofs.name) return { answer: answerOnProof(proofs.parse(item), config.timeZone) };
    if (item.kind !== deliveries.name) return undefined;
    const delivery = deliveries.parse(item);
    return { answer: answerOn(delivery, config.timeZone), json: { service: delivery.data.service } };
  },
  shownState(item) {
    if (item.list === 'stalled') return 'out-of-attempts';
    const isUnclaimed =
      item.kind === deliveries.name && deliveries.parse(item).data.service?.outcome === 'unclaimed';
    return isUnclaimed ? 'unclaimed' : undefined;
  },
  hiddenFields: () => ['waitsFor'],
  nextStep: ({ state, kind }) => (kind === deliveries.name || kind === 'callback' ? STEPS[state] : undefined),
  deadline: (_, { list }) => (list === 'stalled' || list === 'unanswered' ? 'missed' : undefined),
};
