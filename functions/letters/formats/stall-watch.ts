import type { ByteStream } from '../../shared/storage.js';
import { SECOND } from '../../shared/time.js';

const MOST_IDLE_SECONDS = 20;

/**
 * Ends a wait for OpenPGP.js when it neither reads nor gives anything. It waits for ever once it has refused a big
 * packet that it has not read, and one changed bit can turn a packet into such a one.
 */
export class StallWatch {
  private isReading = false;
  private idleSeconds = 0;

  /** The library's input. The time that this takes to come does not count. */
  async *input<Chunk>(chunks: AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
    this.isReading = true;
    try {
      for await (const chunk of chunks) {
        [this.isReading, this.idleSeconds] = [false, 0];
        yield chunk;
        this.isReading = true;
      }
    } finally {
      this.isReading = false;
    }
  }

  /** It counts ticks and does not read the clock, so that a process which was suspended refuses nothing. */
  wait<T>(work: Promise<T>): Promise<T> {
    this.idleSeconds = 0;
    return new Promise((resolve, reject) => {
      const timer = setInterval(() => {
        if (this.isReading || ++this.idleSeconds < MOST_IDLE_SECONDS) return;
        clearInterval(timer);
        reject(new Error('a packet cannot be read'));
      }, SECOND);
      work.then(resolve, reject).finally(() => clearInterval(timer));
    });
  }

  async *output(chunks: ByteStream): ByteStream {
    const iterator = chunks[Symbol.asyncIterator]();
    try {
      for (let next = await this.wait(iterator.next()); !next.done; next = await this.wait(iterator.next()))
        yield next.value;
    } finally {
      // A stalled stream would never answer.
      iterator.return?.().catch(() => undefined);
    }
  }
}
