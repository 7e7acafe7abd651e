// The text that a seal signs: one name and one value on each line.
import * as z from 'zod';

const FIRST_LINE = 'poststelle-seal 1';
const hash = z.string().regex(/^[\da-f]{64}$/);

const statement = z.object({
  /** The gateway's name, its stage and the exchange. */
  ledger: z.string(),
  number: z.coerce.number().int(),
  /** The seal covers what was written at `from` or later, and before `before`. */
  from: z.string(),
  before: z.iso.datetime(),
  sealed: z.iso.datetime(),
  /** The SHA-256 of the text of the seal with the number before. */
  previous: hash.or(z.literal('none')),
  root: hash,
});
export type Statement = z.output<typeof statement>;

export function writeStatement(values: Statement): string {
  const lines = statement.keyof().options.map((name) => `${name} ${values[name]}`);
  return `${[FIRST_LINE, ...lines].join('\n')}\n`;
}

/** Undefined for any other text. */
export function readStatement(text: string): Statement | undefined {
  const [first, ...lines] = text.trimEnd().split('\n');
  if (first !== FIRST_LINE) return undefined;
  return statement.safeParse(Object.fromEntries(lines.map((line) => line.split(' ')))).data;
}
