import { Duration, Size } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { PRINT_FOLDERS } from '../../../functions/letters/config/folders.js';
import type { Procedure } from '../../../functions/letters/config/schema.js';
import { smokeProcedure } from '../../../functions/letters/config/smoke.js';
import { letters } from '../../../functions/letters/index.js';
import { printPrefix, proceduresOf } from '../../../functions/letters/rules/inboxes.js';
import { folderPrefix } from '../../../functions/shared/config/names.js';
import { FONT_FILES } from '../../../functions/shared/fonts.js';
import type { QueueWorker } from '../../constructs/queue-worker.js';
import { RENDERER_FILES } from '../../constructs/renderer-files.js';
import { ScheduledJob } from '../../constructs/scheduled-job.js';
import type { CoreStack } from '../../core-stack.js';
import { allowConsoleToWrite } from '../../exchange-policies.js';
import { ExchangeStack } from '../../exchange-stack.js';

// The size of the main workers: a decrypted package may take 4 GiB of disk, and jobs and PZU packages are built in
// memory.
const HEAVY = {
  timeout: Duration.minutes(15),
  memory: Size.mebibytes(3008),
  disk: Size.gibibytes(5),
  concurrency: 4,
};

export class LettersStack extends ExchangeStack {
  constructor(scope: Construct, core: CoreStack) {
    super(scope, core, letters, { ...FONT_FILES, ...RENDERER_FILES });
    allowConsoleToWrite(this, 'members/', 'scans/*/assigned');
    this.addAnswer();
    this.addProduce();
    this.addIntake();
    this.addOrderWorker();
    this.addCutOff();
    const keys = proceduresOf(this.config).flatMap(({ gatewayKey, partnerKey }) => [gatewayKey, partnerKey]);
    this.addKeyWatch(keys);
    this.addDoctor(this.config.jira ? [...keys, this.config.jira.credentials] : keys);
  }

  private procedures(): Procedure[] {
    return [...proceduresOf(this.config), smokeProcedure(this.config)];
  }

  private addIntake(): void {
    const procedures = this.procedures();
    const intake = this.addWorker('intake', {
      ...HEAVY,
      impact: "The BfJ's packages are not acknowledged, and no report or proof of service is taken in.",
    });
    intake.allowSecrets(
      procedures.flatMap(({ gatewayKey, partnerKey, requireSignature }) =>
        requireSignature ? [gatewayKey, partnerKey] : gatewayKey,
      ),
    );
    intake.allowLedger('rekey');
    intake.allowPrivate('read', 'drops/');
    intake.allowPrivate('write', 'packages/');
    intake.allowExchange(
      'write',
      ...procedures.map(({ outbox, names }) => folderPrefix('letters', outbox) + names.prefix),
    );
    this.allowReports(intake);
  }

  private addOrderWorker(): void {
    const worker = this.addOrders(
      'Letters that an operator has recalled may go out, and reprints are not made.',
    );
    worker.allowPrivate('write', 'members/');
    worker.wakes('job');
    this.allowReports(worker);
  }

  /** Grants a worker all that it needs to apply the print shop's reports. */
  private allowReports(worker: QueueWorker): void {
    worker.allowLedger('find', 'withdraw');
    worker.allowPrivate('read', 'members/', 'scans/');
    worker.allowPrivate('write', 'scans/');
    worker.allowListing('ListBucket', this.core.privateBucket, 'letters/scans/');
    worker.wakes('package', 'series');
    // A letter that is dispatched very late is due at once, because the deadline for its proof has passed.
    worker.wakes('letter');
    this.allowNotices(worker);
  }

  private addProduce(): void {
    const produce = this.addWorker('produce', {
      ...HEAVY,
      impact: 'Letters that were acknowledged are not going out, and their deadlines are running.',
    });
    produce.allowLedger('find', 'rekey');
    produce.allowListing('ListBucket', this.core.privateBucket, 'letters/packages/');
    produce.allowPrivate('read', 'packages/', 'members/', 'batches/');
    produce.allowPrivate('write', 'members/', 'batches/');
    const jobs = new Set(this.procedures().map((procedure) => printPrefix(procedure, 'jobs')));
    produce.allowExchange('write', ...jobs);
    produce.allowListing('ListBucketVersions', this.core.exchangeBucket, ...jobs);
    produce.wakes('job', 'answer', 'expiry');
    produce.alarmOnLog('WARN', {
      symptom: 'has found a package that is overdue',
      runbook: 'an-overdue-package',
    });
    this.allowNotices(produce);
  }

  private addAnswer(): void {
    const procedures = this.procedures();
    const answer = this.addWorker('answer', {
      ...HEAVY,
      disk: undefined,
      impact:
        'The BfJ gets no status messages, proofs of service or lost lists, and the print shop no recalls or posting lists.',
    });
    answer.allowLedger('find', 'withdraw');
    answer.allow(['dynamodb:Query'], [this.ledger.indexArn('lists')]);
    answer.allowSecrets(procedures.map((procedure) => procedure.partnerKey));
    answer.allowPrivate('read', 'scans/', 'members/', 'batches/');
    answer.allowPrivate('write', 'members/', 'batches/');
    const lists = [PRINT_FOLDERS.recalls, PRINT_FOLDERS.posting];
    const outboxes = [...procedures.map(({ outbox }) => outbox), ...lists].map((folder) =>
      folderPrefix('letters', folder),
    );
    answer.allowExchange('write', ...outboxes);
    answer.allowListing('ListBucketVersions', this.core.exchangeBucket, ...outboxes);
    answer.wakes('letter', 'expiry');
    this.allowNotices(answer);
  }

  private addCutOff(): void {
    const cutOff = new ScheduledJob(this, 'cut-off', {
      every: Duration.minutes(1),
      timeout: Duration.minutes(1),
      impact: "The day's proofs of service are not packed for the BfJ.",
    });
    cutOff.allowLedger();
    cutOff.wakes('series');
  }

  private addKeyWatch(keys: string[]): void {
    const keyWatch = new ScheduledJob(this, 'key-watch', {
      every: Duration.days(1),
      timeout: Duration.minutes(1),
      impact: 'Nobody is warned before a PGP key expires.',
    });
    keyWatch.allowLedger();
    keyWatch.allowSecrets(keys);
    keyWatch.alarmOnLog('WARN', {
      symptom: 'has found a PGP key that is unusable or about to expire',
      runbook: 'a-key-runs-out',
      impact: 'Once it has, packages cannot be exchanged with the BfJ.',
    });
    this.allowNotices(keyWatch);
  }
}
