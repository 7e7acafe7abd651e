import { connect as connectTcp, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { Client } from 'ldapts';
import { PoststelleError } from '../../shared/errors.js';
import { SECOND } from '../../shared/time.js';
import type { LdapServer } from '../config/fields.js';
import { REFUSALS } from '../phrases/refusals.js';
import { gatherLongMessages } from './ldap-parser.js';

const CONNECT_TIMEOUT = 10 * SECOND;
const ANSWER_TIMEOUT = 90 * SECOND;

export interface Connection {
  client: Client;
  /** The only socket that ldapts gets. After losing a connection it would open a new one, without TLS or a login. */
  socket: Socket;
}

/** Connects, verifies the server's certificate and name if TLS is set, and only then gives the password. */
export async function openConnection(
  url: string,
  { startTls, trust, bindDn }: LdapServer,
  password: string,
): Promise<Connection> {
  const { protocol, hostname, port } = new URL(url);
  const isLdaps = protocol === 'ldaps:';
  const host = hostname.replace(/^\[|\]$/g, '');
  const address = { host, port: Number(port || (isLdaps ? 636 : 389)) };
  const tls = { host, ca: trust, servername: isIP(host) ? undefined : host, rejectUnauthorized: true };
  const secure = isLdaps ? connectTls({ ...address, ...tls }) : undefined;
  const socket = (secure ?? connectTcp(address)).setNoDelay(true);
  const client = new Client({
    url,
    timeout: ANSWER_TIMEOUT,
    createConnection: () => requireOpen(socket),
    createSecureConnection: secure && (() => requireOpen(secure)),
  });
  gatherLongMessages(client);

  const login = async (): Promise<void> => {
    if (startTls) await client.startTLS(tls);
    await client.bind(bindDn, password);
  };
  let timer: NodeJS.Timeout | undefined;
  const tooLate = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new PoststelleError(REFUSALS.noAnswer)), CONNECT_TIMEOUT);
  });
  try {
    await Promise.race([login(), tooLate]);
    return { client, socket };
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

export function requireOpen<Line extends Socket>(socket: Line): Line {
  if (socket.destroyed) throw new PoststelleError(REFUSALS.connectionLost);
  return socket;
}
