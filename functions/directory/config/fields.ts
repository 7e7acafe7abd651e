import * as z from 'zod';
import {
  accountName,
  pemCertificates,
  secretName,
  sshPublicKey,
  timeZone,
} from '../../shared/config/fields.js';
import { isDn } from '../../shared/dn.js';
import { KEY_WARNING_DAYS } from '../../shared/time.js';

export const distinguishedName = z.string().refine(isDn, 'must be a DN such as "o=Bayern,c=DE"');

export const ldapName = z
  .string()
  .regex(/^[A-Za-z][A-Za-z0-9-]*$/, 'must be the name of an attribute or class');

/** A part of an LDIF file's name, without its padding. */
export const fileNamePart = (width: number): z.ZodString =>
  z
    .string()
    .regex(
      new RegExp(`^[a-z0-9]([a-z0-9_-]{0,${width - 2}}[a-z0-9])?$`),
      `must be up to ${width} lower-case letters and digits`,
    );

export const jobName = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,39}$/, 'must be up to 40 lower-case letters, digits and "-"');

export const stampZone = timeZone.default('UTC').describe('The zone of the times in file names and headers.');

const NO_URL = 'must be a URL such as ldaps://ldap.example.org, or a list of them';
const ldapUrl = z.url({ protocol: /^ldaps?$/, error: NO_URL });

export const ldapServer = z.strictObject({
  url: z
    .union([ldapUrl, z.array(ldapUrl).min(1, NO_URL)], {
      error: ({ input }) => (input === undefined ? undefined : NO_URL),
    })
    .describe(
      'Its address, or those of its replicas, which are tried in turn. Production needs `ldaps://` or `startTls`. With TLS, its certificate and name are always verified. Spec: `DNS_Domain_Dir` and `Port_Domain_Dir`, or `DNS_Target_Dir` and `Port_Target_Dir`.',
    ),
  startTls: z.boolean().default(false).describe('Whether an `ldap://` connection is switched to TLS.'),
  trust: pemCertificates,
  bindDn: z.string().min(1).describe('The account that we log in with. Spec: `UserID_for_Upload`.'),
  password: secretName.describe(
    'The secret with its password, stored with `poststelle keys set`. Spec: `Password_for_Upload`.',
  ),
});
export type LdapServer = z.output<typeof ldapServer>;

export const urlsOf = ({ url }: LdapServer): string[] => [url].flat();

export const sftpServer = z.strictObject({
  host: z.string().min(1).describe('Its host name. Spec: `DNS_VDV_Receiver`, or `DNS_AD`.'),
  port: z.int().min(1).max(65535).default(22).describe('Its port. Spec: `Port_VDV_Receiver`, or `Port_AD`.'),
  hostKey: sshPublicKey.describe(
    "The server's public key, such as `ssh-ed25519 AAAA…`. No other is accepted.",
  ),
  account: accountName.describe('The user that we log in as.'),
  key: secretName.describe(
    'The secret with our private SSH key, stored with `poststelle keys set`. Spec: `PSE-Location`.',
  ),
  passphrase: secretName
    .optional()
    .describe("The secret with that key's passphrase. Spec: `PasswordConnectionPSE`."),
  folder: z
    .string()
    .min(1)
    .describe(
      'The folder of the files on that server. Spec: `File-Location_VDV-Receiver`, or `File_Location_AD`.',
    ),
});
export type SftpServer = z.output<typeof sftpServer>;

export const hook = z
  .array(z.string().min(1))
  .min(1, 'needs a program')
  .optional()
  .describe(
    'A program and its arguments. It gets an LDIF file to change in place, and "voll" or "diff". Spec: `Proc_Name_D-Preprocessing`.',
  );

export const everyMinutes = z.int().min(1).max(1440, 'must be at most 1440, one day').default(30);

export const onPremises = z
  .boolean()
  .default(false)
  .describe('If true, no Lambda runs this job: cron does, with `--folder`.');

const hours = (byDefault: number) => z.number().positive().default(byDefault);

/** When central, a domain and a subscriber are each told that something of theirs ends. */
export const endWarnings = {
  crlWarningHours: hours(12).describe(
    "How long before a CRL's `nextUpdate` you are told, but no earlier than in the last quarter of its life.",
  ),
  certificateWarningDays: z
    .int()
    .min(1)
    .default(KEY_WARNING_DAYS)
    .describe("The same for the end of a CA's certificate that has not been renewed."),
};
export type EndWarnings = z.output<z.ZodObject<typeof endWarnings>>;

/** What central and a subscriber both need to write to their directory. */
export const uploadSettings = {
  server: ldapServer.describe('The LDAP server that the files are applied to.'),
  delays: z
    .strictObject({
      caWarningHours: hours(1).describe(
        'A CA file that is older gets a warning. Spec: `update_delayHours_CA_warning`.',
      ),
      caAlarmHours: hours(3).describe(
        'A CA file that is older gets an error. Spec: `update_delayHours_CA_alarm`.',
      ),
      eeWarningHours: hours(24).describe(
        'A file of people that is older gets a warning. Spec: `update_delayHours_EE_warning`.',
      ),
      eeAlarmHours: hours(48).describe(
        'A file of people that is older gets an error. Spec: `update_delayHours_EE_alarm`.',
      ),
    })
    .prefault({})
    .describe(
      'How old a file may be by the time it is in the directory. An older one is applied all the same, and monitoring is told.',
    ),
  cleanUp: z
    .strictObject({
      subtreeAfterDays: z
        .int()
        .min(0)
        .default(3)
        .describe(
          'A full file deletes the people of its own entry group whom no file has named for so long. 0: never. Spec: `delete_subtree-entry-after-inactive-days`.',
        ),
      subtreeBrakePercent: z
        .number()
        .min(0)
        .max(100)
        .default(10)
        .describe(
          'If they are a larger share of the group, the list is held. Spec: `delete_not_in_Subtree_on_percent`.',
        ),
      allAfterDays: z
        .int()
        .min(0)
        .default(62)
        .describe(
          'A full file deletes the people of the whole directory whom no file has named for so long. 0: never. Spec: `delete_ADIT-entry-after-inactive-days`.',
        ),
      allBrakeCount: z
        .int()
        .min(0)
        .default(100)
        .describe('If they are more than this, the list is held. Spec: `delete_not_in_ADIT-on_number`.'),
    })
    .prefault({})
    .describe('When people whom no file names any more are deleted, and above how many that waits for you.'),
  futureSkewMinutes: z.int().min(0).default(15).describe('A file that is dated further ahead is refused.'),
};
export type UploadSettings = z.output<z.ZodObject<typeof uploadSettings>>;
