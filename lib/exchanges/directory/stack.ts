import { Duration, Size } from 'aws-cdk-lib';
import { LayerVersion } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import type { ExportJob } from '../../../functions/directory/config/export.js';
import type { SftpServer } from '../../../functions/directory/config/fields.js';
import type { Central, Subscription } from '../../../functions/directory/config/schema.js';
import { directorySecrets, inLambda } from '../../../functions/directory/config/servers.js';
import { directory } from '../../../functions/directory/index.js';
import { EXCHANGE_PREFIX, PAGES_PREFIX } from '../../../functions/directory/rules/inboxes.js';
import { directoryOf, outermostRoots } from '../../../functions/directory/rules/targets.js';
import type { QueueWorker, QueueWorkerProps } from '../../constructs/queue-worker.js';
import { ScheduledJob } from '../../constructs/scheduled-job.js';
import type { CoreStack } from '../../core-stack.js';
import { ExchangeStack } from '../../exchange-stack.js';

// From 1,769 MB on, Lambda gives a function a whole core, which is all that Node's one thread can use.
const LONG = { timeout: Duration.minutes(15), memory: Size.mebibytes(1769) };
// The disk holds a hook's input of up to 2 GiB, and a second file that the hook may write.
const WITH_HOOK = { ...LONG, disk: Size.gibibytes(5), concurrency: 8 };

const secretsOf = ({ key, passphrase }: SftpServer): string[] => (passphrase ? [key, passphrase] : [key]);

export class DirectoryStack extends ExchangeStack {
  constructor(scope: Construct, core: CoreStack) {
    super(scope, core, directory);
    this.purge.denyErasing('logs/');
    const settings = inLambda(directoryOf(this.config));
    const { central, exports, subscriptions } = settings;
    this.addDoctor([...directorySecrets(settings).keys()]);
    const clock = new ScheduledJob(this, 'clock', {
      every: Duration.minutes(1),
      timeout: Duration.minutes(1),
      impact: 'A new export, subscription or domain is not set going.',
    });
    clock.allowLedger();

    // The workers exist even with no job configured, so that they can stop a job that was removed from the config.
    const upload = this.addUpload(central, subscriptions);
    this.addExport(exports);
    this.addPull(subscriptions);
    clock.wakes('export', 'pull');
    this.addWatch(central, subscriptions);
    upload.wakes('watch');
    if (!central) return;
    for (const job of [clock, upload]) job.wakes('domain');
    this.addOffer();
    this.addIntake();
  }

  /** A function that talks to servers outside of AWS, and reports on its runs. */
  private addVpcWorker(name: string, secrets: string[], props: QueueWorkerProps): QueueWorker {
    const worker = this.addWorker(name, props);
    worker.attachToVpc();
    worker.allowSecrets(secrets);
    this.allowReports(worker);
    return worker;
  }

  private allowReports(worker: QueueWorker): void {
    worker.alarmOnLog('WARN', { symptom: 'has a report for monitoring', runbook: 'a-directory-report' });
    this.allowNotices(worker);
  }

  private allowLogs(worker: QueueWorker): void {
    worker.allowPrivate('read', 'logs/');
    worker.allowPrivate('write', 'logs/');
    worker.allowListing('ListBucket', this.core.privateBucket, 'directory/logs/');
  }

  private allowWorkIn(worker: QueueWorker, folder: string): void {
    for (const access of ['read', 'write', 'erase'] as const) worker.allowPrivate(access, folder);
    for (const action of ['ListBucket', 'ListBucketVersions'] as const)
      worker.allowListing(action, this.core.privateBucket, `directory/${folder}`);
  }

  private addHooks(worker: QueueWorker): void {
    for (const [index, arn] of directoryOf(this.config).layers.entries())
      worker.function.addLayers(LayerVersion.fromLayerVersionArn(worker, `Layer-${index}`, arn));
  }

