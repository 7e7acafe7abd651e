// The sentences on whether and when a document was served, for `show`, the console, the evidence and `delivery verify`.
import { type LocalizedText, localized } from '../../shared/localized-text.js';
import { dayText } from '../../shared/operations/explanation.js';
import type { DayOfService, Outcome, SignatureState } from '../model.js';

const OUTCOMES: Record<Outcome, LocalizedText> = {
  pending: localized('It is on its way.', 'Das Dokument ist unterwegs.'),
  received: localized('It has reached the recipient.', 'Das Dokument hat den Empfänger erreicht.'),
  unclaimed: localized(
    'It was held ready, and never collected.',
    'Das Dokument wurde bereitgehalten, aber nicht behoben.',
  ),
  undeliverable: localized(
    'It could not be delivered, and is not served.',
    'Das Dokument war unzustellbar und gilt nicht als zugestellt.',
  ),
  failed: localized(
    'The service has not taken it, or has failed.',
    'Der Dienst hat das Dokument nicht übernommen oder ist gescheitert.',
  ),
};

export const SIGNATURES: Record<SignatureState, LocalizedText> = {
  valid: localized("The proof's signature is valid.", 'Die Signatur des Nachweises ist gültig.'),
  unchecked: localized(
    'The proof is unchecked: no certificate is trusted for it.',
    'Der Nachweis ist ungeprüft: Für ihn ist kein vertrauenswürdiges Zertifikat hinterlegt.',
  ),
  none: localized('The message is not signed.', 'Die Meldung ist nicht signiert.'),
  invalid: localized(
    'The signature is broken, or does not cover the whole message.',
    'Die Signatur ist ungültig oder deckt nicht die ganze Meldung.',
  ),
  untrusted: localized(
    "The signer's certificate is not trusted, or not valid.",
    'Das Zertifikat des Signators ist nicht vertrauenswürdig oder nicht gültig.',
  ),
};

function dayLine(outcome: Outcome, { servedOn, basis }: Partial<DayOfService>): LocalizedText | undefined {
  if (outcome !== 'received' && outcome !== 'unclaimed') return undefined;
  if (!servedOn)
    return localized(
      'The message gives no day of service; for paper, read it off the return receipt.',
      'Die Meldung nennt keinen Tag der Zustellung; bei Papier steht er auf dem Rückschein.',
    );
  const day = dayText(servedOn);
  return basis === 'fact'
    ? localized(
        `Served on ${day.en}. That is a fact: it was picked up or handed out then.`,
        `Zugestellt am ${day.de}. Das steht fest: An diesem Tag wurde es abgeholt oder ausgefolgt.`,
      )
    : localized(
        `It counts as served on ${day.en}. That is a presumption of the Zustellgesetz, which the recipient can rebut.`,
        `Es gilt als am ${day.de} zugestellt. Das ist eine Vermutung des Zustellgesetzes, die der Empfänger widerlegen kann.`,
      );
}

export function serviceText(
  service: { outcome: Outcome; signature: SignatureState } & Partial<DayOfService>,
): LocalizedText[] {
  return [
    OUTCOMES[service.outcome],
    dayLine(service.outcome, service) ?? [],
    SIGNATURES[service.signature],
  ].flat();
}
