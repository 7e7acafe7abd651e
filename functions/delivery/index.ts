import { drops } from '../shared/drops/drop.js';
import type { Exchange } from '../shared/exchange.js';
import { localized } from '../shared/localized-text.js';
import { orders } from '../shared/orders/order.js';
import { deliveryMismatches } from './config/consistency.js';
import { deliverySftpFolders } from './config/folders.js';
import { deliverySchema } from './config/schema.js';
import { certificateSecrets } from './config/services.js';
import { callbacks, deliveries, proofs } from './model.js';
import { deliveryInboxes, deliverySmokeInbox } from './rules/settings.js';
import type { DeliveryServices } from './steps/services.js';

export const delivery: Exchange<DeliveryServices> = {
  name: 'delivery',
  description: 'electronic delivery, as MOA-ZS',
  configSchema: deliverySchema.describe("Austria's electronic delivery, MOA-ZS."),
  configMismatches: ({ delivery, production }) => (delivery ? deliveryMismatches(delivery, production) : []),
  kinds: [deliveries, callbacks, proofs],
  mainKind: deliveries.name,
  routes: {
    intake: { [drops.name]: async () => (await import('./steps/take-drop.js')).takeDrop },
    deliver: {
      [deliveries.name]: async () => (await import('./steps/advance.js')).advance,
      [proofs.name]: async () => (await import('./steps/take-message.js')).judgeAgain,
    },
    callback: { [callbacks.name]: async () => (await import('./steps/notify.js')).sendCallback },
    order: { [orders.name]: async () => (await import('./steps/orders.js')).carryOutOrder },
  },
  workLists: {
    stalled: localized('Requests out of attempts', 'Aufträge ohne weitere Versuche'),
    proofs: localized('Proofs in doubt', 'Zweifelhafte Nachweise'),
    unanswered: localized('Deliveries with no final answer', 'Zustellungen ohne abschließende Antwort'),
  },
  personalData: async () => (await import('./steps/personal-data.js')).deliveryPersonalData,
  inboxes: deliveryInboxes,
  smokeInbox: deliverySmokeInbox,
  partners: ({ delivery }) => (delivery ? [...delivery.profiles, ...delivery.servers] : []),
  sftpFolders: ({ delivery }) => (delivery ? deliverySftpFolders(delivery) : []),
  secrets: ({ delivery }) => (delivery ? certificateSecrets(delivery).map((name) => [name, 'pem']) : []),
};
