import type { Config } from '../functions/shared/config/schema.js';
import type { LocalEnvironment } from './environment.js';
import type { Plan } from './plan.js';
import type { Progress } from './run.js';
import type { Running } from './running.js';

/** What an exchange needs on a local stack besides its CDK stack. Each part is also called if the config lacks the exchange. */
export interface LocalExchange {
  /** The names of the free ports that the exchange needs. Their numbers are then in `plan.ports`. */
  ports?: string[];
  /** What to lay over the user's settings, so that each outside server is one on this machine. */
  settings?(plan: Plan, chosen: Config, start: { sftpHostKey: string; progress: Progress }): Promise<object>;
  /** Fetches the programs that `start` needs and the machine lacks, while the CDK app is synthesized. */
  install?(plan: Plan, config: Config, progress: Progress): Promise<void>;
  /** Starts the exchange's servers and stand-ins, in the supervisor's process. */
  start?(plan: Plan, config: Config): Running[];
  /** Sets up what must exist before the deploy, since scheduled functions run at once. Returns the exchange's part of env.json. */
  beforeDeploy?(plan: Plan, config: Config): Promise<Partial<LocalEnvironment>>;
  /** Sets up what needs the deployed stack or the SFTP accounts in `env`. Returns more of the exchange's part of env.json. */
  afterDeploy?(
    plan: Plan,
    config: Config,
    env: LocalEnvironment,
    progress: Progress,
  ): Promise<Partial<LocalEnvironment>>;
  /** Labels and addresses, for the output of `poststelle local up`. */
  addresses?(env: LocalEnvironment): string[][];
}
