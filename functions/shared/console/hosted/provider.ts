// The console's side of OpenID Connect: the authorization code flow, with PKCE.
import * as oidc from 'openid-client';
import * as z from 'zod';
import { excerpt } from '../../text.js';
import type { HostedServices } from './services.js';
import type { Person } from './sessions.js';

export const CALLBACK_PATH = '/login/callback';

// The errors that come of what a person did or is allowed, and not of a fault in the set-up.
const REFUSED_LOGINS = [
  'access_denied',
  'login_required',
  'consent_required',
  'interaction_required',
  'invalid_grant',
];

/** The provider's own word for what is wrong, such as `invalid_client`. */
export function errorCodeOf(error: unknown): string | undefined {
  if (error instanceof oidc.WWWAuthenticateChallengeError) return error.cause[0]?.parameters.error;
  const isProviders =
    error instanceof oidc.AuthorizationResponseError || error instanceof oidc.ResponseBodyError;
  return isProviders ? excerpt(error.error) : undefined;
}

/** What the browser keeps while it is at the provider. */
export const pendingLogin = z.object({ state: z.string(), nonce: z.string(), verifier: z.string() });
export type PendingLogin = z.output<typeof pendingLogin>;

/** It is looked up for each login, so that a new secret or a new endpoint counts at once. */
async function discover({ config, secrets, fetchFromProvider }: HostedServices): Promise<oidc.Configuration> {
  const { issuer, clientId, clientSecret, clientAuthentication } = config.console.login;
  const authenticate =
    clientAuthentication === 'client_secret_post' ? oidc.ClientSecretPost : oidc.ClientSecretBasic;
  return oidc.discovery(
    new URL(issuer),
    clientId,
    undefined,
    authenticate(await secrets.read(clientSecret)),
    {
      [oidc.customFetch]: (url, options) => fetchFromProvider(new Request(url, options as RequestInit)),
      execute: issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : [],
      timeout: 8,
    },
  );
}

export async function beginLogin(services: HostedServices): Promise<{ url: URL; pending: PendingLogin }> {
  const pending = {
    state: oidc.randomState(),
    nonce: oidc.randomNonce(),
    verifier: oidc.randomPKCECodeVerifier(),
  };
  const url = oidc.buildAuthorizationUrl(await discover(services), {
    redirect_uri: services.url + CALLBACK_PATH,
    scope: [...new Set(['openid', ...services.config.console.login.scopes])].join(' '),
    state: pending.state,
    nonce: pending.nonce,
    code_challenge: await oidc.calculatePKCECodeChallenge(pending.verifier),
    code_challenge_method: 'S256',
  });
  return { url, pending };
}

/** The person for whom the provider vouches. Undefined if it has turned them away, or they have cancelled. */
export async function finishLogin(
  services: HostedServices,
  query: string,
  { state, nonce, verifier }: PendingLogin,
): Promise<Person | undefined> {
  const provider = await discover(services);
  const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
  const tokens = await oidc
    .authorizationCodeGrant(provider, new URL(services.url + CALLBACK_PATH + query), checks)
    .catch((error: unknown) => {
      if (REFUSED_LOGINS.includes(errorCodeOf(error) ?? '')) return undefined;
      throw error;
    });
  const claims = tokens?.claims();
  if (!tokens || !claims) return undefined;
  const { login, roles } = services.config.console;
  // Some providers give claims only on request. Others refuse that request, and the ID token has all that is needed.
  const hasRoles = claimIn(claims, login.rolesClaim) !== undefined;
  const more =
    !(hasRoles && claims.name) &&
    provider.serverMetadata().userinfo_endpoint &&
    (await oidc.fetchUserInfo(provider, tokens.access_token, claims.sub).catch((error: unknown) => {
      if (!hasRoles) throw error;
    }));
  const all = { ...more, ...claims };
  const values = [claimIn(all, login.rolesClaim)].flat();
  return {
    id: claims.sub,
    name: nameIn(all),
    groups: Object.keys(roles).filter((one) => values.includes(one)),
  };
}

/** Where a person ends the session at the provider too, if that has such a page. */
export async function providerLogOutUrl(services: HostedServices): Promise<string | undefined> {
  const provider = await discover(services);
  return provider.serverMetadata().end_session_endpoint && oidc.buildEndSessionUrl(provider).href;
}

/** A claim's own name may hold dots, as a URL does, so that is tried before a path. */
export function claimIn(claims: Record<string, unknown>, name: string): unknown {
  return (
    claims[name] ?? name.split('.').reduce<unknown>((outer, key) => Reflect.get(Object(outer), key), claims)
  );
}

/** Such as "Erika Muster (emuster)", since two people may have one name. */
export function nameIn({
  name,
  preferred_username,
  upn,
  unique_name,
  email,
  sub,
}: Record<string, unknown>): string {
  const account = excerpt(String(preferred_username ?? upn ?? unique_name ?? email ?? sub), 100);
  return typeof name === 'string' ? `${excerpt(name, 100)} (${account})` : account;
}
