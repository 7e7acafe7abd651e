import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { transactions } from '../../../functions/billing/model.js';
import { PoststelleError } from '../../../functions/shared/errors.js';
import { showItem } from '../../../functions/shared/ledger/search.js';
import type { ExchangeClient } from '../../../functions/shared/operations/client.js';
import { excerpt, splitLines } from '../../../functions/shared/text.js';
import { sampleBill } from '../../../localstack/billing/sample-bills.js';
import type { LocalEnvironment, LocalStack } from '../../../localstack/environment.js';
import { readLocalConfig } from '../../../localstack/local-config.js';
import { asPartner } from '../../../localstack/partner.js';
import { packaged } from '../../../localstack/paths.js';
import { openClients, servicesOf } from '../../cli/clients.js';
import { describeItem } from '../../cli/commands/search.js';
import { CONFIG_FILE_NAME } from '../../cli/config-file.js';
import { print } from '../../cli/output.js';
import { waitForStep, waitForWorkList } from '../../demo/exchange-demo.js';
import type { Narrator } from '../../demo/narrator.js';
import { fetchBills } from './fetch.js';

const PARTNER = '4711';
const FILE = `${PARTNER}_2027-Q1.csv`;

const spoiltBill = (): Buffer =>
  Buffer.from(sampleBill(5).toString('latin1').replace('15.02.2027', '30.02.2027'), 'latin1');

/** Has "billing convert" refuse a spoilt file. */
export async function opening(folder: string): Promise<void> {
  const file = join(folder, FILE);
  writeFileSync(file, spoiltBill());
  const args = ['billing', 'convert', file, '--type', 'mu', '--config', packaged(CONFIG_FILE_NAME)];
  const stderr = await new Promise<string>((done) =>
    execFile(process.execPath, [packaged('scripts/poststelle.js'), ...args], (_exitCode, _xml, refusal) =>
      done(refusal),
    ),
  );
  print(
    '',
    'Meanwhile, with no stack: a supplier checks a file with "billing convert", by the Lambdas\' own rules:',
  );
  print(...splitLines(stderr.trim()).map((line) => `  ${line}`), '');
}

/** Plays a supplier, and then the partner. */
export async function tour({ plan, env }: LocalStack, narrator: Narrator): Promise<void> {
  if (!env.billing) return;
  const config = readLocalConfig(plan);
  const { ledger } = await servicesOf(config, 'billing');
  await asPartner(env, 'billing', 'bills-mu', async ({ drop, via }) => {
    await drop(`in/mu/${FILE}`, sampleBill(12));
    narrator.print(
      '',
      `A supplier drops in/mu/${FILE} over ${via}: property tax for 12 houses, as a spreadsheet saved it.`,
    );
  });
  const transaction = waitForStep('transaction', async () =>
    (await ledger.getMany(await ledger.find(FILE, 10))).find(({ kind }) => kind === transactions.name),
  );
  const { id } = await narrator.wait('the file to be converted', transaction);
  const notice = waitForStep('notice', async () =>
    readdirSync(env.mailDir)
      .map((name) => join(env.mailDir, name))
      .find((file) => file.endsWith('.eml') && readFileSync(file, 'latin1').includes(`notice-${id}-1`)),
  );
  const mail = await narrator.wait('the mail to the partner', notice);

  narrator.print(
    '',
    'It becomes XML, and the partner gets a notice by mail. The partner hands that mail to "billing fetch":',
  );
  const server = { url: env.billing.url, user: PARTNER, password: env.billing.partners[PARTNER] ?? '' };
  const [fetched] = await narrator.wait(
    'the portal',
    fetchBills([mail], relative('.', join(plan.folder, 'bills')), async () => server),
  );
  if (fetched?.result !== 'fetched') throw new PoststelleError(`the bill was not fetched: ${fetched?.why}`);
  narrator.print(
    `  ${fetched.file}: its size and MD5 agree`,
    ...readFileSync(fetched.file, 'latin1')
      .split('\n')
      .slice(3, 10)
      .map((line) => `    ${line}`),
    '    …',
    '',
  );
  const itemDetails = await showItem(await openClients(config), id);
  if (itemDetails)
    narrator.print(...describeItem(itemDetails, config.timeZone).map((line) => excerpt(line, 130)));
}

export async function addCases(client: ExchangeClient, env: LocalEnvironment): Promise<void> {
  await asPartner(env, 'billing', 'bills-mu', async ({ drop }) => {
    await drop('in/mu/47110_2027-Q1.csv', sampleBill(240, 100));
    await drop('in/mu/4711_Nachtrag.csv', spoiltBill());
  });
  await waitForWorkList(client, 'refused');
}
