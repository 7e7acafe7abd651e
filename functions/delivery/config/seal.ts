import * as z from 'zod';

// How a PNG and a JPEG begin, in base64.
const IMAGE = /^(iVBORw0KGg|\/9j\/)[A-Za-z0-9+/\s]+={0,2}\s*$/;

export const verificationUrl = z
  .url({ protocol: /^https?$/, error: 'must be a URL such as https://www.example.gv.at/amtssignatur' })
  .max(200);

export const seal = z
  .strictObject({
    enabled: z
      .boolean()
      .optional()
      .describe(
        'Whether PDFs are sealed as PAdES, and XML as XAdES. Default: yes for ZUSEMSG 2 and Duale Zustellung, no for ZUSEMSG 1.4.1.',
      ),
    keyGroup: z
      .string()
      .optional()
      .describe(
        "Which of the profile's key groups seals. Default: the request's `SignatureProfileID`, else the first.",
      ),
    bildmarke: z
      .string()
      .max(400_000, 'must be an image of at most about 290 KB')
      .regex(IMAGE, 'must be a PNG or a JPEG in base64')
      .optional()
      .describe('The Bildmarke that the body has published, as a PNG or a JPEG in base64.'),
    verificationUrl: verificationUrl.optional().describe("The body's own page on how to verify a printout."),
    privateLaw: z
      .boolean()
      .default(false)
      .describe('For private-law business: the note does not say that a printout is a public document.'),
  })
  .prefault({})
  .describe('The Amtssignatur on its documents.');
