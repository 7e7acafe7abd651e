import * as z from 'zod';
import {
  accountName,
  controlFile,
  eraseAfterDays,
  folder,
  mailAddress,
  namePart,
  secretName,
  silentAfterDays,
} from '../../shared/config/fields.js';
import { ENCODINGS } from '../../shared/encodings.js';
import { printSchema } from './print.js';
import { carrierSchema, proofsSchema } from './proofs.js';

const channel = z.enum(['operator-mail', 'partner-mail', 'jira']);
export type Channel = z.output<typeof channel>;

/** The channels for an error of one letter, which can also be reported as a row in the status message. */
const letterChannels = (what: string) =>
  z
    .array(z.enum([...channel.options, 'status-message']))
    .default(['operator-mail'])
    .describe(what);

const channels = (what: string, ...standard: Channel[]) =>
  z
    .array(channel)
    .default(['operator-mail', ...standard])
    .describe(what);

const reports = z.strictObject({
  1: letterChannels('Error 1: a row has no PDF.'),
  2: letterChannels('Error 2: a PDF has no row.'),
  3: letterChannels('Error 3: the address is invalid.'),
  4: letterChannels('Error 4: the page or sheet count is wrong.'),
  5: letterChannels('Error 5: the format details are implausible.'),
  6: letterChannels('Error 6: the PDF cannot be opened.'),
  7: z
    .array(channel.exclude(['partner-mail']))
    .default([])
    .describe('Error 7: no proof of service has come in time. The BfJ gets its list in any case.'),
  99: channels('Error 99: the TSV is missing or cannot be read.', 'partner-mail'),
  cancelled: z
    .array(z.enum([...channel.options, 'status-message']))
    .default([])
    .describe('An operator cancelled a letter.'),
  refused: channels('A package was acknowledged with status 1 to 4.'),
  held: channels(
    'A package or letter is held, because it may have been printed before, or by the preflight.',
  ),
});
export type ReportTopic = keyof z.output<typeof reports>;

const names = z.strictObject({
  prefix: namePart.optional().describe('What precedes the time stamp. Default: BFJ_<procedure>_'),
  package: namePart.default('.zip.gpg').describe('Ending of the package file.'),
  control: namePart.default('.zip.ctrl').describe('Ending of its control file.'),
  table: namePart.default('.TSV').describe('Ending of the metadata file inside.'),
  document: namePart.default('.pdf').describe('Ending of the letters inside.'),
  acknowledgement: namePart.default('.ack').describe('Ending of our acknowledgement.'),
  statusPackage: namePart.default('.DKV2BFJ.zip.gpg').describe('Ending of the status message.'),
  statusTable: namePart.default('.DKV2BFJ').describe('Ending of the table inside.'),
  statusControl: namePart
    .default('.DKV2BFJ.CONTROL')
    .describe("Ending of the status message's control file."),
  proofPrefix: namePart.optional().describe('Begins a PZU package. Default: PZU_<procedure>_'),
  proofPackage: namePart.default('.zip.gpg').describe('Ending of a PZU or NOK package.'),
  proofTable: namePart.default('.FLN').describe('Ending of the records in a PZU package.'),
  proofControl: namePart.default('.CTRL').describe("Ending of a PZU package's control file."),
  proofAcknowledgement: namePart.default('.ACK').describe("Ending of the BfJ's answer to it."),
  image: namePart.default('.tif').describe('Ending of a scan.'),
  unmatchedFolder: namePart.default('nichtmatchbarePZUs').describe('Where NOK packages lie in the outbox.'),
  unmatchedPrefix: namePart.optional().describe('Begins a NOK package. Default: <procedure>_NOK_PZU_'),
  unmatchedTablePrefix: namePart.optional().describe('Begins the records inside. Default: <procedure>_PZU_'),
  unmatchedTable: namePart.default('.log').describe('Ending of those records.'),
  undeliverableFolder: namePart
    .default('nichtzustellbarePZUs')
    .describe("Where the BfJ's lists of proofs that it got on paper lie in the inbox."),
  lostPrefix: namePart.optional().describe('Begins a lost list. Default: <procedure>_verschollen_'),
});

const STATES = [
  'BB',
  'BE',
  'BW',
  'BY',
  'HB',
  'HE',
  'HH',
  'MV',
  'NI',
  'NW',
  'RP',
  'SH',
  'SL',
  'SN',
  'ST',
  'TH',
] as const;

