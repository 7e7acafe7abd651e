import { buffer } from 'node:stream/consumers';
import { beforeEach, expect, test } from 'vitest';
import { loginId, logins } from '../../../../functions/billing/model.js';
import { billingInboxes } from '../../../../functions/billing/rules/settings.js';
import {
  addAccount,
  changeDetails,
  disableAccount,
  findAccount,
} from '../../../../functions/billing/steps/accounts.js';
import { billsOf } from '../../../../functions/billing/steps/bills.js';
import { portal } from '../../../../functions/billing/steps/portal/portal.js';
import { dismiss } from '../../../../functions/billing/steps/refusals.js';
import { DAY } from '../../../../functions/shared/time.js';
import { basic } from '../../../../functions/shared/web/basic.js';
import { EXAMPLE, ROWS, row, table } from '../../../support/bills.js';
import { FONTS } from '../../../support/letters.js';
import { intercepted } from '../../../support/services.js';
import { stepByStep } from '../../../support/step-by-step.js';

const BASE = 'https://bills.example.org';
let world: ReturnType<typeof stepByStep>;
let password: string;

const details = (reminders = {}) => ({ name: 'Muster', address: [], mail: ['p@example.org'], reminders });

beforeEach(async () => {
  const complete = (services) => ({
    ...services,
    portalUrl: BASE,
    fonts: FONTS,
    linkTo: async (key) => `https://bucket.example.org/${key}`,
  });
  world = stepByStep('billing', EXAMPLE, complete);
  ({ password } = await addAccount(
    world.services,
    'partner',
    '4711',
    details({ mu: { limit: 2, alsoTo: ['clerk@example.org'] } }),
  ));
});

const put = (name, content = table(ROWS)) => world.put(billingInboxes(EXAMPLE)[0], name, content);
const run = () => world.run('drop', 'transaction', 'notice', 'expiry');
const subjects = () =>
  world.mails
    .splice(0)
    .map(({ subject }) => subject)
    .sort();
const stateOf = async (id) => (await world.services.ledger.get(id)).state;
const idsOf = async (name) =>
  (await world.services.ledger.find(name, 20)).filter((id) => !id.startsWith('drop-'));

async function issue(name = '4711_a.csv', content?) {
  const before = await idsOf(name);
  await put(name, content);
  await run();
  return (await idsOf(name)).find((id) => !before.includes(id));
}

async function pass(days) {
  world.moveClock(days * DAY);
  await run();
}

async function goTo(time) {
  world.moveClock(Date.parse(time) - world.services.now().getTime());
  await run();
}

const request = (path, { address = '192.0.2.1', ...init } = {}) =>
  portal(world.services).request(BASE + path, init, { address });
const get = (path, { given = password, user = '4711', ...init } = {}) =>
  request(path, { ...init, headers: { accept: '*/*', authorization: basic({ user, password: given }) } });

test('reminders go to further recipients, stop at the limit, and then the operator is told', async () => {
  await issue();
  world.mails.length = 0;
  await pass(6.9);
  expect(world.mails).toEqual([]);
  for (const days of [0.2, 7, 7, 7]) await pass(days + 0.001);
  expect(world.mails.map(({ to, subject }) => [to, subject.split(':')[0]])).toEqual([
    [['p@example.org', 'clerk@example.org'], 'Erinnerung'],
    [['p@example.org', 'clerk@example.org'], 'Erinnerung'],
    [['operations@example.org'], 'Not picked up after 3 notices'],
  ]);
  expect(Buffer.from(world.mails[1].attachment.base64, 'base64').toString()).toContain('hinweisnummer="3"');
});

test('a first pick-up on the last day keeps the bill two weeks more, and its record stays seven years', async () => {
  await goTo('2030-11-30T10:00:00Z');
  const id = await issue();
  await goTo('2031-02-28T22:00:00Z');
  expect((await get(`/gpget?id=${id}`)).status).toBe(200);
  await goTo('2031-03-14T23:58:00Z');
  expect((await get(`/gpget?id=${id}`)).status).toBe(200);

  await goTo('2031-03-15T00:00:01Z');
  expect((await get(`/gpget?id=${id}`)).status).toBe(410);
  expect(await world.privateFiles('bills')).toEqual([]);
  await goTo('2037-11-30T23:00:00Z');
  expect((await billsOf(world.services, '4711', 2030))[0].data.pickUps.count).toBe(2);
  await goTo('2037-12-01T00:00:01Z');
  expect(await billsOf(world.services, '4711', 2030)).toEqual([]);
  expect((await get(`/gpget?md5=${id}`)).status).toBe(404);
});

