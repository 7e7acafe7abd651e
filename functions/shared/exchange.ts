import type * as z from 'zod';
import type { AccountFolder } from './config/accounts.js';
import type { Mismatch } from './config/fields.js';
import type { Config, Settings } from './config/schema.js';
import type { Inbox } from './drops/inbox.js';
import type { ErasureRules } from './erasure/rules.js';
import type { Kind } from './ledger/items.js';
import type { LocalizedText } from './localized-text.js';
import type { Routes } from './work/routes.js';
import type { Services } from './work/services.js';

export interface Partner {
  name: string;
  /** An alarm goes off when the partner has sent nothing for so many days. */
  silentAfterDays?: number;
}

export interface Retention {
  retentionDays: number;
  eraseAfterDays?: number | undefined;
}

export type SecretForm = 'password' | 'ssh-key' | 'pem';

/**
 * An exchange's declaration, from which the stacks, the handlers, the CLI, the console and the tests all work.
 * `Own` is what its steps are handed: the shared services, with the exchange's own adapters added.
 */
export interface Exchange<Own = never> {
  /** Also the name of its folder in `functions/`, its section of the config, its stack and its folder in each bucket. */
  name: string;
  /** Describes the exchange in its stack and in `--help`. */
  description: string;
  /** Its section of poststelle.yaml, which must have a `retentionDays`. */
  configSchema: z.ZodType<Retention>;
  /** Settings that are each valid, but do not go together. */
  configMismatches?(settings: Settings): Iterable<Mismatch>;
  /** The kinds of item that operators may see, besides those that every exchange has. */
  kinds: Kind[];
  /** The kind that the exchange is there for. The dashboard and the console's overview count it. */
  mainKind: string;
  /** For each of its queues, the kinds of item that it takes, and the step that works on each. */
  routes: Routes<Own>;
  /** The lists of items that wait for a person, with their titles. Every exchange also has `failing`. */
  workLists: Record<string, LocalizedText>;
  /** What its own kinds hold on people. Without this, only their timelines' details are erased. */
  personalData?(): Promise<ErasureRules>;
  inboxes(config: Config): Inbox[];
  /** Where `poststelle smoke` drops its files. Undefined if the stage gives the exchange no inbox. */
  smokeInbox?(config: Config): Inbox | undefined;
  partners(config: Config): Partner[];
  sftpFolders(settings: Settings): AccountFolder[];
  /** The secrets that `poststelle keys set` takes for it. */
  secrets?(config: Config): Iterable<[name: string, form: SecretForm]>;
  /** Where its functions run that talk to servers outside of AWS. Without this, in the stage's `vpc`. */
  vpc?(config: Config): Config['vpc'];
  /** The names of its actions that cannot be undone, and that the hosted console can make wait for a second person. */
  irreversibleActions?: string[];
  /** Whether its notices may be Jira tickets, so that their sender needs Jira's secret. */
  opensTickets?: boolean;
}

export interface ExchangeServices extends Services {
  declaration: Exchange;
}

/** Undefined if the stage does not use the exchange. */
export function sectionOf(settings: Settings, exchange: string): Retention | undefined {
  return Reflect.get(settings, exchange);
}

export function vpcOf(config: Config, { vpc }: Exchange): Config['vpc'] {
  return vpc ? vpc(config) : config.vpc;
}
