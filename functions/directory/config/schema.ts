import * as z from 'zod';
import {
  accountName,
  controlFile,
  eraseAfterDays,
  mailAddress,
  named,
  namePart,
  timeZone,
} from '../../shared/config/fields.js';
import { vpc } from '../../shared/config/hosting.js';
import { exportSchema } from './export.js';
import {
  distinguishedName,
  endWarnings,
  everyMinutes,
  fileNamePart,
  hook,
  jobName,
  ldapName,
  ldapServer,
  onPremises,
  sftpServer,
  stampZone,
  uploadSettings,
} from './fields.js';

/** Table 29: a Domain Control File. */
const domain = z.strictObject({
  version: z
    .literal('DCF_VDV.01')
    .default('DCF_VDV.01')
    .describe('The format of this Domain Control File. Spec: `Version`.'),
  headerName: z
    .string()
    .min(1)
    .optional()
    .describe('A longer name that headers may give, such as Thüringen. Spec: `Domain_Name`.'),
  subtrees: z
    .array(distinguishedName)
    .min(1, 'needs at least one DN')
    .describe('The DNs that it may write below. Spec: `permitted_subtrees`.'),
  site: namePart
    .optional()
    .describe('The folder of its CA pages. Default: its name. Spec: `VDV-HTTP-DomainCASite`.'),
  account: accountName.optional().describe('Its SFTP account. Default: its name.'),
  controlFile,
  timeZone: stampZone,
  silentAfterHours: z
    .int()
    .min(0)
    .default(48)
    .describe('So long after its last file, monitoring is told that it is silent. 0: never.'),
});

/** The settings of the central directory and the exchange service (Tables 27, 30 and 34). */
const central = z.strictObject({
  ...uploadSettings,
  publicServer: ldapServer
    .optional()
    .describe('The publication directory, for entries that are public. Spec: the Veröffentlichungsdienst.'),
  domains: z
    .record(fileNamePart(8), domain)
    .refine((all) => Object.keys(all).length > 0, 'needs at least one domain')
    .transform((all) =>
      named(all).map((one) => ({ ...one, site: one.site ?? one.name, account: one.account ?? one.name })),
    )
    .describe(
      'The domains that send files, by name. Each has its inbox in `in/<name>/`. Spec: a Domain Control File each, with `Domain_Name` and `Area_of-incoming_files`.',
    ),
  subscribers: z
    .array(accountName)
    .default([])
    .describe("SFTP accounts that only read `exchange/`, as each domain's account also may."),
  minimumArchiveDays: z
    .int()
    .min(0)
    .default(62)
    .describe('How long a retired generation is kept at least. Spec: `minimum_Days_of_archival`.'),
  ...endWarnings,
});

/** The settings of a subscription: Table 36, and the `Local_` parameters of Table 30. */
const subscription = z.strictObject({
  onPremises,
  everyMinutes: everyMinutes.describe(
    'The time from one pull to the next. More than 30 only if each of the groups has `-ee-`. Spec: `restartAfterMinutes`.',
  ),
  from: sftpServer.describe('The exchange service.'),
  groups: z
    .array(z.string().regex(/^[\w.?*-]+$/, 'must be a file name with ? and *, such as "bayern__-ca-*"'))
    .min(1, 'needs at least one pattern')
    .describe(
      'What is fetched: file names or entry groups, with `?` and `*`. Spec: `subscribed_Groups_of_Entries`.',
    ),
  timeZones: z
    .record(fileNamePart(8), timeZone)
    .default({})
    .describe('The time zone of each domain whose files are not dated in UTC.'),
  hook,
  ...uploadSettings,
  ...endWarnings,
  activeDirectory: z
    .boolean()
    .default(false)
    .describe(
      'The server is an Active Directory with its schema unchanged. People become contacts below the OU `root`, and CAs and CRLs go below `caRoot`.',
    ),
  root: distinguishedName
    .optional()
    .describe('Takes the place of `c=DE` in each DN. Spec: `Local_EE_A-DIT-DN-root`.'),
  caRoot: distinguishedName
    .optional()
    .describe(
      'Takes the place of `o=PKI-1-Verwaltung,c=DE` for CAs. Default: they follow `root`. Spec: `Local_CA_Subject_DN_root`.',
    ),
  constraints: z
    .enum(['none', 'W2K'])
    .default('none')
    .describe(
      'W2K: an Active Directory whose schema you have extended by ours, where nothing is written with `;binary` and times end in `.0Z`. Spec: `Local_Dir_Constraints`.',
    ),
});

export const schemaNames = z.strictObject({
  person: ldapName.default('vDKPerson').describe('The structural class of a person.'),
  control: ldapName.default('vDKControl').describe('The auxiliary class with the attributes below.'),
  publicVisible: ldapName.default('publicVisible').describe('Whether an entry goes to the public directory.'),
  lastModified: ldapName.default('vDKLastModifiedSource').describe('When it was last changed in its domain.'),
  activeIndicator: ldapName
    .default('vDKActiveIndicator')
    .describe('The time of the youngest file that has named it.'),
  notification: ldapName
    .default('vDKInternalNotification')
    .describe("The domain's note for other directories' operators."),
  sourceFile: ldapName.default('vDKSourceFile').describe('The name of the file that its content is from.'),
});

export const directorySchema = z.strictObject({
  eraseAfterDays,
  retentionDays: z
    .int()
    .min(14)
    .default(62)
    .describe(
      'How long LDIF files are archived, and after how long the audit may delete a log. Spec: `Archival_Period_Days`.',
    ),
  monitoring: z
    .array(mailAddress)
    .default([])
    .describe('Who is told of troubled runs. Default: the operator. Spec: Log- und Monitoringparameter.'),
  audit: z
    .array(mailAddress)
    .default([])
    .describe('Who is told of logs that may go. Default: the operator. Spec: `audit_mail_address`.'),
  schema: schemaNames
    .prefault({})
    .describe("The names of the exchange directory's own classes and attributes."),
  vpc: vpc.optional().describe("A VPC for this exchange's functions, in place of the stage's."),
  layers: z
    .array(z.string().startsWith('arn:', 'must be an ARN'))
    .default([])
    .describe('The ARNs of Lambda layers with hooks.'),
  smtp: z
    .url({ protocol: /^smtps?$/, error: 'must be a URL such as smtp://localhost:25' })
    .optional()
    .describe(
      'The mail relay for jobs on premises. Without one, their mails go to standard error. Spec: Log- und Monitoringparameter.',
    ),
  central: central
    .optional()
    .describe('The central directory (VDV) and the exchange service. Spec: Tables 27, 29, 30 and 34.'),
  exports: z
    .record(jobName, exportSchema)
    .transform(named)
    .prefault({})
    .describe("A domain's side: each sends one subtree to central. Spec: Tables 13 and 15."),
  subscriptions: z
    .record(jobName, subscription)
    .transform(named)
    .prefault({})
    .describe(
      "A subscriber's side: each fills one directory from the exchange service. Spec: Table 36, and Table 30 with `Local_Directory-Flag`.",
    ),
});

export type DirectoryConfig = z.output<typeof directorySchema>;
export type SchemaNames = DirectoryConfig['schema'];
export type Central = NonNullable<DirectoryConfig['central']>;
export type Domain = Central['domains'][number];
export type Subscription = DirectoryConfig['subscriptions'][number];

declare module '../../shared/config/schema.js' {
  interface Sections {
    directory?: DirectoryConfig | undefined;
  }
}
