// The PDF library unpacks a stream however big it gets, and has no setting to limit that. This module replaces its
// method `PdfStream.getDecodedData` with one that stops at a limit.
import { constants, deflateSync, inflateRawSync, inflateSync } from 'node:zlib';
import { type PDF, PdfArray, PdfDict, PdfName, PdfNumber, type PdfObject, PdfStream } from '@libpdf/core';
import { type Limit, type PastLimitError, pastLimit } from '../limits.js';
import { LIMIT_WORDS } from '../phrases/limits.js';
import { resolved } from './objects.js';
import { UNPACKED_SIZE } from './unpacked-size.js';

export const PDF_LIMITS = {
  // Parsed objects take up to a hundred times their size in memory, and a print job holds them twice.
  structure: { most: 8_000_000, words: LIMIT_WORDS.limitStructure },
  content: { most: 100_000_000, words: LIMIT_WORDS.limitContent },
  objects: { most: 1_000_000, words: LIMIT_WORDS.limitObjects },
} as const satisfies Record<string, Limit>;

/** Counts how much of each of the `PDF_LIMITS` one PDF has used. */
export class UnpackBudget {
  /** The first limit that was passed. It is kept here because the library swallows errors and tries a repair. */
  passed: PastLimitError | undefined;
  private readonly spent = new Map<Limit, number>();

  spentOf(limit: Limit): number {
    return this.spent.get(limit) ?? 0;
  }

  spend(limit: Limit, amount: number): void {
    this.spent.set(limit, this.spentOf(limit) + amount);
    if (this.spentOf(limit) > limit.most) this.passed ??= pastLimit(limit, LIMIT_WORDS.it);
    if (this.passed) throw this.passed;
  }

  /** Counts against this budget all that the library unpacks during `act`, up to its first `await`. */
  cover<T>(act: () => T): T {
    activeBudget = this;
    try {
      return act();
    } finally {
      activeBudget = undefined;
    }
  }
}

let activeBudget: UnpackBudget | undefined;

interface Filter {
  name: string;
  parameters: PdfObject | undefined;
}

const ABBREVIATED: Record<string, string> = {
  Fl: 'FlateDecode',
  LZW: 'LZWDecode',
  RL: 'RunLengthDecode',
  A85: 'ASCII85Decode',
  AHx: 'ASCIIHexDecode',
};

type Resolve = (value: PdfObject | undefined) => PdfObject | undefined;

export function filtersOf(stream: PdfStream, resolve: Resolve = (value) => value): Filter[] {
  const listAt = (key: string): (PdfObject | undefined)[] => {
    const value = resolve(stream.get(key));
    return value instanceof PdfArray ? [...value].map(resolve) : [value];
  };
  const parameters = listAt('DecodeParms');
  return listAt('Filter').flatMap((filter, index) =>
    filter instanceof PdfName && filter.value !== 'Crypt'
      ? { name: ABBREVIATED[filter.value] ?? filter.value, parameters: parameters[index] }
      : [],
  );
}

const libraryDecode = PdfStream.prototype.getDecodedData;

function byLibrary(data: Uint8Array, { name, parameters }: Filter): Uint8Array {
  const entries = {
    Filter: PdfName.of(name),
    ...(parameters instanceof PdfDict && { DecodeParms: parameters }),
  };
  return libraryDecode.call(PdfStream.fromDict(entries, data));
}

/** Unpacks a PDF stream. Throws if it is damaged, has a filter that only images use, or is past the limit. */
export function unpackStream(
  packed: Uint8Array,
  filters: Filter[],
  budget: UnpackBudget,
  limit: Limit,
  { checksum = false } = {},
): Uint8Array {
  return filters.reduce((data, filter) => {
    budget.spend(limit, 0);
    if (filter.name !== 'FlateDecode') {
      const sizeOf = UNPACKED_SIZE.get(filter.name);
      if (!sizeOf) throw new TypeError('only an image may have this filter');
      budget.spend(limit, sizeOf(data, filter.parameters));
      return byLibrary(data, filter);
    }
    const inflated = inflate(data, budget, limit, checksum);
    const hasPredictor = filter.parameters instanceof PdfDict && filter.parameters.has('Predictor');
    // The PDF library undoes a predictor only while inflating, so the data is wrapped in Deflate again, uncompressed.
    return hasPredictor ? byLibrary(deflateSync(inflated, { level: 0 }), filter) : inflated;
  }, packed);
}