test('a bill that nobody picked up is reported when it goes, and can then be issued anew', async () => {
  const id = await issue();
  await pass(95);
  expect(subjects()).toContain(`Deleted and never picked up: ${id} for the partner 4711`);
  expect(await stateOf(await issue())).toBe('issued');
});

test('the same file again is one transaction, under any name and however soon', async () => {
  await put('4711_a.csv');
  await put('4711_b.csv');
  await run();
  await pass(0.001);
  const ids = await world.services.ledger
    .find('4711', 10)
    .then((all) => all.filter((id) => id !== 'account-4711'));
  expect(ids).toHaveLength(1);
  expect(subjects().map((subject) => subject.split(' ').slice(0, 2).join(' '))).toEqual([
    'Taken as',
    'Taken before',
    'Vorschreibungshinweis Grundbesitzabgaben,',
  ]);
});

test('a conversion that breaks off is done again under the same ID, with one notice', async () => {
  const { privateBucket } = world.services;
  world.services.privateBucket = intercepted(privateBucket, 'write', (real, key, content) =>
    key.endsWith('.csv') ? Promise.reject(new Error('down')) : real(key, content),
  );
  const id = await issue();
  expect([await stateOf(id), subjects()]).toEqual(['converting', []]);
  world.services.privateBucket = privateBucket;
  await pass(0.01);
  expect([await stateOf(id), subjects().length]).toEqual(['issued', 2]);
});

test('a refusal raises the alarm until the file comes again under its name', async () => {
  const id = await issue('4711_a.csv', table(Array(60).fill(row({ quartal: '7' }))));
  const [mail] = world.mails.splice(0);
  expect(mail.to).toEqual(['grundbesitz@example.org']);
  expect(
    Buffer.from(mail.attachment.base64, 'base64')
      .toString()
      .match(/quartal/g),
  ).toHaveLength(60);
  expect(await world.privateFiles('bills')).toEqual([]);

  await issue('4711_other.csv');
  await pass(2.1);
  expect(subjects()).toContain('Refused and not corrected: 4711_a.csv');
  expect(world.logged.filter(({ level }) => level === 'warn')).toMatchObject([{ id }]);
  await issue('4711_a.csv', table([row()]));
  expect(await stateOf(id)).toBe('replaced');
});

test('a file for an unknown partner is refused, and taken once there is an account', async () => {
  const id = await issue('815_a.csv');
  expect(world.mails[0].text).toContain('815, who is no known partner');
  await addAccount(world.services, 'partner', '815', details());
  expect([await stateOf(await issue('815_a.csv')), await stateOf(id)]).toEqual(['issued', 'replaced']);
});

test('a disabled partner gets no file and no reminder, and a dismissed refusal no alarm', async () => {
  const id = await issue();
  await disableAccount(world.services, await findAccount(world.services, 'partner', '4711'), 'left');
  expect((await get(`/gpget?id=${id}`)).status).toBe(401);
  await dismiss(world.services, await issue('4711_b.csv', table([row()])), 'not needed');
  expect(world.mails.at(-1).text).toContain('is disabled');
  world.mails.length = 0;
  await pass(8);
  expect(subjects()).toEqual([expect.stringMatching(/^Not picked up and the account is disabled/)]);
});

test('guessing is slowed where it comes from, and the partner elsewhere is not', async () => {
  const path = `/gpget?md5=${await issue()}`;
  const stranger = async (given = 'wrong', user = '4711') =>
    (await get(path, { given, user, address: '198.51.100.7' })).status;
  for (const user of ['4711', 'nobody']) {
    const statuses = [];
    while (statuses.length < 6) statuses.push(await stranger('wrong', user));
    expect(statuses).toEqual([401, 401, 401, 401, 401, 429]);
  }
  expect([await stranger(password), (await get(path)).status]).toEqual([429, 200]);

  world.moveClock(31_000);
  expect((await Promise.all([stranger(), stranger(), stranger()])).sort()).toEqual([401, 429, 429]);
  world.moveClock(61_000);
  expect([await stranger(password), await stranger(), await stranger()]).toEqual([200, 401, 401]);
});

