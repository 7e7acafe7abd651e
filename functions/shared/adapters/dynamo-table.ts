import { setTimeout as sleep } from 'node:timers/promises';
import {
  ConditionalCheckFailedException,
  type DynamoDBClient,
  TransactionCanceledException,
  TransactionConflictException,
} from '@aws-sdk/client-dynamodb';
import {
  BatchGetCommand,
  BatchWriteCommand,
  type BatchWriteCommandInput,
  DynamoDBDocumentClient,
  GetCommand,
  paginateQuery,
  paginateScan,
  type QueryCommandInput,
  TransactWriteCommand,
  UpdateCommand,
} from '@aws-sdk/lib-dynamodb';
import pMap from 'p-map';
import type { IndexName } from '../ledger/table.js';
import { inPartsOf } from '../lists.js';
import type { RowKey, RowWrite } from './ledger-rows.js';

// Reasons for a cancelled transaction that go away by themselves. The SDK does not retry these, so `transact` does.
const TRANSIENT_REASONS = ['TransactionConflict', 'ThrottlingError', 'ProvisionedThroughputExceeded'];
const ATTEMPTS = 8;
const KEYS_PER_READ = 100;
const ROWS_PER_WRITE = 25;
const SCAN_SEGMENTS = 8;
const BATCHES_AT_ONCE = { concurrency: 4 };

const backOff = (attempt: number): Promise<void> => sleep(Math.random() * 25 * 2 ** attempt);

export type Row = RowKey & Record<string, unknown>;

const nameOf = ({ pk, sk }: Partial<RowKey>): string => `${pk}\n${sk}`;

/** DynamoDB refuses a batch that names a row twice. */
function distinct<T extends RowKey>(rows: T[]): T[] {
  return [...new Map(rows.map((row) => [nameOf(row), row])).values()];
}

type Query = Omit<QueryCommandInput, 'TableName'> & { IndexName?: IndexName };

/** Reads and writes the rows of a DynamoDB table. Reads are consistent, except from an index, where DynamoDB cannot. */
export class DynamoTable {
  private readonly client: DynamoDBDocumentClient;

  constructor(
    readonly name: string,
    client: DynamoDBClient,
  ) {
    this.client = DynamoDBDocumentClient.from(client, { marshallOptions: { removeUndefinedValues: true } });
  }

  async row(Key: RowKey): Promise<unknown> {
    return (await this.client.send(new GetCommand({ TableName: this.name, Key, ConsistentRead: true }))).Item;
  }

  /** The row for each key, in the order of the keys, and undefined where there is none. */
  async rows(keys: RowKey[]): Promise<unknown[]> {
    const found = new Map<string, unknown>();
    const read = async (Keys: Partial<RowKey>[], retries = 0): Promise<void> => {
      const RequestItems = { [this.name]: { Keys, ConsistentRead: true } };
      const { Responses, UnprocessedKeys } = await this.client.send(new BatchGetCommand({ RequestItems }));
      for (const row of Responses?.[this.name] ?? []) found.set(nameOf(row), row);
      const unprocessed = UnprocessedKeys?.[this.name]?.Keys ?? [];
      if (unprocessed.length === 0) return;
      await backOff(Math.min(retries + 1, ATTEMPTS));
      await read(unprocessed, retries + 1);
    };
    await pMap(inPartsOf(KEYS_PER_READ, distinct(keys)), (part) => read(part), BATCHES_AT_ONCE);
    return keys.map((key) => found.get(nameOf(key)));
  }

  async *pages(query: Query): AsyncIterable<unknown[]> {
    const input = { TableName: this.name, ConsistentRead: !query.IndexName, ...query };
    for await (const page of paginateQuery({ client: this.client }, input)) yield page.Items ?? [];
  }

  /** The rows that match a query, up to `limit`, read over as many pages as that takes. */
  async query(query: Query, limit?: number): Promise<unknown[]> {
    const pages: unknown[][] = [];
    let count = 0;
    for await (const page of this.pages({ ...query, Limit: limit })) {
      pages.push(page);
      count += page.length;
      if (limit && count >= limit) break;
    }
    return pages.flat().slice(0, limit);
  }

