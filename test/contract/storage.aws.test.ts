// One contract for all that stores: the AWS adapters, those for a job on premises, and the tests' own in memory.

import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, test } from 'vitest';
import * as z from 'zod';
import { FileLedger } from '../../functions/directory/adapters/premises/file-ledger.js';
import { FolderBucket } from '../../functions/directory/adapters/premises/folder-bucket.js';
import { storedTimelineRow } from '../../functions/shared/adapters/ledger-rows.js';
import { ConflictError } from '../../functions/shared/errors.js';
import { Kind, revise } from '../../functions/shared/ledger/items.js';
import { detailsDigest, withoutDetails } from '../../functions/shared/timelines/details.js';
import { onEmulator } from '../support/emulator.js';
import { folderWith, streamOf } from '../support/files.js';
import { inMemory } from '../support/memory/storage.js';

const things = new Kind({
  name: 'thing',
  states: { open: ['shut'], shut: [] },
  data: z.object({}),
  summary: () => ({}),
  list: ({ state }) => (state === 'shut' ? 'shut' : undefined),
});
const create = (id, extras = {}) => things.create(id, { state: 'open', data: {}, ...extras });

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
// Each "€" has three bytes, so a check that counts characters fails.
const textOf = (bytes) => '€'.repeat(Math.floor(bytes / 3)) + 'x'.repeat(bytes % 3);
const idOf = (id, bytes) => id + 'ü'.repeat(400) + 'x'.repeat(bytes - 800 - id.length);

/** Commits of a size on either side of a limit. Each begins with a harmless item, which has its ID as a look-up key. */
function around(error, inside, outside, changesOf) {
  const ofSize = (size) => (id) => [create(id, { keys: [id] }), ...changesOf(`${id}!`, size)];
  return { error, inside: ofSize(inside), outside: ofSize(outside) };
}

const [ROW, COMMIT] = [400 * 1024, 4 * 1024 ** 2];
const AT_THE_LIMITS = {
  // Each of the two items has a row of its own, and one for its ID as a look-up key.
  '100 rows': around(/101 rows .* 100 rows/, 96, 97, (id, count) => [
    create(id, { keys: times(count, (index) => `key ${index}`) }),
  ]),
  'one write to a row': around(/only once/, 1, 2, (id, count) => times(count, () => create(id))),
  '400 KB in an item': around(/400 KB/, ROW - 500, ROW, (id, bytes) => [
    create(id, { data: { text: textOf(bytes) } }),
  ]),
  '400 KB with the names of attributes': around(/400 KB/, 1990, 2010, (id, count) => [
    create(id, { data: Object.fromEntries(times(count, (index) => [String(index).padEnd(203, 'n'), 'v'])) }),
  ]),
  '400 KB of events': around(/400 KB/, ROW - 500, ROW, (id, bytes) => [
    create(id, { events: [{ event: 'long', detail: textOf(bytes) }] }),
  ]),
  // In ASCII, since MiniStack measures a request with all else escaped.
  '4 MB': around(/4 MB/, COMMIT - 10_000, COMMIT, (id, bytes) =>
    times(11, (index) => create(id + index, { data: { text: 'x'.repeat(Math.ceil(bytes / 11)) } })),
  ),
  '1,024 bytes in a sort key': around(/1,024 bytes/, 1024, 1025, (id, bytes) => [create(idOf(id, bytes))]),
  // An ID is a sort key too, so the longest one that passes has 1,024 bytes.
  '2,048 bytes in a partition key': around(/2,048 bytes/, 1024, 2049 - 'item#'.length, (id, bytes) => [
    create(idOf(id, bytes)),
  ]),
};

const allOf = async (pages) => (await Readable.from(pages).toArray()).flat();

const onPremises = () => ({
  ledger: new FileLedger(join(folderWith(), 'ledger')),
  exchangeBucket: new FolderBucket(folderWith()),
  privateBucket: new FolderBucket(folderWith()),
  isOnPremises: true,
});

