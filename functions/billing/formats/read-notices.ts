import iconv from 'iconv-lite';
import * as z from 'zod';
import { InputError } from '../../shared/errors.js';
import { excerpt } from '../../shared/text.js';
import { beginsLikeXml, charsetOfPart, encodingOf, readXml } from '../../shared/xml.js';
import { NOTICE_ROOT } from './dtd.js';

/** What a partner needs of a notice, under the names of its elements. */
export const pickUpOrder = z.object({
  transaktions_id: z.string().min(1).max(60),
  dateigroesse: z.string().regex(/^\d{1,15}$/),
  docurl: z.url({ protocol: /^https?$/ }),
  md5url: z.url({ protocol: /^https?$/ }),
});
export type PickUpOrder = z.output<typeof pickUpOrder>;

const DEEPEST_FORWARD = 5;

/** The notices in a file: the XML itself, or a mail that has it attached, forwarded or not. */
export async function readNotices(content: Buffer): Promise<PickUpOrder[]> {
  const orders = await noticesIn(content, 0);
  if (orders.length === 0) throw new InputError(`is neither a ${NOTICE_ROOT} nor a mail with one attached`);
  return orders;
}

async function noticesIn(content: Buffer, depth: number, charset?: string): Promise<PickUpOrder[]> {
  const head = content.subarray(0, 4096).toString('latin1').replaceAll('\0', '');
  if (beginsLikeXml(content)) return head.includes(`<${NOTICE_ROOT}`) ? [readNotice(content, charset)] : [];
  if (depth > DEEPEST_FORWARD) return [];
  const options = { skipHtmlToText: true, skipTextToHtml: true, skipImageLinks: true, ignoreEmbedded: true };
  // mailparser is slow to load, and most starts from cron have no mail to read.
  const { simpleParser } = await import('mailparser');
  const { attachments } = await simpleParser(content, options);
  const found = attachments.map((part) => noticesIn(part.content, depth + 1, charsetOfPart(part.headers)));
  return (await Promise.all(found)).flat();
}

/** Elements are found by name, since the spec keeps the right to add some and to reorder them. */
function readNotice(content: Buffer, charset = ''): PickUpOrder {
  const encoding = encodingOf(content, iconv.encodingExists(charset) ? charset : undefined);
  if (!iconv.encodingExists(String(encoding)))
    throw new InputError(`has the unknown encoding ${excerpt(encoding)}`);
  // An editor or a mail program may have put a blank line above the declaration.
  const text = iconv.decode(content, encoding).trimStart();
  const damaged = charset ? 0 : text.split('\n').findIndex((line) => line.includes('\uFFFD')) + 1;
  if (damaged) throw new InputError(`is not well-formed XML: it is not in ${encoding}`, { line: damaged });
  const root = readXml(text);
  const fields = root.name === NOTICE_ROOT ? root.children.toReversed() : [];
  const { data, error } = pickUpOrder.safeParse(
    Object.fromEntries(fields.map(({ name, content }) => [name, content.trim()])),
  );
  if (!data) throw new InputError(`has no usable ${error.issues.map(({ path }) => path[0]).join(', ')}`);
  return data;
}
