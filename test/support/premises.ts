import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { poststelle } from './cli.js';
import { folderWith } from './files.js';
import { MAIL } from './step-by-step.js';

/** A machine with cron: a config, a folder `state` with these secrets, and `poststelle directory` pointed at both. */
export function machine(secrets) {
  const cwd = folderWith(
    Object.fromEntries(Object.entries(secrets).map(([name, value]) => [`state/secrets/${name}`, value])),
  );
  chmodSync(join(cwd, 'state/secrets'), 0o700);
  return {
    configure: (directory) =>
      writeFileSync(join(cwd, 'poststelle.yaml'), JSON.stringify({ mail: MAIL, directory })),
    path: (path) => join(cwd, 'state', path),
    cli: (...args) => poststelle(['directory', ...args, '--folder', 'state'], { cwd }),
  };
}

/** A machine with one export or subscription, named `job`. */
export function siteOf(ssh, ldap, section, settings) {
  const {
    configure: write,
    path,
    cli,
  } = machine({ ...ssh.secrets, [ldap.server.password]: `${ldap.password}\n` });
  const configure = (more = {}, general = {}) =>
    write({
      ...general,
      [section]: { job: { onPremises: true, server: ldap.server, ...settings, ...more } },
    });
  configure();
  return { configure, cli, path, own: (file) => path(`${section.slice(0, -1)}-job/${file}`) };
}

// Times of change are in whole seconds, and a diff takes its watermark's second too.
export const nextSecond = () => new Promise((resolve) => setTimeout(resolve, 1010 - (Date.now() % 1000)));
