import { localized } from '../../shared/localized-text.js';
import type { Action } from '../../shared/operations/exchange-operations.js';
import type { Services } from '../../shared/work/services.js';
import type { Delivery, Proof } from '../model.js';
import { askNow, decideOnProof, stopWaiting } from '../steps/decisions.js';

export function proofActions(services: Services, { id, state, data }: Proof): Action[] {
  if (state !== 'doubtful') return [];
  const discard: Action = {
    verb: 'discard',
    plan: localized(
      'Takes it off the list. It decides nothing, and is kept for the retention.',
      'Nimmt sie von der Liste. Sie entscheidet nichts und wird für die Aufbewahrungsfrist behalten.',
    ),
    run: (reason) => decideOnProof(services, id, 'discarded', reason),
  };
  // A message that says nothing has nothing that could be believed.
  if (!['invalid', 'untrusted', 'unsigned', 'contradiction', 'of-another'].includes(data.doubt ?? ''))
    return [discard];
  return [
    {
      verb: 'retry',
      plan: localized(
        'Checks its signature again, with the trust that is deployed now.',
        'Prüft ihre Signatur erneut, mit den jetzt hinterlegten Zertifikaten.',
      ),
      run: (reason) => decideOnProof(services, id, 'retried', reason),
    },
    {
      verb: 'release',
      plan: localized(
        'Believes it in spite of the doubt, and tells the application. Have the delivery server confirm it first.',
        'Erkennt sie trotz des Zweifels an und verständigt die Anwendung. Lassen Sie sie zuvor vom Zustelldienst bestätigen.',
      ),
      run: (reason) => decideOnProof(services, id, 'released', reason),
    },
    discard,
  ];
}

/** For a delivery that was handed over, and waits for its final answer. */
export function waitingActions(services: Services, { id, data }: Delivery): Action[] {
  if (!data.answerBy) return [];
  const atProvider: Action[] = [
    {
      verb: 'retry',
      plan: localized(
        'Asks the provider for its status now. Nothing is sent again.',
        'Fragt jetzt beim Dienstleister nach dem Stand. Nichts wird erneut gesendet.',
      ),
      run: (reason) => askNow(services, id, reason),
    },
    {
      verb: 'discard',
      plan: localized(
        'Asks the provider to stop it. If that agrees, the application is told of the error. If not, it goes on, and the timeline says so.',
        'Bittet den Dienstleister, sie anzuhalten. Stimmt er zu, erfährt die Anwendung vom Fehler. Sonst läuft sie weiter, und der Verlauf sagt das.',
      ),
      run: (reason) => askNow(services, id, reason, true),
    },
  ];
  const stop: Action = {
    verb: 'release',
    plan: localized(
      'Stops waiting for its final answer. One that is still sent counts.',
      'Wartet nicht länger auf die abschließende Antwort. Kommt noch eine, so gilt sie.',
    ),
    run: (reason) => stopWaiting(services, id, reason),
  };
  return [...(data.protocol === 'dual' ? atProvider : []), ...(data.isOverdue ? [stop] : [])];
}
