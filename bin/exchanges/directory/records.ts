import { basename } from 'node:path';
import { readFileName, writeFileName } from '../../../functions/directory/formats/file-name.js';
import { exportJobs, pullJobs } from '../../../functions/directory/model.js';
import { CENTRAL, directoryOf, subscriberTarget } from '../../../functions/directory/rules/targets.js';
import { retireGroup } from '../../../functions/directory/steps/exchange-service.js';
import { LOGS_PREFIX } from '../../../functions/directory/steps/monitoring.js';
import { PoststelleError } from '../../../functions/shared/errors.js';
import { servicesOf } from '../../cli/clients.js';
import { command } from '../../cli/command.js';
import { config, reason } from '../../cli/options.js';
import { print } from '../../cli/output.js';
import { enterStage, type StageOptions } from '../../cli/stage.js';
import { stageOrSettings } from './options.js';

export const commands = [
  command(
    'retire <group>',
    "take an entry group's files out of the exchange service",
    reason,
    stageOrSettings,
    config,
  ).action(retire),
  command(
    'log <file>',
    "print the .LOG of each run on an LDIF file, of a drop's ID, or of the last run of export-NAME or pull-NAME",
    stageOrSettings,
    config,
  ).action(printLog),
];

export async function retire(group: string, options: StageOptions & { reason: string }): Promise<void> {
  await retireGroup(await servicesOf(await enterStage(options), 'directory'), group, options.reason);
  print(
    `The files of ${group} go to the archive. Its entries stay in the directory until they are inactive.`,
  );
}

export async function printLog(file: string, options: StageOptions): Promise<void> {
  const { config, ledger, privateBucket } = await servicesOf(await enterStage(options), 'directory');
  const { exports, subscriptions } = directoryOf(config);
  const name = readFileName(basename(file).replace(/\.log$/i, '.LDIF'));
  const logName = name ? writeFileName(name, 'LOG') : `${file}.LOG`;
  const folders = [
    ...exports.map((job) => `export-${job.name}`),
    CENTRAL,
    ...subscriptions.map((one) => subscriberTarget(one).id),
  ];
  const logs = (
    await Promise.all(folders.map((folder) => privateBucket.list(`${LOGS_PREFIX}${folder}/${logName}`)))
  ).flat();
  const job = await ledger.get(file);
  const lastLog =
    job && [exportJobs, pullJobs].find(({ name }) => name === job.kind)?.parse(job).data.lastRun?.log;
  if (lastLog) logs.push(...(await privateBucket.list(lastLog)));
  if (logs.length === 0) throw new PoststelleError(`no run has a log named ${logName}`);
  for (const { key } of logs) {
    print(`# ${key}`);
    for await (const chunk of privateBucket.read(key)) process.stdout.write(chunk);
  }
}
