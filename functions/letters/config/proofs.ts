import * as z from 'zod';
import { controlFile, mailAddress, timeOfDay } from '../../shared/config/fields.js';
import { SCAN_FIELDS } from './scan-layout.js';

export const proofsSchema = z.strictObject({
  cutoff: timeOfDay.default('17:00').describe("When the day's PZU and NOK packages are made."),
  emptyPackages: z.boolean().default(false).describe('Whether a day without proofs has a PZU package too.'),
  widthsIn: z.enum(['characters', 'bytes']).default('characters').describe('What fixed widths count.'),
  lostAfterDays: z
    .int()
    .min(1)
    .default(30)
    .describe('After how many calendar days a proof is listed as lost.'),
  lostCountsFrom: z
    .enum(['registration', 'dispatch'])
    .default('registration')
    .describe("Whether lostAfterDays counts from a letter's registration or from its dispatch."),
  lostMail: z.array(mailAddress).optional().describe('Who gets the lost list. Default: partnerMail.'),
  unmatchedMail: z
    .array(mailAddress)
    .optional()
    .describe('Who is told of a NOK package. Default: partnerMail.'),
});

const layout = z
  .array(
    z.tuple([
      z.enum([...SCAN_FIELDS, 'unused'], "must be a field of the spec's NOK record, or unused"),
      z.int().min(1).max(1000),
    ]),
  )
  .refine(
    (fields) => ['Batch', 'Image'].every((needed) => fields.some(([field]) => field === needed)),
    'needs Batch and Image',
  );

export const carrierSchema = z.strictObject({
  controlFile,
  layout: layout
    .optional()
    .describe("The carrier's record, as [field, width] in order. Default: the spec's NOK record."),
});
