import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DeleteObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { simpleParser } from 'mailparser';
import { openClients } from '../../bin/cli/clients.js';
import { isBeingPrepared } from '../../functions/letters/rules/dispatch.js';
import { S3Bucket } from '../../functions/shared/adapters/s3-bucket.js';
import { findItems } from '../../functions/shared/ledger/find.js';
import { showItem } from '../../functions/shared/ledger/search.js';
import { readHead } from '../../functions/shared/storage.js';
import { runningStack } from '../../localstack/environment.js';
import { isolateProcess } from '../../localstack/isolation.js';
import { readLocalConfig } from '../../localstack/local-config.js';
import { waitFor } from '../../localstack/run.js';
import { bfjTools } from './bfj.js';
import { poststelle } from './cli.js';
import { bfjPackage, crlf } from './packages.js';
import { sftpAs } from './programs.js';
import { STACK_FOLDER } from './setup-stack.js';

export { waitFor };

export const { plan, env } = await runningStack(STACK_FOLDER);
isolateProcess(plan);
export const config = readLocalConfig(plan);
export const bucket = new S3Bucket(env.bucket);
const ledgers = await openClients(config);

export const cli = (args, options = {}) =>
  poststelle(args, { ...options, env: { POSTSTELLE_LOCAL_DIR: STACK_FOLDER, ...options.env } });

export const show = (id) => showItem(ledgers, id);
export const find = async (text, kind, among = ledgers) =>
  (await findItems(among, text, 100)).found.filter((item) => item.kind === kind);
const LETTERS = ledgers.filter(({ exchange }) => exchange === 'letters');
export const eventsOf = async (id) => (await show(id)).timeline.map(({ event }) => event);

/** A letter, once it is no longer on its way to the print shop. */
export const prepared = (id, seconds?) =>
  waitFor(
    `job of ${id}`,
    async () => {
      const found = await show(id);
      return found && !isBeingPrepared(found) && found;
    },
    seconds,
  );

export const reaches = (id, status) =>
  waitFor(`status ${status} of ${id}`, async () => (await show(id)).status === status);

export const sweepIn = (days, exchange = 'letters') =>
  cli(['sweep', exchange, '--as-of', new Date(Date.now() + days * 86_400_000).toISOString()]);

/** Drops a file under a name of its own, with our control file unless told otherwise, and waits until it is read. */
export async function dropFile(folder, ending, content, { control = true } = {}) {
  const name = randomUUID() + ending;
  await bucket.write(`letters/${folder}/${name}`, Buffer.from(content));
  if (control)
    await bucket.write(`letters/${folder}/${name}.ctrl`, Buffer.from(crlf(name, Buffer.byteLength(content))));
  const { id } = await waitFor(`end of ${name}`, async () =>
    (await find(name, 'drop', LETTERS)).find(({ state }) => state === 'done'),
  );
  return { name, summary: (await show(id)).timeline.at(-1).detail };
}

/** Waits for a file in the exchange bucket and takes it away, as a partner would. */
export async function fetchFile(key, seconds?) {
  const file = await waitFor(
    key,
    async () => (await bucket.list(key)).find((one) => one.key === key),
    seconds,
  );
  const content = await readHead(bucket.read(file), 2 ** 30);
  await new S3Client().send(new DeleteObjectCommand({ Bucket: env.bucket, Key: key }));
  return content;
}

/** The BfJ with its own tools: Info-ZIP and GnuPG. */
export function bfj() {
  const tools = bfjTools(env.pgp);
  const { seal } = tools;
  const put = ({ procedure, name }, ending, content) =>
    bucket.write(`letters/in/${procedure}/${name}${ending}`, content);
  async function answer({ procedure, name }, seconds?) {
    const ack = await fetchFile(`letters/out/${procedure}/${name}.ack`, seconds);
    await waitFor('end of the drop', async () =>
      (await find(name, 'drop', LETTERS)).every(({ state }) => ['done', 'incomplete'].includes(state)),
    );
    return ack.toString();
  }
  async function send(parcel, { data = seal(parcel.files), control = parcel.control() } = {}) {
    await put(parcel, '.zip.gpg', data);
    await put(parcel, '.zip.ctrl', control);
    return answer(parcel);
  }
  /** Sends a package, and waits until the print shop has all of it. */
  async function produce(rows, procedure?) {
    const parcel = bfjPackage(rows, procedure);
    await send(parcel);
    return {
      ...parcel,
      letters: await Promise.all(rows.map((_, index) => prepared(`${parcel.name}-0000${index + 1}`))),
    };
  }
  return { ...tools, put, answer, send, produce };
}

const filesIn = (folder, ending) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => join(folder, name));

const parsedMails = {};
const mailIn = (file) => (parsedMails[file] ??= simpleParser(readFileSync(file)));

/** All mails that mention `text` in their subject, once there are `count` of them. */
export function mailsAbout(text, count = 1) {
  return waitFor(`mail about ${text}`, async () => {
    const mails = await Promise.all(filesIn(env.mailDir, '.eml').map(mailIn));
    const found = mails.filter((mail) => mail.subject.includes(text));
    return found.length >= count && found;
  });
}

export const ticketsAbout = (text) =>
  filesIn(env.ticketDir, '.json')
    .map((ticket) => JSON.parse(readFileSync(ticket)))
    .filter(({ fields }) => fields.summary.includes(text));

export const sftp = (account, commands, files?) => sftpAs(env, account, commands, files);
