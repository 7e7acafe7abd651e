import { MemoryBucket } from './bucket.js';
import { MemoryLedger } from './ledger.js';
import { MemoryQueues } from './queues.js';
import { MemoryTimelines } from './timelines.js';

// Any method that is not known to read counts as a write, so a new one is covered by itself.
const READS =
  /^(constructor|as|get|getMany|timeline|find|listed|holdersOf|dueBy|groupsDueBy|rowsOf|writtenBetween|list|history|read|has\w+|versions|current|need)$/;

/** `target`, with each of its writes going `through`. */
function watched(target, through) {
  const own = Object.create(target);
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(target));
  for (const name of methods.filter((one) => !READS.test(one)))
    own[name] = (...input) =>
      // AWS is not called for no messages, or for no keys.
      (name === 'send' && input[0].length === 0) || (name === 'rekey' && input.length === 0)
        ? Promise.resolve()
        : through(name, input, () => target[name](...input));
  if (target.as) own.as = (actor) => watched(target.as(actor), through);
  return own;
}

/**
 * All that an exchange stores, in memory. `onEmulator` is its twin, and test/contract/ holds the two to the same behaviour.
 * `through(name, input, send)` stands around each write.
 */
export async function inMemory(routes, through = (_name, _input, send) => send()) {
  const [ledger, queues] = [new MemoryLedger(), new MemoryQueues(routes)];
  return {
    ledger: watched(ledger, through),
    exchangeBucket: watched(new MemoryBucket(), through),
    privateBucket: watched(new MemoryBucket(), through),
    queues: watched(queues, through),
    timelines: watched(new MemoryTimelines(ledger), through),
    dueIndex: watched(ledger, through),
    receipts: ledger,
    rows: async () => ledger.rows(),
    putRows: async (rows) => ledger.putRows(rows),
    versionsIn: async (bucket) => bucket.versions(),
    receive: async () => queues.waiting.splice(0, 10),
    close: async () => undefined,
  };
}
