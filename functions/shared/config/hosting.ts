import * as z from 'zod';
import { accountName, sshPublicKey } from './fields.js';

// The only periods that CloudWatch Logs takes.
const LOG_DAYS = [
  1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653,
] as const;

const id = (prefix: string) => z.string().startsWith(prefix, `must begin with ${prefix}`);
const ids = (prefix: string) => z.array(id(prefix)).min(1, 'needs at least one ID');

export const aws = z.strictObject({
  region: z
    .string()
    .regex(/^[a-z]+(-[a-z]+)+-\d$/, 'must be an AWS region such as eu-central-1')
    .default('eu-central-1')
    .describe('The region of all stacks.'),
  account: z
    .string('must be twelve digits in quotes')
    .regex(/^\d{12}$/, 'must be twelve digits in quotes')
    .optional()
    .describe('If set, the stage can be deployed to this account only.'),
});

export const logRetentionDays = z
  .literal(LOG_DAYS)
  .default(90)
  .describe('How long CloudWatch keeps the logs of the functions and of the SFTP server.');

const keyArn = z
  .string()
  .regex(/^arn:[\w-]+:kms:[\w-]+:\d{12}:key\/[\w-]+$/, 'must be the ARN of a key, and not of an alias');

/** In `kms.formerKeys`, the key that the core stack has made. */
export const OWN_KEY = 'own';

export const kms = z.strictObject({
  enabled: z
    .boolean()
    .optional()
    .describe("Whether a key in KMS is used, and not AWS's own. Default: in production, or with a keyArn."),
  keyArn: keyArn
    .optional()
    .describe(
      'A symmetric key that exists. Without one, the core stack makes it. If you change it, see formerKeys.',
    ),
  formerKeys: z
    .array(z.union([z.literal(OWN_KEY), keyArn], 'must be the ARN of a key, or "own"'))
    .max(10)
    .default([])
    .describe(
      'The keys that older files are encrypted with: their ARNs, and "own" for the one that the stack made.',
    ),
});

export const landingZone = z.strictObject({
  permissionsBoundary: z
    .string()
    .regex(/^(arn:[\w-]+:iam::\w+:policy\/)?[\w+=,.@/-]+$/, 'must be the name or the ARN of a managed policy')
    .optional()
    .describe('The name or ARN of the policy that every role gets as its boundary.'),
  tags: z
    .record(
      z.string().regex(/^(?!aws:)[\p{L}\p{N} _.:/=+@-]{1,128}$/iu, 'must be a key that AWS allows for a tag'),
      z
        .string('must be text; put a number in quotes')
        .regex(/^[\p{L}\p{N} _.:/=+@-]{1,256}$/u, 'must be a value that AWS allows for a tag'),
    )
    .default({})
    .describe('Tags for every stack, and for each resource that takes them.'),
  rolePrefix: z
    .string()
    .regex(/^[\w+=,.@-]{1,24}$/, 'must be up to 24 of the characters that the name of a role may have')
    .optional()
    .describe('Begins the name of every role and managed policy.'),
  rolePath: z
    .string()
    .regex(/^\/([\w+=,.@-]+\/)+$/, 'must be a path such as /apps/poststelle/')
    .optional()
    .describe('The path of every role and managed policy.'),
  qualifier: z
    .string()
    .regex(/^[\w-]{1,10}$/, 'must be up to 10 letters, digits, "_" or "-"')
    .optional()
    .describe('The qualifier that the account was given in `cdk bootstrap`.'),
  alarmTopicArn: z
    .string()
    .regex(/^arn:[\w-]+:sns:[\w-]+:\d{12}:[\w-]+$/, 'must be the ARN of an SNS topic')
    .optional()
    .describe('A topic that exists, for all alarms. Without one, the core stack makes it.'),
});

export const proxy = z.strictObject({
  url: z
    .string()
    .regex(
      /^https?:\/\/[\w.-]+(:\d+)?\/?$/,
      'must be a URL such as http://proxy.example.org:3128, with no login',
    )
    .describe('Its address.'),
  except: z
    .array(z.string().regex(/^[\w.:-]+$/, 'must be a host, or a domain such as .example.org'))
    .default([])
    .describe('Hosts that are reached directly. `.example.org` stands for all in that domain.'),
});
export type ProxyConfig = z.output<typeof proxy>;

export const accessLogs = z.strictObject({
  apis: z
    .boolean()
    .optional()
    .describe(
      'Whether each request to an API is logged. The account needs a logging role. Default: in production.',
    ),
  buckets: z
    .union(
      [z.boolean(), z.string().regex(/^[a-z0-9.-]{3,63}$/)],
      'must be true, false or the name of a bucket',
    )
    .default(false)
    .describe("S3's access logs. true: into a bucket that the core stack makes. A name: into that bucket."),
});

export const backup = z.strictObject({
  everyHours: z.literal([1, 2, 3, 4, 6, 8, 12, 24]).default(24).describe('How often a backup is made.'),
  retentionDays: z
    .int()
    .min(1)
    .default(35)
    .describe('How long each is kept. A file stays in the backups for so long after it is deleted.'),
  vault: z
    .string()
    .regex(/^[\w-]{2,50}$/, 'must be the name of a vault')
    .optional()
    .describe(
      "The name of a vault that exists. Without one, the core stack makes it, with AWS Backup's own key.",
    ),
});

export const vpc = z.strictObject({
  subnets: ids('subnet-').describe('The IDs of its subnets.'),
  securityGroups: ids('sg-').describe('The IDs of the security groups.'),
});

const sftpVpc = vpc
  .extend({
    id: id('vpc-').describe('The ID of the VPC.'),
    addresses: ids('eipalloc-')
      .optional()
      .describe(
        'The allocation ID of an Elastic IP for each subnet. Without them, it is not on the internet.',
      ),
  })
  .refine(({ subnets, addresses = subnets }) => addresses.length === subnets.length, {
    path: ['addresses'],
    error: 'needs one address for each subnet',
  });

const sftpAccount = z.strictObject({
  publicKeys: z
    .array(sshPublicKey)
    .max(50)
    .default([])
    .describe("Lines of the partner's OpenSSH .pub files."),
  s3: z
    .boolean()
    .optional()
    .describe('Whether it gets a managed policy for its folders in S3. Default: if there is no SFTP server.'),
});

export const sftp = z.strictObject({
  enabled: z
    .boolean()
    .optional()
    .describe('An SFTP server is billed by the hour. Default: only in production.'),
  vpc: sftpVpc
    .optional()
    .describe('Puts the server into an existing VPC, for fixed addresses and a firewall.'),
  accounts: z
    .record(accountName, sftpAccount)
    .default({})
    .describe('Who may log in. The settings of each exchange say which folders an account sees.'),
});
