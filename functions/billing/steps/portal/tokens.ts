import { decode, sign, verify } from 'hono/jwt';
import * as z from 'zod';
import { SECOND } from '../../../shared/time.js';
import type { Services } from '../../../shared/work/services.js';
import { activeIdentity, type Identity } from '../authenticate.js';

/** How many seconds each sort of token lasts. */
const LIFETIMES = { session: 4 * 3600, ticket: 120 };
type Purpose = keyof typeof LIFETIMES;

const claims = z.object({ sub: z.string(), aud: z.string(), jti: z.string(), exp: z.number() });

/** A token signed with the account's own key, so that it ends with the password. `id` is a session's or a transaction's. */
export function tokenFor(
  { now }: Services,
  { account, login }: Identity,
  purpose: Purpose,
  id: string,
): Promise<string> {
  const exp = Math.floor(now().getTime() / SECOND) + LIFETIMES[purpose];
  return sign({ sub: account.data.user, aud: purpose, jti: id, exp }, login.data.key, 'HS256');
}

export async function readToken(
  services: Services,
  purpose: Purpose,
  token = '',
): Promise<(Identity & { id: string; endsAt: number }) | undefined> {
  const claimed = claimsIn(token);
  if (claimed?.aud !== purpose || claimed.exp * SECOND <= services.now().getTime()) return undefined;
  const identity = await activeIdentity(services, claimed.sub);
  const isSigned = identity && (await verify(token, identity.login.data.key, 'HS256').catch(() => false));
  return isSigned && !Object.hasOwn(identity.login.data.ended, claimed.jti)
    ? { ...identity, id: claimed.jti, endsAt: claimed.exp }
    : undefined;
}

function claimsIn(token: string): z.output<typeof claims> | undefined {
  try {
    return claims.parse(decode(token).payload);
  } catch {
    return undefined;
  }
}
