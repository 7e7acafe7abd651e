import type { Item } from '../../shared/ledger/items.js';
import { localized } from '../../shared/localized-text.js';
import { commonEvidenceFiles, storedEvidence } from '../../shared/operations/evidence-files.js';
import type { ExchangeOperations, IrreversibleAction } from '../../shared/operations/exchange-operations.js';
import type { Services } from '../../shared/work/services.js';
import { deletions, RELEASE_DELETIONS, uploads } from '../model.js';
import { logKey } from '../steps/run-log.js';
import { abandon, retryUpload } from '../steps/upload/orders.js';
import { discardDeletions, release } from '../steps/upload/release.js';
import { directoryExplained } from './explain.js';
import { terms } from './terms.js';

import '../phrases/index.js';

export const directoryOperations: ExchangeOperations<Services> = {
  ...directoryExplained,
  terms,

  irreversibleActions: { [RELEASE_DELETIONS]: releaseDeletions },

  actions(services, item) {
    const { id, list } = item;
    if (list === 'deletions') {
      return [
        { verb: 'release', irreversible: RELEASE_DELETIONS, ...releaseDeletions(services, item) },
        {
          verb: 'discard',
          plan: deletions.parse(item).data.exportJob
            ? localized(
                "Sends no deletes. These people are left to central's clean-up.",
                'Sendet keine Löschungen. Diese Personen bleiben der Bereinigung des VDV überlassen.',
              )
            : localized(
                'Deletes nobody. The next full file lists anew those who are still inactive.',
                'Löscht niemanden. Die nächste Volldatei listet neu auf, wer dann noch inaktiv ist.',
              ),
          run: (reason) => discardDeletions(services, id, reason),
        },
      ];
    }
    if (item.kind !== uploads.name || list !== 'failing') return [];
    return [
      {
        verb: 'retry',
        plan: localized(
          'Goes on with this file now, from its checkpoint.',
          'Fährt jetzt mit dieser Datei fort, ab ihrem Zwischenstand.',
        ),
        run: (reason) => retryUpload(services, id, reason),
      },
      {
        verb: 'discard',
        plan: localized(
          'Gives this file up. What it has written stays.',
          'Gibt diese Datei auf. Was sie geschrieben hat, bleibt.',
        ),
        run: (reason) => abandon(services, id, reason),
      },
    ];
  },

  async evidenceFiles(services, item) {
    if (item.kind === deletions.name) {
      const { key, file } = deletions.parse(item).data;
      const about = localized('The list of entries to delete', 'Die Liste der zu löschenden Einträge');
      return [await storedEvidence(services, key, { way: 'out', name: file, about })];
    }
    if (item.kind !== uploads.name) return commonEvidenceFiles(services, item);
    const { key, file, target, sha256 } = uploads.parse(item).data;
    const log = await storedEvidence(services, logKey(target, file), {
      way: 'out',
      name: file.replace(/LDIF$/, 'LOG'),
      about: localized('The log of its upload', 'Das Protokoll des Einspielens'),
    });
    const about = localized('The file that was taken in', 'Die übernommene Datei');
    const ldif = await storedEvidence(services, key, {
      way: 'in',
      name: file,
      about,
      hash: sha256 && `SHA-256 ${sha256}`,
    });
    return log.read ? [ldif, log] : [ldif];
  },
};

function releaseDeletions(services: Services, item: Item): IrreversibleAction {
  const { entries, target, exportJob } = deletions.parse(item).data;
  return {
    plan: exportJob
      ? localized(
          `Has the export ${exportJob} send deletes for the people on this list (${entries}), save those who are back.`,
          `Lässt den Export ${exportJob} Löschungen für die Personen dieser Liste (${entries}) senden, außer für jene, die zurück sind.`,
        )
      : localized(
          `Deletes the entries on this list (${entries}) from ${target}, save those that a file has named since.`,
          `Löscht die Einträge dieser Liste (${entries}) aus ${target}, außer jenen, die seither eine Datei genannt hat.`,
        ),
    run: (reason) => release(services, item.id, reason),
  };
}
