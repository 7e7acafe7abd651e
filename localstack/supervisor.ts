// The one long-lived process of a local stack. It owns the emulator and the exchanges' servers,
// and takes its orders over loopback.

import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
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

// The pause between two sweeps is a tenth of the time since one has found work, within these limits.
const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS] = [1000, 8000];

const plan = readPlan(process.argv[2] ?? '');
if (!plan) throw new Error('the supervisor is started by "poststelle local up"');
isolateProcess(plan);

const state = {
  phase: 'starting' as Phase,
  stays: false,
  paused: false,
  stopping: false,
  sweeps: new Map<string, Promise<unknown>>(),
};
const emulator = EMULATORS[plan.emulator].start(plan);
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
  await Promise.all([emulator, ...servers].map((running) => running.stop()));
  setTimeout(() => process.exit(), 50);
}

/** Runs an exchange's deployed sweep every few seconds, so that nobody waits a minute for it. It runs oftener while it finds work. */
async function sweepOften(deployment: Deployment, exchange: string): Promise<void> {
  let foundAt = Date.now();
  const sweep = async (): Promise<void> => {
    const { inboxes, items } = await deployment.sweep(exchange, {});
    if (inboxes + items > 0) foundAt = Date.now();
  };
  while (!state.stopping) {
    if (!state.paused)
      state.sweeps.set(
        exchange,
        sweep().catch((error) => console.error('sweep:', error)),
      );
    await state.sweeps.get(exchange);
    await sleep(Math.min(Math.max((Date.now() - foundAt) / 10, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS));
  }
}

const COMMANDS: Record<SupervisorCommand, () => unknown> = {
  status: () => undefined,
  ready: () => {
    state.phase = 'ready';
    const deployment = new Deployment(config);
    for (const { name } of exchangesOf(config)) void sweepOften(deployment, name);
  },
  stay: () => (state.stays = true),
  pause: () => {
    state.paused = true;
    return Promise.all(state.sweeps.values());
  },
  resume: () => (state.paused = false),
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
