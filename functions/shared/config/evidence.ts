import * as z from 'zod';
import { pemCertificates } from './fields.js';

export const evidence = z.strictObject({
  timeStamping: z
    .strictObject({
      url: z
        .url({ protocol: /^https?$/, error: 'must be a URL such as https://tsa.example.org/' })
        .describe('Where queries by RFC 3161 are posted.'),
      trust: pemCertificates,
    })
    .optional()
    .describe('A time-stamp authority, which confirms the time of each seal.'),
  lock: z
    .strictObject({
      days: z.int().min(1).max(36_500).describe('For how long each new seal is locked.'),
      mode: z
        .enum(['governance', 'compliance'])
        .default('governance')
        .describe('An administrator with the right to can lift "governance". Nobody can lift "compliance".'),
    })
    .optional()
    .describe(
      'Locks the seals with S3 Object Lock. Once on, S3 does not let the private bucket be without it.',
    ),
});
