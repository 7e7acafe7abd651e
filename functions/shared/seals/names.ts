// Finds seals by their keys. These are listed a thousand at a time, since ten busy years have millions.

/** What a listing says of a seal. */
export interface SealName {
  number: number;
  /** Where its range begins. */
  from: string;
  /** False if a restore has superseded it. */
  isInForce: boolean;
}

export const paddedNumber = (number: number): string => String(number).padStart(8, '0');

const PER_BLOCK = 1000;
const blockOf = (number: number): number => Math.floor(number / PER_BLOCK);

/** What the keys of a seal and of the others in its block begin with. */
export const blockPrefix = (number: number): string => paddedNumber(number).slice(0, -3);

/** It remembers each listing, and so does not see a seal that is added later. */
export class SealNames {
  private readonly blocks = new Map<number, SealName[]>();

  /** `list` gives the seals whose padded numbers begin with a prefix, the lowest first. */
  constructor(private readonly list: (prefix: string) => Promise<SealName[]>) {}

  async *newestFirst(highest = Infinity): AsyncIterable<SealName> {
    const last = await lastWhere(async (block) => (await this.block(block)).length > 0);
    for (let block = Math.min(last, blockOf(highest)); block >= 0; block--)
      yield* (await this.block(block)).filter(({ number }) => number <= highest).reverse();
  }

  /** The first `count` seals in force from the number `lowest` on. */
  async inForceFrom(lowest: number, count: number): Promise<SealName[]> {
    const found: SealName[] = [];
    for (let block = blockOf(lowest); found.length < count; block++) {
      const names = await this.block(block);
      if (names.length === 0) break;
      found.push(...names.filter(({ number, isInForce }) => isInForce && number >= lowest));
    }
    return found.slice(0, count);
  }

  async inForce(number: number): Promise<SealName | undefined> {
    return (await this.block(blockOf(number))).find((name) => name.isInForce && name.number === number);
  }

  /** The last seal in force whose range begins at `time` or earlier. */
  async covering(time: string): Promise<SealName | undefined> {
    const hasBegun = (name?: SealName): boolean => name?.isInForce === true && name.from <= time;
    const block = await lastWhere(async (one) => hasBegun((await this.inForceFrom(one * PER_BLOCK, 1))[0]));
    return (await this.block(block)).findLast(hasBegun);
  }

  /** The highest number of each gap in the blocks that were listed so far. */
  gaps(): number[] {
    const highest = Math.max(...[...this.blocks.values()].map((names) => names.at(-1)?.number ?? 0));
    return [...this.blocks].flatMap(([block, names]) => {
      const [start, end] = [Math.max(block * PER_BLOCK, 1), (block + 1) * PER_BLOCK];
      const numbers = [...names.map(({ number }) => number), ...(end <= highest ? [end] : [])];
      return numbers.flatMap((number, index) =>
        number > (numbers[index - 1] ?? start - 1) + 1 ? number - 1 : [],
      );
    });
  }

  private async block(block: number): Promise<SealName[]> {
    const names = this.blocks.get(block) ?? (await this.list(blockPrefix(block * PER_BLOCK)));
    this.blocks.set(block, names);
    return names;
  }
}

/** The last number for which `holds` is true, if it is for all lower ones too. 0 if there is none. */
async function lastWhere(holds: (number: number) => Promise<boolean>): Promise<number> {
  let [low, high] = [0, 1];
  while (await holds(high)) [low, high] = [high, 2 * high];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (await holds(middle)) low = middle;
    else high = middle;
  }
  return low;
}
