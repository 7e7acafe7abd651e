// An incremental update. The PDF library's own would rewrite a linearized file, and rounds the numbers of a page
// that it writes again, which validators take for a change to what was signed before.
import { randomBytes } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import {
  type PDF,
  PdfArray,
  PdfDict,
  PdfName,
  PdfNumber,
  type PdfObject,
  PdfRef,
  PdfStream,
  PdfString,
} from '@libpdf/core';
import { itemsOf, numberArray, numberOf, resolved } from '../../../shared/pdf/objects.js';
import { PDF_LIMITS } from '../../../shared/pdf/streams.js';
import { SEAL } from '../../phrases/seal.js';
import { cannotSeal } from './open.js';

/** A dictionary of the document, and the indirect object that holds it, which may be itself. */
export interface Held {
  dict: PdfDict;
  holder: PdfRef;
}

const XREF_WIDTHS = [1, 4, 2];

export class Update {
  private readonly changed = new Set<PdfRef>();

  /** Each object that is registered with `pdf` from now on is part of the update. */
  constructor(
    readonly pdf: PDF,
    private readonly original: Buffer,
  ) {
    // The library counts on from the last object that it saw, but the trailer may reserve higher numbers.
    const size = numberOf(pdf.context.info.trailer.get('Size')) ?? 0;
    if (size > PDF_LIMITS.objects.most) throw cannotSeal(SEAL.pastLimit({ limit: PDF_LIMITS.objects.words }));
    const { registry } = pdf.context;
    while (registry.nextObjectNumber < size) registry.allocateRef();
  }

  get catalog(): Held {
    const holder = this.pdf.context.info.trailer.getRef('Root');
    if (!holder) throw cannotSeal(SEAL.damaged);
    return { dict: this.pdf.getCatalog(), holder };
  }

  /** The dictionary under a key, which is made if there is none. */
  dictIn(parent: Held, key: string): Held {
    const entry = parent.dict.get(key);
    const dict = resolved(this.pdf, entry);
    if (dict instanceof PdfDict) return { dict, holder: entry instanceof PdfRef ? entry : parent.holder };
    this.set(parent, key, this.pdf.register(new PdfDict()));
    return this.dictIn(parent, key);
  }

  set({ dict, holder }: Held, key: string, value: PdfObject): void {
    dict.set(key, value);
    this.changed.add(holder);
  }

  /** Adds to the array under a key. Pages may share one array, so the holder gets a copy of its own. */
  append(parent: Held, key: string, item: PdfRef): void {
    const array = resolved(this.pdf, parent.dict.get(key));
    this.set(parent, key, new PdfArray([...(array instanceof PdfArray ? array : []), item]));
  }

  /** What is appended to the original. `last` is an object that is written as given, and `lastAt` where in the result its text begins. */
  write(last: { ref: PdfRef; text: string }): { bytes: Buffer; lastAt: number } {
    const { registry } = this.pdf.context;
    const offsets = new Map<PdfRef, number>();
    let text = '\n';
    const add = (ref: PdfRef, body: string): number => {
      offsets.set(ref, this.original.length + text.length);
      text += `${ref.objectNumber} ${ref.generation} obj\n`;
      const at = text.length;
      text += `${body}\nendobj\n`;
      return at;
    };
    for (const ref of new Set([...this.changed, ...registry.getNewObjects().keys()]))
      add(ref, this.written(resolved(this.pdf, ref)));
    const lastAt = add(last.ref, last.text);

    const start = this.original.length + text.length;
    if (this.pdf.usesXRefStreams) {
      const ref = registry.allocateRef();
      add(ref, this.written(xrefStream(offsets.set(ref, start), this.trailer())));
    } else text += `${xrefTable(offsets)}trailer\n${this.written(this.trailer())}\n`;
    return { bytes: Buffer.from(`${text}startxref\n${start}\n%%EOF\n`, 'latin1'), lastAt };
  }

