// Reads one block of bzip2: Huffman codes, then move-to-front with runs, then the Burrows-Wheeler transform.

const LONGEST_CODE = 20;
const CODES_IN_A_GROUP = 50;
// A code up to this long is found with one look-up.
const QUICK_BITS = 10;

/** 900,000 codes of the longest kind, and their tables. A block that needs more counts as cut off. */
export const MOST_PACKED_BYTES = 2_400_000;

export const damaged = (what: string): Error => new Error(`bzip2: ${what}`);

const PADDING = Buffer.alloc(4);

export class BitReader {
  private bytes = PADDING;
  private view = new DataView(new ArrayBuffer(PADDING.length));
  private position = 0;
  private end = 0;

  get bytesLeft(): number {
    return (this.end - this.position) >> 3;
  }

  append(chunks: Uint8Array[]): void {
    if (chunks.length === 0) return;
    const bytes = Buffer.concat([this.bytes.subarray(this.position >> 3, this.end >> 3), ...chunks, PADDING]);
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.position &= 7;
    this.end = (bytes.length - PADDING.length) * 8;
  }

  /** The next bits, at most 24. Past the end they are zeros. */
  peek(count: number): number {
    return (this.view.getInt32(this.position >> 3) << (this.position & 7)) >>> (32 - count);
  }

  skip(count: number): void {
    this.position += count;
    if (this.position > this.end) throw damaged('cut off');
  }

  read(count: number): number {
    const value = this.peek(count);
    this.skip(count);
    return value;
  }

  skipToByte(): void {
    this.skip(-this.position & 7);
  }
}

/** The block's bytes, with their runs still packed. `room` has a place for each byte that a block may have. */
export function readBlock(bits: BitReader, room: Uint32Array): Uint8Array {
  // No program has written a randomised block since 1999.
  if (bits.read(1)) throw damaged('randomised block');
  const origin = bits.read(24);
  const used = readUsedBytes(bits);
  const tableCount = bits.read(3);
  if (used.length === 0 || tableCount < 2 || tableCount > 6) throw damaged('bad tables');
  const selectors = readSelectors(bits, tableCount);
  const tables = Array.from({ length: tableCount }, () => new Huffman(readLengths(bits, used.length + 2)));
  const size = readSorted(
    bits,
    selectors.flatMap((selector) => tables[selector] ?? []),
    used,
    room,
  );
  if (origin >= size) throw damaged('bad origin');
  return unsorted(room.subarray(0, size), origin);
}

function readUsedBytes(bits: BitReader): number[] {
  const setIn = (map: number): number[] => [...Array(16).keys()].filter((bit) => map & (0x8000 >> bit));
  return setIn(bits.read(16)).flatMap((high) => setIn(bits.read(16)).map((low) => high * 16 + low));
}

/** Which table each group of codes uses. */
function readSelectors(bits: BitReader, tableCount: number): number[] {
  const recent = [...Array(tableCount).keys()];
  return Array.from({ length: bits.read(15) }, () => {
    let table = recent[0] ?? 0;
    for (let rank = 1; bits.read(1); rank++) {
      if (rank === tableCount) throw damaged('bad selector');
      const next = recent[rank] ?? 0;
      recent[rank] = table;
      table = next;
    }
    recent[0] = table;
    return table;
  });
}

function readLengths(bits: BitReader, count: number): number[] {
  let length = bits.read(5);
  return Array.from({ length: count }, () => {
    for (; length >= 1 && length <= LONGEST_CODE; length += bits.read(1) ? -1 : 1)
      if (!bits.read(1)) return length;
    throw damaged('bad code length');
  });
}

/** A canonical code: shorter codes come first, and those of one length are in the order of their symbols. */
class Huffman {
  /** By the next bits: the symbol times 32 plus its code's length, or 0 if that code is longer. */
  private readonly quick = new Uint16Array(1 << QUICK_BITS);
  /** By length: the first code that is not of it, and what to add to a code for its place in `symbols`. */
  private readonly ends = new Int32Array(LONGEST_CODE + 1);
  private readonly offsets = new Int32Array(LONGEST_CODE + 1);
  private readonly symbols: number[] = [];

