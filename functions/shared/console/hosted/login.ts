import { type Context, Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import * as z from 'zod';
import { localized } from '../../localized-text.js';
import { recordAccess } from './access-record.js';
import { type Notice, noticePage } from './notice-page.js';
import { beginLogin, CALLBACK_PATH, finishLogin, pendingLogin, providerLogOutUrl } from './provider.js';
import type { HostedServices } from './services.js';
import { beginSession, cookieOptions, endSession, personIn } from './sessions.js';

const SECONDS_FOR_A_LOGIN = 15 * 60;
const LOG_IN = localized('Log in', 'Anmelden');
const NOT_LOGGED_IN = localized('You are not logged in', 'Sie sind nicht angemeldet');

/** A path of our own, which no browser takes for another host. It is short, so that it fits into a cookie. */
const ownPath = z
  .string()
  .max(1000)
  .regex(/^\/(?![/\\])[!-~]*$/)
  .catch('/');
const loginCookie = pendingLogin.extend({ next: ownPath });

/** Each login has its own cookie, since a person may begin one in each of several tabs. */
const cookieFor = (state = ''): string => `login-${state.replace(/[^\w-]/g, '')}`;

/**
 * Stands in for any page without a session. It links to the provider and does not redirect, since a browser would
 * not follow one of our forms to another site.
 */
export function askForLogin(context: Context, { url }: HostedServices): Promise<Response> {
  const refusesForm = context.req.method === 'POST';
  const { pathname, search } = new URL(context.req.url);
  const referrer = context.req.header('referer') ?? '';
  const formPage = referrer.startsWith(`${url}/`) ? referrer.slice(url.length) : '/';
  return noticePage(context, {
    status: 403,
    title: NOT_LOGGED_IN,
    text: localized(
      'Log in with your account at work. A session ends by itself after a while.',
      'Melden Sie sich mit Ihrem dienstlichen Konto an. Eine Sitzung endet nach einiger Zeit von selbst.',
    ),
    links: [[`/login?${new URLSearchParams({ next: refusesForm ? formPage : pathname + search })}`, LOG_IN]],
    refusesForm,
  });
}

/** Without the link to the provider, the next person at this browser would be let in under the same name. */
async function logOutLinks(services: HostedServices): Promise<Notice['links']> {
  const url = await providerLogOutUrl(services).catch(() => undefined);
  const there = localized('Log out of the login service too', 'Auch beim Anmeldedienst abmelden');
  return url
    ? [
        [url, there],
        ['/login', LOG_IN],
      ]
    : [['/login', LOG_IN]];
}

export async function refuseWithoutRole(context: Context, services: HostedServices): Promise<Response> {
  return noticePage(context, {
    status: 403,
    title: localized('No access', 'Kein Zugang'),
    text: localized(
      'Your account has no role in Poststelle. Ask those who manage the accounts, and then log in again.',
      'Ihr Konto hat in der Poststelle keine Rolle. Wenden Sie sich an die Benutzerverwaltung, und melden Sie sich danach neu an.',
    ),
    links: await logOutLinks(services),
  });
}

export function loginRoutes(services: HostedServices): Hono {
  const options = cookieOptions(services);
  return new Hono()
    .get('/login', async (context) => {
      const { url, pending } = await beginLogin(services);
      const value = JSON.stringify({ ...pending, next: ownPath.parse(context.req.query('next')) });
      setCookie(context, cookieFor(pending.state), value, { ...options, maxAge: SECONDS_FOR_A_LOGIN });
      return context.redirect(url, 303);
    })
    .get(CALLBACK_PATH, async (context) => {
      const name = cookieFor(context.req.query('state'));
      const cookie = getCookie(context, name, options.prefix);
      const pending = cookie && loginCookie.parse(JSON.parse(cookie));
      const person = pending && (await finishLogin(services, new URL(context.req.url).search, pending));
      deleteCookie(context, name, options);
      if (!pending || !person)
        return noticePage(context, {
          status: 403,
          title: NOT_LOGGED_IN,
          text: localized(
            'The login was cancelled or refused, or has taken too long.',
            'Die Anmeldung wurde abgebrochen oder abgewiesen, oder sie hat zu lange gedauert.',
          ),
          links: [['/login', LOG_IN]],
        });
      const hasRole = person.groups.length > 0;
      await recordAccess(services, person, { event: hasRole ? 'logged in' : 'login refused' });
      if (!hasRole) return refuseWithoutRole(context, services);
      await beginSession(context, services, person);
      return context.redirect(pending.next, 303);
    })
    .post('/logout', async (context) => {
      const person = await personIn(context, services);
      await endSession(context, services);
      if (person) await recordAccess(services, person, { event: 'logged out' });
      return noticePage(context, {
        status: 200,
        title: localized('You are logged out', 'Sie sind abgemeldet'),
        text: localized(
          'If others use this browser, log out of the login service too, or close the browser.',
          'Wenn andere diesen Browser benutzen, melden Sie sich auch beim Anmeldedienst ab, oder schließen Sie den Browser.',
        ),
        links: await logOutLinks(services),
      });
    });
}
