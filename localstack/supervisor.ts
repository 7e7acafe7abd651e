// The one long-lived process of a local stack. It owns the emulator and the exchanges' servers,
// and takes its orders over loopback.

import { createServer } from 'node:http';
import { join } from 'node:path';
import { exchangesOf } from '../functions/exchanges.js';
import { Deployment } from '../functions/shared/adapters/deployment.js';
import type { Phase, SupervisorCommand } from './control.js';
import { EMULATORS } from './emulators/index.js';
import { LOCAL_EXCHANGES } from './exchanges.js';
import { isolateProcess } from './isolation.js';
import { readLocalConfig } from './local-config.js';
import { stackPaths } from './paths.js';
import { readPlan } from './plan.js';
import { LOOPBACK } from './ports.js';
import { jiraStandIn } from './stand-ins/jira.js';
import { timeStampAuthority } from './stand-ins/time-stamp-authority.js';
import { Sweeper } from './sweeper.js';

const plan = readPlan(process.argv[2] ?? '');
if (!plan) throw new Error('the supervisor is started by "poststelle local up"');
isolateProcess(plan);

const state = { phase: 'starting' as Phase, stays: false, stopping: false };
/** Each exchange's sweeper, by the name of its table. */
const sweepers = new Map<string, Sweeper>();
const emulator = EMULATORS[plan.emulator].start(plan, (table) => sweepers.get(table)?.noteChange());
jiraStandIn(stackPaths(plan.folder).tickets, plan.jiraToken).listen(plan.ports.jira, LOOPBACK);
const config = readLocalConfig(plan);
if (config.evidence.timeStamping)
  timeStampAuthority(join(stackPaths(plan.folder).standIns, 'seal-stamps')).listen(
    plan.ports.sealStamps,
    LOOPBACK,
  );
const servers = LOCAL_EXCHANGES.flatMap((local) => local.start?.(plan, config) ?? []);

async function stop(): Promise<void> {
  state.stopping = true;
  void pause();
  await Promise.all([emulator, ...servers].map((running) => running.stop()));
  setTimeout(() => process.exit(), 50);
}

async function startSweeping(): Promise<void> {
  const deployment = new Deployment(config);
  for (const { name } of exchangesOf(config))
    sweepers.set((await deployment.resources(name)).table, new Sweeper(() => deployment.sweep(name, {})));
  resume();
  state.phase = 'ready';
}

const pause = () => Promise.all([...sweepers.values()].map((sweeper) => sweeper.pause()));

function resume(): void {
  for (const sweeper of sweepers.values()) sweeper.resume();
}

const COMMANDS: Record<SupervisorCommand, () => unknown> = {
  status: () => undefined,
  ready: startSweeping,
  stay: () => (state.stays = true),
  pause,
  resume: () => {
    for (const sweeper of sweepers.values()) sweeper.noteChange();
    resume();
  },
  stop,
};

createServer(async (request, response) => {
  const [, carryOut] = Object.entries(COMMANDS).find(([order]) => request.url === `/${order}`) ?? [];
  if (!carryOut || request.headers.authorization !== plan.token) return void response.writeHead(404).end();
  await carryOut();
  response.end(state.phase);
}).listen(plan.ports.control, LOOPBACK);

// An interrupted `local up`, demo or test run leaves nothing behind.
process.on('disconnect', () => state.stays || stop());
process.on('SIGTERM', stop);
if (!process.connected) await stop();
await emulator.ended;
if (!state.stopping) await stop();