  constructor(lengths: number[]) {
    for (let length = 1, code = 0; length <= LONGEST_CODE; length++, code *= 2) {
      this.offsets[length] = this.symbols.length - code;
      for (
        let symbol = lengths.indexOf(length);
        symbol >= 0;
        symbol = lengths.indexOf(length, symbol + 1), code++
      ) {
        this.symbols.push(symbol);
        const spare = QUICK_BITS - length;
        if (spare >= 0) this.quick.fill(symbol * 32 + length, code << spare, (code + 1) << spare);
      }
      if (code > 1 << length) throw damaged('too many codes');
      this.ends[length] = code;
    }
  }

  read(bits: BitReader): number {
    const entry = this.quick[bits.peek(QUICK_BITS)] ?? 0;
    if (entry === 0) return this.readLong(bits);
    bits.skip(entry & 31);
    return entry >> 5;
  }

  private readLong(bits: BitReader): number {
    for (let length = QUICK_BITS + 1; length <= LONGEST_CODE; length++) {
      if (bits.peek(length) < (this.ends[length] ?? 0))
        return this.symbols[bits.read(length) + (this.offsets[length] ?? 0)] ?? 0;
    }
    throw damaged('unknown code');
  }
}

/** Puts the bytes into `room` as the transform has sorted them, and gives their number. */
function readSorted(bits: BitReader, groups: Huffman[], used: number[], room: Uint32Array): number {
  const recent = new Int32Array(256 / 4);
  for (const [rank, byte] of used.entries())
    recent[rank >> 2] = (recent[rank >> 2] ?? 0) | (byte << (8 * (rank & 3)));
  const endSymbol = used.length + 1;
  let size = 0;
  let weight = 1;
  for (const table of groups) {
    for (let left = CODES_IN_A_GROUP; left > 0; left--) {
      const symbol = table.read(bits);
      if (symbol === endSymbol) return size;
      // The symbols 0 and 1 are the digits, worth 1 and 2, of how often the latest byte repeats.
      const count = symbol < 2 ? weight << symbol : 1;
      if (size + count > room.length) throw damaged('block too long');
      const byte = symbol < 2 ? (recent[0] ?? 0) & 0xff : moveToFront(recent, symbol - 1);
      weight = symbol < 2 ? weight * 2 : 1;
      for (const end = size + count; size < end; size++) room[size] = byte;
    }
  }
  throw damaged('no end of block');
}

/** The list has four bytes in a word, lowest first. Data that was compressed before moves half of it for each byte. */
function moveToFront(list: Int32Array, rank: number): number {
  const last = rank >> 2;
  const shift = 8 * (rank & 3);
  const lastWord = list[last] ?? 0;
  const byte = (lastWord >>> shift) & 0xff;
  let carry = byte;
  for (let at = 0; at < last; at++) {
    const word = list[at] ?? 0;
    list[at] = (word << 8) | carry;
    carry = word >>> 24;
  }
  const staying = -256 << shift;
  list[last] = (lastWord & staying) | (((lastWord << 8) | carry) & ~staying);
  return byte;
}

/** Undoes the transform. Each place in `sorted` gets, above its byte, the place of the byte that follows. */
function unsorted(sorted: Uint32Array, origin: number): Uint8Array {
  const starts = new Int32Array(257);
  for (let at = 0; at < sorted.length; at++) {
    const after = (sorted[at] ?? 0) + 1;
    starts[after] = (starts[after] ?? 0) + 1;
  }
  for (let byte = 1; byte < 256; byte++) starts[byte] = (starts[byte] ?? 0) + (starts[byte - 1] ?? 0);
  for (let at = 0; at < sorted.length; at++) {
    const byte = (sorted[at] ?? 0) & 0xff;
    const place = starts[byte] ?? 0;
    starts[byte] = place + 1;
    sorted[place] = (sorted[place] ?? 0) | (at << 8);
  }
  const block = new Uint8Array(sorted.length);
  for (let at = 0, entry = sorted[origin] ?? 0; at < block.length; at++) {
    entry = sorted[entry >>> 8] ?? 0;
    block[at] = entry;
  }
  return block;
}