/** The content of a page or a form, unpacked. */
export function unpackContent(pdf: PDF, stream: PdfStream, budget: UnpackBudget): Buffer {
  const filters = stream.data.length > 0 ? filtersOf(stream, (value) => resolved(pdf, value)) : [];
  if (filters.length === 0) budget.spend(PDF_LIMITS.content, stream.data.length);
  return Buffer.from(unpackStream(stream.data, filters, budget, PDF_LIMITS.content));
}

export function contentStream(content: Buffer, entries: Record<string, PdfObject> = {}): PdfStream {
  const stream = PdfStream.fromDict(entries);
  replaceContent(stream, content);
  return stream;
}

// For small content, zlib takes longer to set up its default tables than to compress.
const SMALL_BYTES = 4096;
const FOR_SMALL_CONTENT = { windowBits: 12, memLevel: 4, level: constants.Z_BEST_SPEED };

export function replaceContent(stream: PdfStream, content: Buffer): void {
  // The result keeps the whole of zlib's chunk in memory, and a job has thousands of streams far smaller than the default.
  const chunkSize = constants.Z_MIN_CHUNK + Math.ceil(content.length / 2);
  stream.setData(deflateSync(content, { chunkSize, ...(content.length < SMALL_BYTES && FOR_SMALL_CONTENT) }));
  stream.set('Filter', PdfName.of('FlateDecode'));
}

const ZLIB_HEADER_BYTES = 2;
const DEFLATE_RATIO = 1032;
const MOST_FAILURES = 8;

function inflate(data: Uint8Array, budget: UnpackBudget, limit: Limit, checksum: boolean): Uint8Array {
  // Some producers leave out the closing checksum, which no viewer minds.
  const options = {
    finishFlush: constants.Z_SYNC_FLUSH,
    maxOutputLength: limit.most - budget.spentOf(limit) + 1,
  };
  let inflated: Uint8Array;
  try {
    inflated = checksum
      ? inflateSync(data, options)
      : inflateRawSync(data.subarray(ZLIB_HEADER_BYTES), options);
  } catch (error) {
    const isTooBig = error instanceof Error && 'code' in error && error.code === 'ERR_BUFFER_TOO_LARGE';
    // zlib does not say how much of a damaged stream it unpacked, so an estimate is counted. Otherwise a PDF with
    // many such streams could take unlimited time.
    const guess = Math.min(data.length * DEFLATE_RATIO, limit.most / MOST_FAILURES);
    budget.spend(limit, isTooBig ? options.maxOutputLength : guess);
    throw error;
  }
  budget.spend(limit, inflated.length);
  return inflated;
}

/** How many objects a cross-reference stream lists. Its size does not limit that, as entries may be 0 bytes wide. */
function objectsListedIn(stream: PdfStream): number {
  if (!stream.has('W')) return 0;
  const ranges = stream.getArray('Index');
  const counts = ranges ? [...ranges].filter((_, index) => index % 2 === 1) : [stream.get('Size')];
  return counts.reduce((sum, count) => sum + (count instanceof PdfNumber ? Math.max(count.value, 0) : 0), 0);
}

PdfStream.prototype.getDecodedData = function (this: PdfStream): Uint8Array {
  // No budget is active in a print job. Its PDFs were examined at intake, so only each single stream is limited.
  const budget = activeBudget ?? new UnpackBudget();
  const isStructure = this.has('W') || this.has('First');
  budget.spend(PDF_LIMITS.objects, objectsListedIn(this));
  const limit = PDF_LIMITS[isStructure ? 'structure' : 'content'];
  const filters = filtersOf(this);
  if (filters.length === 0) budget.spend(limit, this.data.length);
  return unpackStream(this.data, filters, budget, limit);
};
