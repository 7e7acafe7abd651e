// A real Samba as an Active Directory. It insists on root and on the standard ports, so it gets a network namespace
// of its own with only loopback up, and is reached through Unix sockets.
import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { certificateIn, makeServerCertificate } from '../../localstack/directory/slapd.js';
import { freePorts } from '../../localstack/ports.js';
import { run, waitFor } from '../../localstack/run.js';
import { stoppedByClosingStdin } from '../../localstack/running.js';
import { CLEAN_UPS } from './clean-ups.js';
import { folderWith } from './files.js';
import { ldapTools } from './ldap.js';

export const FOREST = 'DC=ad,DC=example,DC=test';
export const PUBLIC_KEY_SERVICES = `CN=Public Key Services,CN=Services,CN=Configuration,${FOREST}`;
const REALM = 'AD.EXAMPLE.TEST';
// LDAPS, and the global catalogue.
const PORTS = [636, 3269];
const RELAY = resolve('test/support/socket-relay.js');
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };

const works = (program, ...args) => spawnSync(program, args, { env }).status === 0;

/** Undefined if Samba can run here. */
export function whySambaCannotRun() {
  if (!works('samba', '--version') || !works('ldbadd', '--version')) return 'Samba is not installed';
  if (process.getuid() !== 0) return 'Samba needs root';
  return works('unshare', '--net', 'ip', 'link', 'set', 'lo', 'up')
    ? undefined
    : 'no network namespace can be made';
}

/** Provisions a domain with these entries, and starts its controller. Each of `accounts` may read, and no more. */
export async function samba(ldif, accounts) {
  const folder = folderWith();
  const password = `Aa1-${randomUUID()}`;
  await makeServerCertificate(folder, ['127.0.0.1']);
  chmodSync(join(folder, 'server.key'), 0o600);
  const settings = {
    interfaces: 'lo',
    'bind interfaces only': 'yes',
    'server services': 'ldap',
    'pid directory': folder,
    'ncalrpc dir': join(folder, 'ncalrpc'),
    'log file': join(folder, 'log'),
    'tls keyfile': join(folder, 'server.key'),
    'tls certfile': certificateIn(folder),
    'tls cafile': '',
  };
  const isolated = (...command) => ['--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command];
  const inIsolation = (...command) => run('unshare', isolated(...command), { env });
  await inIsolation(
    ...['samba-tool', 'domain', 'provision', `--targetdir=${folder}`, `--realm=${REALM}`, '--domain=EXAMPLE'],
    ...['--host-name=dc1', '--server-role=dc', '--dns-backend=NONE', `--adminpass=${password}`],
    ...Object.entries(settings).map(([name, value]) => `--option=${name}=${value}`),
  );
  const [database, config] = [join(folder, 'private/sam.ldb'), join(folder, 'etc/smb.conf')];
  // Straight into the database, in one transaction: over LDAP, a thousand users take a minute.
  writeFileSync(join(folder, 'first.ldif'), ldif);
  await inIsolation('ldbadd', `--configfile=${config}`, '-H', database, join(folder, 'first.ldif'));
  const tool = (...args) => inIsolation('samba-tool', ...args, '-s', config, '-H', database);
  for (const account of accounts) await tool('user', 'create', account, password);

  const ours = await freePorts(PORTS.length);
  const socketOf = (index) => join(folder, `${index}.socket`);
  const inward = PORTS.map((port, index) => `${socketOf(index)}>${port}`);
  const outward = ours.map((port, index) => `${port}>${socketOf(index)}`);
  // Samba and the relay both end when their standard input closes.
  const both = `exec 3<&0; samba -i -M single -s "$0" <&3 & "$@"; wait`;
  for (const [program, ...args] of [
    ['unshare', ...isolated('sh', '-c', both, config, process.execPath, RELAY, ...inward)],
    [process.execPath, RELAY, ...outward],
  ]) {
    const server = stoppedByClosingStdin(spawn(program, args, { env, stdio: ['pipe', 'ignore', 'ignore'] }));
    CLEAN_UPS.push(() => server.stop());
  }
  const [url, catalogueUrl] = ours.map((port) => `ldaps://127.0.0.1:${port}`);

  const tools = ldapTools({ url, password }, `Administrator@${REALM}`, {
    LDAPTLS_CACERT: certificateIn(folder),
  });
  const answers = async () =>
    spawnSync('ldapsearch', [...tools.login, '-s', 'base', '-b', ''], { env: tools.env }).status === 0;
  await waitFor('answer from Samba', answers);
  const trust = readFileSync(certificateIn(folder), 'utf8');
  return {
    ...tools,
    url,
    catalogueUrl,
    password,
    serverFor: (account) => ({ url, trust, bindDn: `${account}@${REALM}`, password: 'ad' }),
    /** Gives an account full control of all that lies below a node, as the delegation wizard does. */
    async delegate(account, dn) {
      const [sid] = /S-1-5-[\d-]+/.exec(await tool('user', 'show', account, '--attributes=objectSid'));
      await tool('dsacl', 'set', `--objectdn=${dn}`, `--sddl=(A;CI;RPWPCCDCLCLORCSDDT;;;${sid})`);
    },
  };
}
