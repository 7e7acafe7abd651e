import { DeleteTableCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { BatchWriteCommand, DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';
import { expect, onTestFinished, test } from 'vitest';
import { openClients } from '../../../../bin/cli/clients.js';
import { letterId, letters } from '../../../../functions/letters/model.js';
import { consoleExtensions } from '../../../../functions/operations.js';
import { DynamoLedger } from '../../../../functions/shared/adapters/dynamo-ledger.js';
import { DynamoReceiptReader } from '../../../../functions/shared/adapters/dynamo-receipt-reader.js';
import { rowsOf } from '../../../../functions/shared/adapters/ledger-rows.js';
import { takeBalance } from '../../../../functions/shared/balance/balance.js';
import { consoleApp } from '../../../../functions/shared/console/app.js';
import { clientOf } from '../../../../functions/shared/operations/client.js';
import { newTable } from '../../../support/emulator.js';
import { letterItem } from '../../../support/letters.js';
import { letter } from '../../../support/packages.js';
import { config } from '../../../support/stack.js';

// The emulator needs minutes for 100,000 letters, so that size is run on demand.
const COUNT = Number(process.env.POSTSTELLE_MANY_LETTERS ?? 2000);
const ORIGIN = 'http://127.0.0.1:1';

/** All under one file number and one word, and all held. That makes 25 rows for five, as many as one write takes. */
async function fill(table) {
  const client = DynamoDBDocumentClient.from(new DynamoDBClient(), {
    marshallOptions: { removeUndefinedValues: true },
  });
  const { data } = letterItem(
    letter({ docIdBfj: '', docAz: '', pzuBc: '', PLZ: '', empfOrt: '', empfName: 'Adler' }),
  );
  for (let first = 0; first < COUNT; first += 5) {
    const rows = Array.from({ length: 5 }, (_, index) => {
      const id = letterId(`BFJ_${1000 + Math.floor(first / 1000)}`, first + index);
      return rowsOf(letters.create(id, { state: 'held', data, keys: ['Az 1'], receivedAt: new Date() }), {});
    });
    await client.send(
      new BatchWriteCommand({
        RequestItems: { [table]: rows.flat().map(({ Item }) => ({ PutRequest: { Item } })) },
      }),
    );
  }
}

test(`with ${COUNT} letters, overview, search and lists are paged, and make few requests and no Scan`, {
  timeout: 3_600_000,
}, async () => {
  const table = await newTable();
  onTestFinished(() => new DynamoDBClient().send(new DeleteTableCommand({ TableName: table })));
  await fill(table);
  const [dynamo, calls] = [new DynamoDBClient(), []];
  dynamo.middlewareStack.add(
    (next, { commandName }) =>
      async (call) => {
        const result = await next(call);
        calls.push({ commandName, read: result.output.ScannedCount ?? 0 });
        return result;
      },
    { step: 'initialize' },
  );
  const client = {
    ...clientOf(await openClients(config), 'letters'),
    ledger: new DynamoLedger(table, 'test', dynamo),
  };
  await takeBalance({ ...client, receipts: new DynamoReceiptReader(table, dynamo) });
  expect(calls.map(({ commandName }) => commandName)).not.toContain('ScanCommand');
  const app = consoleApp([client], await consoleExtensions(), { origin: ORIGIN, auth: (_, next) => next() });
  async function get(path, requests, rows) {
    calls.length = 0;
    const page = await (await app.request(ORIGIN + path)).text();
    expect(calls.map(({ commandName }) => commandName)).toEqual(
      Array(requests).fill(expect.stringMatching(/^(Query|(Batch)?GetItem)/)),
    );
    expect(calls.reduce((sum, { read }) => sum + read, 0)).toBeLessThanOrEqual(rows);
    return page;
  }

  // Each work list takes a query, and the hosted console adds the list of what waits for a second person.
  const overview = await get('/', 7, 501);
  for (const figure of [COUNT.toLocaleString('en'), '500+']) expect(overview).toContain(figure);
  expect(await get('/search?q=adler', 6, 1001)).toContain('Next page');
  for (const path of ['/search?q=az1', '/lists/letters/held']) {
    const first = await get(path, 2, 51);
    const second = await get(/href="([^"]+)" >Next page/.exec(first)[1].replaceAll('&amp;', '&'), 2, 51);
    expect(new Set((first + second).match(/>BFJ_[\d-]+</g)).size).toBe(100);
  }
});
