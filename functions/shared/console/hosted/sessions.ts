// Sessions are kept on our side, so that a log-out ends one for good. The cookie holds only a random token.
import { randomBytes } from 'node:crypto';
import type { Context } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import type { CookieOptions } from 'hono/utils/cookie';
import * as z from 'zod';
import { sha256 } from '../../digest.js';
import { after, HOUR, MINUTE } from '../../time.js';
import type { HostedServices } from './services.js';

export const personSchema = z.object({
  /** The provider's `sub`. */
  id: z.string(),
  name: z.string(),
  /** The values of the roles claim that the config knew at the login. */
  groups: z.array(z.string()),
});
export type Person = z.output<typeof personSchema>;

export const sessionSchema = z.object({ person: personSchema, startedAt: z.string(), seenAt: z.string() });
export type Session = z.output<typeof sessionSchema>;

/** Sessions, by the hash of their token. */
export interface SessionStore {
  get(id: string): Promise<Session | undefined>;
  add(id: string, session: Session): Promise<void>;
  /** Does nothing if the session has been removed meanwhile. */
  replace(id: string, session: Session): Promise<void>;
  remove(id: string): Promise<void>;
}

/** Begins the partition key of each session in the console's table. */
export const SESSION_PREFIX = 'session#';

const COOKIE = 'session';

/** Lax, since a browser comes back from the provider's site. The prefix keeps other hosts of the domain from setting it. */
export function cookieOptions({ url }: HostedServices): CookieOptions {
  return {
    httpOnly: true,
    sameSite: 'Lax',
    ...(url.startsWith('https:') && { prefix: 'host', secure: true }),
  };
}

function idIn(context: Context, services: HostedServices): string | undefined {
  const token = getCookie(context, COOKIE, cookieOptions(services).prefix);
  return token && sha256(token);
}

export async function beginSession(
  context: Context,
  services: HostedServices,
  person: Person,
): Promise<void> {
  await endSession(context, services);
  const [token, at] = [randomBytes(32).toString('base64url'), services.now().toISOString()];
  await services.sessions.add(sha256(token), { person, startedAt: at, seenAt: at });
  setCookie(context, COOKIE, token, cookieOptions(services));
}

/** The person whose session the request belongs to, unless that has ended. The request keeps it alive. */
export async function personIn(context: Context, services: HostedServices): Promise<Person | undefined> {
  const { sessions, config, now } = services;
  const id = idIn(context, services);
  const session = id ? await sessions.get(id) : undefined;
  if (!id || !session) return undefined;
  const isPast = (time: string, span: number): boolean => after(new Date(time), span) <= now();
  const { idleMinutes, sessionHours } = config.console;
  if (isPast(session.seenAt, idleMinutes * MINUTE) || isPast(session.startedAt, sessionHours * HOUR))
    return undefined;
  if (isPast(session.seenAt, MINUTE)) await sessions.replace(id, { ...session, seenAt: now().toISOString() });
  return session.person;
}

export async function endSession(context: Context, services: HostedServices): Promise<void> {
  const id = idIn(context, services);
  if (!id) return;
  await services.sessions.remove(id);
  deleteCookie(context, COOKIE, cookieOptions(services));
}
