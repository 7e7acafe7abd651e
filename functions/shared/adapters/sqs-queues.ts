import {
  GetQueueAttributesCommand,
  type QueueAttributeName,
  SendMessageBatchCommand,
  SQSClient,
} from '@aws-sdk/client-sqs';
import pMap from 'p-map';
import { sha256 } from '../digest.js';
import type { Queues, WorkMessage } from '../work/messages.js';

const BATCH_SIZE = 10;
const WAITING = 'ApproximateNumberOfMessages';
const IN_WORK = 'ApproximateNumberOfMessagesNotVisible';

export class SqsQueues implements Queues {
  /** `routes` has a queue URL for `inbox`, and one for each kind of item that this function may wake. */
  constructor(
    private readonly routes: Record<string, string>,
    private readonly client = new SQSClient(),
  ) {}

  async send(messages: WorkMessage[]): Promise<void> {
    const batches: { url: string; messages: WorkMessage[] }[] = [];
    const open = new Map<string, WorkMessage[]>();
    for (const message of messages) {
      const url = this.urlFor('inbox' in message ? 'inbox' : message.kind);
      let batch = open.get(url);
      if (!batch || batch.length === BATCH_SIZE) {
        batch = [];
        open.set(url, batch);
        batches.push({ url, messages: batch });
      }
      batch.push(message);
    }
    await pMap(batches, (batch) => this.sendBatch(batch.url, batch.messages), { concurrency: 8 });
  }

  hasQueueFor(kind: string): boolean {
    return typeof this.routes[kind] === 'string';
  }

  async hasBacklog(kind: string): Promise<boolean> {
    return (await messagesIn(this.client, this.urlFor(kind), [WAITING])) > 0;
  }

  private urlFor(route: string): string {
    const url = this.routes[route];
    if (!url) throw new TypeError(`this function has no queue for "${route}"`);
    return url;
  }

  private async sendBatch(QueueUrl: string, messages: WorkMessage[]): Promise<void> {
    const Entries = messages.map(({ partner, ...body }, index) => ({
      Id: String(index),
      MessageBody: JSON.stringify(body),
      // A group makes this a fair queue. It is a hash, since a group's name may have only some characters.
      MessageGroupId: partner && sha256(partner).slice(0, 16),
    }));
    const { Failed = [] } = await this.client.send(new SendMessageBatchCommand({ QueueUrl, Entries }));
    if (Failed[0])
      throw new Error(`SQS refused ${Failed.length} of ${messages.length} messages: ${Failed[0].Code}`);
  }
}

/** The approximate number of messages in a queue that are in these states: by default, waiting or being worked on. */
export async function messagesIn(
  client: SQSClient,
  QueueUrl: string,
  AttributeNames: QueueAttributeName[] = [WAITING, IN_WORK],
): Promise<number> {
  const { Attributes } = await client.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames }));
  return AttributeNames.reduce((sum, name) => sum + Number(Attributes?.[name] ?? 0), 0);
}
