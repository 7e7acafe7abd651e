// Apart from xml.ts, so that what only writes XML does not load the parser.

/** The characters that each sort of output escapes. Partners compare bytes, so the sorts cannot be merged. */
const ESCAPED = { utf8: /[&<>"\t\n\r\x7f]/g, html: /[&<>"']/g, latin1: /[&<>]|[^\0-\xff]/gu };
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** `latin1` is for the text of elements only, and also escapes what ISO-8859-1 lacks. */
export function escapeXml(text: string, output: keyof typeof ESCAPED = 'utf8'): string {
  return text.replace(
    ESCAPED[output],
    (one) => (output === 'latin1' && ENTITIES[one]) || `&#${one.codePointAt(0)};`,
  );
}
