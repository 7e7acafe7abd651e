import { RemovalPolicy } from 'aws-cdk-lib';
import { AttributeType, BillingMode, ProjectionType, Table } from 'aws-cdk-lib/aws-dynamodb';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { Construct } from 'constructs';
import { type IndexName, TABLE } from '../../functions/shared/ledger/table.js';
import { acknowledgeNag } from '../nag-exceptions.js';

/** A table with our key schema, which is protected as the stage's data is. */
export class DataTable extends Table {
  constructor(
    scope: Construct,
    id: string,
    removalPolicy: RemovalPolicy,
    encryptionKey: IKey | undefined,
    timeToLiveAttribute?: string,
  ) {
    const isKept = removalPolicy !== RemovalPolicy.DESTROY;
    super(scope, id, {
      partitionKey: { name: TABLE.partitionKey, type: AttributeType.STRING },
      sortKey: { name: TABLE.sortKey, type: AttributeType.STRING },
      billingMode: BillingMode.PAY_PER_REQUEST,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: isKept },
      deletionProtection: isKept,
      // A rollback could not delete a protected table, and would fail. An empty one that is left behind costs nothing.
      removalPolicy: isKept ? RemovalPolicy.RETAIN : removalPolicy,
      encryptionKey,
      timeToLiveAttribute,
    });
    if (!isKept) acknowledgeNag(this, 'noRecovery');
  }
}

export class LedgerTable extends DataTable {
  constructor(scope: Construct, id: string, removalPolicy: RemovalPolicy, encryptionKey: IKey | undefined) {
    super(scope, id, removalPolicy, encryptionKey);
    for (const [indexName, { partitionKey, sortKey, attributes }] of Object.entries(TABLE.indexes))
      this.addGlobalSecondaryIndex({
        indexName,
        partitionKey: {
          name: partitionKey,
          type: partitionKey.endsWith('Shard') ? AttributeType.NUMBER : AttributeType.STRING,
        },
        sortKey: { name: sortKey, type: AttributeType.STRING },
        ...(attributes.length > 0
          ? { projectionType: ProjectionType.INCLUDE, nonKeyAttributes: [...attributes] }
          : { projectionType: ProjectionType.KEYS_ONLY }),
      });
  }

  indexArn(name: IndexName): string {
    return `${this.tableArn}/index/${name}`;
  }
}
