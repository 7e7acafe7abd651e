import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exchangesOf } from '../functions/exchanges.js';
import { Deployment, stackOutput } from '../functions/shared/adapters/deployment.js';
import { stackName } from '../functions/shared/config/names.js';
import type { Config } from '../functions/shared/config/schema.js';
import { ConfigError, PoststelleError } from '../functions/shared/errors.js';
import { sendToSupervisor } from './control.js';
import { bootstrap, deploy, synthesize } from './deploy.js';
import { stopStack } from './down.js';
import { EMULATORS } from './emulators/index.js';
import { type LocalEnvironment, type LocalStack, runningStack } from './environment.js';
import { LOCAL_EXCHANGES } from './exchanges.js';
import { type ExternalStack, findLocalStack } from './external.js';
import { isolateProcess, LOCAL_AWS } from './isolation.js';
import { compileCache, packaged, stackPaths } from './paths.js';
import { type EmulatorName, loopbackUrl, makePlan, type Plan, readPlan } from './plan.js';
import { provideSftp, setUpMailAndJira } from './provision.js';
import { type Progress, waitFor } from './run.js';
import { sshKeyPair } from './ssh-keys.js';
import { writeLocalConfig } from './write-config.js';

export interface EmulatorOptions {
  emulator: EmulatorName;
  /** The address of a LocalStack that the user has started, to be used in place of `emulator`. */
  localstackEndpoint?: string | undefined;
}

export interface StartOptions extends EmulatorOptions {
  folder: string;
  configFile: string;
  /** What to lay over the local stack's config in the end. A setting that is `undefined` is left out. */
  settings?: object;
  /** Whether the stack outlives this process. */
  stay: boolean;
  progress: Progress;
}

/** Starts an empty emulator and deploys the CDK app into it. This process talks only to that emulator from then on. */
export async function startStack(options: StartOptions): Promise<LocalStack> {
  const { folder, stay } = options;
  const earlier = await stackOfEarlierStart(folder);
  if (earlier) {
    isolateProcess(earlier.plan);
    return earlier;
  }

  const found = options.localstackEndpoint ? await findLocalStack(options.localstackEndpoint) : undefined;
  const plan = await prepare(options, found);
  try {
    const env = await bringUp(plan, options);
    writeFileSync(stackPaths(folder).env, `${JSON.stringify(env, null, 2)}\n`, { mode: 0o600 });
    if (stay) await sendToSupervisor(plan, 'stay');
    if ((await sendToSupervisor(plan, 'ready')) !== 'ready')
      throw new PoststelleError(`the stack has ended; see ${stackPaths(folder).log}`);
    return { plan, env };
  } catch (error) {
    await stopStack(folder);
    throw error;
  }
}

async function stackOfEarlierStart(folder: string): Promise<LocalStack | undefined> {
  const plan = readPlan(folder);
  if (plan)
    await waitFor(
      'end to the start that is under way',
      async () => (await sendToSupervisor(plan, 'status')) !== 'starting',
      600,
    );
  return runningStack(folder);
}

/** Makes a stack's folders and its plan. This process talks only to that plan's emulator from then on. */
export async function prepare(
  { folder, emulator }: Pick<StartOptions, 'folder' | 'emulator'>,
  found?: ExternalStack,
): Promise<Plan> {
  const paths = stackPaths(folder);
  for (const stale of [paths.env, paths.run]) rmSync(stale, { recursive: true, force: true });
  for (const fresh of [paths.home, paths.keys, paths.mail, paths.tickets])
    mkdirSync(fresh, { recursive: true });
  // The keys in here must not reach git, whatever the project's own .gitignore says.
  for (const own of [paths.run, '.local']) {
    mkdirSync(own, { recursive: true });
    writeFileSync(join(own, '.gitignore'), '*\n');
  }
  const plan = await makePlan(
    found ? 'localstack' : emulator,
    folder,
    LOCAL_EXCHANGES.flatMap(({ ports = [] }) => ports),
  );
  if (found) [plan.external, plan.ports.aws] = [found.external, found.port];
  writeFileSync(paths.plan, JSON.stringify(plan), { mode: 0o600 });
  isolateProcess(plan);
  return plan;
}