test('HEAD, the checksum and a redirect that is not followed are no pick-up', async () => {
  const id = await issue('4711_big.csv', table(Array(6000).fill(row())));
  const head = await get(`/gpget?id=${id}`, { method: 'HEAD' });
  const stored = await buffer(world.services.privateBucket.read(`billing/bills/${id}/bill.xml`));
  expect(head.headers.get('content-length')).toBe(String(stored.length));
  await get(`/gpget?md5=${id}`);
  const redirect = await get(`/gpget?id=${id}`);
  expect([redirect.status, await stateOf(id)]).toEqual([302, 'issued']);

  const ticket = redirect.headers.get('location').slice(BASE.length);
  expect((await request(`${ticket}x`)).status).toBe(403);
  expect(
    await (await request('/', { headers: { cookie: `sitzung=${ticket.split('=')[1]}` } })).text(),
  ).toContain('<h1>Anmelden');
  expect((await request(ticket)).headers.get('location')).toContain('bucket.example.org');
  expect(await stateOf(id)).toBe('picked-up');
  world.moveClock(121_000);
  expect((await request(ticket)).status).toBe(403);
});

test('a login that a download asked for leads back to its bill', async () => {
  expect(await (await request('/vorschreibungen/abc/xml')).text()).toContain('value="/vorschreibungen/abc"');
});

test('a session is a secure cookie that ends with the logout, and no other site can post a form', async () => {
  const post = (path, fields, headers = {}) =>
    request(path, {
      method: 'POST',
      body: new URLSearchParams(fields),
      headers: { origin: BASE, ...headers },
    });
  const fields = { benutzer: '4711', passwort: password, weiter: '//elsewhere.example.org' };
  expect((await post('/anmelden', fields, { origin: 'https://elsewhere.example.org' })).status).toBe(403);
  const login = await post('/anmelden', fields);
  expect(login.headers.get('location')).toBe('/');
  expect(login.headers.get('set-cookie')).toMatch(/HttpOnly; Secure; SameSite=Lax/);

  const cookie = login.headers.get('set-cookie').split(';')[0];
  const heading = async () =>
    /<h1>(.*?)</.exec(await (await request('/', { headers: { cookie } })).text())[1];
  expect(await heading()).toBe('Ihre Vorschreibungen');
  expect(
    (await post('/neues-konto', { user: 'x', name: 'x', mail: 'x@example.org' }, { cookie })).status,
  ).toBe(404);
  await post('/abmelden', {}, { cookie });
  expect(await heading()).toBe('Anmelden');
});

test('a session that was logged out of stays ended, however many logouts follow', async () => {
  const { ledger } = world.services;
  const post = (path, fields, headers = {}) =>
    request(path, {
      method: 'POST',
      body: new URLSearchParams(fields),
      headers: { origin: BASE, ...headers },
    });
  const logIn = async () =>
    (await post('/anmelden', { benutzer: '4711', passwort: password })).headers
      .get('set-cookie')
      .split(';')[0];
  const isLoggedIn = async (cookie) =>
    (await (await request('/', { headers: { cookie } })).text()).includes('<h1>Ihre Vorschreibungen');
  const [first, last] = [await logIn(), await logIn()];
  await post('/abmelden', {}, { cookie: first });
  const login = await ledger.get(loginId('4711'));
  const [end] = Object.values(login.data.ended);
  const between = Array.from({ length: 1000 }, (_, index) => [`session-${index}`, end]);
  await ledger.commit(
    logins.advance(login, { data: { ended: { ...login.data.ended, ...Object.fromEntries(between) } } }),
  );

  await post('/abmelden', {}, { cookie: last });

  expect(await Promise.all([first, last, await logIn()].map(isLoggedIn))).toEqual([false, false, true]);
  expect((await ledger.get(login.id)).data.ended).toEqual({});
});

const addressOf = (length) => '@example.org'.padStart(length, 'a');
const forTypes = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`t${index}`, { alsoTo: Array(20).fill(addressOf(254)) }]),
  );

test.each([
  ['mail', '254 characters', { mail: [addressOf(254)] }, { mail: [addressOf(500_000)] }],
  [
    'reminders.mu.alsoTo',
    '254 characters',
    { reminders: { mu: { alsoTo: [addressOf(254)] } } },
    { reminders: { mu: { alsoTo: [addressOf(255)] } } },
  ],
  ['reminders.t0.alsoTo', '300 KB', { reminders: forTypes(50) }, { reminders: forTypes(100) }],
])("an account's %s past the limit of %s is refused as that field", async (field, limit, inside, outside) => {
  const account = await findAccount(world.services, 'partner', '4711');
  const change = (to) => changeDetails(world.services, account, (before) => ({ ...before, ...to }));

  expect(await change(inside)).toBe(true);
  await expect(change(outside)).rejects.toMatchObject({ field, message: expect.stringContaining(limit) });
});
