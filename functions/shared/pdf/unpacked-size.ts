// How big the data of a PDF stream gets under each of the old filters, found without unpacking it.
import { PdfDict, type PdfObject } from '@libpdf/core';

type Measure = (data: Uint8Array, parameters: PdfObject | undefined) => number;

const runLength: Measure = (data) => {
  let size = 0;
  for (let at = 0; at < data.length && data[at] !== 128; ) {
    const code = data[at] ?? 0;
    size += code < 128 ? code + 1 : 257 - code;
    at += code < 128 ? code + 2 : 2;
  }
  return size;
};

const LZW = { clear: 256, end: 257, firstFree: 258, codes: 4096, narrowest: 9, widest: 12 };

/** The unpacked size of LZW data. It follows the decoder, but keeps only the length of each table entry. */
const lzw: Measure = (data, parameters) => {
  const early = parameters instanceof PdfDict ? parameters.getNumber('EarlyChange')?.value : undefined;
  const lengths = new Uint16Array(LZW.codes).fill(1);
  let [size, next, width, previous, bits, held] = [0, LZW.firstFree, LZW.narrowest, 0, 0, 0];
  for (const byte of data) {
    bits = ((bits << 8) | byte) & 0xffffff;
    held += 8;
    if (held < width) continue;
    held -= width;
    const code = (bits >> held) & ((1 << width) - 1);
    if (code === LZW.end) break;
    if (code === LZW.clear) {
      [next, width, previous] = [LZW.firstFree, LZW.narrowest, 0];
      continue;
    }
    if (previous > 0 && next < LZW.codes) {
      lengths[next++] = previous + 1;
      // The codes widen at the same point as in the PDF library, because it is the library's output that is measured.
      if (next - ((early ?? 1) === 1 ? 0 : 1) === 1 << width && width < LZW.widest) width++;
    }
    previous = lengths[code] ?? 1;
    size += previous;
  }
  return size;
};

// In ASCII85, a "z" stands for four bytes.
const ascii85: Measure = (data) => data.reduce((size, byte) => size + (byte === 0x7a ? 4 : 0.8), 0);

export const UNPACKED_SIZE = new Map<string, Measure>([
  ['RunLengthDecode', runLength],
  ['LZWDecode', lzw],
  ['ASCII85Decode', (data, parameters) => Math.ceil(ascii85(data, parameters))],
  ['ASCIIHexDecode', (data) => Math.ceil(data.length / 2)],
]);
