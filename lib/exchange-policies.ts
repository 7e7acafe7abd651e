// What the managed policies of an exchange's stack allow those who use the CLI, and the hosted console's function.

import { Effect, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { folderPrefix } from '../functions/shared/config/names.js';
import { SEALS_FOLDER } from '../functions/shared/seals/store.js';
import { SMOKE_FOLDER } from '../functions/shared/smoke.js';
import type { ExchangeContext } from './constructs/job.js';
import { allow } from './stage-stack.js';

const hostedConsoleOf = ({ config }: ExchangeContext): 'console'[] => (config.console ? ['console'] : []);

/** A viewer reads all that the exchange holds. An operator does that too, and may act on it. Neither reads a secret. */
export function addExchangePolicies(stack: ExchangeContext): void {
  const { core, exchange, ledger } = stack;
  const { exchangeBucket, privateBucket } = core;
  const own = `${exchange}/*`;
  for (const holder of ['viewer', 'operator', ...hostedConsoleOf(stack)] as const)
    stack.addToPolicy(
      holder,
      stack.readOutputs(),
      allow(
        ['dynamodb:GetItem', 'dynamodb:BatchGetItem', 'dynamodb:Query'],
        [ledger.tableArn, `${ledger.tableArn}/index/*`],
      ),
      allow(['s3:GetObject'], [privateBucket.arnForObjects(own)]),
      allow(['s3:ListBucket'], [privateBucket.bucketArn], { StringLike: { 's3:prefix': own } }),
      ...core.dataKeyAccess(),
    );
  for (const holder of hostedConsoleOf(stack))
    stack.addToPolicy(
      holder,
      allow(['dynamodb:PutItem', 'dynamodb:DeleteItem'], [ledger.tableArn]),
      // A restore saves the rows that it replaces there, and no page shows those.
      new PolicyStatement({
        effect: Effect.DENY,
        actions: ['s3:GetObject'],
        resources: [privateBucket.arnForObjects(`${exchange}/restores/*`)],
      }),
    );
  for (const holder of ['operator', ...hostedConsoleOf(stack)] as const)
    stack.addToPolicy(
      holder,
      allow(['kms:Sign', 'kms:GetPublicKey'], [core.evidenceKey.keyArn]),
      denyWritingSeals(stack),
    );
  const smoke = `${folderPrefix(exchange, SMOKE_FOLDER)}*`;
  stack.addToPolicy(
    'operator',
    allow(['dynamodb:PutItem', 'dynamodb:DeleteItem'], [ledger.tableArn]),
    allow(['s3:PutObject', 's3:AbortMultipartUpload'], [privateBucket.arnForObjects(own)]),
    allow(
      ['s3:GetObject', 's3:PutObject', 's3:DeleteObject', 's3:DeleteObjectVersion'],
      [exchangeBucket.arnForObjects(smoke)],
    ),
    allow(['s3:ListBucket', 's3:ListBucketVersions'], [exchangeBucket.bucketArn], {
      StringLike: { 's3:prefix': own },
    }),
  );
}

/** For all but the function that seals, if they may write to all of the exchange's folders. */
export function denyWritingSeals({ core, exchange }: ExchangeContext): PolicyStatement {
  const resources = [core.privateBucket.arnForObjects(`${exchange}/${SEALS_FOLDER}*`)];
  return new PolicyStatement({ effect: Effect.DENY, actions: ['s3:PutObject'], resources });
}

/** Lets the hosted console write to these folders of the private bucket, as the exchange's actions do. */
export function allowConsoleToWrite(stack: ExchangeContext, ...folders: string[]): void {
  const arns = folders.map((folder) =>
    stack.core.privateBucket.arnForObjects(`${stack.exchange}/${folder}*`),
  );
  for (const holder of hostedConsoleOf(stack))
    stack.addToPolicy(holder, allow(['s3:PutObject', 's3:AbortMultipartUpload'], arns));
}

export function allowQueues(stack: ExchangeContext, queue: IQueue, deadLetters: IQueue): void {
  const both = [queue.queueArn, deadLetters.queueArn];
  // The console looks at dead letters by receiving them, which leaves them where they are.
  stack.addToPolicy(
    'viewer',
    allow(['sqs:GetQueueAttributes', 'sqs:ReceiveMessage'], [deadLetters.queueArn]),
  );
  stack.addToPolicy(
    'operator',
    allow(['sqs:GetQueueAttributes', 'sqs:SendMessage', 'sqs:ReceiveMessage', 'sqs:DeleteMessage'], both),
  );
  for (const holder of hostedConsoleOf(stack))
    stack.addToPolicy(
      holder,
      allow(['sqs:SendMessage'], [queue.queueArn]),
      allow(['sqs:GetQueueAttributes', 'sqs:ReceiveMessage', 'sqs:DeleteMessage'], [deadLetters.queueArn]),
    );
}
