import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import pMap from 'p-map';
import type { TimelineRow, Timelines, WrittenRow } from '../timelines/timelines.js';
import { AT_ONCE } from '../work/services.js';
import { DynamoTable } from './dynamo-table.js';
import {
  EVENTS_PREFIX,
  isUnindexed,
  itemKey,
  SHARDS,
  storedTimelineRow,
  timelineRow,
  writtenRow,
} from './ledger-rows.js';

export class DynamoTimelines implements Timelines {
  private readonly table: DynamoTable;

  constructor(table: string, client = new DynamoDBClient()) {
    this.table = new DynamoTable(table, client);
  }

  async rowsOf(id: string): Promise<TimelineRow[]> {
    const rows = await this.table.query({
      KeyConditionExpression: 'pk = :pk AND begins_with(sk, :events)',
      ExpressionAttributeValues: { ':pk': itemKey(id).pk, ':events': EVENTS_PREFIX },
    });
    return timelineRow.array().parse(rows);
  }

  async writtenBetween(
    from: string,
    before: string,
    limit: number,
  ): Promise<{ rows: WrittenRow[]; upTo: string }> {
    if (before <= from) return { rows: [], upTo: from };
    const fromAShard = Math.ceil(limit / SHARDS.length);
    const ofShard = async (shard: number): Promise<WrittenRow[]> => {
      const query = {
        IndexName: 'written',
        KeyConditionExpression: 'writtenShard = :shard AND #at BETWEEN :from AND :before',
        ExpressionAttributeNames: { '#at': 'at' },
        ExpressionAttributeValues: { ':shard': shard, ':from': from, ':before': before },
      } as const;
      return writtenRow.array().parse(await this.table.query(query, fromAShard));
    };
    const shards = await Promise.all(SHARDS.map(ofShard));
    // The page ends where the first shard does that may have more.
    const [upTo = before] = shards.flatMap((rows) => rows[fromAShard - 1]?.at ?? []).sort();
    // If one instant fills a whole page, a larger one gets past it.
    if (upTo === from) return this.writtenBetween(from, before, 2 * limit);
    return { rows: shards.flat().filter(({ at }) => at < upTo), upTo };
  }

  rewrite(id: string, rows: TimelineRow[]): Promise<void> {
    return this.table.writeAll(
      rows.map((row) => storedTimelineRow(id, row)),
      [],
    );
  }

  async indexOlderRows(
    cursor: string | undefined,
    limit: number,
  ): Promise<{ added: number; next: string | undefined }> {
    const { rows, next } = await this.table.scanPart(cursor, limit);
    const older = rows.filter(isUnindexed);
    // The condition keeps this from undoing an erasure that has got in between.
    const add = (row: unknown) =>
      this.table.transact([
        {
          Item: storedTimelineRow(writtenRow.parse(row).id, timelineRow.parse(row)),
          ConditionExpression: 'attribute_not_exists(writtenShard)',
        },
      ]);
    await pMap(older, add, AT_ONCE);
    return { added: older.length, next };
  }
}
