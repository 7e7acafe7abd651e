import * as z from 'zod';
import { accountName } from '../../shared/config/fields.js';

export const permitsSchema = z.strictObject({
  account: accountName.describe('The SFTP account of the office that sends applications.'),
  retentionDays: z.int().min(1).default(30).describe('How long a file is kept after it is answered.'),
});

declare module '../../shared/config/schema.js' {
  interface Sections {
    permits?: z.output<typeof permitsSchema> | undefined;
  }
}
