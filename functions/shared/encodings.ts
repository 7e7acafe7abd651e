import { isAscii, isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';

export const ENCODINGS = ['windows-1252', 'iso-8859-1', 'utf-8'] as const;
export type Encoding = (typeof ENCODINGS)[number];
export type FoundEncoding = Encoding | 'utf-16' | 'utf-16le' | 'utf-16be';

// The encodings that jschardet may choose from, by its names. With only one single-byte encoding among them, it decides
// by the structure of the bytes, and not by statistics that a short file would mislead. Windows-1252 covers ISO-8859-1.
const CANDIDATES: Record<string, FoundEncoding> = {
  'utf-8': 'utf-8',
  'utf-8-sig': 'utf-8',
  'utf-16': 'utf-16',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  cp1252: 'windows-1252',
};

const LINE_END = Buffer.from('\n');

function encodingOf(part: Buffer, expected: FoundEncoding): FoundEncoding {
  // jschardet takes a fifth of the time that converting bills may take, so it is not asked where only the expected
  // candidate is left: the bytes are not UTF-8, and have neither a byte order mark nor the zeros of UTF-16.
  if (expected === 'windows-1252' && !isUtf8(part) && isAscii(part.subarray(0, 1)) && !part.includes(0))
    return expected;
  // A line end is appended, since a final "ß" in Windows-1252 would otherwise look like a UTF-8 character that is cut off.
  const { encoding } = chardet.detect(Buffer.concat([part, LINE_END]), {
    includeEncodings: ['ascii', ...Object.keys(CANDIDATES)],
    maxBytes: part.length + 1,
    compatNames: false,
  });
  return CANDIDATES[encoding ?? ''] ?? expected;
}

/** Turns one file into text, in one go or in parts that end with a line. The first part beyond ASCII settles its encoding. */
export class Decoder {
  private decoder: ReturnType<typeof iconv.getDecoder> | undefined;

  /** `encoding` starts as the configured one, and changes if jschardet detects another. */
  constructor(public encoding: FoundEncoding) {}

  get isSettled(): boolean {
    return this.decoder !== undefined;
  }

  decode(part: Buffer): string {
    // Detection waits for a part that is not plain ASCII, which would only get a guess. Zero bytes point to UTF-16.
    if (!this.decoder && (!isAscii(part) || part.includes(0))) {
      this.encoding = encodingOf(part, this.encoding);
      this.decoder = iconv.getDecoder(this.encoding);
    }
    if (!this.decoder) return part.toString('latin1');
    // Windows-1252 differs from ISO-8859-1, which Node decodes many times as fast, only in these 32 bytes.
    const latin1 = this.encoding === 'windows-1252' && part.toString('latin1');
    return latin1 && !/[\x80-\x9f]/.test(latin1) ? latin1 : this.decoder.write(part);
  }

  /** Ends the decoding. Returns a replacement character if the file ends inside a character, and otherwise "". */
  end(): string {
    return this.decoder?.end() ?? '';
  }
}

/** Decodes a whole file that should be in the `expected` encoding, and returns the encoding that was actually found. */
export function decodeText(bytes: Uint8Array, expected: Encoding): { text: string; encoding: FoundEncoding } {
  const decoder = new Decoder(expected);
  const text = decoder.decode(Buffer.from(bytes)) + decoder.end();
  return { text: text.normalize('NFC'), encoding: decoder.encoding };
}

// Substitutes for the letters that Unicode does not decompose into a plain letter and a combining mark.
const PLAIN_LETTERS: Record<string, string> = { Ł: 'L', ł: 'l', Đ: 'D', đ: 'd', ı: 'i', ẞ: 'ß' };

/**
 * Writes text, with one character for each that the encoding lacks, so that fixed widths hold:
 * "Łódź" becomes "Lódz". `replaced` lists what was lost, for a warning.
 */
export function encodeText(text: string, encoding: Encoding): { bytes: Buffer; replaced: string[] } {
  const replaced = new Set<string>();
  const fits = (character: string): boolean =>
    iconv.decode(iconv.encode(character, encoding), encoding) === character;
  const writable = text.normalize('NFC').replace(/\P{ASCII}/gu, (character) => {
    if (encoding === 'utf-8' || fits(character)) return character;
    replaced.add(character);
    const plain = PLAIN_LETTERS[character] ?? character.normalize('NFD').charAt(0);
    return fits(plain) ? plain : '?';
  });
  return { bytes: iconv.encode(writable, encoding), replaced: [...replaced] };
}
