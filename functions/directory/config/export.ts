import * as z from 'zod';
import { controlFile, timeOfDay } from '../../shared/config/fields.js';
import { withActiveDirectoryDefaults } from './active-directory.js';
import {
  distinguishedName,
  endWarnings,
  everyMinutes,
  fileNamePart,
  hook,
  ldapName,
  ldapServer,
  onPremises,
  sftpServer,
  stampZone,
} from './fields.js';

const marking = (service: 'VDV' | 'VoeD') =>
  z.strictObject({
    attribute: ldapName.describe(`The attribute with the mark. Spec: \`AT_${service}_visible\`.`),
    values: z
      .array(z.string('must be text in quotes').min(1))
      .min(1, 'needs at least one value')
      .describe(`Each value that counts as the mark. Spec: \`Val_${service}_visible\`.`),
  });

/** Tables 13 and 15: one subtree of a domain's directory, and how it gets to central. */
const exportSettings = z.strictObject({
  onPremises,
  activeDirectory: z
    .boolean()
    .default(false)
    .describe(
      'The server is an Active Directory. This sets `constraints`, `classes`, `attributes` and `leavers` for it, leaves disabled accounts out, and finds the CAs and CDPs.',
    ),
  type: z
    .enum(['EE', 'CA'])
    .describe('EE: people. CA: CAs and CRL distribution points. Spec: `Typkennzeichen`, one of `FNP_…`.'),
  file: z
    .strictObject({
      domain: fileNamePart(8).describe(
        'The name that central has for the domain. Spec: `Domänen-Kennzeichen`.',
      ),
      service: fileNamePart(5).describe("Which of the domain's directories it is. Spec: `VD-Kennzeichen`."),
      subtree: fileNamePart(5).describe('A short name for the subtree. Spec: `Abk_Teilbaum`.'),
      timeZone: stampZone,
      controlFile: controlFile.describe('Whether a .ctrl is sent after each file.'),
    })
    .describe('How the files are named and sent. Spec: `FNP_…`.'),
  everyMinutes: everyMinutes.describe(
    'The time from one start to the next, at most 1440. Spec: `restartAfterMinutes`.',
  ),
  full: z
    .strictObject({
      everyDays: z
        .int()
        .min(1)
        .default(31)
        .describe('The days from one full update to the next. Spec: `restartFullUpdateAfterDays`.'),
      notBefore: timeOfDay.default('18:00').describe('When the window opens. Spec: `not_before`.'),
      notAfter: timeOfDay
        .default('05:00')
        .describe('When it closes, which may be on the next day. Spec: `not_after`.'),
    })
    .prefault({})
    .describe(
      "When a full update may start, in the stage's `timeZone`. Two equal times mean at any time. Spec: `DayTimeOfFullUpdate`.",
    ),
  server: ldapServer.describe("The domain's LDAP server, which the entries are read from."),
  timeEntry: distinguishedName
    .optional()
    .describe(
      "An entry that we may write to, to learn the server's time. Without one, the server must tell its `currentTime`, as Active Directory does. Spec: `DN_TimeSyncEntry`.",
    ),
  subtree: distinguishedName.describe('Where the search starts. Spec: `DN_SelectedSubTree`.'),
  sourceRoot: distinguishedName
    .optional()
    .describe("What `targetRoot` replaces in people's DNs. Default: `subtree`. Spec: `EE_D-DIT-DN-root`."),
  targetRoot: distinguishedName
    .optional()
    .describe(
      'The root in the exchange directory. Default: `subtree`. Spec: `EE_A-DIT-DN-root`, or for CAs `CA_Subject_DN_root`.',
    ),
  unitRank: z
    .int()
    .min(1)
    .default(1)
    .describe("Which ou of a person's DN is kept, counted from the top. Spec: `rank_D-DIT-ou_for_A-DIT`."),
  constraints: z
    .enum(['none', 'W2K'])
    .default('none')
    .describe(
      'W2K: Active Directory, whose CAs and CDPs get new DNs below `targetRoot`. Spec: `Dir_Constraints`.',
    ),
  classes: z
    .strictObject({
      person: ldapName.default('inetOrgPerson').describe('The class of a person. Spec: `OC_Person`.'),
      ca: ldapName.default('certificationAuthority').describe('The class of a CA. Spec: `OC_CA`.'),
      cdp: ldapName
        .default('cRLDistributionPoint')
        .describe('The class of a CRL distribution point. Spec: `OC_CDP`.'),
    })
    .prefault({})
    .describe("The object classes in the domain's directory."),
  attributes: z
    .strictObject({
      mail: ldapName
        .optional()
        .describe('The address that names a person. Default: the first that is found. Spec: `AT_userEMail`.'),
      certificate: ldapName
        .default('userCertificate')
        .describe("A person's certificates. Spec: `AT_userCertificate`."),
      lastModified: ldapName
        .default('modifyTimestamp')
        .describe('When an entry was last changed. Spec: `AT_LastModified`.'),
      notification: ldapName
        .optional()
        .describe(
          "A note for other directories' operators, which is never made public. Spec: `AT_internal-Notification`.",
        ),
      clock: ldapName.default('description').describe('What we write in `timeEntry`.'),
    })
    .prefault({})
    .describe("The attributes in the domain's directory."),
  visible: marking('VDV')
    .optional()
    .describe(
      'What marks an entry for the central directory. With `activeDirectory` and without this, each CA and CDP goes, and each person who has a certificate.',
    ),
  public: marking('VoeD')
    .optional()
    .describe('What marks an entry for the public directory, and so for the central one too.'),
  allPublic: z
    .boolean()
    .default(false)
    .describe('Whether all that is exported is public, with or without that mark.'),
  filter: z
    .string()
    .min(1)
    .optional()
    .describe(
      'An LDAP filter that selects the entries, in place of the two markings. Spec: `base_search_filter`.',
    ),
  leavers: z
    .strictObject({
      delete: z.boolean().default(false).describe('Whether the next run deletes them at central.'),
      brakePercent: z
        .number()
        .min(0)
        .max(100)
        .default(10)
        .describe('If they are a larger share of the people who were sent, their list is held.'),
    })
    .prefault({})
    .describe(
      'People who were sent, and have since lost the mark, been disabled or deleted, or got another DN.',
    ),
  ...endWarnings,
  hook,
  to: sftpServer.describe("The domain's inbox at central."),
});

export const exportSchema = z.preprocess(withActiveDirectoryDefaults, exportSettings);

export type ExportJob = z.output<typeof exportSchema> & { name: string };
