import * as z from 'zod';

/** The settings lie beside a function's code, since its environment holds only 4 KB. */
export const CONFIG_FILE = 'config.json';

export const WIRING_VARIABLE = 'POSTSTELLE_WIRING';

/** Names the SES configuration set, in an exchange whose bounces are reported. */
export const MAIL_SET_VARIABLE = 'POSTSTELLE_MAIL_SET';

/** What the stack tells a function about the resources around it. */
export const wiringSchema = z.object({
  exchange: z.string(),
  name: z.string(),
  timeoutSeconds: z.int(),
  table: z.string(),
  exchangeBucket: z.string(),
  privateBucket: z.string(),
  /** Queue URLs, by the kind of item that each takes, or `inbox`. */
  routes: z.record(z.string(), z.string()),
});
export type Wiring = z.output<typeof wiringSchema>;

export const OUTPUT_NAME = 'Resources';

/** The core stack's output for the CLI. */
export const TOPIC_OUTPUT_NAME = 'AlarmTopic';

/** The SFTP stack's output for the CLI. */
export const SERVER_OUTPUT_NAME = 'ServerId';

/** What an exchange's stack tells the CLI, as its one output. */
export const resourcesSchema = z.object({
  table: z.string(),
  exchangeBucket: z.string(),
  privateBucket: z.string(),
  sweepFunction: z.string(),
  /** Only an exchange with keys or outside servers has a doctor function. */
  doctorFunction: z.string().optional(),
  /** Only an exchange with an HTTP endpoint has an API. */
  api: z.object({ id: z.string(), stage: z.string() }).optional(),
  endpointUrl: z.string().optional(),
  portalUrl: z.string().optional(),
  /** How many of the stack's functions may run at once. Undefined for a stack of an older version. */
  concurrency: z.int().optional(),
  /** The queues' URLs, by the names of their workers. */
  queues: z.record(z.string(), z.object({ url: z.string(), deadLetters: z.string() })),
  routes: z.record(z.string(), z.string()),
});
export type Resources = z.output<typeof resourcesSchema>;
