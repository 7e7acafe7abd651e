// Seals are kept in the private bucket alone, so that whoever can write to the table cannot take one back.
import { Readable } from 'node:stream';
import { buffer, json } from 'node:stream/consumers';
import * as z from 'zod';
import { after, DAY } from '../time.js';
import type { Services } from '../work/services.js';
import { blockPrefix, paddedNumber, type SealName, SealNames } from './names.js';
import { readStatement, type Statement } from './statement.js';

export const SEALS_FOLDER = 'seals/';
/** An empty file for each seal whose entries a restore has taken back. Operators may write here, and not to the seals. */
export const SUPERSEDED_FOLDER = 'superseded-seals/';

export interface Seal extends Statement {
  text: string;
  signature: Buffer;
}

const leaf = z.object({ id: z.string(), version: z.int(), head: z.string() });
/** The head of an item's chain up to `version`. */
export type Leaf = z.output<typeof leaf>;

const storedSeal = z.object({ text: z.string(), signature: z.base64() });

type SealKey = Pick<SealName, 'number' | 'from'>;

export class SealStore {
  private readonly signed: string;
  private readonly leaves: string;
  private readonly stamps: string;
  private readonly superseded: string;

  constructor(private readonly services: Services) {
    const folder = `${services.exchange}/${SEALS_FOLDER}`;
    this.signed = `${folder}signed/`;
    this.leaves = `${folder}leaves/`;
    this.stamps = `${folder}time-stamps/`;
    this.superseded = `${services.exchange}/${SUPERSEDED_FOLDER}`;
  }

  /** The seals as they are now. */
  names(): SealNames {
    let superseded: Set<number> | undefined;
    return new SealNames(async (prefix) => {
      const files = await this.namesIn(this.signed, prefix);
      if (files.length > 0) superseded ??= await this.numbersIn(this.superseded);
      return files.flatMap((file) => {
        const [, number, from] = /^(\d+)_(.+)\.json$/.exec(file) ?? [];
        return from ? { number: Number(number), from, isInForce: !superseded?.has(Number(number)) } : [];
      });
    });
  }

  async read(name: SealKey): Promise<Seal> {
    const { text, signature } = storedSeal.parse(await json(this.bucket.read(this.keyOf(name))));
    const statement = readStatement(text);
    if (!statement) throw new TypeError(`${this.keyOf(name)} is no seal`);
    return { ...statement, text, signature: Buffer.from(signature, 'base64') };
  }

  /** None if their file is gone or spoilt, which the balance reports. */
  async leavesOf({ root }: Seal): Promise<Leaf[]> {
    const key = `${this.leaves}${root}.json`;
    try {
      return leaf.array().parse(await json(this.bucket.read(key)));
    } catch (error) {
      const isSpoilt = error instanceof SyntaxError || error instanceof z.ZodError;
      if (isSpoilt || (await this.bucket.list(key)).length === 0) return [];
      throw error;
    }
  }

  /** A seal's key follows from the seal before it. So of two workers, only the first one's seal is ever stored. */
  async add(seal: Seal, leaves: Leaf[]): Promise<void> {
    await this.keep(`${this.leaves}${seal.root}.json`, JSON.stringify(leaves));
    await this.keep(
      this.keyOf(seal),
      JSON.stringify({ text: seal.text, signature: seal.signature.toString('base64') }),
    );
  }

  /** The seals in force that are later than the last one with a time-stamp, the oldest first. */
  async unstamped(): Promise<SealName[]> {
    const lacking: SealName[] = [];
    const stamps = new Map<string, Set<number>>();
    for await (const name of this.names().newestFirst()) {
      const prefix = blockPrefix(name.number);
      if (!stamps.has(prefix)) stamps.set(prefix, await this.numbersIn(this.stamps, prefix));
      if (stamps.get(prefix)?.has(name.number)) break;
      if (name.isInForce) lacking.push(name);
    }
    return lacking.reverse();
  }

  async timeStampOf(name: SealKey): Promise<Buffer | undefined> {
    const [file] = await this.bucket.list(this.stampKeyOf(name));
    return file && buffer(this.bucket.read(file.key));
  }

  addTimeStamp(name: SealKey, token: Buffer): Promise<void> {
    return this.keep(this.stampKeyOf(name), token);
  }

  supersede({ number }: SealKey): Promise<void> {
    return this.bucket.write(this.superseded + paddedNumber(number), Buffer.alloc(0));
  }

  private get bucket() {
    return this.services.privateBucket;
  }

  private keyOf({ number, from }: SealKey): string {
    return `${this.signed}${paddedNumber(number)}_${from}.json`;
  }

  private stampKeyOf({ number }: SealKey): string {
    return `${this.stamps}${paddedNumber(number)}.tst`;
  }

  private async namesIn(folder: string, prefix: string): Promise<string[]> {
    return (await this.bucket.list(folder + prefix)).map(({ key }) => key.slice(folder.length));
  }

  private async numbersIn(folder: string, prefix = ''): Promise<Set<number>> {
    return new Set((await this.namesIn(folder, prefix)).map((name) => Number.parseInt(name, 10)));
  }

  private keep(key: string, content: string | Buffer): Promise<void> {
    const { config, now } = this.services;
    const { lock } = config.evidence;
    const until = lock && { mode: lock.mode, until: after(now(), lock.days * DAY) };
    return this.bucket.writeOnce(key, Readable.from([Buffer.from(content)]), until);
  }
}
