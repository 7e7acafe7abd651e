import { CfnOutput, Duration, Size } from 'aws-cdk-lib';
import { EventBus, Match, Rule, RuleTargetInput } from 'aws-cdk-lib/aws-events';
import { SqsQueue } from 'aws-cdk-lib/aws-events-targets';
import type { Code } from 'aws-cdk-lib/aws-lambda';
import { FilterPattern } from 'aws-cdk-lib/aws-logs';
import { ConfigurationSet, EmailSendingEvent, EventDestination } from 'aws-cdk-lib/aws-ses';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { folderPrefix, stackName } from '../functions/shared/config/names.js';
import type { Config } from '../functions/shared/config/schema.js';
import { drops } from '../functions/shared/drops/drop.js';
import type { Inbox } from '../functions/shared/drops/inbox.js';
import { type Exchange, vpcOf } from '../functions/shared/exchange.js';
import { OUTCOMES } from '../functions/shared/ledger/index-attributes.js';
import { SEALS_FOLDER, SUPERSEDED_FOLDER } from '../functions/shared/seals/store.js';
import { collectedInboxes } from '../functions/shared/smoke.js';
import type { InboxMessage } from '../functions/shared/work/messages.js';
import { routesOf } from '../functions/shared/work/routes.js';
import { MAIL_SET_VARIABLE, OUTPUT_NAME, type Resources } from '../functions/shared/work/wiring.js';
import { ExchangeDashboard } from './constructs/exchange-dashboard.js';
import { handlerCode } from './constructs/handler-code.js';
import { type ExchangeContext, Job } from './constructs/job.js';
import { LedgerTable } from './constructs/ledger-table.js';
import { QueueWorker, type QueueWorkerProps } from './constructs/queue-worker.js';
import { ScheduledJob } from './constructs/scheduled-job.js';
import type { CoreStack } from './core-stack.js';
import { addExchangePolicies } from './exchange-policies.js';
import { allow, allowService, StageStack } from './stage-stack.js';

/** What every exchange has: a ledger, and the functions that collect drops, send notices, sweep, purge and count. */
export class ExchangeStack extends StageStack implements ExchangeContext {
  readonly exchange: string;
  readonly code: Code;
  readonly vpc: Config['vpc'];
  readonly ledger: LedgerTable;
  readonly dashboard: ExchangeDashboard;
  readonly queues: Resources['queues'] = {};
  /** The resource names that the CLI reads from the stack's output. A subclass may add to them until synthesis. */
  protected readonly resources: Resources;
  protected readonly purge: QueueWorker;
  /** Undefined if the exchange has no inbox in this stage. */
  private readonly collect: QueueWorker | undefined;
  private readonly notify: QueueWorker;
  private readonly workers = new Map<string, QueueWorker>();
  private readonly sweep: ScheduledJob;
  private concurrency = 0;

  constructor(
    scope: Construct,
    readonly core: CoreStack,
    readonly declaration: Exchange,
    /** Files from packages that the functions need beside their code. */
    files?: Record<string, string>,
  ) {
    super(scope, core.config, declaration.name, declaration.description);
    const inboxes = collectedInboxes(declaration, this.config);
    this.exchange = declaration.name;
    this.code = handlerCode(this.exchange, this.config, files);
    this.vpc = vpcOf(this.config, declaration);
    this.ledger = new LedgerTable(this, 'Ledger', this.dataPolicy, core.dataKey);
    this.dashboard = new ExchangeDashboard(this, stackName(this.config, this.exchange));
    this.sweep = this.addSweep(declaration.inboxes(this.config));
    this.notify = this.addNotify();
    this.collect = inboxes.length > 0 ? this.addCollect(inboxes) : undefined;
    this.purge = this.addPurge();
    this.addSeal();
    this.addBalance();
    core.backups?.include(this, this.exchange, [this.ledger.tableArn]);
    addExchangePolicies(this);
    this.allowOperatorToRun(this.sweep);

    this.resources = {
      table: this.ledger.tableName,
      exchangeBucket: core.exchangeBucket.bucketName,
      privateBucket: core.privateBucket.bucketName,
      sweepFunction: this.sweep.function.functionName,
      routes: {},
      queues: this.queues,
    };
    new CfnOutput(this, OUTPUT_NAME, {
      value: this.sweep.jsonWithRoutes(() => ({ ...this.resources, concurrency: this.concurrency })),
      description: 'For the CLI',
    });
  }

