import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import type { Item } from '../ledger/items.js';
import type { DueGroup, DueIndex } from '../work/due-index.js';
import { DynamoTable } from './dynamo-table.js';
import { dueRow, itemKey, labelledWakeAt, labelRange, SHARDS } from './ledger-rows.js';

export class DynamoDueIndex implements DueIndex {
  private readonly table: DynamoTable;

  constructor(table: string, client = new DynamoDBClient()) {
    this.table = new DynamoTable(table, client);
  }

  async groupsDueBy(time: Date, most: number): Promise<DueGroup[]> {
    const fromAShard = Math.ceil(most / SHARDS.length);
    const shards = await Promise.all(SHARDS.map((shard) => this.groupsIn(shard, time, fromAShard)));
    const all = shards.flat();
    return [...new Set(all.map(({ label }) => label))].map((label) => {
      const parts = all.filter((group) => group.label === label);
      return { label, items: parts.flatMap(({ items }) => items), isCut: parts.some(({ isCut }) => isCut) };
    });
  }

  label(item: Item, label: string): Promise<boolean> {
    return this.table.changeIfVersion(itemKey(item.id), item.version, 'wakeAt', labelledWakeAt(item, label));
  }

  /** One request if few items are due. Past a full page, the next begins at its last label, or else after it. */
  private async groupsIn(shard: number, time: Date, limit: number): Promise<DueGroup[]> {
    const read = async (from: string, ScanIndexForward: boolean) => {
      const query = {
        IndexName: 'due',
        KeyConditionExpression: 'dueShard = :shard AND wakeAt BETWEEN :from AND :time',
        ExpressionAttributeValues: { ':shard': shard, ':from': from, ':time': time.toISOString() },
        ScanIndexForward,
      } as const;
      return dueRow.array().parse(await this.table.query(query, limit));
    };
    const groups: DueGroup[] = [];
    for (let from = labelRange('').start; ; ) {
      const rows = await read(from, true);
      const page = [...new Set(rows.map(({ label }) => label))].map((label) => ({
        label,
        items: rows.filter((row) => row.label === label).map(({ item }) => item),
        isCut: false,
      }));
      const last = rows.length === limit ? page.pop() : undefined;
      groups.push(...page);
      if (!last) return groups;

      const { start, end } = labelRange(last.label);
      from = page.length > 0 ? start : end;
      if (page.length > 0) continue;
      groups.push({ ...last, isCut: true });
      if (last.label !== undefined) continue;
      const latest = (await read(start, false)).map(({ item }) => item);
      const seen = new Set(last.items.map(({ id }) => id));
      return [...groups, { label: undefined, items: latest.filter(({ id }) => !seen.has(id)), isCut: true }];
    }
  }
}
