// The requests of one run of the balance, counted on the AWS clients.
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { expect, test } from 'vitest';
import { DynamoReceiptReader } from '../../../functions/shared/adapters/dynamo-receipt-reader.js';
import { onEmulator } from '../../support/emulator.js';
import { runAfterHistory } from '../../support/old-letters.js';
import { newServices } from '../../support/services.js';

async function requestsAfter(count) {
  let counts = {};
  const add = (name, amount) => (counts[name] = (counts[name] ?? 0) + amount);
  const through = async (name, _input, send) => {
    const answer = await send();
    const { Items = [], Responses = {}, Item } = answer.output;
    add(name, 1);
    add('rows read', Items.length + Object.values(Responses).flat().length + Number(Boolean(Item)));
    return answer;
  };
  const services = await newServices((routes) => onEmulator(routes, through));
  const client = new DynamoDBClient();
  client.middlewareStack.add((next) => (call) => through('of receipts', call.input, () => next(call)), {
    step: 'initialize',
  });
  const run = await runAfterHistory(
    { ...services, receipts: new DynamoReceiptReader(services.table, client) },
    count,
  );
  counts = {};
  expect(await run()).toBe(count + 20);
  const counted = { ...counts };
  await services.close();
  return counted;
}

test('a run costs the same with 2,000 and with 200,000 old letters', { timeout: 3_600_000 }, async () => {
  const few = await requestsAfter(2000);
  console.log(few);
  expect(await requestsAfter(200_000)).toEqual(few);
});