  queueFor(kind: string): IQueue {
    const worker = this.workers.get(kind);
    if (!worker)
      throw new TypeError(`the worker for a ${kind} must be added before a function that wakes it`);
    return worker.queue;
  }

  countConcurrency(count: number): void {
    this.concurrency += count;
  }

  /** Adds a queue that the declaration names, with its worker, and has the sweep send it the due items of its kinds. */
  protected addWorker(queue: string, props: QueueWorkerProps): QueueWorker {
    const steps = routesOf(this.declaration)[queue];
    if (!steps) throw new TypeError(`${this.exchange} declares no queue ${queue}`);
    const worker = new QueueWorker(this, queue, { ...props, handler: 'shared.worker' });
    for (const kind of Object.keys(steps)) {
      this.workers.set(kind, worker);
      this.sweep.wakes(kind);
      if (kind === drops.name) this.collect?.wakes(kind);
    }
    this.sweep.allow(['sqs:GetQueueAttributes'], [worker.queue.queueArn]);
    return worker;
  }

  protected allowNotices(job: Job): void {
    job.allowPrivate('write', 'notices/');
    job.wakes('notice');
  }

  /** Adds the worker for operators' orders. It has its own queue, so that an urgent order never waits behind other work. */
  protected addOrders(impact: string): QueueWorker {
    const worker = this.addWorker('order', {
      timeout: Duration.minutes(15),
      memory: Size.mebibytes(1769),
      concurrency: 4,
      impact,
    });
    worker.allowLedger('find');
    worker.allowPrivate('read', 'orders/');
    worker.allowPrivate('write', 'orders/');
    return worker;
  }

  /** Adds the function behind `poststelle doctor`, since outside servers must be tried from the network of the other functions. */
  protected addDoctor(secrets: string[]): Job {
    const doctor = new Job(this, 'doctor', {
      timeout: Duration.minutes(1),
      impact: '"poststelle doctor" cannot try the keys and the servers.',
    });
    doctor.allowSecrets(secrets);
    doctor.attachToVpc();
    this.allowOperatorToRun(doctor);
    this.resources.doctorFunction = doctor.function.functionName;
    return doctor;
  }

  /** Has SES report each mail that it cannot deliver, and adds the function that handles those reports. */
  protected reportBounces(subject: string): void {
    const name = stackName(this.config, this.exchange);
    const set = new ConfigurationSet(this, 'Mail', { configurationSetName: name });
    set.addEventDestination('Bounces', {
      destination: EventDestination.eventBus(EventBus.fromEventBusName(this, 'Bus', 'default')),
      events: [EmailSendingEvent.BOUNCE],
    });
    this.notify.function.addEnvironment(MAIL_SET_VARIABLE, set.configurationSetName);

    const bounce = new QueueWorker(this, 'bounce', {
      handler: 'shared.bounce',
      timeout: Duration.minutes(1),
      concurrency: 2,
      impact: `A partner may not know of ${subject}, and nobody is told so.`,
    });
    bounce.allowLedger();
    bounce.alarmOnLog('WARN', {
      symptom: 'has seen a mail bounce',
      runbook: 'a-bounced-mail',
      impact: `A partner may not know of ${subject}.`,
    });
    this.allowNotices(bounce);
    new Rule(this, 'Bounced', {
      eventPattern: {
        source: ['aws.ses'],
        detailType: ['Email Bounced'],
        detail: { mail: { tags: { 'ses:configuration-set': [name] } } },
      },
      // Only the mail's tags go into the queue, since the rest of the event holds mail addresses.
      targets: [new SqsQueue(bounce.queue, { message: RuleTargetInput.fromEventPath('$.detail.mail.tags') })],
    });
  }

