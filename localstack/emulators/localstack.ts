import { join } from 'node:path';
import * as z from 'zod';
import { SECOND } from '../../functions/shared/time.js';
import { isolatedEnvironment } from '../isolation.js';
import { packaged, stackPaths, toolsFolder } from '../paths.js';
import { loopbackUrl, type Plan } from '../plan.js';
import { LOOPBACK } from '../ports.js';
import { type Running, repeat, startProgram, together } from '../running.js';
import { installPythonTool, programOf } from '../tools/python.js';
import type { Emulator } from './emulator.js';
import { saveMail } from './mail-folder.js';
import { miniStack, startMiniStack } from './ministack.js';

const PLUGIN = packaged('localstack/emulators/localstack-plugin');
const LOCALSTACK = {
  name: 'LocalStack',
  folder: 'localstack',
  requirements: join(PLUGIN, 'requirements.txt'),
  hasAllDependencies: true,
  // Its package claims to run from 3.10 on, but its code needs 3.13.
  pythonVersion: '3.13',
};

export const localStack: Emulator = {
  // Transfer Family is in LocalStack's paid editions only.
  hasSftp: false,

  async install(progress) {
    await Promise.all([miniStack.install(progress), installPythonTool(LOCALSTACK, progress)]);
  },

  start(plan, onWrite) {
    if (plan.external) return fetchMail(plan);
    const dynamoDb = startMiniStack(plan, onWrite, {
      GATEWAY_PORT: String(plan.ports.dynamodb),
      AUTH: 'false',
    });
    const options = { env: environment(plan), cwd: stackPaths(plan.folder).home };
    // After SIGTERM, LocalStack hangs in stopping its services. It has nothing to save.
    const server = startProgram([programOf(LOCALSTACK), join(PLUGIN, 'launch.py')], 'KILL', options);
    return together(dynamoDb, server, fetchMail(plan));
  },
};

function environment(plan: Plan): Record<string, string> {
  const { home } = stackPaths(plan.folder);
  const address = `${LOOPBACK}:${plan.ports.aws}`;
  // LocalStack's clients for its own services must find their endpoints by themselves.
  const { AWS_ENDPOINT_URL: _, ...isolated } = isolatedEnvironment(plan);
  return {
    ...isolated,
    GATEWAY_LISTEN: address,
    LOCALSTACK_HOST: address,
    FILESYSTEM_ROOT: join(home, 'localstack'),
    SQS_ENDPOINT_STRATEGY: 'path',
    DYNAMODB_LOCAL_PORT: String(plan.ports.dynamodb),
    LAMBDA_RUNTIME_EXECUTOR: 'node',
    LAMBDA_RUNTIME_ENVIRONMENT_TIMEOUT: '120',
    LAMBDA_IGNORE_ARCHITECTURE: '1',
    // An idle queue would be looked at only every ten seconds, and each message would be counted for CloudWatch.
    LAMBDA_EVENT_SOURCE_MAPPING_MAX_BACKOFF_ON_EMPTY_POLL_SEC: '1.5',
    SQS_DISABLE_CLOUDWATCH_METRICS: '1',
    // No DNS server, no usage reports, no download of a certificate, and no Docker.
    DNS_ADDRESS: '0',
    DISABLE_EVENTS: '1',
    SKIP_SSL_CERT_DOWNLOAD: '1',
    DOCKER_HOST: `unix://${join(home, 'no-docker')}`,
    DOCKER_SOCK: join(home, 'no-docker'),
    // It would log each request.
    LS_LOG: 'warning',
    PYTHONWARNINGS: 'ignore',
    PYTHONPYCACHEPREFIX: join(toolsFolder(), LOCALSTACK.folder, 'compiled'),
    NODE_COMPILE_CACHE: join(home, 'compiled'),
  };
}

const sentMail = z.object({ messages: z.array(z.object({ Id: z.string(), RawData: z.string().nullish() })) });

/** Saves new mail into the mail folder. LocalStack's free edition relays no mail, but lists what was sent. */
function fetchMail(plan: Plan): Running {
  const seen = new Set<string>();
  return repeat('mail', SECOND, async () => {
    // The list does not exist until LocalStack is up, and SES has been used.
    const response = await fetch(`${loopbackUrl(plan.ports.aws)}/_aws/ses`).catch(() => undefined);
    if (!response?.ok) return response?.body?.cancel();
    for (const { Id, RawData } of sentMail.parse(await response.json()).messages) {
      if (RawData && !seen.has(Id)) saveMail(stackPaths(plan.folder).mail, RawData);
      seen.add(Id);
    }
  });
}
