import { EXCHANGE_CLIS } from '../../exchanges/index.js';
import type { CommandGroup } from '../command.js';

const init = () => import('./init.js');
const config = () => import('./config.js');
const local = () => import('./local.js');
const status = () => import('./status.js');
const find = () => import('./find.js');
const search = () => import('./search.js');
const privacy = () => import('./privacy.js');
const operate = () => import('./operate.js');

/** Which file defines each command, in the order of `--help`. */
export const PROGRAM: CommandGroup = {
  description:
    'A gateway for legally binding files. Exit codes: 0 fine, 1 findings or failure, 2 wrong usage.',
  commands: {
    init,
    app: init,
    doctor: () => import('./doctor.js'),
    smoke: () => import('../../smoke/smoke.js'),
    config: { description: 'work with poststelle.yaml', commands: { check: config, schema: config } },
    keys: {
      description: "make, import and export a stage's keys",
      commands: {
        ...Object.assign({}, ...Object.values(EXCHANGE_CLIS).map(({ keyCommands }) => keyCommands)),
        set: () => import('./set-secret.js'),
        host: () => import('./host-keys.js'),
      },
    },
    local: { description: 'run the gateway on this machine', commands: { up: local, down: local } },
    demo: () => import('../../demo/demo.js'),
    console: () => import('./console.js'),
    status,
    balance: status,
    find,
    list: find,
    show: search,
    sweep: () => import('./sweep.js'),
    retry: operate,
    release: operate,
    discard: operate,
    pause: operate,
    resume: operate,
    evidence: () => import('./evidence.js'),
    erase: privacy,
    keep: privacy,
    disclose: privacy,
    access: () => import('./access.js'),
    migrate: () => import('./migrate.js'),
    restore: () => import('./restore.js'),
    ...EXCHANGE_CLIS,
  },
};
