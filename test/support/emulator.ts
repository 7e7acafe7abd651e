import { randomUUID } from 'node:crypto';
import {
  CreateTableCommand,
  DeleteTableCommand,
  DescribeTableCommand,
  DynamoDBClient,
  waitUntilTableExists,
} from '@aws-sdk/client-dynamodb';
import {
  CreateBucketCommand,
  DeleteBucketCommand,
  ListObjectVersionsCommand,
  PutBucketVersioningCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import {
  CreateQueueCommand,
  DeleteMessageBatchCommand,
  DeleteQueueCommand,
  ReceiveMessageCommand,
  SQSClient,
} from '@aws-sdk/client-sqs';
import { BatchWriteCommand, DynamoDBDocumentClient, paginateScan } from '@aws-sdk/lib-dynamodb';
import { Deployment } from '../../functions/shared/adapters/deployment.js';
import { DynamoDueIndex } from '../../functions/shared/adapters/dynamo-due-index.js';
import { DynamoLedger } from '../../functions/shared/adapters/dynamo-ledger.js';
import { DynamoReceiptReader } from '../../functions/shared/adapters/dynamo-receipt-reader.js';
import { DynamoTimelines } from '../../functions/shared/adapters/dynamo-timelines.js';
import { S3Bucket } from '../../functions/shared/adapters/s3-bucket.js';
import { SqsQueues } from '../../functions/shared/adapters/sqs-queues.js';
import { config } from './stack.js';

export async function newBucket() {
  const Bucket = `test-${randomUUID()}`;
  const s3 = new S3Client();
  await s3.send(new CreateBucketCommand({ Bucket }));
  await s3.send(new PutBucketVersioningCommand({ Bucket, VersioningConfiguration: { Status: 'Enabled' } }));
  return new S3Bucket(Bucket);
}

/** An empty table with the keys and indexes of the deployed one. */
export async function newTable() {
  const client = new DynamoDBClient();
  const { table } = await new Deployment(config).resources('letters');
  const { Table } = await client.send(new DescribeTableCommand({ TableName: table }));
  const TableName = `test-${randomUUID()}`;
  await client.send(
    new CreateTableCommand({
      TableName,
      BillingMode: 'PAY_PER_REQUEST',
      KeySchema: Table.KeySchema,
      AttributeDefinitions: Table.AttributeDefinitions,
      GlobalSecondaryIndexes: Table.GlobalSecondaryIndexes.map(({ IndexName, KeySchema, Projection }) => ({
        IndexName,
        KeySchema,
        Projection,
      })),
    }),
  );
  await waitUntilTableExists({ client, maxWaitTime: 60, minDelay: 1 }, { TableName });
  return TableName;
}

const documents = DynamoDBDocumentClient.from(new DynamoDBClient());

export async function rowsIn(TableName) {
  const rows = [];
  for await (const { Items } of paginateScan({ client: documents }, { TableName })) rows.push(...Items);
  return rows;
}

export async function putRows(table, rows) {
  for (let start = 0; start < rows.length; start += 25) {
    const puts = rows.slice(start, start + 25).map((Item) => ({ PutRequest: { Item } }));
    await documents.send(new BatchWriteCommand({ RequestItems: { [table]: puts } }));
  }
}

/** One key for each version, also of the files that a partner has fetched and deleted. */
async function versionsIn({ name }) {
  const { Versions = [] } = await new S3Client().send(new ListObjectVersionsCommand({ Bucket: name }));
  return Versions.map(({ Key }) => Key);
}

/**
 * The real adapters, on a table, buckets and a queue that no deployed function watches. `inMemory` is its twin.
 * `through(name, input, send)` stands around each request to AWS.
 */
export async function onEmulator(routes, through = (_name, _input, send) => send()) {
  const [table, ...buckets] = await Promise.all([newTable(), newBucket(), newBucket()]);
  const sqs = new SQSClient();
  const { QueueUrl } = await sqs.send(new CreateQueueCommand({ QueueName: `test-${randomUUID()}` }));
  const watched = (client) => {
    client.middlewareStack.add(
      (next, { commandName }) =>
        (args) =>
          through(commandName.replace('Command', ''), args.input, () => next(args)),
      { step: 'initialize', priority: 'high' },
    );
    return client;
  };
  const [exchangeBucket, privateBucket] = buckets.map(
    ({ name }) => new S3Bucket(name, watched(new S3Client())),
  );
  return {
    table,
    ledger: new DynamoLedger(table, 'test', watched(new DynamoDBClient())),
    exchangeBucket,
    privateBucket,
    queues: new SqsQueues(
      Object.fromEntries(routes.map((route) => [route, QueueUrl])),
      watched(new SQSClient()),
    ),
    timelines: new DynamoTimelines(table, watched(new DynamoDBClient())),
    dueIndex: new DynamoDueIndex(table, watched(new DynamoDBClient())),
    receipts: new DynamoReceiptReader(table),
    rows: () => rowsIn(table),
    putRows: (rows) => putRows(table, rows),
    versionsIn,
    async receive() {
      const { Messages = [] } = await sqs.send(
        new ReceiveMessageCommand({ QueueUrl, MaxNumberOfMessages: 10 }),
      );
      const Entries = Messages.map(({ ReceiptHandle }, index) => ({ Id: String(index), ReceiptHandle }));
      if (Entries.length > 0) await sqs.send(new DeleteMessageBatchCommand({ QueueUrl, Entries }));
      return Messages.map(({ Body }) => JSON.parse(Body));
    },
    close: () =>
      Promise.all([
        sqs.send(new DeleteQueueCommand({ QueueUrl })),
        new DynamoDBClient().send(new DeleteTableCommand({ TableName: table })),
        // The emulator gets slower with each bucket that it holds.
        ...buckets.map(async (bucket) => {
          await bucket.erase('');
          await new S3Client().send(new DeleteBucketCommand({ Bucket: bucket.name }));
        }),
      ]),
  };
}