describe.each(Object.entries({ onEmulator, inMemory, onPremises }))('%s', async (_, newStorage) => {
  const storage = await newStorage(['inbox', 'thing']);
  const { ledger, exchangeBucket: bucket, privateBucket: other, queues, isOnPremises } = storage;
  afterAll(() => storage.close?.());
  // On premises one process works alone, and has no use for timelines, unique keys, receipts, versions of files or queues.
  const inTheCloud = test.skipIf(isOnPremises);

  describe.skipIf(isOnPremises)('the timelines', () => {
    const { timelines } = storage;
    const at = (second) => `2001-01-01T00:00:${String(second).padStart(2, '0')}.000Z`;
    const row = (version, second) => ({
      version,
      at: at(second),
      by: 'test',
      events: [{ event: 'e', detail: 'why' }],
    });

    test('a row has its version and its hashes, and keeps its digest when it is rewritten without details', async () => {
      const first = create('rows', { events: [{ event: 'a', detail: 'why', sha256: ['00'] }] });
      await ledger.commit(first);
      await ledger.commit(things.advance(first.item, { events: [{ event: 'b' }] }));
      const [one, two] = await timelines.rowsOf('rows');
      expect([one, two]).toMatchObject([{ version: 1, salt: expect.any(String) }, { version: 2 }]);

      await timelines.rewrite('rows', [withoutDetails(one)]);

      const erased = { version: 1, at: one.at, by: one.by, events: [{ event: 'a', sha256: ['00'] }] };
      expect(await timelines.rowsOf('rows')).toEqual([{ ...erased, digest: detailsDigest(one) }, two]);
    });

    test('pages by time have each row of a range once, also if one instant has more than a page', async () => {
      const ids = times(60, (index) => `paged-${index}`);
      const secondOf = (index) => (index < 30 ? 1 : index - 28);
      await storage.putRows(ids.map((id, index) => storedTimelineRow(id, row(1, secondOf(index)))));

      const pages = [];
      for (let from = at(1); from < at(31); ) {
        const { rows, upTo } = await timelines.writtenBetween(from, at(31), 8);
        pages.push(rows.map(({ id }) => id));
        from = upTo;
      }

      expect(pages.length).toBeGreaterThan(1);
      expect(pages.flat().sort()).toEqual(ids.slice(0, -1).sort());
    });

    test('a row of format 1 is added to the index, at its own time', async () => {
      const { writtenShard, salt, ...older } = storedTimelineRow('older', row(3, 50));
      await storage.putRows([older]);
      const written = async () => (await timelines.writtenBetween(at(50), at(51), 100)).rows;
      expect(await written()).toEqual([]);

      let step = await timelines.indexOlderRows(undefined, 20);
      while (step.next) step = await timelines.indexOlderRows(step.next, 20);

      expect(await written()).toEqual([{ id: 'older', version: 3, at: at(50) }]);
      expect(await timelines.rowsOf('older')).toEqual([{ ...row(3, 50), salt: expect.any(String) }]);
    });
  });

  describe('the ledger', () => {
    test('of two changes to one version, exactly one is written, with its timeline entry', async () => {
      const { item } = create('raced');
      await ledger.commit(create('raced'));

      const results = await Promise.allSettled(
        ['a', 'b'].map((event) => ledger.commit(things.advance(item, { events: [{ event }] }))),
      );

      expect(results.map(({ reason }) => reason?.name).sort()).toEqual(['ConflictError', undefined]);
      expect((await ledger.get('raced')).version).toBe(2);
      expect(await ledger.timeline('raced')).toHaveLength(isOnPremises ? 0 : 1);
    });

    inTheCloud('a commit that fails on a unique key writes nothing at all', async () => {
      await ledger.commit(create('holder', { uniqueKeys: ['XF 1'] }));

      await expect(
        ledger.commit(create('bystander'), create('rival', { uniqueKeys: ['xf1'], keys: ['rival key'] })),
      ).rejects.toThrow(ConflictError);

      expect([
        await ledger.get('bystander'),
        await ledger.find('rival key', 5),
        (await ledger.holdersOf(['XF1', 'free'])).get('XF1'),
      ]).toEqual([undefined, [], 'holder']);
    });

    inTheCloud('the timeline stays in order past ten versions', async () => {
      let change = create('long', { events: [{ event: '0' }] });
      for (let version = 1; version <= 12; version++) {
        await ledger.commit(change);
        change = things.advance(change.item, { events: [{ event: String(version) }] });
      }
      expect((await ledger.timeline('long')).map(({ event }) => Number(event))).toEqual([
        ...Array(12).keys(),
      ]);
    });

    test('a look-up ignores case, blanks and composition, and gives the highest IDs first', async () => {
      for (const id of ['k1', 'k3', 'k2'])
        await ledger.commit(create(id, { keys: ['Ü 1/26', 'ü1/26', ' '] }));
      expect(await ledger.find('u\u0308 1 / 26', 2)).toEqual(['k3', 'k2']);
      expect(await ledger.find('ü1/26', 2, 'k2')).toEqual(['k1']);
      expect(await ledger.find('', 2)).toEqual([]);
    });

    test('the due index has what is due, from all shards, and drops what is done', async () => {
      const ids = Array.from({ length: 40 }, (_, index) => `due-${index}`);
      for (const id of ids) await ledger.commit(create(id, { dueAt: new Date('2027-01-01') }));
      await ledger.commit(
        create('later', { dueAt: new Date('2027-01-03') }),
        things.advance(create(ids.pop()).item, { dueAt: null }),
      );

      const due = [];
      for await (const page of ledger.dueBy(new Date('2027-01-02'))) due.push(...page.map(({ id }) => id));

      expect(due.sort()).toEqual(ids.sort());
    });

    test('a commit with one change that is out of date writes nothing at all', async () => {
      await ledger.commit(create('first'));
      await expect(ledger.commit(create('second'), create('first'))).rejects.toThrow(ConflictError);
      expect(await ledger.get('second')).toBeUndefined();
    });

    test('items come back whole, in the order asked for, without those that do not exist', async () => {
      const changes = ['m1', 'm2'].map((id) =>
        revise({
          id,
          kind: 'thing',
          state: 'open',
          version: 0,
          data: { text: 'ü', list: [1] },
          outcome: 'open',
        }),
      );
      await ledger.commit(...changes);
      expect(await ledger.getMany(['m2', 'none', 'm1'])).toEqual([changes[1].item, changes[0].item]);
    });

    test('a look-up key that is withdrawn finds nothing', async () => {
      const change = create('pooled', { keys: ['pool', 'name'] });
      await ledger.commit(change);
      await ledger.commit(revise(change.item, { withdrawnKeys: ['pool'] }));
      expect([await ledger.find('pool', 9), await ledger.find('name', 9)]).toEqual([[], ['pooled']]);
    });

    test('look-up keys can be added and withdrawn outside of a commit, more than one request takes', async () => {
      const keys = times(60, (index) => `loose ${index}`);
      await ledger.commit(create('loose', { keys: ['old'] }));
      await ledger.rekey({ id: 'loose', keys: [...keys, 'LOOSE 0', ' '], withdrawnKeys: ['Old', ''] });
      const twice = { id: 'loose', keys: ['loose 1'], withdrawnKeys: ['old'] };
      await ledger.rekey(twice, twice);
      const found = await Promise.all(['old', ...keys].map((key) => ledger.find(key, 9)));
      expect([found, (await ledger.get('loose')).version]).toEqual([[[], ...keys.map(() => ['loose'])], 1]);
    });

    test('a work list gives the lowest IDs first, in pages, and a failing item is on "failing" instead', async () => {
      for (const id of ['l3', 'l1', 'l2', 'l4']) await ledger.commit(create(id, { state: 'shut' }));
      await ledger.commit(
        revise({ ...(await ledger.get('l4')), due: { at: '2999-01-01T00:00:00.000Z', attempts: 1 } }),
      );
      const pages = [ledger.listed('shut', 2), ledger.listed('shut', 2, 'l2'), ledger.listed('failing', 2)];
      expect(await Promise.all(pages)).toEqual([['l1', 'l2'], ['l3'], ['l4']]);
    });

    inTheCloud('a unique key that is released can be taken by another item', async () => {
      const change = create('old', { uniqueKeys: ['seat'] });
      await ledger.commit(change);
      await ledger.commit(revise(change.item, { releasedUniqueKeys: ['seat'] }));
      await ledger.commit(create('new', { uniqueKeys: ['seat'] }));
      expect(await ledger.holdersOf(['seat'])).toEqual(new Map([['seat', 'new']]));
    });

    inTheCloud('a timeline names whoever committed', async () => {
      await ledger.as('clerk').commit(create('signed', { events: [{ event: 'made' }] }));
      expect(await ledger.timeline('signed')).toMatchObject([{ by: 'clerk', event: 'made' }]);
    });

    inTheCloud('a leased item is due again only when its lease ends', async () => {
      const due = { at: '2001-01-01T00:00:00.000Z', attempts: 1, leasedUntil: '2003-01-01T00:00:00.000Z' };
      await ledger.commit(revise({ id: 'leased', kind: 'thing', state: 'open', version: 0, data: {}, due }));
      const dueIn = (year) => allOf(ledger.dueBy(new Date(year)));
      expect([await dueIn('2002'), await dueIn('2004')]).toEqual([
        [],
        [{ id: 'leased', kind: 'thing', dueAt: due.at }],
      ]);
    });

    inTheCloud(
      'the sweep gets a share of each label, and the latest of the items that have none',
      async () => {
        const { ledger, dueIndex, close } = await newStorage(['thing']);
        const add = async (id, second, label) => {
          const change = create(id, { dueAt: new Date(Date.UTC(2001, 0, 1, 0, 0, second)) });
          await ledger.commit(change);
          if (label) await dueIndex.label(change.item, label);
        };
        const groups = async (most) =>
          Object.fromEntries(
            (await dueIndex.groupsDueBy(new Date('2002'), most)).map((one) => [one.label, one]),
          );
        for (const index of times(80, Number))
          await Promise.all([
            add(`new-${index}`, index),
            add(`b-${index}`, index, 'b'),
            index < 3 && add(`a-${index}`, index, 'a'),
          ]);
        await add('c-0', 99, 'c');

        const { a, b, c, undefined: unlabelled } = await groups(32);
        const idsOf = ({ items }) => items.map(({ id }) => id).sort();
        expect([idsOf(a), a.isCut, idsOf(c), c.isCut]).toEqual([
          ['a-0', 'a-1', 'a-2'],
          false,
          ['c-0'],
          false,
        ]);
        expect([b.items.length, b.isCut, unlabelled.isCut]).toEqual([32, true, true]);
        expect(idsOf(b)).toContain('b-0');
        expect(idsOf(unlabelled)).toEqual(expect.arrayContaining(['new-0', 'new-79']));
        expect(new Set(idsOf(unlabelled)).size).toBe(unlabelled.items.length);
        expect(unlabelled.items.length).toBeLessThanOrEqual(64);

        const before = await ledger.get('c-0');
        expect([await dueIndex.label(before, 'c'), await dueIndex.label(before, 'd')]).toEqual([false, true]);
        await ledger.commit(revise(before));
        expect(await dueIndex.label(before, 'late')).toBe(false);
        expect(Object.keys(await groups(1000)).sort()).toEqual(['a', 'b', 'undefined']);
        await close();
      },
    );

    inTheCloud('each receipt since a time is read with the outcome that its item has now', async () => {
      const received = (id, receivedAt) =>
        revise({
          id,
          kind: 'thing',
          state: 'open',
          version: 0,
          data: {},
          receivedAt,
          outcome: 'open',
          partners: ['a'],
        });
      const [early, late] = [
        received('early', '2020-01-01T00:00:00.000Z'),
        received('late', '2022-01-01T00:00:00.000Z'),
      ];
      await ledger.commit(early, late);
      await ledger.commit(revise({ ...late.item, outcome: 'failed' }, { events: [{ event: 'failed' }] }));
      const between = (from, before) =>
        allOf(storage.receipts.entriesSince(new Date(from), new Date(before)));
      expect(await between('2020', '2022')).toMatchObject([{ id: 'early' }]);
      const firsts = ['2020', '2020-01-02', '2023'].map((time) =>
        storage.receipts.firstSince(new Date(time)),
      );
      expect(await Promise.all(firsts)).toEqual([new Date('2020'), new Date('2022'), undefined]);
      expect(await allOf(storage.receipts.entriesSince(new Date('2021')))).toEqual([
        {
          id: 'late',
          kind: 'thing',
          receivedAt: late.item.receivedAt,
          partner: 'a',
          hasReceipt: true,
          outcome: 'failed',
        },
      ]);
    });

    inTheCloud('the receipts of a time are read page by page, the newest first', async () => {
      const days = Array.from({ length: 30 }, (_, index) => `2019-01-${String(index + 1).padStart(2, '0')}`);
      const received = (day) => ({
        id: day,
        kind: 'thing',
        state: 'open',
        version: 0,
        data: {},
        receivedAt: `${day}T12:00:00.000Z`,
        outcome: 'open',
      });
      await ledger.commit(...days.map((day) => revise(received(day))));
      const [ids, sizes] = [[], []];
      for (let before = '2019-01-29'; before; ) {
        const { rows, next } = await storage.receipts.latest({ from: '2019-01-03', before }, 2);
        ids.push(...rows.map(({ id }) => id));
        sizes.push(rows.length);
        before = next;
      }
      expect([ids, sizes.length > 1]).toEqual([days.slice(2, 28).reverse(), true]);
    });

    describe.each(Object.entries(AT_THE_LIMITS))('at the limit of %s', (name, { inside, outside, error }) => {
      const idsOf = (changes) => changes.map(({ item }) => item.id);

      test('a commit just inside is written', async () => {
        const changes = inside(`inside ${name}`);
        await ledger.commit(...changes);
        expect((await ledger.getMany(idsOf(changes))).map(({ id }) => id)).toEqual(idsOf(changes));
      });

      test('a commit just outside names its item and the limit, and writes nothing', async () => {
        const changes = outside(`outside ${name}`);
        const refusal = await ledger.commit(...changes).catch((thrown) => thrown);
        expect(refusal).toMatchObject({ name: 'CommitLimitError', message: expect.stringMatching(error) });
        expect(refusal.message).toContain(idsOf(changes).at(-1).slice(0, 100));
        expect(refusal.message).not.toMatch(/€|key \d/);
        expect([await ledger.getMany(idsOf(changes)), await ledger.find(`outside ${name}`, 1)]).toEqual([
          [],
          [],
        ]);
      });
    });
  });

  describe('a bucket', () => {
    const put = (key, content) => bucket.write(key, Buffer.from(content));
    const keysIn = async (prefix) => (await bucket.list(prefix)).map(({ key }) => key);
    const fileAt = async (key) => (await bucket.list(key))[0];

    test('lists by any prefix, in order, and reads a file whole or in part', async () => {
      await put('list/b', 'bytes');
      await bucket.write('list/a/ü', streamOf(Buffer.from('a stream'), 3));
      await put('listing', '');
      expect([await keysIn('list/'), await keysIn('listi'), await keysIn('none/')]).toEqual([
        ['list/a/ü', 'list/b'],
        ['listing'],
        [],
      ]);
      expect(await fileAt('list/b')).toMatchObject({ size: 5 });
      expect(await text(bucket.read('list/a/ü'))).toBe('a stream');
      expect(await text(bucket.read(await fileAt('list/b'), { start: 1, end: 3 }))).toBe('yt');
      await expect(text(bucket.read('none'))).rejects.toThrow();
    });

    test('a stream that fails leaves no file', async () => {
      async function* failing() {
        yield Buffer.from('half');
        throw new Error('cut off');
      }
      await expect(bucket.write('half', failing())).rejects.toThrow('cut off');
      expect([await keysIn('half'), await bucket.hasEverHeld('half')]).toEqual([[], false]);
    });

    test('"write" replaces a file, and "writeOnce" does not', async () => {
      await bucket.writeOnce('once', streamOf(Buffer.from('first')));
      await bucket.writeOnce('once', streamOf(Buffer.from('second')));
      expect(await text(bucket.read('once'))).toBe('first');
      await put('once', 'third');
      expect([
        await text(bucket.read('once')),
        await bucket.hasEverHeld('once'),
        await bucket.hasEverHeld('onc'),
      ]).toEqual(['third', true, false]);
    });

    test('a copy in another bucket outlives the removal of its source', async () => {
      await put('source', 'content');
      await other.copyFrom(bucket, await fileAt('source'), 'copy');
      await bucket.remove(await fileAt('source'));
      expect([await keysIn('source'), await text(other.read('copy'))]).toEqual([[], 'content']);
    });

    test('"erase" leaves no trace below a prefix, and nothing else is touched', async () => {
      for (const key of ['gone/a', 'gone/a', 'gone/b/c', 'gone-not']) await put(key, key);
      await bucket.erase('gone/');
      expect([await keysIn('gone'), await bucket.hasEverHeld('gone/a')]).toEqual([['gone-not'], false]);
    });

    test('"eraseUpTo" keeps a later file and says when it was written, and takes only that one key', async () => {
      for (const key of ['aged', 'aged.too']) await put(key, key);
      const { modifiedAt } = await fileAt('aged');
      expect(await bucket.eraseUpTo('aged', new Date(0))).toEqual(new Date(modifiedAt));
      expect(await bucket.eraseUpTo('aged', new Date('2999'))).toBeUndefined();
      expect(await keysIn('aged')).toEqual(['aged.too']);
    });

    inTheCloud(
      'a file that was replaced is neither read, copied nor removed in the place of the one that was listed',
      async () => {
        await put('raced', 'old');
        const old = await fileAt('raced');
        await put('raced', 'new');
        await expect(text(bucket.read(old))).rejects.toThrow(ConflictError);
        await expect(other.copyFrom(bucket, old, 'raced')).rejects.toThrow(ConflictError);
        await bucket.remove(old);
        expect(await text(bucket.read('raced'))).toBe('new');
      },
    );

    inTheCloud('a repeat of a removed file is taken back, and the history has the rest', async () => {
      await put('repeated', 'first');
      await bucket.remove(await fileAt('repeated'));
      await put('repeated', 'the second');
      await bucket.eraseRepeats('repeated');
      const history = (await bucket.history('repeat')).map(({ size, isDeletion }) => [isDeletion, size]);
      expect([await keysIn('repeated'), history.sort()]).toEqual([
        [],
        [
          [false, 5],
          [true, 0],
        ],
      ]);
    });

    inTheCloud(
      'a removed file is remembered and stays hidden, while only its older versions are erased',
      async () => {
        await put('fetched', 'first');
        const { modifiedAt } = await fileAt('fetched');
        // S3 tells the time in whole seconds.
        await sleep(1100);
        await put('fetched', 'second');
        await bucket.remove(await fileAt('fetched'));
        await bucket.eraseUpTo('fetched', new Date(modifiedAt));
        const versions = (await storage.versionsIn(bucket)).filter((key) => key === 'fetched');
        expect([await keysIn('fetched'), await bucket.hasEverHeld('fetched'), versions]).toEqual([
          [],
          true,
          ['fetched'],
        ]);
      },
    );
  });

  describe('the queues', () => {
    inTheCloud('deliver each of more messages than one request takes', async () => {
      const sent = [
        { inbox: 'a' },
        ...Array.from({ length: 24 }, (_, index) => ({ id: `t${index}`, kind: 'thing' })),
      ];
      expect(await queues.hasBacklog('thing')).toBe(false);
      await queues.send(sent.map((message) => ({ ...message, partner: 'Müller & Söhne' })));
      expect(await queues.hasBacklog('thing')).toBe(true);
      const received = [];
      for (let some = await storage.receive(); some.length > 0; some = await storage.receive())
        received.push(...some);
      expect(new Set(received)).toEqual(new Set(sent));
    });

    inTheCloud('refuse a kind that has no queue, and then send nothing', async () => {
      expect([queues.hasQueueFor('thing'), queues.hasQueueFor('other')]).toEqual([true, false]);
      await expect(
        queues.send([
          { id: 'a', kind: 'thing' },
          { id: 'b', kind: 'other' },
        ]),
      ).rejects.toThrow('no queue for "other"');
      expect(await storage.receive()).toEqual([]);
    });
  });
});
