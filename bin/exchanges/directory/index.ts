import { setFlagsFromString } from 'node:v8';
import type { ExchangeCli } from '../../cli/command.js';

const jobs = () => import('./jobs.js');
const records = () => import('./records.js');

export const directoryCli: ExchangeCli = {
  description: 'the sync of certificates and CRLs between LDAP directories',
  commands: {
    init: () => import('./init.js'),
    doctor: () => import('./doctor.js'),
    status: () => import('./status.js'),
    check: () => import('./check.js'),
    apply: () => import('./apply.js'),
    export: jobs,
    pull: jobs,
    release: () => import('./release.js'),
    remove: () => import('./remove.js'),
    retire: records,
    abandon: () => import('./abandon.js'),
    log: records,
  },
  // A long upload would let each of V8's two generations grow by 100 MB, and be no faster for it.
  beforeAction: () => setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=50'),
  demo: () => import('./demo.js'),
  smoke: () => import('./smoke.js'),
};
