import type { Config } from '../config/schema.js';
import type { Exchange } from '../exchange.js';
import type { StageServices } from '../operations/client.js';
import { Deployment } from './deployment.js';
import { diskScratch } from './disk-scratch.js';
import { DynamoLedger } from './dynamo-ledger.js';
import { DynamoReceiptReader } from './dynamo-receipt-reader.js';
import { DynamoTimelines } from './dynamo-timelines.js';
import { installedFonts } from './font-files.js';
import { kmsSigner } from './kms-signer.js';
import { S3Bucket } from './s3-bucket.js';
import { sqsDeadLetters } from './sqs-dead-letters.js';
import { SqsQueues } from './sqs-queues.js';

const ignore = (): void => undefined;

/** Builds an exchange's services on a deployed stage, for code that runs outside its functions, such as the CLI. */
export async function stageServices(
  config: Config,
  declaration: Exchange,
  actor: string,
  fonts = installedFonts(),
): Promise<StageServices> {
  const resources = await new Deployment(config).resources(declaration.name);
  return {
    exchange: declaration.name,
    declaration,
    config,
    actor,
    resources,
    ledger: new DynamoLedger(resources.table, actor),
    exchangeBucket: new S3Bucket(resources.exchangeBucket),
    privateBucket: new S3Bucket(resources.privateBucket),
    queues: new SqsQueues(resources.routes),
    receipts: new DynamoReceiptReader(resources.table),
    timelines: new DynamoTimelines(resources.table),
    signer: kmsSigner(config),
    deadLetters: sqsDeadLetters,
    fonts,
    scratch: diskScratch,
    now: () => new Date(),
    log: { info: ignore, warn: ignore, error: ignore },
  };
}
