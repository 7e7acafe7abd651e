import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { ConflictError } from '../errors.js';
import type { WorkList } from '../ledger/index-attributes.js';
import type { Change, Item, TimelineEntry } from '../ledger/items.js';
import type { DueItem, KeyChange, Ledger } from '../ledger/ledger.js';
import { REFUSALS } from '../phrases/refusals.js';
import { DynamoTable } from './dynamo-table.js';
import { checkedRows } from './ledger-limits.js';
import {
  dueRow,
  EVENTS_PREFIX,
  eventsRow,
  itemKey,
  itemRow,
  lookUpPartition,
  lookUpRows,
  pointerRow,
  SHARDS,
  uniqueKeyRow,
} from './ledger-rows.js';

// Search text is looked up as an ID too, and DynamoDB would refuse a key that is too long.
const canBeId = (text: string): boolean => Buffer.byteLength(text) <= 1024;

export class DynamoLedger implements Ledger {
  private readonly table: DynamoTable;

  /** `actor` is recorded as `by` in every timeline entry that is written through this ledger. */
  constructor(
    private readonly tableName: string,
    private readonly actor: string,
    private readonly client = new DynamoDBClient(),
  ) {
    this.table = new DynamoTable(tableName, client);
  }

  as(actor: string): Ledger {
    return new DynamoLedger(this.tableName, actor, this.client);
  }

  async get(id: string): Promise<Item | undefined> {
    return canBeId(id) ? itemRow.optional().parse(await this.table.row(itemKey(id))) : undefined;
  }

  async getMany(ids: string[]): Promise<Item[]> {
    const rows = await this.table.rows(ids.filter(canBeId).map(itemKey));
    return rows.flatMap((row) => (row ? [itemRow.parse(row)] : []));
  }

  async holdersOf(uniqueKeys: string[]): Promise<Map<string, string>> {
    const rows = await this.table.rows(uniqueKeys.map(uniqueKeyRow));
    return new Map(
      uniqueKeys.flatMap((uniqueKey, index) =>
        rows[index] ? [[uniqueKey, pointerRow.parse(rows[index]).id]] : [],
      ),
    );
  }

  async commit(...changes: Change[]): Promise<void> {
    const stamp = { at: new Date().toISOString(), by: this.actor };
    if (!(await this.table.transact(checkedRows(changes, stamp))))
      throw new ConflictError(
        REFUSALS.changedMeanwhile({ ids: changes.map(({ item }) => item.id).join(', ') }),
      );
  }

  rekey(...changes: KeyChange[]): Promise<void> {
    return this.table.writeAll(
      changes.flatMap(({ id, keys }) => lookUpRows(id, keys)),
      changes
        .flatMap(({ id, withdrawnKeys }) => lookUpRows(id, withdrawnKeys))
        .map(({ pk, sk }) => ({ pk, sk })),
    );
  }

  async timeline(id: string): Promise<TimelineEntry[]> {
    const rows = await this.table.query({
      KeyConditionExpression: 'pk = :pk AND begins_with(sk, :events)',
      ExpressionAttributeValues: { ':pk': itemKey(id).pk, ':events': EVENTS_PREFIX },
    });
    return eventsRow
      .array()
      .parse(rows)
      .flatMap(({ at, by, events }) => events.map((event) => ({ at, by, ...event })));
  }

  async find(key: string, limit: number, before?: string): Promise<string[]> {
    const query = {
      KeyConditionExpression: `pk = :pk${before ? ' AND sk < :before' : ''}`,
      ExpressionAttributeValues: { ':pk': lookUpPartition(key), ...(before && { ':before': before }) },
      ScanIndexForward: false,
    };
    return idsIn(await this.table.query(query, limit));
  }

  async listed(list: WorkList, limit: number, after?: string): Promise<string[]> {
    const query = {
      IndexName: 'lists',
      KeyConditionExpression: `workList = :list${after ? ' AND id > :after' : ''}`,
      ExpressionAttributeValues: { ':list': list, ...(after && { ':after': after }) },
    } as const;
    return idsIn(await this.table.query(query, limit));
  }

  async *dueBy(time: Date): AsyncIterable<DueItem[]> {
    for (const shard of SHARDS) {
      const pages = this.table.pages({
        IndexName: 'due',
        KeyConditionExpression: 'dueShard = :shard AND wakeAt <= :time',
        ExpressionAttributeValues: { ':shard': shard, ':time': time.toISOString() },
      });
      for await (const page of pages) yield page.map((row) => dueRow.parse(row).item);
    }
  }
}

const idsIn = (rows: unknown[]): string[] => rows.map((row) => pointerRow.parse(row).id);
