// Seals are kept in the private bucket alone, so that whoever can write to the table cannot take one back.
import { Readable } from 'node:stream';
import { buffer, json } from 'node:stream/consumers';
import { z } from 'zod';
import { after, DAY } from '../time.js';
import type { Services } from '../work/services.js';
import { readStatement, type Statement } from './statement.js';

export const SEALS_FOLDER = 'seals/';
/** An empty file for each seal whose entries a restore has taken back. Operators may write here, and not to the seals. */
export const SUPERSEDED_FOLDER = 'superseded-seals/';

/** What a listing says of a seal. */
export interface SealName {
  number: number;
  /** Where its range begins. */
  from: string;
}

export interface Seal extends Statement {
  text: string;
  signature: Buffer;
}

const leaf = z.object({ id: z.string(), version: z.int(), head: z.string() });
/** The head of an item's chain up to `version`. */
export type Leaf = z.output<typeof leaf>;

const storedSeal = z.object({ text: z.string(), signature: z.base64() });

export const paddedNumber = (number: number): string => String(number).padStart(8, '0');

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

  /** All seals, and those of them that no restore has superseded. The oldest are first. */
  async list(): Promise<Record<'all' | 'inForce', SealName[]>> {
    const all = (await this.namesIn(this.signed)).flatMap((name) => {
      const [, number, from] = /^(\d+)_(.+)\.json$/.exec(name) ?? [];
      return from ? { number: Number(number), from } : [];
    });
    all.sort((a, b) => a.number - b.number);
    const superseded = all.length > 0 ? await this.numbersIn(this.superseded) : new Set();
    return { all, inForce: all.filter(({ number }) => !superseded.has(number)) };
  }

  async read(name: SealName): Promise<Seal> {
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

  stampedNumbers(): Promise<Set<number>> {
    return this.numbersIn(this.stamps);
  }

  async timeStampOf(name: SealName): Promise<Buffer | undefined> {
    const [file] = await this.bucket.list(this.stampKeyOf(name));
    return file && buffer(this.bucket.read(file.key));
  }

  addTimeStamp(name: SealName, token: Buffer): Promise<void> {
    return this.keep(this.stampKeyOf(name), token);
  }

  supersede({ number }: SealName): Promise<void> {
    return this.bucket.write(this.superseded + paddedNumber(number), Buffer.alloc(0));
  }

  private get bucket() {
    return this.services.privateBucket;
  }

  private keyOf({ number, from }: SealName): string {
    return `${this.signed}${paddedNumber(number)}_${from}.json`;
  }

  private stampKeyOf({ number }: SealName): string {
    return `${this.stamps}${paddedNumber(number)}.tst`;
  }

  private async namesIn(folder: string): Promise<string[]> {
    return (await this.bucket.list(folder)).map(({ key }) => key.slice(folder.length));
  }

  private async numbersIn(folder: string): Promise<Set<number>> {
    return new Set((await this.namesIn(folder)).map((name) => Number.parseInt(name, 10)));
  }

  private keep(key: string, content: string | Buffer): Promise<void> {
    const { config, now } = this.services;
    const { lock } = config.evidence;
    const until = lock && { mode: lock.mode, until: after(now(), lock.days * DAY) };
    return this.bucket.writeOnce(key, Readable.from([Buffer.from(content)]), until);
  }
}
