import { posix } from 'node:path';
import { promisify } from 'node:util';
import ssh2, { type SFTPWrapper } from 'ssh2';
import { StreamDigest } from '../../shared/digest.js';
import { messageOf, PoststelleError } from '../../shared/errors.js';
import type { ByteStream, Secrets } from '../../shared/storage.js';
import { SECOND } from '../../shared/time.js';
import type { SftpServer } from '../config/fields.js';
import { ConnectionLost, FileVanished, type RemoteFolder } from '../steps/services.js';

const NO_SUCH_FILE = 2;
const BLOCK_BYTES = 32 * 1024;
// How many blocks are sent or requested at once, so that not each of them costs a round trip.
const BLOCKS_IN_FLIGHT = 32;

export class SftpFolder implements RemoteFolder {
  /** Whether the connection is gone. We track that because ssh2 never answers a request that is made afterwards. */
  private isLost = false;

  private constructor(
    private readonly client: ssh2.Client,
    private readonly sftp: SFTPWrapper,
    private readonly server: SftpServer,
  ) {
    sftp.on('error', () => client.destroy()).on('close', () => (this.isLost = true));
    client.on('close', () => (this.isLost = true));
  }

  static async dial(server: SftpServer, secrets: Secrets): Promise<SftpFolder> {
    const { host, port, account, hostKey } = server;
    const privateKey = await secrets.read(server.key);
    const passphrase = server.passphrase && (await secrets.read(server.passphrase));
    const [type = '', pinned = ''] = hostKey.split(' ');
    const algorithms = (
      type === 'ssh-rsa' ? ['rsa-sha2-512', 'rsa-sha2-256'] : [type]
    ) as ssh2.ServerHostKeyAlgorithm[];

    const client = new ssh2.Client();
    const lost = new Promise<never>((_, reject) => {
      client.on('error', reject).on('close', () => reject(new PoststelleError('the connection was lost')));
    });
    lost.catch(() => undefined);
    try {
      const ready = new Promise<void>((resolve) => client.once('ready', resolve));
      client.connect({
        host,
        port,
        username: account,
        privateKey,
        passphrase,
        algorithms: { serverHostKey: algorithms },
        hostVerifier: (key: Buffer) => key.equals(Buffer.from(pinned, 'base64')),
        keepaliveInterval: 15 * SECOND,
      });
      // Each request waits for the answer to the last, so holding back small packets only adds delay.
      client.setNoDelay(true);
      await Promise.race([ready, lost]);
      return new SftpFolder(client, await Promise.race([promisify(client.sftp).call(client), lost]), server);
    } catch (cause) {
      client.destroy();
      const why = messageOf(cause).replace(
        /^Host denied.*|.*no matching host key.*/,
        'its host key is not the one in hostKey',
      );
      throw new PoststelleError(`sftp://${host}:${port}: ${why}`, { cause });
    }
  }

  async list(): Promise<string[]> {
    const entries = await this.ask<ssh2.FileEntry[]>('list the folder', (done) =>
      this.sftp.readdir(this.server.folder, done),
    );
    return entries.map(({ filename }) => filename);
  }

  async *read(name: string): ByteStream {
    const { sftp } = this;
    try {
      const handle = await this.ask<Buffer>('open the file', (done) => sftp.open(this.path(name), 'r', done));
      const { size } = await this.ask<ssh2.Stats>('read the size', (done) =>
        sftp.stat(this.path(name), done),
      );
      for (let start = 0; start < size; start += BLOCKS_IN_FLIGHT * BLOCK_BYTES) {
        const chunk = Buffer.allocUnsafe(Math.min(BLOCKS_IN_FLIGHT * BLOCK_BYTES, size - start));
        await Promise.all(
          blocksOf(chunk).map(({ block, offset }) => this.fill(handle, block, start + offset)),
        );
        yield chunk;
      }
      await this.ask('close the file', (done) => sftp.close(handle, done));
    } catch (error) {
      const code =
        error instanceof Error && error.cause instanceof Error && 'code' in error.cause && error.cause.code;
      throw code === NO_SUCH_FILE ? new FileVanished('it is no longer in the exchange service') : error;
    }
  }

  private async fill(handle: Buffer, block: Buffer, position: number): Promise<void> {
    const count = await this.ask<number>('read', (done) =>
      this.sftp.read(handle, block, 0, block.length, position, done),
    );
    if (!count) throw new PoststelleError('the file ends before the size that the server gave');
    if (count < block.length) await this.fill(handle, block.subarray(count), position + count);
  }

  async send(name: string, content: ByteStream): Promise<{ size: number; sha256: string }> {
    const { sftp } = this;
    const unfinished = this.path(`${name}.part`);
    const handle = await this.ask<Buffer>('create the file', (done) => sftp.open(unfinished, 'w', done));
    const meter = new StreamDigest();
    const writes: Promise<unknown>[] = [];
    let size = 0;
    for await (const chunk of meter.pass(content)) {
      for (const { block } of blocksOf(Buffer.from(chunk))) {
        const write = this.ask('write', (done) => sftp.write(handle, block, 0, block.length, size, done));
        write.catch(() => undefined);
        size += block.length;
        if (writes.push(write) === BLOCKS_IN_FLIGHT) await writes.shift();
      }
    }
    await Promise.all(writes);
    await this.ask('close the file', (done) => sftp.close(handle, done));
    const stored = await this.ask<ssh2.Stats>('read the size', (done) => sftp.stat(unfinished, done));
    if (stored.size !== size)
      throw new PoststelleError(`${size} bytes were sent, but the server has ${stored.size}`);
    await this.ask('rename the file', (done) => sftp.rename(unfinished, this.path(name), done));
    return { size, sha256: meter.hex() };
  }

  async close(): Promise<void> {
    this.client.end();
  }

  private path(name: string): string {
    return posix.join(this.server.folder, name);
  }

  private ask<T>(
    what: string,
    request: (done: (error?: Error | null, result?: T) => void) => void,
  ): Promise<T> {
    return new Promise((resolve, reject) => {
      const fail = (cause: unknown): void => {
        // Only an answer of the server has a status. Without one, the request has died with the connection.
        const isAnswer = cause instanceof Error && 'code' in cause && typeof cause.code === 'number';
        const message = `sftp://${this.server.host}: cannot ${what}: ${messageOf(cause)}`;
        reject(new (isAnswer ? PoststelleError : ConnectionLost)(message, { cause }));
      };
      if (this.isLost) return fail('the connection was lost');
      request((error, result) => (error ? fail(error) : resolve(result as T)));
    });
  }
}

function blocksOf(bytes: Buffer): { block: Buffer; offset: number }[] {
  return Array.from({ length: Math.ceil(bytes.length / BLOCK_BYTES) }, (_, index) => ({
    block: bytes.subarray(index * BLOCK_BYTES, (index + 1) * BLOCK_BYTES),
    offset: index * BLOCK_BYTES,
  }));
}
