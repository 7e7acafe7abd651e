import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { isolatedEnvironment } from '../isolation.js';
import { packaged, stackPaths } from '../paths.js';
import type { Plan } from '../plan.js';
import { LOOPBACK } from '../ports.js';
import { type Running, stoppedByClosingStdin } from '../running.js';
import { installPythonTool, programOf } from '../tools/python.js';
import type { Emulator, OnWrite } from './emulator.js';
import { saveMail } from './mail-folder.js';

const MINISTACK = {
  name: 'MiniStack',
  folder: 'python',
  requirements: packaged('localstack/requirements.txt'),
};

export const miniStack: Emulator = {
  hasSftp: true,
  install: (progress) => installPythonTool(MINISTACK, progress),

  start(plan, onWrite) {
    const { mail, home } = stackPaths(plan.folder);
    catchMail(mail).listen(plan.ports.smtp, LOOPBACK);
    // MiniStack writes its Lambda workers as CommonJS files into this folder, which may lie in a project of ES modules.
    writeFileSync(join(home, 'package.json'), '{ "type": "commonjs" }');
    return startMiniStack(plan, onWrite);
  },
};

export function startMiniStack(
  plan: Plan,
  onWrite?: OnWrite,
  settings: Record<string, string> = {},
): Running {
  const child = spawn(programOf(MINISTACK), [packaged('localstack/emulators/launch_ministack.py')], {
    env: { ...environment(plan), ...settings },
    cwd: stackPaths(plan.folder).home,
    detached: true,
    stdio: ['pipe', 'inherit', 'inherit', 'pipe'],
  });
  createInterface(child.stdio[3] as Readable).on('line', (table) => onWrite?.(table));
  return stoppedByClosingStdin(child);
}

function environment(plan: Plan): Record<string, string> {
  const { aws, sftp, smtp } = plan.ports;
  return {
    ...isolatedEnvironment(plan),
    BIND_HOST: LOOPBACK,
    GATEWAY_PORT: String(aws),
    MINISTACK_HOST: LOOPBACK,
    SFTP_HOST: LOOPBACK,
    SFTP_PORT: String(sftp),
    POSTSTELLE_SFTP_HOST_KEY: stackPaths(plan.folder).sftpHostKey,
    SMTP_HOST: `${LOOPBACK}:${smtp}`,
    // Each Lambda may do only what its role allows, as on AWS.
    AUTH: 'true',
    // MiniStack's IoT listener is turned off, since it would bind to all interfaces.
    IOT_MTLS_ENABLED: '0',
    LAMBDA_EXECUTOR: 'local',
    // MiniStack tries require() on a function first, which fails on top-level await unless require() of ES modules is off.
    NODE_OPTIONS: '--no-experimental-require-module',
    PYTHONWARNINGS: 'ignore',
    DOCKER_HOST: `unix://${join(stackPaths(plan.folder).home, 'no-docker')}`,
    STATE_DIR: stackPaths(plan.folder).home,
  };
}

function catchMail(folder: string): SMTPServer {
  return new SMTPServer({
    disabledCommands: ['AUTH', 'STARTTLS'],
    disableReverseLookup: true,
    onData(stream, _session, done) {
      buffer(stream)
        .then((mail) => saveMail(folder, mail))
        .then(() => done(), done);
    },
  }).on('error', (error) => console.error('mail catcher:', error));
}
