import * as z from 'zod';
import {
  accountName,
  controlFile,
  customDomain,
  eraseAfterDays,
  mailAddress,
  publicUrl,
  silentAfterDays,
  someOf,
  throttling,
  webAclArn,
} from '../../shared/config/fields.js';
import { documentSchema } from './document.js';
import { PROPERTY_TAX } from './property-tax.js';

const text = z.string().min(1);

const afterDays = z.int().min(1).max(90).describe('How long after a notice the next one follows.');
const limit = z.int().min(0).max(50).describe('The most reminders for one bill.');
const alsoTo = z.array(mailAddress).max(20).describe('Who gets the reminders besides the partner.');

/** What is left out follows the next wider setting: the partner's, the type's, the exchange's. */
export const reminderSettings = z.strictObject({ afterDays, limit, alsoTo }).partial();

export const billType = z.strictObject({
  senderMail: z
    .array(mailAddress)
    .min(1, 'needs at least one address')
    .describe('Who is told what became of each file.'),
  account: accountName.optional().describe("The supplier's SFTP account. Default: bills-<type>."),
  controlFile,
  silentAfterDays: silentAfterDays(100),
  document: documentSchema
    .prefault(PROPERTY_TAX)
    .describe('The XML that its files become. Default: property tax and refuse, as in the spec.'),
  fixedWidth: z
    .array(z.tuple([text, z.int().min(1)]))
    .optional()
    .describe('The columns of a fixed-width file: [[field, width], [unused, 4], …]. Default: delimited.'),
  refuseShortLastRow: z
    .boolean()
    .default(false)
    .describe(
      'Whether a file is refused if its last row is short and has no line end, as when it is cut off. If not, that is a warning.',
    ),
  reminders: reminderSettings
    .prefault({})
    .describe("This type's reminders. What is left out follows billing.reminders."),
});

export const billingSchema = z.strictObject({
  issuer: z
    .strictObject({
      name: text.describe('The name of the authority.'),
      address: z.array(text).max(4).default([]).describe('Its postal address, in up to four lines.'),
      contact: text.describe('How partners reach you, such as a mail address.'),
    })
    .describe('Who the bills are from, in notices, access letters and the portal.'),
  eraseAfterDays,
  retentionDays: z
    .int()
    .min(14)
    .default(90)
    .describe("How long suppliers' files and the texts of mails are kept."),
  correctWithinDays: z
    .int()
    .min(1)
    .default(2)
    .describe('A refused file that has not come again by then raises an alarm.'),
  reminders: z
    .strictObject({ afterDays: afterDays.default(7), limit: limit.default(3), alsoTo: alsoTo.default([]) })
    .prefault({})
    .describe(
      'Reminders of a bill that is not picked up, unless its type or its partner has other settings.',
    ),
  portal: z
    .strictObject({
      ...throttling,
      domain: customDomain.optional().describe('A domain of your own for the portal, with its certificate.'),
      webAclArn,
      url: publicUrl.describe(
        "The address in notices, if not the domain's or the gateway's. {api} stands for the gateway's ID.",
      ),
    })
    .prefault({})
    .describe('Where partners pick up their bills, and staff manage accounts.'),
  types: someOf(
    z.string().regex(/^[a-z][a-z0-9-]{0,29}$/, 'must be up to 30 lower-case letters, digits and "-"'),
    billType,
    'bill type',
  ).describe('The bill types, by the names of their folders.'),
});

export type BillingConfig = z.output<typeof billingSchema>;
export type BillType = BillingConfig['types'][number];

declare module '../../shared/config/schema.js' {
  interface Sections {
    billing?: BillingConfig | undefined;
  }
}
