import { drops } from '../shared/drops/drop.js';
import type { Exchange } from '../shared/exchange.js';
import { localized } from '../shared/localized-text.js';
import { directoryMismatches } from './config/consistency.js';
import { directorySftpFolders } from './config/folders.js';
import { directorySchema } from './config/schema.js';
import { directorySecrets } from './config/servers.js';
import {
  deletions,
  domains,
  entryControls,
  exportJobs,
  groups,
  offers,
  pullJobs,
  RELEASE_DELETIONS,
  subtreeLocks,
  tombstones,
  uploads,
  watches,
} from './model.js';
import { directoryInboxes, directorySmokeInbox } from './rules/inboxes.js';
import type { DirectoryServices } from './steps/services.js';
export const directory: Exchange<DirectoryServices> = {
  name: 'directory',
  description: 'the sync of certificates between directories',
  configSchema: directorySchema.describe("The BSI's sync of certificates between directories."),
  configMismatches: ({ directory, production }) =>
    directory ? directoryMismatches(directory, production) : [],
  kinds: [
    uploads,
    subtreeLocks,
    deletions,
    tombstones,
    offers,
    groups,
    domains,
    exportJobs,
    pullJobs,
    watches,
    entryControls,
  ],
  mainKind: uploads.name,
  irreversibleActions: [RELEASE_DELETIONS],
  // On premises one process runs the queues in this order, so each is listed before those that it may give work to.
  routes: {
    export: { [exportJobs.name]: async () => (await import('./steps/export/run-export.js')).runExport },
    pull: { [pullJobs.name]: async () => (await import('./steps/pull.js')).runPull },
    intake: { [drops.name]: async () => (await import('./steps/intake/take-drop.js')).takeDrop },
    upload: {
      [deletions.name]: async () => (await import('./steps/upload/release.js')).startReleased,
      [subtreeLocks.name]: async () => (await import('./steps/upload/apply-waiting.js')).applyWaitingUploads,
    },
    offer: { [groups.name]: async () => (await import('./steps/exchange-service.js')).updateGroup },
    watch: {
      [domains.name]: async () => (await import('./steps/watch-domain.js')).watchDomain,
      [watches.name]: async () => (await import('./steps/watch-subscription.js')).watchSubscription,
    },
  },
  workLists: { deletions: localized('Held deletions', 'Angehaltene Löschungen') },
  personalData: async () => (await import('./steps/personal-data.js')).directoryPersonalData,
  inboxes: directoryInboxes,
  smokeInbox: directorySmokeInbox,
  partners: ({ directory }) =>
    directory
      ? [...(directory.central?.domains ?? []), ...directory.exports, ...directory.subscriptions]
      : [],
  sftpFolders: ({ directory }) => (directory?.central ? directorySftpFolders(directory.central) : []),
  secrets: ({ directory }) => (directory ? directorySecrets(directory) : []),
  vpc: ({ directory, vpc }) => directory?.vpc ?? vpc,
};
