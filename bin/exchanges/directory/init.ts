import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Argument } from 'commander';
import { directorySecrets } from '../../../functions/directory/config/servers.js';
import { directoryOf } from '../../../functions/directory/rules/targets.js';
import { EXCHANGES } from '../../../functions/exchanges.js';
import { jsonSchema } from '../../../functions/shared/config/json-schema.js';
import { ConfigError } from '../../../functions/shared/errors.js';
import { command } from '../../cli/command.js';
import { CONFIG_FILE_NAME, loadStage } from '../../cli/config-file.js';
import { print } from '../../cli/output.js';
import { ROLES, type Role, starterConfig } from './starter-configs.js';

export const commands = [
  command('init', 'write a small config for a domain or a subscriber that runs from cron')
    .addArgument(new Argument('<role>').choices(ROLES))
    .argument('[folder]', 'for the config, the secrets and the state', '.')
    .option('--active-directory', 'the server is an Active Directory')
    .action(init),
];

const FORMS = { password: "the LDAP account's password", 'ssh-key': 'the private SSH key' };

function init(role: Role, given: string, { activeDirectory = false }: { activeDirectory?: boolean }): void {
  const folder = resolve(given);
  const file = join(folder, CONFIG_FILE_NAME);
  if (existsSync(file)) throw new ConfigError(`${file} exists already, and is left as it is`);
  mkdirSync(folder, { recursive: true });
  mkdirSync(join(folder, 'secrets'), { recursive: true, mode: 0o700 });
  writeFileSync(file, starterConfig(role, activeDirectory));
  writeFileSync(join(folder, 'poststelle.schema.json'), jsonSchema(EXCHANGES));

  const directory = directoryOf(loadStage(file, undefined));
  const place = `--config ${quoted(file)} --folder ${quoted(folder)}`;
  const jobs = [
    ...directory.exports.map(({ name }) => `export ${name}`),
    ...directory.subscriptions.map(({ name }) => `pull ${name}`),
  ];
  print(
    `Wrote ${file}.`,
    '',
    '1. Put your own names and addresses into it.',
    '2. Put each secret into its file:',
    ...[...directorySecrets(directory)].map(
      ([name, form]) => `     ${join(folder, 'secrets', name)}: ${FORMS[form]}`,
    ),
    `3. poststelle directory doctor ${place}`,
    '4. Add to your crontab:',
    ...jobs.map((job) => `     */5 * * * * poststelle directory ${job} ${place}`),
  );
}

const quoted = (path: string): string =>
  /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
