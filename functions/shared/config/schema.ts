import * as z from 'zod';
import type { Exchange } from '../exchange.js';
import { LANGUAGES } from '../localized-text.js';
import { hostedConsole } from './console.js';
import { evidence } from './evidence.js';
import { mailAddress, pemCertificates, secretName, timeZone } from './fields.js';
import { accessLogs, aws, backup, kms, landingZone, logRetentionDays, proxy, sftp, vpc } from './hosting.js';

export const DEFAULT_TIME_ZONE = 'Europe/Berlin';

export const shortName = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,19}$/, 'must be up to 20 lower-case letters, digits and "-"');

const mail = z.strictObject({
  from: mailAddress.describe('The sender of all mail. It must be verified in Amazon SES.'),
  operator: z.array(mailAddress).min(1, 'needs at least one address').describe('Who is told of errors.'),
  alarms: z.array(mailAddress).default([]).describe('Who is subscribed to the alarm topic.'),
  language: z
    .enum(LANGUAGES)
    .default('en')
    .describe(
      'The language of mails and tickets to operators and partners. Those that a spec has in German stay so, and only their findings follow this.',
    ),
});

const jira = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: 'must be a URL such as https://jira.example.org' })
    .describe('The address of Jira Cloud or Data Center.'),
  trust: pemCertificates,
  project: z
    .string()
    .regex(/^[A-Z][A-Z0-9_]+$/, 'must be a project key such as POST')
    .describe('The key of the project that gets the tickets.'),
  issueType: z.string().min(1).default('Task').describe('The type of each ticket.'),
  credentials: secretName
    .default('jira')
    .describe('The secret with "user:API token", or a personal access token.'),
});

const drops = z.strictObject({
  settleSeconds: z
    .int()
    .min(0)
    .default(60)
    .describe('How long a file must be unchanged before it is taken without a fresh control file.'),
  waitMinutes: z
    .int()
    .min(1)
    .default(30)
    .describe('How long an incomplete drop may lie before it is reported.'),
});

const generalSettings = z.strictObject({
  name: shortName.default('poststelle').describe('Begins the name of every stack and secret.'),
  production: z
    .boolean()
    .default(false)
    .describe('A production stage keeps its data when its stacks are deleted.'),
  timeZone: timeZone.default(DEFAULT_TIME_ZONE).describe('For time stamps in file names and in reports.'),
  runbookUrl: z
    .string()
    .min(1)
    .default('docs/runbook.md')
    .describe('Where your operators can read the runbook. Each alarm links to a section of it.'),
  logRetentionDays,
  aws: aws.prefault({}).describe('Where the stage is deployed.'),
  kms: kms.prefault({}).describe('The key that encrypts the buckets and the tables.'),
  vpc: vpc.optional().describe('An existing VPC, for the functions that talk to servers outside of AWS.'),
  proxy: proxy
    .optional()
    .describe('An HTTP proxy, through which the functions reach web services outside of AWS.'),
  landingZone: landingZone.prefault({}).describe('What the account demands of all that is deployed into it.'),
  accessLogs: accessLogs.prefault({}).describe('Logs of the requests to the APIs and the buckets.'),
  backup: backup.optional().describe('With this section, AWS Backup saves the tables and the buckets.'),
  mail: mail.describe('Who sends and who gets mail.'),
  jira: jira.optional().describe('Needed if an error is reported by the channel "jira".'),
  sftp: sftp.prefault({}).describe("The partners' SFTP server."),
  console: hostedConsole
    .optional()
    .describe('With this section, the console is deployed, behind your own login.'),
  evidence: evidence.prefault({}).describe('The daily seals over the timelines.'),
  drops: drops.prefault({}).describe('When a file in an inbox is taken.'),
});

/** The settings of one stage: the general ones, and a section for each exchange. */
export function settingsSchema(exchanges: Exchange[]): z.ZodType<Settings> {
  const sections = exchanges.map(({ name, configSchema }) => [
    name,
    configSchema.optional().describe(configSchema.description ?? ''),
  ]);
  return generalSettings.extend(Object.fromEntries(sections) as object);
}

/** Each exchange adds the type of its section to this interface, in its `config/schema.ts`. */
// biome-ignore lint/suspicious/noEmptyInterface: a type alias could not be added to.
export interface Sections {}

export type Settings = z.output<typeof generalSettings> & Sections;
export type Config = Settings & { stage: string };
export type JiraConfig = z.output<typeof jira>;
