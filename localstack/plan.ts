import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import * as z from 'zod';
import { stackPaths } from './paths.js';
import { freePorts, LOOPBACK } from './ports.js';

export const emulatorName = z.enum(['ministack', 'localstack']);
export type EmulatorName = z.output<typeof emulatorName>;

const port = z.int().min(1024).max(65535);

// A plan holds ports but never hosts, so that an edited plan.json cannot point a command away from loopback.
const planSchema = z.object({
  emulator: emulatorName,
  /** Set if the user has started the emulator, which then listens on `ports.aws`. */
  external: z.object({ isInDocker: z.boolean() }).optional(),
  folder: z.string(),
  /** The secret that the supervisor demands with each command, so that only the stack's owner can control it. */
  token: z.string(),
  jiraToken: z.string(),
  /** The ports of the general servers, and those that the exchanges have asked for. */
  ports: z.object({ aws: port, sftp: port, smtp: port, jira: port, control: port }).catchall(port),
});

/** The ports, tokens and folder of a local stack. They are chosen before it starts, and saved in plan.json. */
export type Plan = z.output<typeof planSchema>;

export async function makePlan(
  emulator: EmulatorName,
  folder: string,
  morePorts: string[] = [],
): Promise<Plan> {
  const names = [...Object.keys(planSchema.shape.ports.shape), 'dynamodb', 'sealStamps', ...morePorts];
  const free = await freePorts(names.length);
  const secret = (): string => randomBytes(24).toString('hex');
  const ports = Object.fromEntries(names.map((name) => [name, free.pop()]));
  return planSchema.parse({ emulator, folder, token: secret(), jiraToken: secret(), ports });
}

export function readPlan(folder: string): Plan | undefined {
  const file = stackPaths(folder).plan;
  return existsSync(file) ? planSchema.parse(JSON.parse(readFileSync(file, 'utf8'))) : undefined;
}

/** The host name under which the functions reach this machine's loopback. */
export function ownHost({ external }: Plan): string {
  return external?.isInDocker ? 'host.docker.internal' : LOOPBACK;
}

export function loopbackUrl(port: number): string {
  return `http://${LOOPBACK}:${port}`;
}

/** The setting `url` of an API, since both emulators serve all APIs below one path of their own. */
export function apiUrl({ ports }: Plan): string {
  return `${loopbackUrl(ports.aws)}/_aws/execute-api/{api}/v1`;
}
