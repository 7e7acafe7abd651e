import { ROOT } from './fresh-build.js';

const fs = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { Script } = process.getBuiltinModule('node:vm');

export const CODE_CACHE = `${ROOT}dist/.compiled`;

/**
 * Runs a CommonJS bundle, with V8's bytecode from its first run. Node's own compile cache is taken before a module runs,
 * and so lacks each function that V8 compiles only when it is called.
 * @param {URL} url
 */
export function runWithCodeCache(url) {
  const cache = `${CODE_CACHE}/${url.pathname.split('/').at(-1)}-${process.version}-${fs.statSync(url).ctimeMs}`;
  const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
  const source = `(function (require, moduleUrl) {${fs.readFileSync(url, 'utf8')}})`;
  const script = new Script(source, { filename: url.href, cachedData });
  if (!cachedData || script.cachedDataRejected)
    process.on('exit', () => save(cache, script.createCachedData()));
  script.runInThisContext()(createRequire(url), url.href);
}

/** @param {string} file @param {Buffer} data */
function save(file, data) {
  try {
    fs.mkdirSync(CODE_CACHE, { recursive: true });
    fs.writeFileSync(`${file}.${process.pid}`, data);
    fs.renameSync(`${file}.${process.pid}`, file);
  } catch {
    // A package that is installed read-only compiles at each start.
  }
}