async function bringUp(plan: Plan, options: StartOptions): Promise<LocalEnvironment> {
  const { configFile, progress } = options;
  // Installing the emulator keeps one core busy, so the config and the CDK app do not wait for it.
  const installed = plan.external ? undefined : EMULATORS[plan.emulator].install(progress);
  const configured = configure(plan, options);
  const installPrograms = async (config: Config): Promise<Config> => {
    for (const local of LOCAL_EXCHANGES) await local.install?.(plan, config, progress);
    return config;
  };
  const prepareEmulator = async (): Promise<unknown[]> => {
    const [config] = await Promise.all([configured.then(installPrograms), installed]);
    progress(`Starting ${plan.external ? 'the stand-ins' : plan.emulator}, making keys, and bootstrapping`);
    await startSupervisor(plan);
    const own = LOCAL_EXCHANGES.map((local) => local.beforeDeploy?.(plan, config));
    return Promise.all([...own, setUpMailAndJira(plan, config), bootstrap(plan)]);
  };
  const prepareApp = async (): Promise<Config> => {
    const config = await configured;
    progress('Bundling the functions, and synthesizing the CDK app');
    await synthesize(plan);
    return config;
  };
  const [config, provided] = await Promise.all([prepareApp(), prepareEmulator()]);
  progress('Running cdk deploy');
  await deploy(plan);

  progress("Making the partners' accounts, and trying a function");
  const exchange = firstExchangeOf(config, configFile);
  const deployment = new Deployment(config);
  const { exchangeBucket: bucket } = await deployment.resources(exchange);
  // A stack whose functions do not run is not up.
  const [env] = await Promise.all([
    provide(plan, config, { bucket, provided, progress }),
    deployment.sweep(exchange, {}),
  ]);
  return env;
}

async function configure(plan: Plan, { configFile, settings, progress }: StartOptions): Promise<Config> {
  const hostKey = sshKeyPair();
  writeFileSync(stackPaths(plan.folder).sftpHostKey, hostKey.privateKey, { mode: 0o600 });
  const config = await writeLocalConfig(
    plan,
    configFile,
    { sftpHostKey: hostKey.publicKey, progress },
    settings,
  );
  firstExchangeOf(config, configFile);
  if (plan.external) await refuseSecondDeploy(config);
  return config;
}

function firstExchangeOf(config: Config, configFile: string): string {
  const [first] = exchangesOf(config);
  if (!first) throw new ConfigError(`${configFile} sets up no exchange`);
  return first.name;
}

/** Does what operators do after a deploy. `provided` has the parts of env.json from before it. */
async function provide(
  plan: Plan,
  config: Config,
  { bucket, provided, progress }: { bucket: string; provided: unknown[]; progress: Progress },
): Promise<LocalEnvironment> {
  const paths = stackPaths(plan.folder);
  const general = {
    aws: { endpoint: loopbackUrl(plan.ports.aws), region: LOCAL_AWS.region },
    bucket,
    mailDir: paths.mail,
    ticketDir: paths.tickets,
    sftp: EMULATORS[plan.emulator].hasSftp ? await provideSftp(plan, config, bucket) : undefined,
  };
  const env: LocalEnvironment = Object.assign(general, ...provided);
  for (const local of LOCAL_EXCHANGES)
    Object.assign(env, await local.afterDeploy?.(plan, config, env, progress));
  return env;
}

/** A second deploy would replace the keys and passwords that the first one's data depends on. */
async function refuseSecondDeploy(config: Config): Promise<void> {
  const name = stackName(config, 'core');
  if (await stackOutput(name, 'ExchangeBucket').catch(() => undefined))
    throw new PoststelleError(
      `your LocalStack has the stack ${name} already; restart it, so that it is empty`,
    );
}

async function startSupervisor(plan: Plan): Promise<void> {
  const { log } = stackPaths(plan.folder);
  const output = openSync(log, 'a');
  const supervisor = spawn(process.execPath, [packaged('dist/localstack/supervisor.js'), plan.folder], {
    detached: true,
    env: { ...process.env, NODE_COMPILE_CACHE: compileCache() },
    stdio: ['ignore', output, output, 'ipc'],
  });
  closeSync(output);
  supervisor.unref();
  supervisor.channel?.unref();
  await waitFor('answer from the emulator', () => isHealthy(plan, supervisor), 180);
}

async function isHealthy(plan: Plan, supervisor: ChildProcess): Promise<boolean> {
  if (supervisor.exitCode !== null)
    throw new PoststelleError(`the emulator did not start; see ${stackPaths(plan.folder).log}`);
  const response = await fetch(`${loopbackUrl(plan.ports.aws)}/_localstack/health`).catch(() => undefined);
  return response?.ok ?? false;
}
