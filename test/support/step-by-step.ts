import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { FileLedger } from '../../functions/directory/adapters/premises/file-ledger.js';
import { FolderBucket } from '../../functions/directory/adapters/premises/folder-bucket.js';
import { EXCHANGES } from '../../functions/exchanges.js';
import { collect } from '../../functions/shared/drops/collect.js';
import { NO_QUEUES } from '../../functions/shared/work/messages.js';
import { queueOf, stepOfQueue } from '../../functions/shared/work/routes.js';
import { work } from '../../functions/shared/work/worker.js';
import { folderWith } from './files.js';
import { MemoryBucket } from './memory/bucket.js';
import { MemoryLedger } from './memory/ledger.js';

export const MAIL = { from: 'poststelle@example.org', operator: ['operations@example.org'] };

/** An exchange's real steps with no Lambda, so that a test decides who runs when and what time it is. */
export function stepByStep(exchange, config, complete, onDisk = {}) {
  const [mails, logged] = [[], []];
  const log = (level) => (message, facts) => logged.push({ level, message, ...facts });
  const declaration = EXCHANGES.find(({ name }) => name === exchange);
  const mail = async (message, to) => String(mails.push({ ...message, to }));
  let skipped = 0;
  const services = complete({
    exchange,
    config,
    ledger: new MemoryLedger(),
    exchangeBucket: new MemoryBucket(),
    privateBucket: new MemoryBucket(),
    ...onDisk,
    channels: { mail },
    queues: NO_QUEUES,
    now: () => new Date(Date.now() + skipped),
    log: { info: log('info'), warn: log('warn'), error: log('error') },
  });
  const namesIn = async (bucket, folder) =>
    (await bucket.list(`${exchange}/${folder}/`)).map(({ key }) =>
      key.slice(`${exchange}/${folder}/`.length),
    );
  return {
    services,
    mails,
    logged,
    moveClock: (milliseconds) => (skipped += milliseconds),
    exchangeFiles: (folder) => namesIn(services.exchangeBucket, folder),
    privateFiles: (folder) => namesIn(services.privateBucket, folder),
    exchangeText: (path) => text(services.exchangeBucket.read(`${exchange}/${path}`)),
    privateText: (path) => text(services.privateBucket.read(`${exchange}/${path}`)),
    /** Runs what is due of these kinds, once each. */
    async run(...kinds) {
      for (const kind of kinds)
        for await (const page of services.ledger.dueBy(services.now()))
          for (const message of page.filter((one) => one.kind === kind))
            await work(services, message, 0, stepOfQueue(declaration, queueOf(declaration, kind)));
    },
    /** Puts a file with its control file into an inbox, and has it collected. */
    async put(inbox, name, content) {
      await services.exchangeBucket.write(inbox.prefix + name, content);
      await services.exchangeBucket.write(
        `${inbox.prefix}${name}.ctrl`,
        Buffer.from(`${name}\n${content.length}\n`),
      );
      await collect(services, inbox);
    },
  };
}

/** The same on disk, for a test that measures memory, or has another program read a bucket. */
export const inFolders = (exchange, config, complete) =>
  stepByStep(exchange, config, complete, {
    ledger: new FileLedger(join(folderWith(), 'ledger')),
    exchangeBucket: new FolderBucket(folderWith()),
    privateBucket: new FolderBucket(folderWith()),
  });