  private allowOperatorToRun(job: Job): void {
    this.addToPolicy('operator', allow(['lambda:InvokeFunction'], [job.function.functionArn]));
  }

  private addNotify(): QueueWorker {
    const { mail, jira } = this.config;
    const notify = this.addWorker('notify', {
      timeout: Duration.minutes(1),
      concurrency: 2,
      impact: 'Mails and tickets about errors are not going out, so nobody may know of a refused file.',
    });
    notify.allowLedger();
    notify.allowPrivate('read', 'notices/');
    if (jira && this.declaration.opensTickets) {
      notify.allowSecrets([jira.credentials]);
      notify.attachToVpc();
    }
    // The verified identity may be the address or any domain above it, and may have any configuration set as its default.
    const anyOf = (resource: string): string =>
      this.formatArn({ service: 'ses', resource, resourceName: '*' });
    notify.allow(['ses:SendRawEmail'], ['identity', 'configuration-set'].map(anyOf), {
      StringEquals: { 'ses:FromAddress': mail.from },
    });
    return notify;
  }

  private addCollect(inboxes: Inbox[]): QueueWorker {
    const { exchangeBucket } = this.core;
    const collect = new QueueWorker(this, 'collect', {
      handler: 'shared.collect',
      timeout: Duration.minutes(5),
      concurrency: 2,
      impact: "Partners' files stay in their inboxes, and are neither processed nor answered.",
    });
    collect.allowLedger('find');
    collect.allowExchange('take', ...this.inboxPrefixes(inboxes));
    // Listing is not limited to a prefix, since S3 would then answer 403 and not 404 for a file that was just renamed.
    collect.allow(['s3:ListBucket'], [exchangeBucket.bucketArn]);
    collect.allowPrivate('read', 'drops/');
    collect.allowPrivate('write', 'drops/');
    this.allowNotices(collect);
    this.workers.set('inbox', collect);
    this.sweep.wakes('inbox');

    // One statement serves all rules. The CDK's SqsQueue target would add one for each, and a queue's policy holds only 20.
    const { queueArn } = collect.queue;
    collect.queue.addToResourcePolicy(allowService(this, 'events', 'sqs:SendMessage', queueArn));
    for (const { id, prefix } of inboxes) {
      // The message names only the inbox: file names may hold personal data, and the collector lists the inbox anyway.
      const message: InboxMessage = { inbox: id };
      new Rule(this, `Arrival-${id}`, {
        eventPattern: {
          source: ['aws.s3'],
          detailType: ['Object Created'],
          detail: { bucket: { name: [exchangeBucket.bucketName] }, object: { key: Match.prefix(prefix) } },
        },
        targets: [{ bind: () => ({ arn: queueArn, input: RuleTargetInput.fromObject(message) }) }],
      });
    }
    return collect;
  }

  /** The inboxes' prefixes for IAM. All inboxes under `in/` share that one prefix, since a policy has no room for many partners. */
  private inboxPrefixes(inboxes: Inbox[]): string[] {
    const usual = folderPrefix(this.exchange, 'in');
    return [...new Set(inboxes.map(({ prefix }) => (prefix.startsWith(usual) ? usual : prefix)))];
  }

  private addPurge(): QueueWorker {
    const { exchangeBucket, privateBucket } = this.core;
    const purge = this.addWorker('purge', {
      timeout: Duration.minutes(10),
      concurrency: 4,
      impact: 'Documents and personal data are kept for longer than the retention allows.',
    });
    const own = `${this.exchange}/`;
    purge.allowLedger('find', 'withdraw', 'rekey');
    purge.allow(['dynamodb:Query'], [this.ledger.indexArn('written')]);
    purge.allowPrivate('erase', '');
    purge.allowExchange('erase', own);
    for (const bucket of [exchangeBucket, privateBucket])
      purge.allowListing('ListBucketVersions', bucket, own);
    return purge;
  }

