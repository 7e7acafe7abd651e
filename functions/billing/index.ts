import { drops } from '../shared/drops/drop.js';
import type { Exchange } from '../shared/exchange.js';
import { localized } from '../shared/localized-text.js';
import { billingMismatches } from './config/consistency.js';
import { billingSftpFolders } from './config/folders.js';
import { billingSchema } from './config/schema.js';
import { accounts, transactions } from './model.js';
import { billingInboxes, billingSmokeInbox } from './rules/settings.js';
import type { BillingServices } from './steps/services.js';

export const billing: Exchange<BillingServices> = {
  name: 'billing',
  description: "bills for partners to pick up, as Vienna's eC-Server",
  configSchema: billingSchema.describe("Bills that partners pick up, as from Vienna's eC-Server."),
  configMismatches: ({ billing, production }) => (billing ? billingMismatches(billing, production) : []),
  kinds: [transactions, accounts],
  mainKind: transactions.name,
  routes: {
    issue: {
      [drops.name]: async () => (await import('./steps/take-drop.js')).takeDrop,
      [transactions.name]: async () => (await import('./steps/follow-up.js')).followUp,
    },
  },
  workLists: { refused: localized('Refused bills', 'Abgelehnte Vorschreibungen') },
  personalData: async () => (await import('./steps/personal-data.js')).billingPersonalData,
  inboxes: billingInboxes,
  smokeInbox: billingSmokeInbox,
  // These are the suppliers. Those who pick bills up are accounts in the ledger, which the config does not know.
  partners: ({ billing }) => billing?.types ?? [],
  sftpFolders: ({ billing }) => (billing ? billingSftpFolders(billing) : []),
};
