import * as z from 'zod';
import { namePart, someOf } from '../../shared/config/fields.js';

const product = z
  .strictObject({
    for: z
      .enum(['inland', 'pzu', 'abroad'])
      .default('inland')
      .describe('The letters that it is for. Only ordinary inland letters get a franking mark.'),
    cents: z.int().min(1).max(65_535).describe('The postage.'),
    key: z
      .int()
      .min(0)
      .max(65_535)
      .optional()
      .describe("Its number in Deutsche Post's list. Needed for inland."),
    grams: z
      .number()
      .positive()
      .optional()
      .describe('The most that a letter may weigh. Default: any weight.'),
    envelopes: z.array(z.string()).optional().describe('The kinds of envelope that it allows. Default: all.'),
  })
  .refine((one) => one.for !== 'inland' || one.key !== undefined, {
    path: ['key'],
    error: 'is needed for the franking mark of an inland product',
  });

export const frankingSchema = z.strictObject({
  customerNumber: z
    .string('must be the ten digits of the EKP, in quotation marks')
    .regex(/^\d{10}$/, 'must be the ten digits of the EKP')
    .describe('The customer number (EKP) at Deutsche Post.'),
  participation: z.int().min(1).max(99).default(1).describe('The Teilnahme. Give each stage its own.'),
  priceList: z.int().min(0).max(255).describe('The version of the list that products and prices are from.'),
  firstStatement: z
    .int()
    .min(1)
    .max(9000)
    .default(1)
    .describe(
      'The first Entgeltabrechnung number. Raise it past those of an earlier system, and never lower it.',
    ),
  products: someOf(namePart, product, 'product').describe(
    'The products by name. A letter gets the cheapest that fits it.',
  ),
  left: z
    .number()
    .min(1)
    .max(180)
    .optional()
    .describe("The mark's distance from the left edge. Default: 25."),
  top: z
    .number()
    .min(1)
    .max(280)
    .optional()
    .describe('Its distance from the top edge. Default: just below the return line of the address field.'),
});

export type Franking = z.output<typeof frankingSchema>;
