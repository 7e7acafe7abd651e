import * as z from 'zod';
import { ConfigError } from '../errors.js';

export const mailAddress = z.email('must be a mail address');

export const secretName = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]{0,62}$/, 'must be lower-case letters, digits and "-"');

// AWS Transfer Family's rule for user names.
export const accountName = z
  .string()
  .regex(/^\w[\w@.-]{2,99}$/, 'must be 3 to 100 letters, digits, "_", "-", "." or "@"');

// Names are limited to these characters, since they end up in IAM policies and event patterns, where others have a meaning.
export const namePart = z
  .string()
  .regex(/^[\w.-]{1,60}$/, 'must be 1 to 60 letters, digits, "_", "-" or "."');

export const folder = z
  .string()
  .regex(/^\w[\w.-]*(\/\w[\w.-]*)*$/, 'must be a path such as in/EHUG, with no "/" at either end');

export const controlFile = z
  .boolean()
  .default(true)
  .describe('Whether each file comes with a .ctrl. If not, it is taken once it has settled.');

export const sshPublicKey = z
  .string()
  .regex(
    /^(ssh-(ed25519|rsa)|ecdsa-sha2-nistp\d+) [A-Za-z0-9+/]+=*( .*)?$/,
    'must be one line of an OpenSSH .pub file',
  );

export const timeOfDay = z
  .string('must be a time such as "17:00"')
  .regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'must be a time such as "17:00"');

export const timeZone = z.string().refine(isTimeZone, 'must be a time zone such as Europe/Berlin');

function isTimeZone(name: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone: name });
    return true;
  } catch {
    return false;
  }
}

/** A wrong setting, with its path in poststelle.yaml, from which the error message gets its line number. */
export interface Mismatch {
  path: (string | number)[];
  message: string;
}

export const pemCertificates = z
  .string()
  .includes('-----BEGIN CERTIFICATE-----', { error: 'must be one or more certificates in PEM' })
  .optional()
  .describe("The CAs that may vouch for the server, in PEM. Default: Node's public ones.");

/** Turns a config section that is keyed by name into a list whose members each have a `name`. */
export function named<Value extends object>(all: Record<string, Value>): (Value & { name: string })[] {
  return Object.entries(all).map(([name, value]) => ({ ...value, name }));
}

export function oneNamed<Named extends { name: string }>(all: Named[], name: string, what: string): Named {
  const found = all.find((one) => one.name === name);
  if (found) return found;
  const known = all.map((one) => one.name).join(', ');
  throw new ConfigError(`the config has no ${what} ${name}${known ? `, only ${known}` : ''}`);
}

/** The schema of a section that is keyed by name and needs at least one member. It parses to a list, as `named` makes it. */
export function someOf<Value extends z.ZodType<object>>(name: z.ZodString, value: Value, what: string) {
  return z
    .record(name, value)
    .refine((all) => Object.keys(all).length > 0, `needs at least one ${what}`)
    .transform(named);
}

export const customDomain = z.strictObject({
  name: z.string().min(1).describe("The host name. Point it at the stack's output DomainTarget."),
  certificateArn: z
    .string()
    .startsWith('arn:', 'must be an ARN')
    .describe("Its certificate in ACM, in the stage's region."),
});

/** The settings that limit the rate of requests to an HTTP endpoint. */
export const throttling = {
  requestsPerSecond: z.int().min(1).default(20).describe('How many requests it takes in the long run.'),
  burst: z.int().min(1).default(40).describe('How many it takes at once.'),
};

export const silentAfterDays = (usual: number) =>
  z
    .int()
    .min(0)
    .default(usual)
    .describe('So long after the last thing that it sent, an alarm goes off. 0: never.');

export const webAclArn = z
  .string()
  .regex(/^arn:[\w-]+:wafv2:[\w-]+:\d{12}:regional\/webacl\/.+/, 'must be the ARN of a regional web ACL')
  .optional()
  .describe('A web ACL in AWS WAF that exists, to stand before it.');

/** The address under which callers reach an HTTP endpoint, where that cannot be told from its other settings. */
export const publicUrl = z
  .string()
  .regex(/^https?:\/\/[^\s?#]*[^\s?#/]$/, 'must be a URL with no "/" at its end')
  .optional();

export const eraseAfterDays = z
  .int()
  .min(1)
  .max(36_500)
  .optional()
  .describe(
    'So long after an item has ended, its personal data is erased from the ledger. At least `retentionDays`. Default: never.',
  );
