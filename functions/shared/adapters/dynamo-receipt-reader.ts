import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import type { BalanceEntry, ReceiptRange, ReceiptReader, ReceivedItem } from '../balance/receipt-reader.js';
import type { Page } from '../ledger/search.js';
import { DynamoTable } from './dynamo-table.js';
import { itemKey, itemRow, outcomeRow, readReceipt, receiptKey, receiptRow, SHARDS } from './ledger-rows.js';

// A receipt's sort key begins with a time, and "~" sorts after every digit.
const AFTER_ALL_RECEIPTS = '~';

/** Reads the receipt rows a page at a time, and joins each page with the items' outcomes from the index `standings`. */
export class DynamoReceiptReader implements ReceiptReader {
  private readonly table: DynamoTable;

  constructor(table: string, client = new DynamoDBClient()) {
    this.table = new DynamoTable(table, client);
  }

  async latest(
    { from = '0', before = AFTER_ALL_RECEIPTS }: ReceiptRange,
    fromAShard = 250,
  ): Promise<Page<ReceivedItem>> {
    if (before <= from) return { rows: [], next: undefined };
    const ofShard = async (shard: number) => {
      const query = {
        IndexName: 'standings',
        KeyConditionExpression: 'receiptShard = :shard AND receipt BETWEEN :from AND :before',
        ExpressionAttributeValues: { ':shard': shard, ':from': from, ':before': before },
        ScanIndexForward: false,
      } as const;
      return outcomeRow.array().parse(await this.table.query(query, fromAShard));
    };
    const shards = await Promise.all(SHARDS.map(ofShard));
    // The page ends where the first shard does that has more, since that one may have anything below.
    const next = shards
      .flatMap((rows) => rows[fromAShard - 1]?.receipt ?? [])
      .sort()
      .at(-1);
    const rows = shards
      .flat()
      .filter(({ receipt }) => receipt !== before && receipt >= (next ?? ''))
      .sort((a, b) => (a.receipt < b.receipt ? 1 : -1))
      .map(({ receipt, kind, standing }) => ({
        id: readReceipt(receipt).id,
        kind,
        outcome: standing,
        receipt,
      }));
    return { rows, next };
  }

  async firstSince(time: Date): Promise<Date | undefined> {
    const inShard = async (shard: number): Promise<string[]> => {
      const from = { ':from': time.toISOString() };
      const ofReceipts = {
        KeyConditionExpression: 'pk = :pk AND sk > :from',
        ExpressionAttributeValues: { ':pk': receiptKey(shard, '').pk, ...from },
      };
      const ofItems = {
        IndexName: 'standings',
        KeyConditionExpression: 'receiptShard = :shard AND receipt > :from',
        ExpressionAttributeValues: { ':shard': shard, ...from },
      } as const;
      return [
        ...(await this.table.query(ofReceipts, 1)).map((row) => receiptRow.parse(row).sk),
        ...(await this.table.query(ofItems, 1)).map((row) => outcomeRow.parse(row).receipt),
      ];
    };
    const [first] = (await Promise.all(SHARDS.map(inShard))).flat().sort();
    return first ? new Date(readReceipt(first).receivedAt) : undefined;
  }

  async *entriesSince(time: Date, before?: Date): AsyncIterable<BalanceEntry[]> {
    // A receipt's key goes on after its time, so one of just the time `before` sorts after this.
    const to = before?.toISOString() ?? AFTER_ALL_RECEIPTS;
    for (const shard of SHARDS) {
      let from = time.toISOString();
      const pages = this.table.pages({
        KeyConditionExpression: 'pk = :pk AND sk BETWEEN :from AND :to',
        ExpressionAttributeValues: { ':pk': receiptKey(shard, '').pk, ':from': from, ':to': to },
      });
      for await (const page of pages) {
        const receipts = receiptRow.array().parse(page);
        const last = receipts.at(-1)?.sk;
        if (!last) continue;
        yield await this.joined(shard, from, last, receipts);
        from = last;
      }
      yield await this.joined(shard, from, to, []);
    }
  }

  /** The receipts after `from` and up to `to`, each with its item's outcome, and the items in that range with no receipt. */
  private async joined(
    shard: number,
    from: string,
    to: string,
    receipts: { sk: string; kind: string; partner?: string | undefined }[],
  ): Promise<BalanceEntry[]> {
    const entries = new Map<string, BalanceEntry>(
      receipts.map(({ sk, ...rest }) => [sk, { ...readReceipt(sk), ...rest, hasReceipt: true }]),
    );
    const indexed = await this.table.query({
      IndexName: 'standings',
      KeyConditionExpression: 'receiptShard = :shard AND receipt BETWEEN :from AND :to',
      ExpressionAttributeValues: { ':shard': shard, ':from': from, ':to': to },
    });
    for (const { receipt, kind, standing: outcome } of outcomeRow.array().parse(indexed))
      if (receipt !== from)
        entries.set(receipt, {
          ...(entries.get(receipt) ?? { ...readReceipt(receipt), hasReceipt: false }),
          kind,
          outcome,
        });

    // The index lags, and items arrive during the count, so each apparent discrepancy is read again from the table itself.
    const discrepancies = [...entries].filter(([, { hasReceipt, outcome }]) => !hasReceipt || !outcome);
    const [items, receiptRows] = await Promise.all([
      this.table.rows(discrepancies.map(([, { id }]) => itemKey(id))),
      this.table.rows(discrepancies.map(([receipt]) => receiptKey(shard, receipt))),
    ]);
    for (const [index, [, entry]] of discrepancies.entries()) {
      const item = itemRow.optional().parse(items[index]);
      entry.outcome = item?.receivedAt === entry.receivedAt ? item.outcome : undefined;
      entry.hasReceipt = receiptRows[index] !== undefined;
    }
    return [...entries.values()];
  }
}
