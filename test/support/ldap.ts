import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { using } from '../../functions/directory/steps/services.js';
import { Dn } from '../../functions/shared/dn.js';
import { connectAsAdmin, makeNodes } from '../../localstack/directory/directories.js';
import { ADMIN, certificateIn, makeServerCertificate, startSlapd } from '../../localstack/directory/slapd.js';
import { freePorts } from '../../localstack/ports.js';
import { waitFor } from '../../localstack/run.js';
import { CLEAN_UPS } from './clean-ups.js';
import { folderWith } from './files.js';

/** OpenLDAP's own clients, on a server. */
export function ldapTools({ url, password }, bindDn = ADMIN, variables = {}) {
  const login = ['-x', '-H', url, '-D', bindDn, '-w', password];
  const env = { ...process.env, ...variables };
  const run = (program, args, input?) =>
    String(execFileSync(program, [...login, ...args], { input, env, stdio: 'pipe', maxBuffer: 2 ** 30 }));
  const search = (base, filter = '(objectClass=*)', ...attributes) => {
    try {
      return run('ldapsearch', ['-LLL', '-o', 'ldif-wrap=no', '-b', base, filter, ...attributes]);
    } catch (error) {
      if (error.status === 32) return '';
      throw error;
    }
  };
  const decoded = (line) =>
    line.replace(
      /:: (.*)/,
      (_, value) => `: ${line.includes(';binary') ? value : Buffer.from(value, 'base64')}`,
    );
  /** Each entry as its sorted lines. Binary values stay base64. */
  const entries = (...args) =>
    search(...args)
      .split('\n\n')
      .filter(Boolean)
      .map((entry) => entry.split('\n').map(decoded).sort());
  const values = (base, filter, attribute) =>
    entries(base, filter, attribute)
      .flat()
      .filter((line) => new RegExp(`^${attribute}[:;]`, 'i').test(line))
      .map((line) => line.slice(line.indexOf(': ') + 2))
      .sort();
  return {
    login,
    env,
    search,
    entries,
    values,
    modify: (ldif, ...args) => run('ldapmodify', ['-a', ...args], ldif),
  };
}

/** A real slapd for one test file, with these nodes made. */
export async function slapd(
  nodes = [],
  { settings = ['dbnosync'], hosts = ['127.0.0.1'], password = randomUUID() } = {},
) {
  const folder = folderWith();
  const [port, tlsPort] = await freePorts(2);
  const login = { url: `ldap://127.0.0.1:${port}`, password };
  await makeServerCertificate(folder, hosts);
  let running = { stop: async () => undefined };
  const stop = () => running.stop();
  const make = (names) =>
    using(connectAsAdmin(login), (directory) => makeNodes(directory, names.map(Dn.parse)));
  async function start() {
    running = startSlapd({ folder, port, tlsPort, password: login.password, certificates: folder, settings });
    await waitFor(
      'slapd',
      () =>
        make([]).then(
          () => true,
          () => false,
        ),
      30,
    );
  }
  await start();
  CLEAN_UPS.push(stop);
  await make(nodes);
  const trust = readFileSync(certificateIn(folder), 'utf8');
  const server = { url: login.url, bindDn: ADMIN, password: `ldap-${port}` };
  return {
    ...login,
    ...ldapTools(login),
    port,
    tlsUrl: `ldaps://127.0.0.1:${tlsPort}`,
    trust,
    server,
    make,
    start,
    stop,
  };
}

/** A relay on loopback. `pass` gets each chunk, the way that it goes, and how to send it on or to cut the line. */
export async function relay(port, pass) {
  const sockets = [];
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: '127.0.0.1', noDelay: true });
    const cut = () => [near, far].map((socket) => socket.destroy());
    for (const [from, to, way] of [
      [near, far, 'request'],
      [far, near, 'answer'],
    ]) {
      sockets.push(from);
      from.on('data', (chunk) => pass({ chunk, way, send: () => to.write(chunk), cut }));
      from.on('error', cut).on('close', cut);
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  CLEAN_UPS.push(() => [server.close(), ...sockets.map((socket) => socket.destroy())]);
  return server.address().port;
}
