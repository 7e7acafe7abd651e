import { escapeXml } from '../../shared/xml-escape.js';

/** Text that is XML already, so that the `xml` template does not escape it. */
export class Markup {
  constructor(readonly text: string) {}

  toString(): string {
    return this.text;
  }
}

type Content = Markup | string | number | boolean | undefined | Content[];

/** A template for XML. It escapes each value that is not `Markup`, and drops its own line breaks and indentation. */
export function xml(template: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(
    template.map((part, index) => part.replace(/\n */g, '') + written(values[index])).join(''),
  );
}

/** An element around a value, or nothing if there is no value. */
export function optional(name: string, value: Content): Markup {
  return value === undefined ? xml`` : xml`<${name}>${value}</${name}>`;
}

function written(value: Content): string {
  if (value instanceof Markup) return value.text;
  if (Array.isArray(value)) return value.map(written).join('');
  // XML cannot hold these characters, even escaped.
  return escapeXml(String(value ?? '')).replace(/[\uFFFE\uFFFF]|(?=\p{ASCII})\p{Cc}/gu, '\uFFFD');
}

export function asFile(root: Markup | string): Buffer {
  return Buffer.from(`<?xml version="1.0" encoding="UTF-8"?>\n${root}`);
}

export function declarations(namespaces: Record<string, string>): Markup[] {
  return Object.entries(namespaces).map(([prefix, uri]) => xml` xmlns${prefix && `:${prefix}`}="${uri}"`);
}
