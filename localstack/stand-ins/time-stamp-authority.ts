import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { TIME_STAMP_TYPES } from '../../functions/shared/time-stamp.js';
import { run } from '../run.js';

const SETTINGS = `[req]
distinguished_name = name
x509_extensions = extensions
prompt = no
[name]
CN = Time-stamp authority (local)
[extensions]
keyUsage = critical,digitalSignature,nonRepudiation
extendedKeyUsage = critical,timeStamping
[tsa]
default_tsa = granting
${['granting', 'refusing']
  .map(
    (section) => `[${section}]
serial = serial
signer_cert = authority.pem
signer_key = authority.key
signer_digest = sha256
default_policy = 2.999.1
digests = ${section === 'granting' ? 'sha256' : 'sha512'}
ess_cert_id_alg = sha256
`,
  )
  .join('')}`;

/** The certificate that the stand-in in `folder` signs with. It exists once the first query has been answered. */
export const authorityCertificate = (folder: string): string => join(folder, 'authority.pem');

/**
 * A stand-in for a time-stamp authority by RFC 3161, on `openssl ts`, which makes its key in `folder`. While a file
 * named `down` lies there it answers 503, and with one named `refuse` it rejects each query.
 */
export function timeStampAuthority(folder: string): Server {
  mkdirSync(folder, { recursive: true });
  const openssl = (line: string) => run('openssl', `${line} -config openssl.cnf`.split(' '), { cwd: folder });

  async function reply(query: Buffer): Promise<Buffer> {
    writeFileSync(join(folder, 'openssl.cnf'), SETTINGS);
    if (!existsSync(authorityCertificate(folder)))
      await openssl('req -x509 -nodes -days 3650 -newkey rsa:2048 -keyout authority.key -out authority.pem');
    const file = randomUUID();
    const section = existsSync(join(folder, 'refuse')) ? 'refusing' : 'granting';
    writeFileSync(join(folder, file), query);
    try {
      await openssl(`ts -reply -section ${section} -queryfile ${file} -out ${file}`);
      return readFileSync(join(folder, file));
    } finally {
      rmSync(join(folder, file));
    }
  }

  // Queries take turns, since openssl counts its serial numbers in one file.
  let queue: Promise<unknown> = Promise.resolve();
  async function answer(request: IncomingMessage): Promise<[status: number, body?: Buffer]> {
    const query = await buffer(request);
    if (existsSync(join(folder, 'down'))) return [503];
    if (request.method !== 'POST') return [405];
    if (request.headers['content-type'] !== TIME_STAMP_TYPES.query) return [415];
    const turn = queue.then(() => reply(query));
    queue = turn.catch(() => undefined);
    return [200, await turn];
  }

  return createServer(async (request, response) => {
    const [status, body] = await answer(request).catch(
      (error: unknown) => [500, Buffer.from(String(error))] as const,
    );
    response
      .writeHead(status, { 'content-type': status === 200 ? TIME_STAMP_TYPES.reply : 'text/plain' })
      .end(body);
  });
}
