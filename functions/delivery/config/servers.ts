import * as z from 'zod';
import { pemCertificates } from '../../shared/config/fields.js';

export const PROTOCOLS = ['zusemsg-1.4.1', 'zusemsg-2', 'dual'] as const;
export type ProtocolName = (typeof PROTOCOLS)[number];

const token = z.string().regex(/^\S(.{0,254}\S)?$/, 'must be 1 to 256 characters in one line');
const otherUrl = z
  .url({ protocol: /^https?$/, error: 'must be a URL such as https://service.example.org/soap' })
  .optional();

/** What a delivery server has besides its address and login. */
export const serverSettings = {
  protocol: z
    .enum(PROTOCOLS)
    .default('zusemsg-1.4.1')
    .describe('What it speaks: ZUSEMSG 1.4.1, ZUSEMSG 2.4, or Duale Zustellung 1.0.3.'),
  proofTrust: pemCertificates.describe(
    'The certificates that its statuses and proofs are signed with, or their CAs, in PEM. Without them, its proofs count unchecked.',
  ),
  proofSigners: z
    .array(z.string().min(1))
    .default([])
    .describe(
      'The common names that such a certificate may have. Set them if `proofTrust` has a CA that certifies others too.',
    ),
  finalAnswerDays: z
    .strictObject({
      electronic: z
        .int()
        .min(1)
        .default(21)
        .describe('For an electronic delivery, which waits two weeks to be picked up.'),
      paper: z.int().min(1).default(45).describe('For one on paper.'),
    })
    .prefault({})
    .describe(
      'So long after the hand-over, a delivery with no final answer goes on a work list. Not with ZUSEMSG 1.4.1.',
    ),
  dual: z
    .strictObject({
      addressingUrl: otherUrl.describe('Where pre-addressing goes. Default: `url`.'),
      statusUrl: otherUrl.describe('Where questions for a status, and cancellations, go. Default: `url`.'),
      pollMinutes: z
        .int()
        .min(1)
        .default(15)
        .describe(
          "The shortest time between two questions for a status. It grows with the delivery's age, up to a day.",
        ),
      electronicProfile: token
        .default('ZuseDD')
        .describe("The provider's `ProcessingProfile` for a recipient who can be reached."),
      paperProfile: token.default('ZusePrintHybridDD').describe('The one for paper with a return receipt.'),
      applicationId: token.optional().describe('Our `ApplicationID`, if the provider has given us one.'),
      testCase: z.boolean().default(false).describe('Whether each request is marked as a test.'),
    })
    .prefault({})
    .describe('Only for Duale Zustellung.'),
};

/** What a sender profile says about ZUSEMSG 2 and Duale Zustellung. */
export const wayOutSettings = {
  server: z
    .string()
    .min(1)
    .optional()
    .describe(
      'The server with ZUSEMSG 2 or Duale Zustellung that takes all its deliveries. Default: the Zustellkopf decides among those with ZUSEMSG 1.4.1, and if there are none, the first preferred one.',
    ),
  senderProfile: token.optional().describe("The profile's name at that server. Default: its name here."),
  subject: token.default('Behördliches Dokument').describe('The subject that the recipient sees there.'),
  inPersonOnly: z
    .boolean()
    .default(false)
    .describe(
      'With ZUSEMSG 2: no proxy may pick a document up, which makes the qualities `RSa+` and `nonRSa+`.',
    ),
  paper: z
    .enum(['RSa', 'RSb'])
    .optional()
    .describe(
      'With Duale Zustellung: how a recipient who cannot be reached gets paper. Default: the request is refused.',
    ),
  tlsSuffices: z
    .boolean()
    .default(false)
    .describe(
      'That server reads the documents. Only with this does it get a request that has `RequiresEncryption`.',
    ),
};
