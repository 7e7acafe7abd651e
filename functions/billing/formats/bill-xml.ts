import { escapeXml } from '../../shared/xml-escape.js';
import type { BillDocument } from '../config/document.js';

/** A value for each field of a document, as its XML has them. */
export type Row = string[];

/** `dtdFolder` is a URL, or empty for a DTD beside the file. */
export function prologue(root: string, dtdFolder: string): string {
  return `<?xml version='1.0' encoding='ISO-8859-1' standalone='no'?>\n<!DOCTYPE ${root} SYSTEM\n'${dtdFolder}${root}.dtd'>\n`;
}

/**
 * Writes ISO-8859-1 with LF. `onRecord` is told at which byte each record begins. It is hand-made because
 * fast-xml-parser's builder takes 1.7 s for 100,000 records, more than the whole conversion may take beside xmllint
 * in docs/performance.md. Joining strings would still take half of that time, so it writes bytes.
 */
export async function* billXml(
  { name, record, fields }: BillDocument,
  { id, dtdFolder }: { id: string; dtdFolder: string },
  batches: AsyncIterable<Row[]>,
  onRecord?: (row: Row, offset: number) => void,
): AsyncIterable<Buffer> {
  const tags = fields.map((field, index) =>
    latin1(`${index > 0 ? `</${fields[index - 1]?.name}>` : `<${record}>`}\n<${field.name}>`),
  );
  const end = latin1(`</${fields.at(-1)?.name}>\n</${record}>\n`);
  const xml = new XmlBytes();
  xml.addMarkup(
    latin1(
      `${prologue(name, dtdFolder)}<${name}>\n<transaktions_id>${escapeXml(id, 'latin1')}</transaktions_id>\n`,
    ),
  );
  const add = (row: Row): void => {
    onRecord?.(row, xml.size);
    let index = 0;
    for (const tag of tags) {
      xml.addMarkup(tag);
      xml.addText(row[index++] ?? '');
    }
    xml.addMarkup(end);
  };
  for await (const rows of batches) {
    rows.forEach(add);
    yield* xml.fullChunks.splice(0);
  }
  xml.addMarkup(latin1(`</${name}>\n`));
  xml.endChunk();
  yield* xml.fullChunks;
}

const latin1 = (text: string): Buffer => Buffer.from(text, 'latin1');

const CHUNK_BYTES = 512 * 1024;
const [AMPERSAND, LESS, GREATER] = [0x26, 0x3c, 0x3e];

class XmlBytes {
  readonly fullChunks: Buffer[] = [];
  private chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  private used = 0;
  private before = 0;

  get size(): number {
    return this.before + this.used;
  }

  addMarkup(bytes: Buffer): void {
    if (this.used + bytes.length > this.chunk.length) this.endChunk(bytes.length);
    this.chunk.set(bytes, this.used);
    this.used += bytes.length;
  }

  addText(text: string): void {
    if (this.used + text.length > this.chunk.length) this.endChunk(text.length);
    const { chunk, used } = this;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code > 0xff || code === AMPERSAND || code === LESS || code === GREATER) {
        this.addMarkup(latin1(escapeXml(text, 'latin1')));
        return;
      }
      chunk[used + at] = code;
    }
    this.used += text.length;
  }

  endChunk(needed = 0): void {
    this.fullChunks.push(this.chunk.subarray(0, this.used));
    this.chunk = Buffer.allocUnsafe(Math.max(CHUNK_BYTES, needed));
    this.before += this.used;
    this.used = 0;
  }
}