const dispatchDeadline = z.strictObject({
  workingDays: z.int().min(1).max(60).describe('How many there are after the day on which a package comes.'),
  state: z
    .enum(STATES)
    .describe("The state whose public holidays are no working days, as a rule the print shop's."),
  saturdays: z.boolean().default(false).describe('Whether Saturdays are working days.'),
  closedOn: z
    .array(
      z.string().regex(/^(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/, 'must be a month and a day, such as 12-24'),
    )
    .max(100)
    .default([])
    .describe('Further days off in each year, such as 12-24.'),
});

const procedure = z.strictObject({
  account: accountName.default('bfj').describe("The BfJ's SFTP account for this procedure."),
  carrierAccount: accountName.default('carrier').describe("The carrier's SFTP account."),
  inbox: folder.optional().describe('Where the BfJ puts packages. Default: in/<procedure>'),
  outbox: folder.optional().describe('Where the BfJ fetches answers. Default: out/<procedure>'),
  names: names.prefault({}).describe('The fixed parts of file names: written as given, read in any case.'),
  encoding: z
    .enum(ENCODINGS)
    .optional()
    .describe('The encoding of its tables and records. Default: windows-1252 for EHUG and ORB, else utf-8.'),
  gatewayKey: secretName.default('letters-gateway').describe('The secret with our PGP keys, old and new.'),
  partnerKey: secretName
    .default('letters-bfj')
    .describe("The secret with the BfJ's public PGP keys, old and new."),
  requireSignature: z
    .boolean()
    .default(false)
    .describe(
      'Refuse a package or a list of undeliverable proofs that is not signed with a key in partnerKey.',
    ),
  allowLegacyPgp: z
    .boolean()
    .default(false)
    .describe('Also read packages that have no integrity protection or are encrypted to a sign-only key.'),
  counts: z
    .enum(['pages', 'sheets'])
    .optional()
    .describe('What pdfBlattZahl counts. Default: sheets for ORB, else pages.'),
  allowAbroad: z.boolean().optional().describe('Whether an address abroad is valid. Default: only for ORB.'),
  sendToInvalidAddress: z
    .boolean()
    .default(true)
    .describe('Whether a letter with error 3 is sent all the same.'),
  partnerMail: z.array(mailAddress).default([]).describe("The BfJ's addresses for this procedure."),
  statusCount: z
    .enum(['documents', 'one'])
    .optional()
    .describe("Line 3 of the status message's control file. Default: one for VKR."),
  overdueDays: z
    .int()
    .min(1)
    .default(4)
    .describe('The calendar days after which a package that is not fully dispatched raises an alarm.'),
  dispatchDeadline: dispatchDeadline
    .optional()
    .describe('That deadline in working days. It replaces overdueDays.'),
  silentAfterDays: silentAfterDays(14),
  print: printSchema.prefault({}).describe('The papers, inserts, weights and marks of its print jobs.'),
  proofs: proofsSchema
    .prefault({})
    .describe('How proofs of service go back to the BfJ, and when one counts as lost.'),
  carrier: carrierSchema.prefault({}).describe('How the carrier hands in scanned proofs of service.'),
  reports: reports.prefault({}).describe('The channels by which each error is reported.'),
});

/** Fills in the defaults that depend on the procedure's name, as the spec sets them. */
function complete(name: string, given: z.output<typeof procedure>) {
  return {
    ...given,
    name,
    inbox: given.inbox ?? `in/${name}`,
    outbox: given.outbox ?? `out/${name}`,
    names: {
      ...given.names,
      prefix: given.names.prefix ?? `BFJ_${name}_`,
      proofPrefix: given.names.proofPrefix ?? `PZU_${name}_`,
      unmatchedPrefix: given.names.unmatchedPrefix ?? `${name}_NOK_PZU_`,
      unmatchedTablePrefix: given.names.unmatchedTablePrefix ?? `${name}_PZU_`,
      lostPrefix: given.names.lostPrefix ?? `${name}_verschollen_`,
    },
    statusCount: given.statusCount ?? (name === 'VKR' ? 'one' : 'documents'),
    encoding: given.encoding ?? (name === 'EHUG' || name === 'ORB' ? 'windows-1252' : 'utf-8'),
    counts: given.counts ?? (name === 'ORB' ? 'sheets' : 'pages'),
    allowAbroad: given.allowAbroad ?? name === 'ORB',
  };
}

export type Procedure = ReturnType<typeof complete>;

/** A procedure with the defaults for all but the `given` settings. */
export function defaultProcedure(name: string, given: z.input<typeof procedure>): Procedure {
  return complete(name, procedure.parse(given));
}

export const lettersSchema = z.strictObject({
  eraseAfterDays,
  retentionDays: z
    .int()
    .min(30)
    .default(90)
    .describe('How long PDFs, scans and packages are kept once they have served.'),
  printShop: z
    .strictObject({
      account: accountName.default('printshop').describe("The print shop's SFTP account."),
      controlFile,
    })
    .prefault({})
    .describe('The print shop, which fetches the jobs of all procedures and reports on them.'),
  procedures: z
    .record(
      z.string().regex(/^[A-Z][A-Z0-9]{0,15}$/, 'must be a short name in capitals, such as EHUG'),
      procedure,
    )
    .refine((all) => Object.keys(all).length > 0, 'needs at least one procedure')
    .transform((all) => Object.entries(all).map(([name, given]) => complete(name, given)))
    .describe("The BfJ's procedures (Fachverfahren), by their abbreviation."),
});

export type LettersConfig = z.output<typeof lettersSchema>;

/** The four procedures as the spec sets them, for commands that run without a config file. */
export function specProcedures(): Procedure[] {
  return lettersSchema.parse({ procedures: { EHUG: {}, JBS: {}, ORB: {}, VKR: {} } }).procedures;
}

declare module '../../shared/config/schema.js' {
  interface Sections {
    letters?: LettersConfig | undefined;
  }
}
