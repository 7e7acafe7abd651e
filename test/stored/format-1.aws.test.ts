import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { EXCHANGES, parseConfig } from '../../functions/exchanges.js';
import { uniqueKeyOf } from '../../functions/letters/rules/duplicates.js';
import { DynamoLedger } from '../../functions/shared/adapters/dynamo-ledger.js';
import { DynamoReceiptReader } from '../../functions/shared/adapters/dynamo-receipt-reader.js';
import { takeBalance, totalsOf } from '../../functions/shared/balance/balance.js';
import { Kind, revise } from '../../functions/shared/ledger/items.js';
import { newTable, putRows } from '../support/emulator.js';

const read = (name) => readFileSync(`test/stored/format-1/${name}`, 'utf8');
const configs = parseConfig(read('poststelle.yaml'), 'format 1');

const modules = import.meta.glob(
  [
    '../../functions/*/model.ts',
    '../../functions/shared/{balance,batches,drops,notices,retention,work}/*.ts',
  ],
  { eager: true },
);

const kindsOf = (exchange) =>
  Object.entries(modules)
    .filter(([path]) => path.includes('/shared/') || path.includes(`/${exchange}/`))
    .flatMap(([, module]) => Object.values(module).filter((value) => value instanceof Kind));

async function tableWith(rows) {
  const table = await newTable();
  await putRows(table, rows);
  return table;
}

test('the config opens whole', () => {
  const { stages, letters, directory, delivery, billing } = parse(read('poststelle.yaml'), { merge: true });
  const named = (section) => Object.entries(section).map(([name, value]) => ({ ...value, name }));
  expect(configs.map(({ stage }) => stage)).toEqual(Object.keys(stages));
  expect(configs[1]).toMatchObject({
    production: true,
    letters: { procedures: named(letters.procedures) },
    directory: { exports: named(directory.exports), subscriptions: named(directory.subscriptions) },
    delivery: { szr: delivery.szr, profiles: named(delivery.profiles) },
    billing: { issuer: billing.issuer, types: [{ name: 'mu' }, { name: 'wa' }] },
  });
});

describe.each(EXCHANGES)('the table of $name', async (declaration) => {
  const exchange = declaration.name;
  const rows = read(`${exchange}.jsonl`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const stored = rows.filter(({ sk }) => sk === 'item');
  const table = await tableWith(rows);
  const ledger = new DynamoLedger(table, 'test');

  test('opens whole: each item with all of its fields, its index attributes and its timeline', async () => {
    for (const { pk, id, kind: name, state, data, standing, list, partners } of stored) {
      const kind = kindsOf(exchange).find((one) => one.name === name);
      const item = kind.parse(await ledger.get(id));
      expect(item, id).toMatchObject({ state, data });
      expect(item.outcome, id).toBe(standing);
      expect(kind.summarise(item)).toBeTypeOf('object');
      const refiled = kind.withIndexAttributes(item);
      expect([refiled.outcome, refiled.list, refiled.partners], id).toEqual([standing, list, partners]);
      const events = rows
        .filter((row) => row.pk === pk && row.events)
        .sort((a, b) => a.sk.localeCompare(b.sk));
      expect(await ledger.timeline(id)).toMatchObject(events.flatMap((row) => row.events));
    }
  });

  test('is searched, swept and counted', async () => {
    const counted = stored.filter(({ standing }) => standing);
    for (const { id } of counted) expect(await ledger.find(id, 1000)).toContain(id);

    const due = [];
    for await (const page of ledger.dueBy(new Date('2999-01-01'))) due.push(...page.map(({ id }) => id));
    expect(due.sort()).toEqual(
      stored
        .filter((item) => item.due)
        .map(({ id }) => id)
        .sort(),
    );

    const balance = await takeBalance({
      config: configs[0],
      declaration,
      ledger,
      now: () => new Date(),
      receipts: new DynamoReceiptReader(table),
    });
    const received = Object.values(totalsOf(balance)).reduce((sum, figures) => sum + figures.received, 0);
    expect([received, balance.amiss]).toEqual([counted.length, []]);
  });

  test('takes the next version of each item', async () => {
    for (const item of await ledger.getMany(stored.map(({ id }) => id))) {
      await ledger.commit(revise(item));
      expect((await ledger.get(item.id)).version).toBe(item.version + 1);
    }
  });
});

test("a letter's look-up keys and unique keys still lead to it, so it is not printed again", async () => {
  const rows = read('letters.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const ledger = new DynamoLedger(await tableWith(rows), 'test');
  const { id, data } = rows.find(({ kind, state }) => kind === 'letter' && state === 'confirmed');
  const uniqueKey = uniqueKeyOf(data.procedure, 'docIdBfj', data.fields.docIdBfj);
  expect([
    await ledger.find(data.fields.docAz, 10),
    (await ledger.holdersOf([uniqueKey])).get(uniqueKey),
  ]).toEqual([[id], id]);
});
