import * as z from 'zod';

const check = (what: string) => z.enum(['off', 'warn', 'hold']).default('warn').describe(what);

export const preflightSchema = z.strictObject({
  pageSize: check('A page is not A4.'),
  margin: check('A page has content in the unprintable margin.'),
  marks: check('A page has content under the DataMatrix or the franking mark.'),
  fonts: check('A font is not embedded.'),
  address: check("The address field does not show the row's address."),
  fileNumber: check('The address field of a letter with a PZU does not show the file number of that PZU.'),
  marginWidth: z.number().min(0).max(20).default(4).describe('The unprintable margin, in millimetres.'),
});

export type PreflightCheck = Exclude<keyof z.output<typeof preflightSchema>, 'marginWidth'>;
