// Looks for a marker in all that an exchange has stored, knowing nothing of where the product keeps what.
import { execFileSync } from 'node:child_process';
import { DAY } from '../../functions/shared/time.js';
import { scheduleUpkeep } from '../../functions/shared/work/upkeep.js';
import { fileWith } from './files.js';
import { inMemory } from './memory/storage.js';

export const MARKER = 'Qzwxv';

/** Storage in memory that stamps timelines by the world's clock, and remembers the text of each look-up key, which is stored as a hash. */
export async function rememberingKeys(routes, through) {
  const keys = new Set();
  const storage = await inMemory(routes, (name, input, send) => {
    if (name === 'commit' || name === 'rekey')
      for (const key of input.flatMap(({ keys = [], uniqueKeys = [] }) => [...keys, ...uniqueKeys]))
        keys.add(key);
    return through(name, input, send);
  });
  return { ...storage, keys };
}

/** A world whose exchange erases after `days`. */
export async function erasingWorld(newWorld, setting, days) {
  const { name } = setting.declaration;
  const world = await newWorld({
    ...setting,
    config: { ...setting.config, [name]: { ...setting.config[name], eraseAfterDays: days } },
  });
  world.storage.receipts.clock.now = world.services.now;
  return world;
}

export async function passYears(world, years) {
  for (let step = 0; step < 2 * years + 2; step++) {
    await world.insist(() => scheduleUpkeep(world.services));
    await world.pass(step < 2 ? 0 : 183 * DAY);
  }
}

/** A file's text, and that of all that is packed into it. What is encrypted counts as having the marker. */
function textsOf(bytes) {
  const text = bytes.toString('latin1');
  if (/^[\x84\x85\xc1]|BEGIN PGP MESSAGE|enveloped-data/.test(text)) return [MARKER];
  const run = (program, ...args) => execFileSync(program, args, { maxBuffer: 2 ** 28 });
  const packed = [
    ...(text.startsWith('PK\x03\x04') ? [run('unzip', '-p', fileWith(bytes))] : []),
    ...(text.startsWith('%PDF') ? [run('pdftotext', '-q', fileWith(bytes), '-')] : []),
    ...(text.replace(/\r?\n ?/g, '').match(/[A-Za-z\d+/]{16,}/g) ?? [])
      .flatMap((run) => [0, 1, 2, 3].map((skip) => Buffer.from(run.slice(skip), 'base64')))
      .filter((part) => new RegExp(MARKER, 'i').test(part.toString('latin1'))),
  ];
  return [text, ...packed.flatMap(textsOf)];
}

/** Each row, look-up key and version of a file that has the marker. */
export async function placesWithMarker({ storage }) {
  const has = (text) => new RegExp(MARKER, 'i').test(text);
  const rows = (await storage.rows())
    .filter((row) => has(JSON.stringify(row)))
    .map(({ pk, sk }) => `row ${pk} ${sk}`);
  const keys = [];
  for (const key of [...(storage.keys ?? [])].filter(has))
    if ((await storage.ledger.find(key, 1)).length + (await storage.ledger.holdersOf([key])).size > 0)
      keys.push(`key ${key}`);
  const files = [storage.exchangeBucket, storage.privateBucket]
    .flatMap((bucket) => [...bucket.files])
    .filter(([key, versions]) => has(key) || versions.some(({ bytes }) => bytes && textsOf(bytes).some(has)))
    .map(([key]) => `file ${key}`);
  return [...rows, ...keys, ...files].sort();
}
