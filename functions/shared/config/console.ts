import * as z from 'zod';
import type { Exchange } from '../exchange.js';
import {
  customDomain,
  type Mismatch,
  pemCertificates,
  publicUrl,
  secretName,
  throttling,
  webAclArn,
} from './fields.js';
import type { Settings } from './schema.js';

/** Each role may do all that those before it may. */
export const ROLES = ['viewer', 'clerk', 'operator'] as const;
export type Role = (typeof ROLES)[number];

const login = z.strictObject({
  issuer: z
    .url({ protocol: /^https?$/, error: 'must be a URL such as https://login.example.org/realms/amt' })
    .describe("The provider's issuer, below which it has /.well-known/openid-configuration."),
  trust: pemCertificates,
  clientId: z.string().min(1).describe("The console's ID at the provider."),
  clientSecret: secretName.default('console-login').describe("The secret with the console's client secret."),
  clientAuthentication: z
    .enum(['client_secret_basic', 'client_secret_post'])
    .default('client_secret_basic')
    .describe('How the provider takes that secret.'),
  scopes: z
    .array(z.string().regex(/^\S+$/, 'must have no blank'))
    .default(['profile'])
    .describe('What is asked for besides openid.'),
  rolesClaim: z
    .string()
    .min(1)
    .default('roles')
    .describe("The claim with a person's groups or roles. A nested one is written as realm_access.roles."),
});
export type LoginConfig = z.output<typeof login>;

const grant = z.strictObject({
  role: z.enum(ROLES).describe('The role that this value gives.'),
  exchanges: z
    .array(z.string())
    .min(1, 'needs at least one exchange')
    .optional()
    .describe('The exchanges in which it counts. Default: all.'),
});

export const hostedConsole = z.strictObject({
  login: login.describe('Your OpenID Connect provider.'),
  roles: z
    .record(z.string(), grant)
    .refine((all) => Object.keys(all).length > 0, 'needs at least one role')
    .describe('What each value of that claim allows. A person with none of them sees nothing.'),
  secondPerson: z
    .array(z.string())
    .default([])
    .describe('The actions that a second person must approve. docs/hosted-console.md lists them.'),
  idleMinutes: z.int().min(5).default(30).describe('A session ends so long after its last request.'),
  sessionHours: z.int().min(1).max(24).default(9).describe('And so long after its login, at the latest.'),
  accessRecordDays: z.int().min(1).default(365).describe('How long it is on record who has seen what.'),
  ...throttling,
  domain: customDomain.optional().describe('A domain of your own for the console, with its certificate.'),
  webAclArn,
  url: publicUrl.describe(
    "Its address, if not the domain's or the gateway's. {api} stands for the gateway's ID.",
  ),
});
export type ConsoleConfig = z.output<typeof hostedConsole>;

export function* consoleMismatches(
  { console: own, production }: Settings,
  all: Exchange[],
): Iterable<Mismatch> {
  if (!own) return;
  function* unknown(given: string[], known: string[], ...path: string[]): Iterable<Mismatch> {
    const message = `must be one of ${known.join(', ')}`;
    for (const [index, name] of given.entries())
      if (!known.includes(name)) yield { path: ['console', ...path, index], message };
  }
  const names = all.map(({ name }) => name);
  for (const [value, { exchanges = [] }] of Object.entries(own.roles))
    yield* unknown(exchanges, names, 'roles', value, 'exchanges');
  const actions = all.flatMap(({ irreversibleActions = [] }) => irreversibleActions);
  yield* unknown(own.secondPerson, actions, 'secondPerson');
  if (production && !own.login.issuer.startsWith('https:'))
    yield { path: ['console', 'login', 'issuer'], message: 'must use https in production' };
  if (production && own.url?.startsWith('http:'))
    yield { path: ['console', 'url'], message: 'must use https in production' };
}
