import * as z from 'zod';
import { named } from '../../shared/config/fields.js';
import { frankingSchema } from './franking.js';
import { preflightSchema } from './preflight.js';

/** Stands for the kind of envelope of a letter that fits none. */
export const HANDWORK = 'handwork';

const grams = z.number().min(0);
const paperName = z.string().min(1).describe("What the paper is called in a job's ticket.");
const sheetGrams = (usual: number) => grams.default(usual).describe('The weight of one sheet.');
const shift = (way: string) => z.number().min(-20).max(20).default(0).describe(`Millimetres ${way}.`);
const paper = (name: string, weight: number) =>
  z
    .strictObject({
      name: paperName.default(name),
      grams: sheetGrams(weight),
      preprinted: z
        .boolean()
        .default(false)
        .describe('The paper has the form on it, so only the values are printed.'),
      offset: z
        .strictObject({ right: shift('to the right'), down: shift('downwards') })
        .prefault({})
        .describe('How far the values are moved on preprinted paper. `letters test-sheet` helps to find it.'),
    })
    .prefault({});

const code = (top: number) =>
  z
    .strictObject({
      enabled: z.boolean().default(true).describe('Whether the code is printed.'),
      left: z.number().min(0).max(200).default(5).describe('Its distance from the left edge of the sheet.'),
      top: z.number().min(0).max(285).default(top).describe('Its distance from the top edge of the sheet.'),
      size: z.number().min(4).max(20).default(7).describe('The length of its sides.'),
    })
    .prefault({});

const envelope = z.strictObject({
  sheets: z.int().min(1).describe('The most sheets that it takes, with PZU, slip and inserts.'),
  grams: grams.describe('Its weight when empty. For a PZU, that of the inner and the outer envelope.'),
  for: z
    .enum(['all', 'pzu', 'plain'])
    .default('all')
    .describe('Whether it is for letters with a PZU, without, or all.'),
});

export const printSchema = z.strictObject({
  papers: z
    .record(
      z.string().regex(/^[1-9]?\d$/, 'must be the number of a paper in pdfLayout'),
      z.strictObject({ name: paperName, grams: sheetGrams(5) }),
    )
    .default({})
    .describe(
      "The print shop's name and the weight of a sheet, by the number in pdfLayout. Default: paper-<number>, 5 g.",
    ),
  formPaper: paper('yellow', 5).describe('The paper for the proof of service.'),
  slipPaper: paper('slip', 5.6).describe('The paper for the transfer slip.'),
  inserts: z
    .record(
      z.string().regex(/^[1-6]$/, 'must be a place in beilage, from 1 to 6'),
      z.strictObject({
        tray: z.string().min(1).describe("What the tray is called in a job's ticket."),
        grams: grams.default(5).describe('The weight of one insert.'),
        sheets: z.int().min(0).default(1).describe('How many sheets it counts as in an envelope.'),
      }),
    )
    .default({})
    .describe(
      "The inserter's tray and the weight, by the place in beilage. Default: the tray of that number, 5 g.",
    ),
  envelopes: z
    .record(
      z
        .string()
        .regex(
          new RegExp(`^(?!${HANDWORK}$)\\w[\\w ./-]{0,39}$`),
          `must be a short name such as C6/5, and not ${HANDWORK}`,
        ),
      envelope,
    )
    .default({})
    .transform(named)
    .describe(
      'The kinds of envelope by name. A letter gets the smallest that takes it, and a job has one kind.',
    ),
  envelopeGrams: grams
    .default(4.5)
    .describe('The weight of an empty envelope that is of none of these kinds.'),
  weightClasses: z
    .record(z.string(), grams)
    .optional()
    .transform((given) => given ?? { Standard: 20, Kompakt: 50, Gross: 500, Maxi: 1000 })
    .describe('The most grams in each class. Default: Standard 20, Kompakt 50, Gross 500, Maxi 1000.'),
  dataMatrix: code(150).describe('The code for the inserter on the front of each sheet, in millimetres.'),
  formMark: code(170).describe(
    "A second code, by which the inserter knows a PZU's sheet. It is off if dataMatrix is.",
  ),
  addressForm: z
    .enum(['A', 'B'])
    .default('B')
    .describe("The form of DIN 5008 that the letters' address field follows."),
  preflight: preflightSchema
    .prefault({})
    .describe('What becomes of each finding of the preflight: off, warn or hold.'),
  franking: frankingSchema
    .optional()
    .describe('Products, postage and the mark of DV-Freimachung. Off unless given.'),
  returnAddress: z
    .array(z.string())
    .default(['Bundesamt für Justiz', '53094 Bonn'])
    .describe('Where the carrier sends the proof of service.'),
});

export type PrintSettings = z.output<typeof printSchema>;
