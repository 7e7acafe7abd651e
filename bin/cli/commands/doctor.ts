import { EXCHANGES, exchangesOf } from '../../../functions/exchanges.js';
import { type Deployment, stackOutput } from '../../../functions/shared/adapters/deployment.js';
import { warningsOn } from '../../../functions/shared/config/consistency.js';
import { hasSftpServer, stackName } from '../../../functions/shared/config/names.js';
import type { Config } from '../../../functions/shared/config/schema.js';
import { type Check, checkResult, runCheck } from '../../../functions/shared/doctor/check.js';
import { messageOf } from '../../../functions/shared/errors.js';
import { TOPIC_OUTPUT_NAME } from '../../../functions/shared/work/wiring.js';
import { openDeployment } from '../clients.js';
import { command } from '../command.js';
import { checkSubscriptions } from '../hosting/alarm-topic.js';
import { checkConsoleLogin } from '../hosting/console-login.js';
import { HostKeys } from '../hosting/host-keys.js';
import { checkConcurrency, checkMemory } from '../hosting/lambda-quotas.js';
import { checkSender } from '../hosting/mail-sender.js';
import { config, json, stage } from '../options.js';
import { type JsonOption, progress } from '../output.js';
import { reportChecks } from '../report-checks.js';
import { enterStage, localStackOf, type StageOptions } from '../stage.js';

export const commands = [
  command(
    'doctor',
    "try a stage's stacks, keys, servers, mail, alarms and quotas; exits with 1 on a problem",
    stage,
    config,
    json,
  ).action(doctor),
];

async function doctor(options: StageOptions & JsonOption): Promise<void> {
  const config = await enterStage(options);
  const deployment = await openDeployment(config);
  progress('Trying each key and server');
  const parts: Record<string, () => Promise<Check[]>> = {
    config: async () =>
      [...warningsOn(config, EXCHANGES)].map((warning) => checkResult('the settings', warning, 'warning')),
    mail: () => checkSender(config),
    alarms: async () =>
      checkSubscriptions(config, await stackOutput(stackName(config, 'core'), TOPIC_OUTPUT_NAME)),
    quotas: () => checkQuotas(config, deployment),
    sftp: () => checkSftp(config),
    console: () => checkConsoleLogin(config),
    ...Object.fromEntries(
      exchangesOf(config).map(({ name }) => [name, () => checkExchange(deployment, name)]),
    ),
  };
  const byPart = Object.entries(parts).map(async ([part, run]) => {
    const checks = await run().catch((error: unknown) => [checkResult('the checks', messageOf(error))]);
    return checks.map((check) => ({ part, ...check }));
  });
  reportChecks(options, `The stage ${config.stage}`, (await Promise.all(byPart)).flat());
}

async function checkQuotas(config: Config, deployment: Deployment): Promise<Check[]> {
  const names = exchangesOf(config).map(({ name }) => name);
  // A stack that is not deployed is reported under its exchange.
  const deployed = await Promise.all(names.map((name) => deployment.resources(name).catch(() => undefined)));
  const needed = deployed.reduce((sum, resources) => sum + (resources?.concurrency ?? 0), 0);
  return Promise.all([checkConcurrency(needed), checkMemory(names.map((name) => stackName(config, name)))]);
}

async function checkSftp(config: Config): Promise<Check[]> {
  const local = await localStackOf(config);
  if (local && !local.env.sftp)
    return [
      { subject: 'the SFTP server', result: 'ok', detail: 'LocalStack has none, so partners drop into S3' },
    ];
  if (!hasSftpServer(config)) return [];
  const check = await (await HostKeys.of(config)).check().catch((error: Error) => {
    if (error.name !== 'AccessDeniedException') throw error;
    return checkResult("the server's host keys", 'only a key keeper can check them', 'warning');
  });
  return [check];
}

async function checkExchange(deployment: Deployment, exchange: string): Promise<Check[]> {
  // A sweep is safe at any time, and shows that a function reaches the table, the bucket and the queues.
  const stack = await runCheck('the stack and its sweep', () => deployment.sweep(exchange, {}));
  return stack.result === 'ok' ? [stack, ...(await deployment.runDoctor(exchange))] : [stack];
}
