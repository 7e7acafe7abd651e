import * as z from 'zod';
import { someOf } from '../../shared/config/fields.js';

const text = z.string().min(1);
const elementName = z
  .string()
  .regex(
    /^[a-z][a-z0-9_]{0,59}$/,
    'must be up to 60 lower-case letters, digits and "_", with a letter first',
  );

export const FIELD_KINDS = ['text', 'digits', 'amount', 'cents', 'date', 'month'] as const;

const field = z.strictObject({
  kind: z
    .enum(FIELD_KINDS)
    .default('text')
    .describe(
      'How the value is read and written. cents is an amount that the file gives with no decimal mark.',
    ),
  label: text.describe('Its heading in the portal, in German.'),
  meaning: text.optional().describe('What partners are told of it, in German.'),
  optional: z.boolean().default(false).describe('Whether it may be empty, or have no column in the file.'),
  padTo: z
    .int()
    .min(1)
    .max(40)
    .optional()
    .describe('For digits: a shorter value gets back its leading zeros.'),
  values: z.array(z.coerce.string()).optional().describe('If set, the only values that it may have.'),
});

/** The XML that a bill type is converted to. */
export const documentSchema = z.strictObject({
  name: elementName.describe('The root element, which also names the DTD.'),
  record: elementName.default('lastschriftanzeige').describe('The element for one row.'),
  title: text.describe('What notices and the portal call this bill, in German.'),
  note: text.optional().describe('Stands at the top of the page that explains it.'),
  fields: someOf(elementName, field, 'field').describe(
    'The elements of one record by their names, in the order of the XML.',
  ),
  sum: z
    .strictObject({
      total: elementName.describe('The field that holds the sum.'),
      of: z.array(elementName).min(1).describe('The fields that must add up to it.'),
    })
    .optional()
    .describe('The amount that must be the sum of others, in every row.'),
});

export type BillDocument = z.output<typeof documentSchema>;
export type BillField = BillDocument['fields'][number];

export function isAmount({ kind }: Pick<BillField, 'kind'>): boolean {
  return kind === 'amount' || kind === 'cents';
}
