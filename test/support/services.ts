import { readFileSync } from 'node:fs';
import { parseConfig } from '../../functions/exchanges.js';
import { letters } from '../../functions/letters/index.js';
import { NO_QUEUES } from '../../functions/shared/work/messages.js';
import { SIGNER } from './memory/signer.js';
import { inMemory } from './memory/storage.js';

/** The config that the tests' stacks are started with. */
export const [TEST_CONFIG] = parseConfig(readFileSync('test/e2e/poststelle.yaml', 'utf8'), 'test');

/** The services of the letters exchange, with nothing that runs by itself, so that a test decides who runs when. */
export async function newServices(newStorage = inMemory) {
  const storage = await newStorage([]);
  const messages = [];
  const errors = [];
  let skipped = 0;
  return {
    ...storage,
    exchange: 'letters',
    declaration: letters,
    signer: SIGNER,
    config: { ...TEST_CONFIG, drops: { settleSeconds: 60, waitMinutes: 30 } },
    queues: { ...NO_QUEUES, send: async (sent) => void messages.push(...sent) },
    now: () => new Date(Date.now() + skipped),
    log: { info: () => undefined, warn: () => undefined, error: (_message, { error }) => errors.push(error) },
    messages,
    errors,
    moveClock: (milliseconds) => (skipped += milliseconds),
  };
}

/** `target`, with one method replaced. The replacement gets the real one first. */
export function intercepted(target, method, replacement) {
  const real = target[method].bind(target);
  return Object.assign(Object.create(target), { [method]: (...args) => replacement(real, ...args) });
}
