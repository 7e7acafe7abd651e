import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { freePorts } from '../../localstack/ports.js';
import { waitFor } from '../../localstack/run.js';
import { startSshd } from '../../localstack/sshd.js';
import { folderWith } from './files.js';

export function sshKey(type = 'ed25519', passphrase = '') {
  const file = join(folderWith(), 'key');
  // By default an RSA key takes seconds to make, and a passphrase a second for each login.
  const quickly = ['-a', '1', ...(type === 'rsa' ? ['-b', '2048'] : [])];
  execFileSync('ssh-keygen', ['-q', '-t', type, ...quickly, '-N', passphrase, '-C', '', '-f', file]);
  return { file, secret: readFileSync(file, 'utf8'), line: readFileSync(`${file}.pub`, 'utf8').trim() };
}

/** OpenSSH's server on loopback, for one test file: SFTP alone, and for one fresh key alone. */
export async function sshd(passphrase = '') {
  const [host, rsaHost, user] = [sshKey(), sshKey('rsa'), sshKey('ed25519', passphrase)];
  const [port] = await freePorts(1);
  const hostKeyFiles = [host.file, rsaHost.file];
  const server = startSshd({
    folder: folderWith(),
    port,
    hostKeyFiles,
    authorizedKeysFile: `${user.file}.pub`,
  });
  afterAll(() => server.stop());
  const answers = async () => {
    const socket = connect(port, '127.0.0.1');
    return once(socket, 'data').then(
      () => Boolean(socket.destroy()),
      () => false,
    );
  };
  await waitFor('sshd', answers, 30);
  return {
    rsaHostKey: rsaHost.line,
    secrets: { ssh: user.secret, ...(passphrase && { 'ssh-passphrase': passphrase }) },
    /** The settings for a folder on it. */
    at: (folder) => ({
      host: '127.0.0.1',
      port,
      hostKey: host.line,
      account: userInfo().username,
      key: 'ssh',
      ...(passphrase && { passphrase: 'ssh-passphrase' }),
      folder,
    }),
  };
}