  private trailer(): PdfDict {
    const { info, registry } = this.pdf.context;
    const at = this.original.lastIndexOf('startxref');
    const previous = /^startxref\s+(\d+)/.exec(this.original.toString('latin1', at, at + 100))?.[1];
    if (!previous) throw cannotSeal(SEAL.damaged);
    // The first ID names the document, and the second this version of it.
    const version = PdfString.fromBytes(randomBytes(16));
    const [document = version] = itemsOf(this.pdf, info.trailer.get('ID'));
    const trailer = new PdfDict([...info.trailer].filter(([key]) => ['Root', 'Info'].includes(key.value)));
    trailer.set('Size', PdfNumber.of(registry.nextObjectNumber));
    trailer.set('Prev', PdfNumber.of(Number(previous)));
    trailer.set('ID', new PdfArray([document, version]));
    return trailer;
  }

  private written(value: PdfObject | undefined): string {
    if (value instanceof PdfRef) return `${value.objectNumber} ${value.generation} R`;
    if (value instanceof PdfNumber) return plainNumber(value.value);
    if (value instanceof PdfName) return this.writtenName(value.value);
    if (value instanceof PdfString) return `<${Buffer.from(value.bytes).toString('hex')}>`;
    if (value instanceof PdfArray) return `[${[...value].map((item) => this.written(item)).join(' ')}]`;
    if (value instanceof PdfStream) return this.writtenStream(value);
    if (value instanceof PdfDict)
      return `<<${[...value]
        .flat()
        .map((part) => this.written(part))
        .join(' ')}>>`;
    return value?.type === 'bool' ? String(value.value) : 'null';
  }

  private writtenStream(stream: PdfStream): string {
    const dict = new PdfDict([...stream]);
    const data = dict.has('Filter') ? Buffer.from(stream.data) : deflateSync(stream.data);
    if (!dict.has('Filter')) dict.set('Filter', PdfName.of('FlateDecode'));
    dict.set('Length', PdfNumber.of(data.length));
    return `${this.written(dict)}\nstream\n${data.toString('latin1')}\nendstream`;
  }

  /** The library reads a name with an escape as UTF-8, and one without as Latin-1. Each gets back the bytes that it had. */
  private writtenName(name: string): string {
    if (name.includes('\uFFFD')) throw cannotSeal(SEAL.oddName);
    if (/[\x80-\xff]/.test(name) && this.original.includes(`/${name}`, 0, 'latin1')) return `/${name}`;
    const escaped = (character: string) => Buffer.from(character).toString('hex').replace(/../g, '#$&');
    return `/${name.replace(/[^!-~]|[#%()/<>[\]{}]/gu, escaped)}`;
  }
}

/** A PDF has no exponents. */
export function plainNumber(value: number): string {
  const text = String(value);
  return text.includes('e')
    ? value.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 20 })
    : text;
}

const inOrder = (offsets: Map<PdfRef, number>) =>
  [...offsets].sort(([a], [b]) => a.objectNumber - b.objectNumber);

function xrefTable(offsets: Map<PdfRef, number>): string {
  const padded = (number: number, width: number) => String(number).padStart(width, '0');
  const sections = inOrder(offsets).map(
    ([{ objectNumber, generation }, offset]) =>
      `${objectNumber} 1\n${padded(offset, 10)} ${padded(generation, 5)} n \n`,
  );
  // Some readers take a table that does not begin with object 0 for a miscounted one.
  return `xref\n0 1\n0000000000 65535 f \n${sections.join('')}`;
}

function xrefStream(offsets: Map<PdfRef, number>, trailer: PdfDict): PdfStream {
  const entries = inOrder(offsets);
  const rows = entries.map(([{ generation }, offset]) => {
    const row = Buffer.of(1, 0, 0, 0, 0, 0, 0);
    row.writeUInt32BE(offset, 1);
    row.writeUInt16BE(generation, 5);
    return row;
  });
  trailer.set('Type', PdfName.of('XRef'));
  trailer.set('W', numberArray(XREF_WIDTHS));
  trailer.set('Index', numberArray(entries.flatMap(([{ objectNumber }]) => [objectNumber, 1])));
  return new PdfStream(trailer, Buffer.concat(rows));
}
