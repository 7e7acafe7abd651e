import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Deployment } from '../../functions/shared/adapters/deployment.js';
import { takeBalance } from '../../functions/shared/balance/balance.js';
import type { ExchangeClient } from '../../functions/shared/operations/client.js';
import { SECOND } from '../../functions/shared/time.js';
import { sendToSupervisor } from '../../localstack/control.js';
import { stopStack } from '../../localstack/down.js';
import { type LocalEnvironment, type LocalStack, runningStack } from '../../localstack/environment.js';
import { readLocalConfig } from '../../localstack/local-config.js';
import { packaged, stackFolder } from '../../localstack/paths.js';
import { repeat } from '../../localstack/running.js';
import type { EmulatorOptions } from '../../localstack/up.js';
import { openClients, openDeployment } from '../cli/clients.js';
import { command } from '../cli/command.js';
import { runConsole } from '../cli/commands/console.js';
import { CONFIG_FILE_NAME } from '../cli/config-file.js';
import { emulator, localstackEndpoint } from '../cli/options.js';
import { print, UsageError } from '../cli/output.js';
import { EXCHANGE_CLIS } from '../exchanges/index.js';
import { Narrator } from './narrator.js';

export const commands = [
  command(
    'demo',
    'start a stack, show each exchange from end to end, and clean up',
    emulator,
    localstackEndpoint,
  )
    .option('--keep', 'leave the stack up, filled with cases, and open the console')
    .action(demo),
];

async function demo({ keep, ...which }: EmulatorOptions & { keep?: boolean }): Promise<void> {
  // With `--keep` the demo runs as the ordinary local stack, so that the other commands find it afterwards.
  const folder = keep ? stackFolder() : join(stackFolder(), 'demo');
  if (keep && (await runningStack(folder)))
    throw new UsageError('a local stack is up, and the demo needs an empty one: run "poststelle local down"');
  print('Poststelle on this machine alone: no AWS account is used.');
  const progress = (doing: string): void => print(`${doing} …`);
  const { startStack } = await import('../../localstack/up.js');
  const configFile = packaged(CONFIG_FILE_NAME);
  // The tours need no hosted console, which has the largest bundle, and their files are whole at once.
  const settings = keep ? {} : { console: undefined, drops: { settleSeconds: 1 } };
  const [stack] = await Promise.all([
    startStack({ ...which, folder, configFile, settings, stay: false, progress }),
    showOpenings(),
  ]);
  const config = readLocalConfig(stack.plan);
  try {
    // An exchange's first sweeps start its upkeep, which no tour shows.
    await sendToSupervisor(stack.plan, 'pause');
    await playTours(stack, await openDeployment(config));
    if (keep) {
      await sendToSupervisor(stack.plan, 'resume');
      print('', 'Adding a month of history, and cases for the work lists …');
      await Promise.all((await openClients(config)).map((client) => addCases(client, stack.env)));
    }
  } catch (error) {
    await stopStack(folder);
    throw error;
  }
  if (keep) {
    await sendToSupervisor(stack.plan, 'stay');
    print('', 'The stack stays up until "npx poststelle local down".');
    return runConsole(config, { open: true });
  }
  await stopStack(folder);
  rmSync(folder, { recursive: true, force: true });
  print('', 'The stack is down again. To keep one up, with its console: npx poststelle demo --keep');
}

async function showOpenings(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'poststelle-'));
  for (const cli of Object.values(EXCHANGE_CLIS)) await (await cli.demo()).opening?.(folder);
  rmSync(folder, { recursive: true });
}

/**
 * Plays the exchanges side by side, since each mostly waits, and tells of one after another. The first has the machine
 * to itself until it has a result to show.
 */
async function playTours(stack: LocalStack, deployment: Deployment): Promise<void> {
  const first = new Narrator();
  const told: Promise<void>[] = [];
  for (const [exchange, cli] of Object.entries(EXCHANGE_CLIS)) {
    const before = told.at(-1);
    const play = async (narrator: Narrator): Promise<void> => {
      if (before) await first.firstResult;
      const { tour, needsSweep } = await cli.demo();
      const sweeps = needsSweep ? repeat('sweep', SECOND, () => deployment.sweep(exchange, {})) : undefined;
      await tour(stack, narrator).finally(sweeps?.stop);
    };
    told.push((before ? new Narrator(before) : first).tell(play));
  }
  await Promise.all(told);
}

async function addCases(client: ExchangeClient, env: LocalEnvironment): Promise<void> {
  await (await EXCHANGE_CLIS[client.exchange]?.demo())?.addCases(client, env);
  await takeBalance(client);
}