  private addIntake(): void {
    const intake = this.addWorker('intake', {
      ...LONG,
      concurrency: 8,
      impact: "The domains' files are not checked, and reach neither the directory nor the subscribers.",
    });
    intake.allowLedger();
    intake.allowPrivate('read', 'drops/');
    intake.allowPrivate('write', 'generations/');
    intake.allowListing('ListBucket', this.core.privateBucket, 'directory/drops/');
    intake.wakes('lane', 'group', 'domain');
    this.allowLogs(intake);
    this.allowReports(intake);
  }

  private addUpload(central: Central | undefined, subscriptions: Subscription[]): QueueWorker {
    const servers = [central?.server, central?.publicServer, ...subscriptions.map(({ server }) => server)];
    const locks = (central ? outermostRoots(central).length : 0) + subscriptions.length;
    const secrets = servers.flatMap((server) => server?.password ?? []);
    const upload = this.addVpcWorker('upload', secrets, {
      ...LONG,
      // At least one worker for each subtree lock, so that no CRL waits behind another subtree's full load.
      concurrency: Math.min(locks + 2, 1000),
      impact: 'New certificates and CRLs are not reaching the directory.',
    });
    upload.allowLedger('find', 'withdraw');
    upload.allowPrivate('read', 'drops/', 'copies/', 'deletions/');
    upload.allowPrivate('write', 'deletions/');
    this.allowWorkIn(upload, 'revocation-lists/');
    upload.wakes('lane');
    this.allowLogs(upload);
    return upload;
  }

  private addOffer(): void {
    const offer = this.addWorker('offer', {
      timeout: Duration.minutes(15),
      concurrency: 4,
      impact: 'Subscribers do not get new certificates and CRLs.',
    });
    const { exchangeBucket, privateBucket } = this.core;
    offer.allowLedger('find', 'withdraw');
    offer.allowPrivate('read', 'generations/');
    offer.allowPrivate('erase', 'generations/');
    offer.allowListing('ListBucket', privateBucket, 'directory/generations/');
    offer.allowListing('ListBucketVersions', privateBucket, 'directory/generations/');
    offer.allowExchange('write', EXCHANGE_PREFIX);
    offer.allowExchange('erase', EXCHANGE_PREFIX);
    offer.allowListing('ListBucketVersions', exchangeBucket, EXCHANGE_PREFIX);
  }

  private addWatch(central: Central | undefined, subscriptions: Subscription[]): void {
    const secrets = [central, ...subscriptions].flatMap((one) => one?.server.password ?? []);
    const watch = this.addVpcWorker('watch', secrets, {
      memory: Size.mebibytes(1024),
      timeout: Duration.minutes(3),
      concurrency: 2,
      impact: 'A CRL may run out, or a domain fall silent, and the CA pages may be out of date.',
    });
    watch.allowLedger();
    watch.allowExchange('write', PAGES_PREFIX);
    watch.allowExchange('take', PAGES_PREFIX);
    watch.allowListing('ListBucket', this.core.exchangeBucket, PAGES_PREFIX);
  }

  private addExport(jobs: ExportJob[]): void {
    const secrets = jobs.flatMap(({ server, to }) => [server.password, ...secretsOf(to)]);
    const worker = this.addVpcWorker('export', secrets, {
      ...WITH_HOOK,
      impact: "The domain's new certificates and CRLs are not going out.",
    });
    worker.allowLedger();
    this.allowWorkIn(worker, 'exports/');
    for (const access of ['read', 'write'] as const) worker.allowPrivate(access, 'deletions/export-');
    worker.allowListing('ListBucket', this.core.privateBucket, 'directory/deletions/export-');
    this.allowLogs(worker);
    this.addHooks(worker);
  }

  private addPull(subscriptions: Subscription[]): void {
    const secrets = subscriptions.flatMap(({ from }) => secretsOf(from));
    const worker = this.addVpcWorker('pull', secrets, {
      ...WITH_HOOK,
      impact: "Other domains' new certificates and CRLs are not fetched.",
    });
    worker.allowLedger();
    worker.wakes('lane');
    this.allowWorkIn(worker, 'copies/');
    this.allowLogs(worker);
    this.addHooks(worker);
  }
}
