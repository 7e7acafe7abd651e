import { DeleteItemCommand, DynamoDBClient, ScanCommand } from '@aws-sdk/client-dynamodb';
import { expect, test } from 'vitest';
import { letters } from '../../../../functions/letters/model.js';
import { DynamoDueIndex } from '../../../../functions/shared/adapters/dynamo-due-index.js';
import { DynamoLedger } from '../../../../functions/shared/adapters/dynamo-ledger.js';
import { DynamoReceiptReader } from '../../../../functions/shared/adapters/dynamo-receipt-reader.js';
import { DynamoTimelines } from '../../../../functions/shared/adapters/dynamo-timelines.js';
import { audit } from '../../../../functions/shared/balance/audit.js';
import { latestBalance, takeBalance, totalsOf } from '../../../../functions/shared/balance/balance.js';
import { RECOUNT_UPKEEP } from '../../../../functions/shared/balance/recount.js';
import { DAY } from '../../../../functions/shared/time.js';
import { stepOfQueue } from '../../../../functions/shared/work/routes.js';
import { sweep } from '../../../../functions/shared/work/sweep.js';
import { work } from '../../../../functions/shared/work/worker.js';
import { newTable } from '../../../support/emulator.js';
import { letterItem } from '../../../support/letters.js';
import { letter } from '../../../support/packages.js';
import { newServices } from '../../../support/services.js';

async function setUp() {
  const [base, table] = await Promise.all([newServices(), newTable()]);
  const warnings = [];
  const log = { ...base.log, warn: (message, facts) => warnings.push([message, facts]) };
  const services = {
    ...base,
    log,
    ledger: new DynamoLedger(table, 'test'),
    receipts: new DynamoReceiptReader(table),
    timelines: new DynamoTimelines(table),
    dueIndex: new DynamoDueIndex(table),
  };
  const add = async (state, daysAgo = 0, more = {}) => {
    const { id, data } = letterItem(letter());
    const receivedAt = new Date(services.now() - daysAgo * DAY);
    await services.ledger.commit(letters.create(id, { state, data, receivedAt, ...more }));
    return id;
  };
  /** A receipt reader whose queries are changed on their way. */
  const receiptsWith = (change) => {
    const client = new DynamoDBClient();
    client.middlewareStack.add((next) => (call) => change(call.input, () => next(call)), {
      step: 'initialize',
      priority: 'high',
    });
    return new DynamoReceiptReader(table, client);
  };
  return { services, table, add, warnings, receiptsWith };
}

test('each letter is counted once, by its day and its outcome, also in short pages and with an index that lags', async () => {
  const { services, add, receiptsWith } = await setUp();
  for (let round = 0; round < 10; round++)
    await Promise.all([add('ready'), add('confirmed', 3), add('lost', 40)]);
  const short = receiptsWith((input, send) =>
    input.KeyConditionExpression ? Object.assign(input, { Limit: 2 }) && send() : send(),
  );
  const lagging = receiptsWith(async (input, send) =>
    input.IndexName ? { output: { Items: [] }, response: {} } : send(),
  );
  for (const each of [services.receipts, short, lagging]) {
    const balance = await takeBalance({ ...services, receipts: each });
    expect([totalsOf(balance), balance.amiss]).toEqual([
      { letter: { received: 30, finished: 10, failed: 10, open: 10 } },
      [],
    ]);
    expect(balance.days.earlier.letter).toEqual({ received: 10, finished: 0, failed: 10, open: 0 });
  }
});

test('a lost receipt shows too, and an old one at the latest on the next day', async () => {
  const { services, table: TableName, add } = await setUp();
  const id = await add('ready', 40);
  await audit(services);
  const client = new DynamoDBClient();
  const { pk, sk } = (await client.send(new ScanCommand({ TableName }))).Items.find((row) =>
    row.pk.S.startsWith('receipts'),
  );
  await client.send(new DeleteItemCommand({ TableName, Key: { pk, sk } }));
  await audit(services);
  expect(totalsOf(await latestBalance(services)).letter.received).toBe(1);
  await services.ledger.commit(RECOUNT_UPKEEP.plan(services, undefined));
  services.moveClock(DAY + 3_600_000);
  await sweep(services, [], {});
  await work(services, services.messages[0], DAY, stepOfQueue(services.declaration, 'seal'));
  await audit(services);
  expect((await latestBalance(services)).amiss).toEqual([{ id, day: 'earlier', lacks: 'receipt' }]);
});

test('a partner who has sent nothing for its days is reported, and one who never has is not', async () => {
  const { services, add, warnings } = await setUp();
  await add('ready', 13);
  await audit(services);
  expect(warnings).toEqual([]);
  services.moveClock(2 * DAY);
  await audit(services);
  expect(warnings).toEqual([['a partner has gone silent', { partner: 'EHUG' }]]);
});

test('the sweep reports work that has been due for an hour', async () => {
  const { services, add, warnings } = await setUp();
  await add('dispatched', 0, { dueAt: services.now() });
  for (const minutes of [59, 2]) {
    services.moveClock(minutes * 60_000);
    await sweep(services, [], {});
  }
  expect(warnings).toEqual([['work is getting old', { files: 0, items: 1 }]]);
});
