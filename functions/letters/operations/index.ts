import { membersOf } from '../../shared/batches/batch.js';
import type { Item } from '../../shared/ledger/items.js';
import { localized } from '../../shared/localized-text.js';
import type { Action, ExchangeOperations } from '../../shared/operations/exchange-operations.js';
import type { OperatorServices } from '../../shared/orders/give.js';
import { inEnglish, inLanguage } from '../../shared/phrases/phrase.js';
import { reportedTime } from '../../shared/time.js';
import type { Services } from '../../shared/work/services.js';
import {
  BATCH_KINDS,
  IRREVERSIBLE,
  jobs,
  letterIdsOf,
  letters as letterKind,
  type Proof,
  packages,
  proofs,
} from '../model.js';
import { servedOn } from '../rules/day-of-service.js';
import { holdText } from '../rules/holds.js';
import { releaseLetter, releasePackage, setProofAside } from '../steps/operator/held.js';
import { recoverLetters } from '../steps/operator/recover.js';
import { settleDay } from '../steps/operator/settle-day.js';
import { cancelLetter } from '../steps/orders/cancel.js';
import { lettersExplained } from './explain.js';
import { cancelPackage, forceAssignment } from './irreversible.js';
import { terms } from './terms.js';

import '../phrases/index.js';

export const lettersOperations: ExchangeOperations = {
  ...lettersExplained,
  terms,
  recovery: { folders: ['packages', 'batches', 'scans'], recover: recoverLetters },
  irreversibleActions: {
    [IRREVERSIBLE.forceAssignment]: forceAssignment,
    [IRREVERSIBLE.cancelPackage]: cancelPackage,
  },

  actions(services, item) {
    if (!item.list) return [];
    if (item.kind === packages.name) return onHeldPackage(services, item);
    if (item.kind !== proofs.name) return onWaitingLetter(services, item);
    if (item.list === 'held') return onHeldProof(services, proofs.parse(item));
    const plan = localized(
      'Takes it off the list. The BfJ still gets it as unmatched, and it can be assigned while its scan is kept.',
      'Nimmt sie von der Liste. Das BfJ erhält sie weiterhin als nicht zuzuordnen, und solange der Scan aufbewahrt wird, lässt sie sich zuordnen.',
    );
    return [{ verb: 'discard', plan, run: (reason) => setProofAside(services, item.id, reason) }];
  },

  advice: ({ id, kind, list }) =>
    kind === proofs.name && list === 'held'
      ? [`poststelle letters correct-day ${id} DAY --reason …: Gives it the day that its scan shows.`]
      : [],

  whyNot: (verb, { kind }) =>
    verb === 'retry' && [letterKind.name, jobs.name, packages.name].includes(kind)
      ? 'Only "letters reprint" prints again.'
      : undefined,

  // Imported on first use, since it needs the PDF library, which would slow each `find` and `show`.
  evidenceFiles: async (services, item) =>
    (await import('./evidence-files.js')).lettersEvidenceFiles(services, item),

  async members(services, item) {
    if (item.kind === packages.name) return letterIdsOf(packages.parse(item));
    const batches = BATCH_KINDS.find(({ name }) => name === item.kind);
    return batches ? membersOf(services, batches.parse(item)) : [];
  },
};

function onHeldPackage(services: OperatorServices, item: Item): Action[] {
  return [
    {
      verb: 'release',
      plan: localized(
        'Prints those of its letters whose Dok-ID we do not have, and leaves out the rest, even if changed. One that was cancelled is held. It gets a new ID, and its status message a name that the BfJ did not send.',
        'Druckt die Briefe, deren Dok-ID wir noch nicht haben, und lässt die übrigen aus, auch geänderte. Ein stornierter wird angehalten. Es erhält eine neue ID, und seine Statusmeldung einen Namen, den das BfJ nicht gesendet hat.',
      ),
      run: (reason) => releasePackage(services, item.id, reason),
    },
    { verb: 'discard', irreversible: IRREVERSIBLE.cancelPackage, ...cancelPackage(services, item) },
  ];
}

function onHeldProof(services: Services, { id, data }: Proof): Action[] {
  const day = servedOn(data.scan);
  if (!day) return [];
  const plan = localized(
    `Confirms ${day} as its day of service. It goes to the BfJ with the next PZU package.`,
    `Bestätigt ${reportedTime(day, 'UTC', 'de')} als Tag der Zustellung. Sie geht mit dem nächsten PZU-Paket an das BfJ.`,
  );
  return [{ verb: 'release', plan, run: (reason) => settleDay(services, id, reason) }];
}

function onWaitingLetter(services: OperatorServices, item: Item): Action[] {
  const { id, state, data } = letterKind.parse(item);
  const discard: Action = {
    verb: 'discard',
    plan: localized(
      'Cancels it. This is reported as the procedure has it for cancellations.',
      'Storniert ihn. Gemeldet wird das so, wie es das Verfahren für Stornos vorsieht.',
    ),
    run: (reason) => cancelLetter(services, id, reason),
  };
  if (state !== 'held') {
    const more = localized(
      " Its copy goes on the print shop's pull list. A new copy from the BfJ would be held.",
      ' Die Druckerei erhält ihn auf einer Rückrufliste. Eine neue Ausfertigung des BfJ würde angehalten.',
    );
    return [{ ...discard, plan: localized(discard.plan.en + more.en, discard.plan.de + more.de) }];
  }
  const why = data.hold ? holdText(data.hold) : '';
  const plan = localized(
    `Prints and sends it in a job of its own, although its ${inEnglish(why)}.`,
    `Druckt und versendet ihn in einem eigenen Auftrag, trotz des Befunds „${inLanguage(why, { language: 'de', timeZone: services.config.timeZone })}“.`,
  );
  return [{ verb: 'release', plan, run: (reason) => releaseLetter(services, id, reason) }, discard];
}
