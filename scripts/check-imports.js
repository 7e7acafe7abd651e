// Checks that every import, types included, goes in a direction that contributing/architecture.md allows.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ROOT } from './fresh-build.js';
import { sourceFiles } from './sources.js';

/** The only files that may import an exchange from outside its folders. */
export const LISTS = [
  'functions/exchanges.ts',
  'functions/operations.ts',
  'lib/exchanges/index.ts',
  'bin/exchanges/index.ts',
  'localstack/exchanges.ts',
];

const CONSOLE_HANDLER = 'functions/console/handlers/console.ts';

const EXCHANGES = readdirSync(join(ROOT, 'functions'))
  .filter((name) => !['shared', 'console'].includes(name) && !name.includes('.'))
  .join('|');
const IN_AN_EXCHANGE = new RegExp(`^(?:functions|localstack|(?:lib|bin)/exchanges)/(${EXCHANGES})/`);
const NAMES_AN_EXCHANGE = new RegExp(`(?<='|\\w\\.)(${EXCHANGES})(?='|\\b(?! \\w))`);

/** The parts of an exchange's folder in `functions/`. Each may import those of its own level and below. */
const LEVELS = [
  ['config', 'phrases'],
  ['formats', 'model'],
  ['rules'],
  ['steps'],
  ['index'],
  ['operations'],
  ['console'],
  ['adapters'],
  ['handlers'],
];
/** @param {string} layer */
const levelOf = (layer) => LEVELS.findIndex((names) => names.includes(layer));
/** @param {string} file */
const partsOf = (file) => file.replace(/\.[jt]s$/, '').split('/');

const OUTSIDE_WORLD = /^(@aws-sdk\/|@aws-lambda-powertools\/|node:(fs|net|https?|child_process|os)\b)/;
const SPECIFIER = /\b(?:from|import)\s*\(?\s*'([^']+)'/g;

/**
 * Why `file` may not import `specifier`, if it may not.
 * @param {string} file Relative to the project's root.
 * @param {string} specifier
 * @returns {string | undefined}
 */
function violation(file, specifier) {
  const [top, , layer = ''] = partsOf(file);
  const doesIo = top === 'bin' || top === 'localstack' || layer === 'adapters' || layer === 'handlers';
  if (!specifier.startsWith('.')) {
    if (top !== 'functions') return undefined;
    if (/^(aws-cdk|constructs)/.test(specifier)) return 'functions know nothing of the CDK';
    return !doesIo && OUTSIDE_WORLD.test(specifier) ? 'only adapters reach the outside world' : undefined;
  }
  const target = join(dirname(file), specifier);
  const [toTop, toPart, toLayer = ''] = partsOf(target);
  const [owner, toOwner] = [file, target].map((path) => IN_AN_EXCHANGE.exec(path)?.[1]);
  if (toOwner && toOwner !== owner && !LISTS.includes(file))
    return owner ? 'no exchange imports another' : 'only the lists of exchanges import one';
  if (toLayer === 'adapters' && !doesIo) return 'only handlers, the CLI and the local stack import adapters';
  if (top === 'lib')
    return toTop === 'lib' || toTop === 'functions' ? undefined : 'lib imports only from functions';
  if (top === 'localstack') return toTop === 'bin' ? 'the local stack does not import the CLI' : undefined;
  if (top !== 'functions') return undefined;
  if (toTop !== 'functions') return 'functions import nothing from outside functions';
  if (toPart === 'shared' || LISTS.includes(file) || file === CONSOLE_HANDLER) return undefined;
  if (!toOwner) return 'nothing in functions imports a list of exchanges, which would bundle them all';
  return levelOf(toLayer) <= levelOf(layer) && levelOf(toLayer) >= 0
    ? undefined
    : `${layer} may not import ${toLayer}`;
}

/** @param {string} file @param {string} source */
export function violationsIn(file, source) {
  const imports = [...source.matchAll(SPECIFIER)].flatMap(([, specifier = '']) => {
    const reason = violation(file, specifier);
    return reason ? [`${file} imports ${specifier}: ${reason}`] : [];
  });
  const isGeneral = !IN_AN_EXCHANGE.test(file) && !LISTS.includes(file);
  const named = isGeneral && NAMES_AN_EXCHANGE.exec(source.replace(SPECIFIER, ''))?.[1];
  return named ? [...imports, `${file} names ${named}: general code names no exchange`] : imports;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const files = sourceFiles();
  const violations = files.flatMap((file) => violationsIn(relative(ROOT, file), readFileSync(file, 'utf8')));
  console.log(violations.join('\n') || `The imports of ${files.length} files go the right way.`);
  process.exitCode = violations.length > 0 ? 1 : 0;
}