  private addSeal(): void {
    const seal = this.addWorker('seal', {
      timeout: Duration.minutes(15),
      memory: Size.mebibytes(1769),
      concurrency: 2,
      impact:
        'What has happened since the last seal could be changed in the ledger unnoticed, and a lost row is not looked for.',
    });
    seal.allowLedger('find');
    seal.allow(['dynamodb:Scan'], [this.ledger.tableArn]);
    seal.allow(['dynamodb:Query'], [this.ledger.indexArn('written'), this.ledger.indexArn('standings')]);
    seal.allow(['kms:Sign'], [this.core.evidenceKey.keyArn]);
    this.allowReadingSeals(seal);
    seal.allowPrivate('write', SEALS_FOLDER);
    const { lock, timeStamping } = this.config.evidence;
    const seals = this.core.privateBucket.arnForObjects(`${this.exchange}/${SEALS_FOLDER}*`);
    if (lock) seal.allow(['s3:PutObjectRetention'], [seals]);
    if (timeStamping) seal.attachToVpc();
    this.purge.denyErasing(SEALS_FOLDER);
  }

  private allowReadingSeals(job: Job): void {
    const folders = [SEALS_FOLDER, SUPERSEDED_FOLDER].map((folder) => `${this.exchange}/${folder}`);
    job.allowPrivate('read', SEALS_FOLDER);
    job.allowListing('ListBucket', this.core.privateBucket, ...folders);
  }

  private addBalance(): void {
    const balance = new ScheduledJob(this, 'balance', {
      handler: 'shared.balance',
      every: Duration.minutes(15),
      timeout: Duration.minutes(14),
      memory: Size.mebibytes(1769),
      impact:
        'An item that went missing would not be noticed, and the figures in the console are out of date.',
    });
    balance.allowLedger('find');
    balance.allow(['dynamodb:Query'], [this.ledger.indexArn('standings'), this.ledger.indexArn('written')]);
    this.allowReadingSeals(balance);
    balance.alarmOnLog('ERROR', {
      symptom: 'does not add up',
      runbook: 'the-balance-is-off',
      impact:
        'Something that came in is gone from the ledger, and its deadline may pass unseen, or a sealed timeline was changed.',
    });
    balance.alarmOnLog('WARN', {
      symptom: 'has found a partner who has gone silent',
      runbook: 'a-silent-partner',
      impact: 'Its files may be stuck on their way to us.',
    });
    const counted = FilterPattern.stringValue('$.message', '=', 'counted');
    for (const name of ['received', ...OUTCOMES])
      this.dashboard.figures.addLeftMetric(
        balance.metricOnLog(name, counted, `$.${name}`).with({ label: name, statistic: 'Maximum' }),
      );
  }

  private addSweep(inboxes: Inbox[]): ScheduledJob {
    const sweep = new ScheduledJob(this, 'sweep', {
      handler: 'shared.sweep',
      every: Duration.minutes(1),
      timeout: Duration.minutes(1),
      impact:
        'Files whose event was lost are not found, failed steps are not tried again, and deadlines pass unseen.',
    });
    sweep.allowLedger();
    sweep.allow(['dynamodb:UpdateItem'], [this.ledger.tableArn]);
    sweep.allow(['dynamodb:Query'], [this.ledger.indexArn('due')]);
    if (inboxes.length > 0)
      sweep.allowListing('ListBucket', this.core.exchangeBucket, ...this.inboxPrefixes(inboxes));
    sweep.alarmOnLog('WARN', {
      symptom: 'has found work that has waited for more than an hour',
      runbook: 'old-work',
      impact: 'Files are not being answered or passed on, and their deadlines are running.',
    });
    sweep.alarmOnLog('ERROR', {
      symptom: 'has set aside work that no function is there for',
      runbook: 'work-without-a-worker',
      impact: 'That work is not done, and its deadline may pass.',
    });
    return sweep;
  }
}
