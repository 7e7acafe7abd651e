import { Duration } from 'aws-cdk-lib';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { allowQueues } from '../exchange-policies.js';
import { type ExchangeContext, Job, type JobProps } from './job.js';

export interface QueueWorkerProps extends JobProps {
  /** How many invocations may run at once. AWS allows no fewer than 2. */
  concurrency: number;
}

/** A function with its queue, a dead-letter queue and alarms on both. */
export class QueueWorker extends Job {
  readonly queue: Queue;
  readonly deadLetters: Queue;

  constructor(stack: ExchangeContext, name: string, props: QueueWorkerProps) {
    super(stack, name, props);
    const common = { encryption: QueueEncryption.SQS_MANAGED, enforceSSL: true };
    this.deadLetters = new Queue(this, 'DeadLetters', { ...common, retentionPeriod: Duration.days(14) });
    this.queue = new Queue(this, 'Queue', {
      ...common,
      // Six times the time-out, as AWS advises. No work waits that long after a crash, since the sweep sends a new message when the lease ends.
      visibilityTimeout: Duration.seconds(6 * props.timeout.toSeconds()),
      deadLetterQueue: { queue: this.deadLetters, maxReceiveCount: 3 },
    });
    stack.queues[name] = { url: this.queue.queueUrl, deadLetters: this.deadLetters.queueUrl };
    allowQueues(stack, this.queue, this.deadLetters);
    stack.dashboard.showQueue(name, this.queue, this.deadLetters);
    this.function.addEventSource(
      new SqsEventSource(this.queue, { batchSize: 1, maxConcurrency: props.concurrency }),
    );
    const metric = this.deadLetters.metricApproximateNumberOfMessagesVisible();
    this.alarm('DeadLettersAlarm', { symptom: 'has dead letters', runbook: 'dead-letters', metric });
    // A step that fails is scheduled for a retry and does not fail its invocation, so the failure shows only in the log.
    this.alarmOnLog('ERROR', { symptom: 'is putting work off', runbook: 'failing-work' });
  }
}
