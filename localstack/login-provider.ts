// The local stack's OpenID Connect provider. The library speaks the protocol, and leaves users and pages to us.
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import type { RequestListener } from 'node:http';
import { text } from 'node:stream/consumers';
import { html, raw } from 'hono/html';
import Provider, { type Configuration } from 'oidc-provider';
import { CALLBACK_PATH } from '../functions/shared/console/hosted/provider.js';
import { capitalised } from '../functions/shared/operations/terms.js';
import { banner, type Content, field, link, page } from '../functions/shared/web/markup.js';
import { STYLESHEET } from '../functions/shared/web/style.js';

interface Client {
  id: string;
  secret: string;
  url: string;
}

const SECONDS = 3600;
const SIGNING_KEY = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });

function providerPage(title: string, main: Content): string {
  const site = 'Lokaler Anmeldedienst';
  const frame = { language: 'de', title, site, stylesheet: '/style.css', skip: 'Zum Inhalt', header: site };
  return String(page(frame, main));
}

const loginPage = (isWrong: boolean): string =>
  providerPage('Anmeldung', [
    isWrong && banner('bad', 'Benutzername oder Passwort ist falsch.'),
    html`<form class="card" method="post"><p>Die Benutzer stehen in env.json, unter console.users.</p>
      ${field({ name: 'user', label: 'Benutzername' })}${field({ name: 'password', label: 'Passwort', type: 'password' })}
      <button>Anmelden</button></form>`,
  ]);

function configurationOf({ id, secret, url }: Client): Configuration {
  return {
    clients: [{ client_id: id, client_secret: secret, redirect_uris: [url + CALLBACK_PATH] }],
    jwks: { keys: [SIGNING_KEY] },
    cookies: { keys: [randomBytes(32).toString('hex')] },
    claims: { openid: ['sub'], profile: ['name', 'preferred_username', 'roles'] },
    findAccount: (_, user) => ({
      accountId: user,
      claims: () => ({
        sub: user,
        name: `Test ${capitalised(user)}`,
        preferred_username: user,
        roles: [user],
      }),
    }),
    // The console is the body's own, so nobody is asked for consent.
    async loadExistingGrant({ oidc: { provider, session } }) {
      const grant = new provider.Grant({ clientId: id, accountId: session?.accountId });
      grant.addOIDCScope('openid profile');
      await grant.save();
      return grant;
    },
    ttl: { AccessToken: SECONDS, Grant: SECONDS, IdToken: SECONDS, Interaction: SECONDS, Session: SECONDS },
    // The library's own pages would load fonts from the internet.
    renderError(context, { error, error_description }) {
      context.type = 'html';
      context.body = providerPage('Fehler', banner('bad', error_description ?? error));
    },
    features: {
      devInteractions: { enabled: false },
      rpInitiatedLogout: {
        logoutSource(context, form) {
          const button = html`<button form="op.logoutForm" name="logout" value="yes">Abmelden</button>`;
          context.body = providerPage('Abmeldung', [raw(form), button]);
        },
        postLogoutSuccessSource(context) {
          context.body = providerPage('Abgemeldet', link(`${url}/`, 'Zur Poststelle'));
        },
      },
    },
  };
}

/** `users` has each user's password. */
export function loginProvider(
  issuer: string,
  client: Client,
  users: Record<string, string>,
): RequestListener {
  const provider = new Provider(issuer, configurationOf(client));
  provider.use(async (context, next) => {
    if (context.path === '/style.css') return void Object.assign(context, { type: 'css', body: STYLESHEET });
    if (!context.path.startsWith('/interaction/')) return next();
    const { user = '', password = '' } = Object.fromEntries(new URLSearchParams(await text(context.req)));
    if (users[user] !== password) context.body = loginPage(context.method === 'POST');
    else
      context.redirect(
        await provider.interactionResult(context.req, context.res, { login: { accountId: user } }),
      );
  });
  return provider.callback();
}