  /** Hands each page of the whole table to `use`, several at once. */
  async scan(use: (rows: Row[]) => Promise<void>): Promise<void> {
    await pMap(Array(SCAN_SEGMENTS).keys(), async (Segment) => {
      const input = { TableName: this.name, ConsistentRead: true, Segment, TotalSegments: SCAN_SEGMENTS };
      for await (const { Items = [] } of paginateScan({ client: this.client }, input))
        await use(Items as Row[]);
    });
  }

  /** About `limit` rows of the table after `cursor`, and the cursor for the rest. */
  async scanPart(
    cursor: string | undefined,
    limit: number,
  ): Promise<{ rows: Row[]; next: string | undefined }> {
    const rows: Row[] = [];
    const paging = { client: this.client, startingToken: cursor && JSON.parse(cursor) };
    for await (const page of paginateScan(paging, { TableName: this.name, ConsistentRead: true })) {
      rows.push(...((page.Items ?? []) as Row[]));
      if (rows.length >= limit && page.LastEvaluatedKey)
        return { rows, next: JSON.stringify(page.LastEvaluatedKey) };
    }
    return { rows, next: undefined };
  }

  /** Writes and deletes any number of rows, with no condition and in no transaction. */
  async writeAll(rows: Row[], deletions: RowKey[]): Promise<void> {
    type Requests = NonNullable<BatchWriteCommandInput['RequestItems']>[string];
    const write = async (requests: Requests, retries = 0): Promise<void> => {
      const RequestItems = { [this.name]: requests };
      const { UnprocessedItems } = await this.client.send(new BatchWriteCommand({ RequestItems }));
      const unprocessed = UnprocessedItems?.[this.name] ?? [];
      if (unprocessed.length === 0) return;
      await backOff(Math.min(retries + 1, ATTEMPTS));
      await write(unprocessed, retries + 1);
    };
    const all: Requests = [
      ...distinct(rows).map((Item) => ({ PutRequest: { Item } })),
      ...distinct(deletions).map((Key) => ({ DeleteRequest: { Key } })),
    ];
    await pMap(inPartsOf(ROWS_PER_WRITE, all), (part) => write(part), BATCHES_AT_ONCE);
  }

  /**
   * Gives one attribute of a row a new value, and returns whether it did. It does not if the row has another version,
   * has this value already, or is being committed.
   */
  async changeIfVersion(Key: RowKey, version: number, name: string, value: string): Promise<boolean> {
    const update = new UpdateCommand({
      TableName: this.name,
      Key,
      UpdateExpression: `SET ${name} = :value`,
      ConditionExpression: `version = :version AND ${name} <> :value`,
      ExpressionAttributeValues: { ':value': value, ':version': version },
    });
    try {
      await this.client.send(update);
      return true;
    } catch (error) {
      if (error instanceof ConditionalCheckFailedException || error instanceof TransactionConflictException)
        return false;
      throw error;
    }
  }

  /** Writes all rows in one transaction. Returns false, with nothing written, if the condition of any row fails. */
  async transact(rows: RowWrite[]): Promise<boolean> {
    const TableName = this.name;
    const TransactItems = rows.map((row) =>
      'Item' in row ? { Put: { TableName, ...row } } : { Delete: { TableName, ...row } },
    );
    for (let attempt = 1; ; attempt++) {
      try {
        await this.client.send(new TransactWriteCommand({ TransactItems }));
        return true;
      } catch (error) {
        const reasons =
          error instanceof TransactionCanceledException ? (error.CancellationReasons ?? []) : [];
        if (reasons.some(({ Code }) => Code === 'ConditionalCheckFailed')) return false;
        const isTransient = reasons.some(({ Code = '' }) => TRANSIENT_REASONS.includes(Code));
        if (!isTransient || attempt === ATTEMPTS) throw error;
        await backOff(attempt);
      }
    }
  }
}
