// A LocalStack that the user has started.
import * as z from 'zod';
import { ConfigError, PoststelleError } from '../functions/shared/errors.js';
import { loopbackUrl, type Plan } from './plan.js';
import { LOOPBACK } from './ports.js';

// The last is LocalStack's own name for 127.0.0.1.
const NAMES_OF_LOOPBACK = [LOOPBACK, 'localhost', 'localhost.localstack.cloud'];

export interface ExternalStack {
  port: number;
  external: NonNullable<Plan['external']>;
}

/** Only the endpoint's port is used from here on, so nothing is ever sent to another host. */
export async function findLocalStack(endpoint: string): Promise<ExternalStack> {
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  const port = Number(url?.port);
  if (url?.protocol !== 'http:' || !NAMES_OF_LOOPBACK.includes(url.hostname) || port < 1024)
    throw new ConfigError(
      `LocalStack's endpoint must be on this machine's loopback, such as ${loopbackUrl(4566)}, and ${endpoint} is not`,
    );
  try {
    const info = await fetch(`${loopbackUrl(port)}/_localstack/info`, {
      signal: AbortSignal.timeout(10_000),
    });
    const { version } = z.object({ version: z.string() }).parse(await info.json());
    // Only the image adds its commit to the version. `is_docker` would also be true of a process in a dev container.
    return { port, external: { isInDocker: version.includes(':') } };
  } catch (cause) {
    throw new PoststelleError(`no LocalStack answers at ${loopbackUrl(port)}`, { cause });
  }
}
