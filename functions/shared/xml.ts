// Plain XML, for which no canonical form is needed. Whatever is signed goes through libxml2 instead.

import { EntityDecoder } from '@nodable/entities';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import type { Headers } from 'mailparser';
import { InputError, messageOf } from './errors.js';
import { COMMON } from './phrases/common.js';
import { FINDINGS } from './phrases/findings.js';
import { excerpt } from './text.js';

/** Names have no namespace prefix. `content` is all the text within the element. */
export interface PlainElement {
  name: string;
  content: string;
  children: PlainElement[];
}

/** A node as fast-xml-parser gives it with `preserveOrder`: text, or one name with its child nodes. */
type ParsedNode = { '#text': string } | Record<string, ParsedNode[]>;

function elementOf(name: string, nodes: ParsedNode[]): PlainElement {
  const parts = nodes
    .flatMap((node) => Object.entries<string | ParsedNode[]>(node))
    .map(([inner, value]) => (typeof value === 'string' ? value : elementOf(inner, value)));
  const content = parts.map((part) => (typeof part === 'string' ? part : part.content)).join('');
  return { name, content, children: parts.filter((part) => typeof part !== 'string') };
}

/** The top-level elements of a part of a document, which is not checked for being well-formed. */
export function readFragment(
  text: string,
  { allowDoctype = true, maxNestedTags = 256 } = {},
): PlainElement[] {
  const entityDecoder = new EntityDecoder();
  // The parser calls this for each DOCTYPE. The entities that one declares are never expanded.
  entityDecoder.addInputEntities = () => {
    if (!allowDoctype) throw new InputError(COMMON.doctype);
  };
  const shape = { preserveOrder: true, removeNSPrefix: true, ignoreDeclaration: true, ignorePiTags: true };
  const values = { parseTagValue: false, trimValues: false, entityDecoder, maxNestedTags };
  try {
    return elementOf('', new XMLParser({ ...shape, ...values }).parse(text)).children;
  } catch (cause) {
    throw new InputError(FINDINGS.unreadableXml({ cause: excerpt(messageOf(cause), 200) }), { cause });
  }
}

/** The root of a whole document. Throws an `InputError` with the line if the document is not well-formed. */
export function readXml(text: string, options?: Parameters<typeof readFragment>[1]): PlainElement {
  const result = XMLValidator.validate(text);
  if (result !== true)
    throw new InputError(FINDINGS.malformedXml({ cause: excerpt(result.err.msg, 200) }), {
      line: result.err.line,
    });
  const [root, ...more] = readFragment(text, options);
  if (!root || more.length > 0) throw new InputError(FINDINGS.noRoot);
  return root;
}

/** Splits off the XML declaration, which is empty if there is none. */
export function splitDeclaration(text: string): [declaration: string, rest: string] {
  const trimmed = text.trimStart();
  const hasOne = trimmed.slice(0, 6).trimEnd() === '<?xml' && trimmed.includes('?>');
  const end = trimmed.indexOf('?>') + 2;
  return hasOne ? [trimmed.slice(0, end), trimmed.slice(end)] : ['', text];
}

/** How a file in each encoding can begin, in hex: with a byte order mark, or with "<". */
const FIRST_BYTES = { 'utf-8': ['efbbbf'], 'utf-16le': ['fffe', '3c00'], 'utf-16be': ['feff', '003c'] };

/** RFC 7303: the first bytes win over the charset of HTTP or MIME, and that over the declaration, which recoding leaves stale. */
export function encodingOf(bytes: Buffer, charset?: string): string {
  const start = bytes.toString('hex', 0, 3);
  const [marked] =
    Object.entries(FIRST_BYTES).find(([, all]) => all.some((one) => start.startsWith(one))) ?? [];
  const [declaration] = splitDeclaration(bytes.toString('latin1', 0, 200));
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' });
  // The parser throws for a declaration with a quotation mark left open, which the document's reader will refuse.
  const isSound = XMLValidator.validate(`<a${declaration.slice(5, -2)}/>`) === true;
  const declared: string = (isSound && parser.parse(declaration)['?xml']?.encoding) || '';
  // A declaration of UTF-16 that can be read as ASCII is wrong: .NET writes that into strings.
  return marked || charset?.trim() || (!declared.toLowerCase().startsWith('utf-16') && declared) || 'utf-8';
}

/** Whether "<" is the first character after any byte order mark and white space. */
export function beginsLikeXml(bytes: Buffer): boolean {
  const skipped = Buffer.from('\xef\xbb\xbf\xff\xfe\0 \t\r\n', 'latin1');
  return bytes.subarray(0, 4096).find((byte) => !skipped.includes(byte)) === 0x3c;
}

/** The charset of a part of a mail, from its headers as mailparser gives them. */
export function charsetOfPart(headers: Headers): string | undefined {
  const type = headers.get('content-type');
  return typeof type === 'object' && 'params' in type && 'charset' in type.params
    ? type.params.charset
    : undefined;
}
