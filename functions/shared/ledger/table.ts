/** The key schema that the stacks create and the DynamoDB adapter relies on. All indexes are sparse. */
export const TABLE = {
  partitionKey: 'pk',
  sortKey: 'sk',
  indexes: {
    due: { partitionKey: 'dueShard', sortKey: 'wakeAt', attributes: ['id', 'kind', 'due'] },
    lists: { partitionKey: 'workList', sortKey: 'id', attributes: ['kind'] },
    standings: { partitionKey: 'receiptShard', sortKey: 'receipt', attributes: ['kind', 'standing'] },
    written: { partitionKey: 'writtenShard', sortKey: 'at', attributes: [] },
  },
} as const;

export type IndexName = keyof typeof TABLE.indexes;
