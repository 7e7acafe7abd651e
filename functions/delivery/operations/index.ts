import type { Item } from '../../shared/ledger/items.js';
import { localized } from '../../shared/localized-text.js';
import { notices } from '../../shared/notices/notice.js';
import {
  commonEvidenceFiles,
  type EvidenceFile,
  messagesAbout,
  storedEvidence,
} from '../../shared/operations/evidence-files.js';
import type { ExchangeOperations } from '../../shared/operations/exchange-operations.js';
import type { Services } from '../../shared/work/services.js';
import { callbacks, deliveries, proofs } from '../model.js';
import { cancel, retry } from '../steps/orders.js';
import { recoverDeliveries } from '../steps/recover.js';
import { containerKey, keyIn } from '../steps/stored-request.js';
import { deliveryExplained } from './explain.js';
import { proofActions, waitingActions } from './proof-actions.js';
import { terms } from './terms.js';

import '../phrases/index.js';

const PLANS = {
  delivery: {
    retry: localized(
      'Goes on with a fresh count of attempts. A container that is sealed is handed over unchanged, under the same MZSDeliveryID.',
      'Fährt mit neuen Versuchen fort. Ein versiegelter Container wird unverändert übergeben, unter derselben MZSDeliveryID.',
    ),
    discard: localized(
      'Gives it up. The application is told of the error, and the documents are deleted. Ask the delivery server first: if only its answer was lost, it has the container.',
      'Gibt sie auf. Die Anwendung erfährt vom Fehler, und die Dokumente werden gelöscht. Fragen Sie zuerst den Zustelldienst: Ging nur seine Antwort verloren, hat er den Container.',
    ),
  },
  callback: {
    retry: localized(
      'Sends the same notification to the application again.',
      'Sendet der Anwendung dieselbe Rückmeldung erneut.',
    ),
    discard: localized(
      'Gives it up. The application is not told.',
      'Gibt sie auf. Die Anwendung erfährt nichts.',
    ),
  },
};

export const deliveryOperations: ExchangeOperations = {
  ...deliveryExplained,
  terms,
  recovery: { folders: ['requests', 'records', 'callbacks', 'proofs'], recover: recoverDeliveries },

  actions(services, item) {
    if (item.kind === proofs.name) return proofActions(services, proofs.parse(item));
    if (item.list !== 'stalled')
      return item.kind === deliveries.name ? waitingActions(services, deliveries.parse(item)) : [];
    const plans = item.kind === deliveries.name ? PLANS.delivery : PLANS.callback;
    return [
      { verb: 'retry', plan: plans.retry, run: (reason) => retry(services, item, reason) },
      { verb: 'discard', plan: plans.discard, run: (reason) => cancel(services, item, reason) },
    ];
  },

  evidenceFiles: deliveryEvidenceFiles,
};

async function deliveryEvidenceFiles(services: Services, item: Item): Promise<EvidenceFile[]> {
  if (item.kind === callbacks.name) {
    const about = localized('The notification to the application', 'Die Rückmeldung an die Anwendung');
    return [
      await storedEvidence(services, callbacks.parse(item).data.key, {
        way: 'out',
        name: `${item.id}.xml`,
        about,
      }),
    ];
  }
  if (item.kind === proofs.name) {
    const { key, sha256 } = proofs.parse(item).data;
    const about =
      item.state === 'believed'
        ? localized("The delivery server's message", 'Die Meldung des Zustelldienstes')
        : localized(
            'A message in doubt, which has decided nothing',
            'Eine zweifelhafte Meldung, die nichts entschieden hat',
          );
    return [
      await storedEvidence(services, key, {
        way: 'in',
        name: `${item.id}.xml`,
        about,
        hash: `SHA-256 ${sha256}`,
      }),
    ];
  }
  if (item.kind !== deliveries.name) return commonEvidenceFiles(services, item);

  const one = deliveries.parse(item);
  const folder = keyIn(one, '');
  const container = localized('The container for the delivery server', 'Der Container für den Zustelldienst');
  const part = localized('A part of the request', 'Ein Teil des Auftrags');
  const files = (await services.privateBucket.list(folder)).map(({ key }): EvidenceFile => {
    const file = { name: key.slice(folder.length), read: () => services.privateBucket.read(key) };
    return key === containerKey(one)
      ? { ...file, way: 'out', about: container }
      : { ...file, way: 'in', about: part };
  });
  const gone: EvidenceFile = {
    way: 'in',
    name: 'request',
    about: localized(
      'The request. The hashes of its documents and its container are on the timeline, at "sealed"',
      'Der Auftrag. Die Hashwerte der Dokumente und des Containers stehen im Verlauf, bei „versiegelt“',
    ),
    hash: `SHA-256 ${one.data.digest}`,
  };
  const sent = await messagesAbout(services, item.id, [proofs.name, notices.name, callbacks.name]);
  const messages = await Promise.all(sent.map((each) => deliveryEvidenceFiles(services, each)));
  return [...(files.length > 0 ? files : [gone]), ...messages.flat()];
}
