import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import * as z from 'zod';
import { ConfigError, messageOf } from '../errors.js';
import type { Exchange } from '../exchange.js';
import { whyGarbled } from '../garbled.js';
import { findMismatches } from './consistency.js';
import type { Mismatch } from './fields.js';
import { overlay } from './overlay.js';
import { type Config, settingsSchema, shortName } from './schema.js';

// The limit on YAML aliases. The library counts each use of an anchor, multiplied by the aliases within it.
const MOST_ALIASES = 100;

const NOT_UTF8 =
  'is not in the encoding UTF-8, but in another such as Windows-1252 (ANSI); save the file as UTF-8';

const fileShape = z.looseObject({
  stages: z
    .record(shortName, z.looseObject({}).nullable())
    .refine((stages) => Object.keys(stages).length > 0, 'needs at least one stage')
    .default({ test: {} }),
});

/**
 * Reads a poststelle.yaml into the settings of each stage: the top level, with `stages.<name>` laid over it.
 * Throws a `ConfigError` that lists every wrong setting with its line.
 */
export function parseStages(text: string, fileName: string, exchanges: Exchange[]): Config[] {
  const lines = new LineCounter();
  const document = parseDocument(text, { lineCounter: lines, merge: true, prettyErrors: false });
  const refuse = (faults: { offset: number; text: string }[]): never => {
    const messages = faults
      .toSorted((a, b) => a.offset - b.offset)
      .map((fault) => `${fileName} line ${lines.linePos(fault.offset).line}${fault.text}`);
    throw new ConfigError([...new Set(messages)].join('\n'));
  };
  const fault = ({ path, message }: Mismatch, stage?: string) => ({
    offset: offsetOf(document, path, stage),
    text: `${path.length ? `, ${path.join('.')}` : ''}: ${message}`,
  });

  // U+FFFD is what each umlaut turns into when a file in another encoding is read as UTF-8.
  if (text.includes('\uFFFD')) refuse([{ offset: text.indexOf('\uFFFD'), text: `: ${NOT_UTF8}` }]);
  if (document.errors.length > 0)
    refuse(document.errors.map((error) => ({ offset: error.pos[0], text: `: ${error.message}` })));
  const garbled = garbledValues(document);
  if (garbled.length > 0) refuse(garbled);
  const file = fileShape.safeParse(contentOf(document, fileName) ?? {}, { error: plainMessage });
  if (!file.success) return refuse(mismatchesOf(file.error).map((mismatch) => fault(mismatch)));

  const { stages, ...common } = file.data;
  const schema = settingsSchema(exchanges);
  const results = Object.entries(stages).map(([stage, own]) => {
    const parsed = schema.safeParse(overlay(overlay({}, common), own), { error: plainMessage });
    const wrong = parsed.success ? [...findMismatches(parsed.data, exchanges)] : mismatchesOf(parsed.error);
    return { stage, settings: parsed.data, wrong };
  });
  const faults = results.flatMap(({ stage, wrong }) => wrong.map((mismatch) => fault(mismatch, stage)));
  if (faults.length > 0) refuse(faults);
  return results.flatMap(({ stage, settings }) => (settings ? [{ ...settings, stage }] : []));
}

function garbledValues(document: Document): { offset: number; text: string }[] {
  const faults: { offset: number; text: string }[] = [];
  visit(document, {
    Scalar(_, { value, range }) {
      const why = typeof value === 'string' && whyGarbled(value);
      if (why) faults.push({ offset: range?.[0] ?? 0, text: `: a value ${why}` });
    },
  });
  return faults;
}

function contentOf(document: Document, fileName: string): unknown {
  try {
    return document.toJS({ maxAliasCount: MOST_ALIASES });
  } catch (cause) {
    const why = messageOf(cause).startsWith('Excessive alias count')
      ? `is past the limit of ${MOST_ALIASES} uses of one anchor (&name), where aliases (*name) within it multiply; write some of them out`
      : messageOf(cause);
    throw new ConfigError(`${fileName}: ${why}`, { cause });
  }
}

const TYPE_WORDS: Record<string, string> = {
  array: 'a list, such as [one, two]',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  object: 'a section of settings',
  record: 'a section of settings',
  string: 'text',
};

function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is missing';
  if (issue.code === 'invalid_type') return `must be ${TYPE_WORDS[issue.expected] ?? issue.expected}`;
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'invalid_key') return issue.issues[0]?.message;
  if (issue.code === 'too_small') return `must be at least ${issue.minimum}`;
  if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject) {
    return `is not a setting (known here: ${Object.keys(issue.inst.shape).join(', ')})`;
  }
  return undefined;
}

function mismatchesOf(error: z.ZodError): Mismatch[] {
  return error.issues.flatMap((issue) => {
    const path = issue.path.map((step) => (typeof step === 'number' ? step : String(step)));
    const paths = issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...path, key]) : [path];
    return paths.map((one) => ({ path: one, message: issue.message }));
  });
}

/** The position of a setting in the file, in the stage's own section or at the top. For a missing one, that of its section. */
function offsetOf(document: Document, path: Mismatch['path'], stage: string | undefined): number {
  const common = followPath(document, path);
  if (stage === undefined) return common.offset;
  const own = followPath(document, ['stages', stage, ...path]);
  const ownDepth = own.depth - 2;
  return ownDepth === path.length || ownDepth > common.depth ? own.offset : common.offset;
}

function followPath(document: Document, path: Mismatch['path']): { depth: number; offset: number } {
  const reached = { depth: 0, offset: 0 };
  let node: unknown = document.contents;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
      : undefined;
    const marker = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(marker)) break;
    reached.depth += 1;
    reached.offset = marker.range?.[0] ?? 0;
    node = pair ? pair.value : marker;
  }
  return reached;
}
