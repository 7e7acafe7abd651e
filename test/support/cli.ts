import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { folderWith } from './files.js';
import { V8_FLAGS } from './v8-flags.js';

const idleHosts = [];

const withJson = (result) => ({ ...result, json: () => JSON.parse(result.stdout) });
const environment = (env) => ({ ...process.env, POSTSTELLE_LOCAL_DIR: undefined, ...env });

/** Runs the CLI in a process of its own, as a user does. Unless told otherwise, in an empty folder. */
function inOwnProcess(args, { cwd = folderWith(), env = {}, input = '', signal = undefined } = {}) {
  const options = { cwd, env: environment(env), maxBuffer: 2 ** 30, signal, killSignal: 'SIGKILL' };
  return new Promise((done) => {
    execFile(
      process.execPath,
      [resolve('scripts/poststelle.js'), ...args],
      options,
      (error, stdout, stderr) => done(withJson({ code: error?.code ?? 0, stdout, stderr })),
    ).stdin.end(input);
  });
}

/** Runs the CLI in a process that has run other commands before, unless it needs an input, a signal or Node's options. */
export async function poststelle(args, options = {}) {
  if (options.input !== undefined || options.signal || options.env?.NODE_OPTIONS)
    return inOwnProcess(args, options);
  const host = idleHosts.pop() ?? fork(resolve('test/support/cli-host.js'), { execArgv: V8_FLAGS });
  const died = (code) => host.emit('error', new Error(`the CLI ended its process with ${code}`));
  host.on('exit', died);
  host.send({ args: args.map(String), cwd: options.cwd ?? folderWith(), env: environment(options.env) });
  const [result] = await once(host, 'message');
  idleHosts.push(host.off('exit', died));
  return withJson(result);
}
