import { Lazy } from 'aws-cdk-lib';
import { Effect, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { Exchange } from '../../functions/shared/exchange.js';
import { type Resources, WIRING_VARIABLE, type Wiring } from '../../functions/shared/work/wiring.js';
import type { ExchangeDashboard } from './exchange-dashboard.js';
import type { LedgerTable } from './ledger-table.js';
import { type FunctionContext, StageFunction, type StageFunctionProps } from './stage-function.js';

export interface ExchangeContext extends FunctionContext {
  exchange: string;
  declaration: Exchange;
  ledger: LedgerTable;
  dashboard: ExchangeDashboard;
  /** The URLs of each worker's queues, for the CLI. Each worker adds its own when it is constructed. */
  queues: Resources['queues'];
  /** The queue that takes messages about items of this kind, or about an `inbox`. */
  queueFor(kind: string): IQueue;
  /** Adds to the number of functions that may run at once, which the doctor holds against the account's quota. */
  countConcurrency(count: number): void;
}

export interface JobProps extends StageFunctionProps {
  /** How many invocations are expected to run at once. Default: 1. */
  concurrency?: number;
}

const S3_ACTIONS = {
  read: ['s3:GetObject'],
  write: ['s3:PutObject', 's3:AbortMultipartUpload'],
  erase: ['s3:DeleteObjectVersion'],
  take: ['s3:GetObject', 's3:DeleteObject'],
};
const LEDGER_ACTIONS = {
  find: 'dynamodb:Query',
  withdraw: 'dynamodb:DeleteItem',
  rekey: 'dynamodb:BatchWriteItem',
};

type Access = keyof typeof S3_ACTIONS;

/** A Lambda function of an exchange. */
export class Job extends StageFunction {
  private readonly routes: Record<string, string> = {};

  constructor(
    protected override readonly stack: ExchangeContext,
    name: string,
    props: JobProps,
  ) {
    super(stack, name, props);
    const { core, exchange, ledger } = stack;
    const wiring: Wiring = {
      exchange,
      name,
      timeoutSeconds: props.timeout.toSeconds(),
      table: ledger.tableName,
      exchangeBucket: core.exchangeBucket.bucketName,
      privateBucket: core.privateBucket.bucketName,
      routes: {},
    };
    this.function.addEnvironment(
      WIRING_VARIABLE,
      this.jsonWithRoutes(() => wiring),
    );
    stack.countConcurrency(props.concurrency ?? 1);
  }

  /** Lets the function read and commit items. `find` adds look-ups, `withdraw` the removal of look-up keys, and `rekey` writes outside of commits. */
  allowLedger(...also: (keyof typeof LEDGER_ACTIONS)[]): void {
    const always = ['dynamodb:GetItem', 'dynamodb:BatchGetItem', 'dynamodb:PutItem'];
    this.allow([...always, ...also.map((one) => LEDGER_ACTIONS[one])], [this.stack.ledger.tableArn]);
  }

  allowExchange(access: Access, ...prefixes: string[]): void {
    const arns = prefixes.map((prefix) => this.stack.core.exchangeBucket.arnForObjects(`${prefix}*`));
    this.allow(S3_ACTIONS[access], arns);
  }

  /** Grants access to folders in this exchange's part of the private bucket. */
  allowPrivate(access: Access, ...folders: string[]): void {
    const { core, exchange } = this.stack;
    const arns = folders.map((folder) => core.privateBucket.arnForObjects(`${exchange}/${folder}*`));
    this.allow(S3_ACTIONS[access], arns);
  }

  /** Denies the function the right to erase this folder of the private bucket, whatever else it is allowed. */
  denyErasing(folder: string): void {
    const { core, exchange } = this.stack;
    const resources = [core.privateBucket.arnForObjects(`${exchange}/${folder}*`)];
    this.function.addToRolePolicy(
      new PolicyStatement({ effect: Effect.DENY, actions: S3_ACTIONS.erase, resources }),
    );
  }

  /** Lets the function list these prefixes: `ListBucket` for the current files, `ListBucketVersions` for all versions. */
  allowListing(action: 'ListBucket' | 'ListBucketVersions', bucket: IBucket, ...prefixes: string[]): void {
    this.allow([`s3:${action}`], [bucket.bucketArn], {
      StringLike: { 's3:prefix': prefixes.map((prefix) => `${prefix}*`) },
    });
  }

  /** Lets this function send messages about items of these kinds to their workers' queues. */
  wakes(...kinds: string[]): void {
    for (const kind of kinds) {
      const { queueUrl, queueArn } = this.stack.queueFor(kind);
      this.routes[kind] = queueUrl;
      this.allow(['sqs:SendMessage'], [queueArn]);
    }
  }

  /** `value` as JSON, with the routes that this function has once the whole stack is built. */
  jsonWithRoutes(value: () => object): string {
    return Lazy.string({ produce: () => this.stack.toJsonString({ ...value(), routes: this.routes }) });
  }
}
