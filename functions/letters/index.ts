import { series } from '../shared/batches/series.js';
import { drops } from '../shared/drops/drop.js';
import type { Exchange } from '../shared/exchange.js';
import { localized } from '../shared/localized-text.js';
import { orders } from '../shared/orders/order.js';
import { lettersMismatches } from './config/consistency.js';
import { lettersSftpFolders } from './config/folders.js';
import { lettersSchema } from './config/schema.js';
import {
  answers,
  BATCH_KINDS,
  counters,
  IRREVERSIBLE,
  jobs,
  letters as letterKind,
  packages,
  postings,
  proofs,
  recalls,
  tallies,
} from './model.js';
import { lettersInboxes, lettersSmokeInbox, proceduresOf } from './rules/inboxes.js';
import type { LettersServices } from './steps/services.js';

export const letters: Exchange<LettersServices> = {
  name: 'letters',
  description: 'the exchange with the Bundesamt für Justiz',
  configSchema: lettersSchema.describe('The exchange with the Bundesamt für Justiz.'),
  configMismatches: lettersMismatches,
  kinds: [letterKind, packages, proofs, recalls, postings, ...BATCH_KINDS, series, counters, tallies],
  mainKind: letterKind.name,
  irreversibleActions: Object.values(IRREVERSIBLE),
  routes: {
    intake: { [drops.name]: async () => (await import('./steps/take-drop.js')).takeDrop },
    produce: {
      [packages.name]: async () => (await import('./steps/production/advance-package.js')).advancePackage,
      [jobs.name]: async () => (await import('./steps/production/print-job.js')).printJob,
    },
    answer: {
      [answers.name]: async () => (await import('./steps/answer.js')).finishAnswer,
      [series.name]: async () => (await import('./steps/answer.js')).runDueSeries,
      [letterKind.name]: async () => (await import('./steps/returns/lost-list.js')).markLost,
    },
    order: { [orders.name]: async () => (await import('./steps/orders/carry-out.js')).carryOutOrder },
  },
  workLists: {
    unmatched: localized('Unmatched proofs of service', 'Nicht zugeordnete PZUs'),
    held: localized('Held packages, letters and proofs', 'Angehaltene Pakete, Briefe und PZUs'),
  },
  personalData: async () => (await import('./steps/personal-data.js')).lettersPersonalData,
  inboxes: lettersInboxes,
  smokeInbox: lettersSmokeInbox,
  partners: proceduresOf,
  sftpFolders: ({ letters }) => (letters ? lettersSftpFolders(letters) : []),
  // Jira is the only server outside of AWS that this exchange talks to.
  vpc: ({ jira, vpc }) => jira && vpc,
  opensTickets: true,
};
