import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

function packageRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) ? folder : packageRoot(dirname(folder));
}

/** The absolute path of a file that ships with the package, whether this module runs from its source or from dist/. */
export function packaged(path: string): string {
  return join(packageRoot(dirname(fileURLToPath(import.meta.url))), path);
}

/** The folder for tools that are installed once and serve every local stack of this project. */
export function toolsFolder(): string {
  return resolve('.local/tools');
}

/** Node's compile cache for the processes that a local stack starts. */
export function compileCache(): string {
  return join(toolsFolder(), 'compiled');
}

/** Where a local stack keeps its files. The demo and the tests have their own, beside a stack that you have up. */
export function stackFolder(): string {
  return resolve(process.env.POSTSTELLE_LOCAL_DIR ?? '.local');
}

export function stackPaths(folder: string) {
  const run = join(folder, 'run');
  return {
    env: join(folder, 'env.json'),
    run,
    plan: join(run, 'plan.json'),
    config: join(run, 'poststelle.yaml'),
    assembly: join(run, 'cdk.out'),
    log: join(run, 'stack.log'),
    home: join(run, 'home'),
    keys: join(run, 'keys'),
    sftpHostKey: join(run, 'keys', 'sftp-host.ssh'),
    ldap: join(run, 'ldap'),
    standIns: join(run, 'stand-ins'),
    mail: join(run, 'mail'),
    tickets: join(run, 'tickets'),
  };
}
