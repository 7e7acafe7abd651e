import { expect, test } from 'vitest';
import { letters } from '../../functions/letters/index.js';
import { openRestoredTable } from '../../functions/shared/adapters/restored-table.js';
import { sha256 } from '../../functions/shared/digest.js';
import { restore } from '../../functions/shared/restore/restore.js';
import { checkSeals, sealFindings } from '../../functions/shared/seals/check-seals.js';
import { coversOf, protectionOf } from '../../functions/shared/seals/protection.js';
import { isSignedBy } from '../../functions/shared/seals/signer.js';
import { SealStore } from '../../functions/shared/seals/store.js';
import { DAY, HOUR } from '../../functions/shared/time.js';
import { endPause, noteOnExchange } from '../../functions/shared/work/pauses.js';
import { scheduleUpkeep } from '../../functions/shared/work/upkeep.js';
import { MemoryTable } from '../support/memory/table.js';
import { allSeals, note, sealsOf } from '../support/sealing.js';
import { TEST_CONFIG } from '../support/services.js';
import { holdsUpInMemory } from './suite.js';
import { newWorld } from './world.js';

async function findingsIn(services) {
  await checkSeals(services, Infinity);
  return sealFindings(services);
}

/** For each entry of a timeline, the number of the seal that protects it. */
async function sealsOver(services, id) {
  const rows = await services.timelines.rowsOf(id);
  return protectionOf(rows, await coversOf(services, id, rows)).map(({ seal }) => seal);
}

const sealing = {
  personal: /Mustermann/,
  isSeenAlone: true,
  expected: {
    seen: {
      entries: { a: [1, 2], b: [1], c: [2], older: [1] },
      seals: Array(2).fill({ isSigned: true, followsTheLast: true, isStamped: true }),
      versions: 2,
      findings: [],
    },
  },

  async open(makeWorld) {
    // A token is stored as it is. Those of a real authority are judged in test/bin/cli/evidence.test.ts.
    const timeStamp = async (text) => Buffer.from(sha256(text));
    const complete = (services) => ({ ...services, timeStamp });
    const world = await makeWorld({ declaration: letters, config: TEST_CONFIG, inboxes: [], complete });
    world.services.ledger.clock.now = world.services.now;
    world.setClock('2027-03-01T10:00:00Z');
    return world;
  },

  async play(world) {
    const { services, storage } = world;
    const events = [{ event: 'taken', detail: 'Mustermann' }];
    await storage.putRows([
      { pk: 'item#older', sk: 'events#0000000001', at: '2020-01-01T00:00:00.000Z', by: 'format 1', events },
    ]);
    await world.insist(() => scheduleUpkeep(services));
    await world.settle();
    await world.pass(2 * HOUR);
    for (const ids of ['ab', 'ac']) {
      for (const id of ids) await note(services, id, 'taken', 'Mustermann');
      await world.pass(HOUR);
      await world.insist(() => scheduleUpkeep(services));
      await world.pass(DAY);
    }

    const [seals, store, key] = [
      await sealsOf(services),
      new SealStore(services),
      await services.signer.publicKey(),
    ];
    const ids = ['a', 'b', 'c', 'older'];
    const files = await storage.versionsIn(services.privateBucket);
    const describe = async (seal, index) => ({
      isSigned: isSignedBy(key, Buffer.from(seal.text), seal.signature),
      followsTheLast:
        index === 0
          ? seal.previous === 'none'
          : seal.previous === sha256(seals[index - 1].text) && seal.from === seals[index - 1].before,
      isStamped: String(await store.timeStampOf(seal)) === sha256(seal.text),
    });
    return {
      entries: Object.fromEntries(
        await Promise.all(ids.map(async (id) => [id, await sealsOver(services, id)])),
      ),
      seals: await Promise.all(seals.map(describe)),
      versions: files.filter((file) => file.includes('/signed/')).length,
      findings: await findingsIn(services),
    };
  },
};

await holdsUpInMemory(sealing, {
  'a seal is stored': ({ name, input }) => name === 'writeOnce' && input[0].includes('/signed/'),
});

test('a restore supersedes only the seals whose entries it takes back, and what is left is sealed anew', async () => {
  const world = await sealing.open(newWorld);
  const { services, storage } = world;
  await sealing.play(world);
  await noteOnExchange(services, { event: 'evidence' });
  await note(services, 'a', 'kept');
  const backup = new Map(storage.receipts.table);
  for (const id of 'ad') {
    await note(services, id, 'lost');
    await world.pass(DAY);
  }

  const own = new MemoryTable('own', storage.receipts.table);
  const table = await openRestoredTable('letters', new MemoryTable('restored', backup), own);
  await restore(services, { table, reason: 'test', recovery: undefined, waitForWorkers: world.drain });
  expect([await sealsOver(services, 'a'), await findingsIn(services)]).toEqual([[1, 2, undefined], []]);

  await endPause(services, undefined, 'restored');
  await note(services, 'a', 'later');
  await world.pass(DAY);
  expect([await sealsOver(services, 'a'), await findingsIn(services)]).toEqual([[1, 2, 5, 5], []]);
  expect(await allSeals(services)).toHaveLength(5);
});
