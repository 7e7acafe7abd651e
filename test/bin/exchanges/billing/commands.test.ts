import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import MailComposer from 'nodemailer/lib/mail-composer';
import { expect, onTestFinished, test } from 'vitest';
import { noticeXml } from '../../../../functions/billing/formats/notice.js';
import { basic } from '../../../../functions/shared/web/basic.js';
import { ROWS, row, table } from '../../../support/bills.js';
import { poststelle } from '../../../support/cli.js';
import { fileWith, folderWith } from '../../../support/files.js';

test('convert prints the XML with no config and no stack', async () => {
  const { code, stdout } = await poststelle([
    'billing',
    'convert',
    fileWith(table(ROWS)),
    '--type',
    'mu',
    '--id',
    'a&b',
  ]);
  expect(code).toBe(0);
  expect(stdout).toContain('<transaktions_id>a&amp;b</transaktions_id>');
  expect(stdout.match(/<gesamtsumme>.*/g)).toEqual([
    '<gesamtsumme>53061.25</gesamtsumme>',
    '<gesamtsumme>24548.75</gesamtsumme>',
  ]);
});

test('convert prints nothing of a file whose last row is bad', async () => {
  const file = fileWith(table([...Array(2000).fill(row()), row({ quartal: '0' })]), 'a.csv');
  expect(await poststelle(['billing', 'convert', file, '--type', 'mu'])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: 'a.csv line 2002, quartal: "0" is not one of 1, 2, 3, 4\n',
  });
  expect((await poststelle(['billing', 'convert', file, '--type', 'xy'])).stderr).toContain(
    'no bill type xy, only mu, wa',
  );
});

const BILL = Buffer.from('<a><transaktions_id>abc</transaktions_id></a>\n');

/** A server on loopback that answers as `answer` says, and remembers who it was told that the caller is. */
async function server(answer = (_response, _url) => false) {
  const logins = [];
  const running = createServer(({ url, headers }, response) => {
    logins.push(headers.authorization);
    if (!answer(response, url))
      response.end(url.includes('md5=') ? createHash('md5').update(BILL).digest('hex') : BILL);
  }).listen(0, '127.0.0.1');
  await once(running, 'listening');
  onTestFinished(() => running.close());
  return { url: `http://127.0.0.1:${running.address().port}/v1`, logins };
}

const notice = (url, id = 'abc') =>
  noticeXml({ id, number: 1, document: 'a', issue: { at: '2027-01-01T00:00:00Z', size: BILL.length } }, url);
const mailWith = (content, contentType = 'text/xml') =>
  new MailComposer({ text: 'Guten Tag', attachments: [{ content, contentType }] }).compile().build();

function client(url) {
  const cwd = folderWith();
  return {
    fetch: (files = [], input = undefined) =>
      poststelle(['billing', 'fetch', ...files, '--server', url, '--user', '4711'], {
        cwd,
        input,
        env: { POSTSTELLE_PASSWORD: 'geheim' },
      }),
    bills: () => readdirSync(join(cwd, 'bills')).filter((name) => name !== '.queue'),
    queued: () => readdirSync(join(cwd, 'bills/.queue')).length,
    read: (name) => readFileSync(join(cwd, 'bills', name)),
  };
}

test.each([
  ['XML', async (xml) => xml],
  [
    'XML with new and reordered elements',
    async (xml) =>
      String(xml).replace(/( {2}<art>.*\n)([\s\S]*)(<\/vorschreibungshinweis>)/, '<neu a="1"/>$2$1$3'),
  ],
  ['a mail', mailWith],
  ['a forwarded mail', async (xml) => mailWith(await mailWith(xml), 'message/rfc822')],
])('fetch takes a notice as %s', async (_, wrapped) => {
  const { url } = await server();
  const partner = client(url);
  expect((await partner.fetch(['-'], await wrapped(notice(url)))).code).toBe(0);
  expect([partner.read('abc.xml'), partner.queued()]).toEqual([BILL, 0]);
});

test.each([
  ['HTTP 503', (response) => response.writeHead(503).end()],
  ['bytes, but', (response) => response.end(BILL.subarray(1))],
  ['more than the', (response) => response.end(Buffer.concat([BILL, BILL]))],
  ['its MD5 is not', (response) => response.end(Buffer.from(String(BILL).toUpperCase()))],
  ['cannot be reached', (response) => response.destroy()],
])('a notice stays queued, once, until its bill is whole: %s', async (why, spoil) => {
  let isBroken = true;
  const { url } = await server((response, path) => isBroken && path.includes('id=') && spoil(response));
  const partner = client(url);
  expect(await partner.fetch([fileWith(notice(url)), fileWith(await mailWith(notice(url)))])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(why),
  });
  expect([partner.bills(), partner.queued()]).toEqual([[], 1]);
  isBroken = false;
  expect([(await partner.fetch()).code, partner.bills(), partner.queued()]).toEqual([0, ['abc.xml'], 0]);
});

test('a wrong password is tried once, however many notices are queued', async () => {
  const { url, logins } = await server((response) => response.writeHead(401).end());
  const partner = client(url);
  await partner.fetch(['a', 'b', 'c'].map((id) => fileWith(notice(url, id))));
  expect([logins.length, partner.queued()]).toEqual([1, 3]);
});

test('the password goes to the configured server alone', async () => {
  const elsewhere = await server();
  const own = await server(
    (response, path) => path.includes('id=') && response.writeHead(302, { location: elsewhere.url }).end(),
  );
  const partner = client(own.url);
  const forged = await partner.fetch([elsewhere.url, `${own.url}x`].map((url) => fileWith(notice(url))));
  expect(forged.stdout.match(/which is not on/g)).toHaveLength(2);
  expect([own.logins, elsewhere.logins]).toEqual([[], []]);

  await partner.fetch([fileWith(notice(own.url))]);
  expect(partner.bills()).toEqual(['abc.xml']);
  expect([new Set(own.logins), elsewhere.logins]).toEqual([
    new Set([basic({ user: '4711', password: 'geheim' })]),
    [undefined],
  ]);
});

test('a notice cannot have a bill saved under another name, and one bad file holds up no other', async () => {
  const { url } = await server();
  const partner = client(url);
  const { code, stdout } = await partner.fetch([
    fileWith('Hallo', 'gruss.eml'),
    fileWith(notice(url, '../x')),
    fileWith(notice(url)),
  ]);
  expect(code).toBe(1);
  expect(stdout).toContain('gruss.eml: is neither a vorschreibungshinweis nor a mail');
  expect(stdout).toContain('it is the bill of another transaction');
  expect(partner.bills()).toEqual(['abc.xml']);
});

test('fetch refuses a server without TLS, and keeps the notice', async () => {
  const partner = client('http://127.0.0.2');
  expect(await partner.fetch(['-'], notice('http://127.0.0.2'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('must use https'),
  });
  expect(partner.queued()).toBe(1);
});
