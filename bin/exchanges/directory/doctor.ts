import { accessSync, constants, statSync } from 'node:fs';
import { join } from 'node:path';
import { lookOnPremises, secretFiles } from '../../../functions/directory/adapters/premises/premises.js';
import { directorySecrets, onPremisesOnly } from '../../../functions/directory/config/servers.js';
import { directoryOf } from '../../../functions/directory/rules/targets.js';
import { examine } from '../../../functions/directory/steps/examine.js';
import { type Check, checkResult, runCheck } from '../../../functions/shared/doctor/check.js';
import { command } from '../../cli/command.js';
import { config, json, settingsStage } from '../../cli/options.js';
import { reportChecks } from '../../cli/report-checks.js';
import { configOnPremises, type ExecutionOptions } from './execution-target.js';
import { neededFolder } from './options.js';

export const commands = [
  command(
    'doctor',
    'try the secrets, logins, searches, clocks and SFTP folders of the jobs on premises; exits with 1 on a problem',
    neededFolder,
    settingsStage,
    config,
    json,
  ).action(doctor),
];

async function doctor(options: ExecutionOptions & { folder: string }): Promise<void> {
  const { folder } = options;
  const config = configOnPremises(options);
  const jobs = onPremisesOnly(directoryOf(config));
  const parts = {
    folder: [await runCheck(`${folder} can be written`, async () => accessSync(folder, constants.W_OK))],
    secrets: await Promise.all([...directorySecrets(jobs).keys()].map((name) => checkSecret(folder, name))),
    servers: await examine(lookOnPremises(config, folder, 'doctor'), jobs),
    mail: [await checkRelay(jobs.smtp)],
  };
  const checks = Object.entries(parts).flatMap(([part, all]) => all.map((check) => ({ part, ...check })));
  reportChecks(options, `The folder ${folder}`, checks);
}

async function checkSecret(folder: string, name: string): Promise<Check> {
  const check = await runCheck(name, () => secretFiles(folder).read(name));
  if (check.result !== 'ok') return check;
  const path = join(folder, 'secrets', name);
  const isOpen = [folder, join(folder, 'secrets'), path].every((one) => statSync(one).mode & 0o007);
  return checkResult(
    name,
    isOpen ? `anyone on this machine can read it; run "chmod 600 ${path}"` : undefined,
    'warning',
  );
}

async function checkRelay(smtp: string | undefined): Promise<Check> {
  if (!smtp)
    return checkResult(
      'the relay',
      'no "smtp" is set, so reports go to standard error, for cron to mail',
      'warning',
    );
  const { createTransport } = await import('nodemailer');
  return runCheck('the relay', () => createTransport(smtp).verify());
}
