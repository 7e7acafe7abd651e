import { Duration, Size } from 'aws-cdk-lib';
import { Key, KeySpec, KeyUsage } from 'aws-cdk-lib/aws-kms';
import type { Construct } from 'constructs';
import {
  certificateSecrets,
  clientSecrets,
  signingSecrets,
} from '../../../functions/delivery/config/services.js';
import { delivery } from '../../../functions/delivery/index.js';
import {
  deliveryOf,
  ENDPOINT_URL_VARIABLE,
  kmsAlias,
  LIBXSLT_FILES,
  outboxPrefix,
  PROOF_URL_VARIABLE,
  passwordSecret,
} from '../../../functions/delivery/rules/settings.js';
import { FONT_FILES } from '../../../functions/shared/fonts.js';
import { SMOKE_PARTNER } from '../../../functions/shared/smoke.js';
import { Job } from '../../constructs/job.js';
import type { QueueWorker } from '../../constructs/queue-worker.js';
import { RENDERER_FILES } from '../../constructs/renderer-files.js';
import { ScheduledJob } from '../../constructs/scheduled-job.js';
import type { CoreStack } from '../../core-stack.js';
import { allowConsoleToWrite } from '../../exchange-policies.js';
import { ExchangeStack } from '../../exchange-stack.js';
import { allow } from '../../stage-stack.js';
import { SoapApi } from './soap-api.js';

// 100 MB of documents are in memory several times over: parsed, in base64, and encrypted.
const HEAVY = { timeout: Duration.minutes(15), memory: Size.mebibytes(3008) };

// Wildcards, since an IAM policy is too small to name the secrets of many callers.
const PASSWORDS = [passwordSecret('sender', '*'), passwordSecret('server', '*')];

export class DeliveryStack extends ExchangeStack {
  constructor(scope: Construct, core: CoreStack) {
    super(scope, core, delivery, {
      ...LIBXSLT_FILES,
      ...FONT_FILES,
      ...RENDERER_FILES,
      'delivery.wsdl': 'poststelle/delivery.wsdl',
    });
    allowConsoleToWrite(this, 'callbacks/', 'notices/', 'records/');
    const keys = this.addSigningKeys();
    this.addCallback();
    const deliver = this.addDeliver();
    const doctor = this.addDoctor([...certificateSecrets(deliveryOf(this.config)), ...PASSWORDS]);
    for (const { keyArn } of keys) {
      deliver.allow(['kms:Sign'], [keyArn]);
      doctor.allow(['kms:GetPublicKey'], [keyArn]);
      // A certificate request is signed with the key that it is for.
      this.addToPolicy('key-keeper', allow(['kms:GetPublicKey', 'kms:Sign'], [keyArn]));
    }
    this.addIntake();
    const order = this.addOrders('Requests that an operator wants tried again stay where they are.');
    order.allow(['dynamodb:Query'], [this.ledger.indexArn('lists')]);
    order.wakes('delivery', 'callback');
    const [endpoint, settings] = [this.addEndpoint().function, deliveryOf(this.config).endpoint];
    const api = new SoapApi(this, 'Api', endpoint, settings);
    if (settings.url) endpoint.addEnvironment(ENDPOINT_URL_VARIABLE, api.url);
    this.resources.endpointUrl = api.url;
    deliver.function.addEnvironment(PROOF_URL_VARIABLE, api.proofUrl);
    this.resources.api = api.address;
    this.addKeyWatch();
  }

  private addSigningKeys(): Key[] {
    return deliveryOf(this.config)
      .keyGroups.filter(({ by }) => by === 'kms')
      .map(
        ({ name }) =>
          new Key(this, `Key-${name}`, {
            keySpec: KeySpec.RSA_3072,
            keyUsage: KeyUsage.SIGN_VERIFY,
            alias: kmsAlias(this.config, name),
            description: `Poststelle: the key group ${name}`,
            removalPolicy: this.dataPolicy,
          }),
      );
  }

  private addKeyWatch(): void {
    const keyWatch = new ScheduledJob(this, 'key-watch', {
      every: Duration.days(1),
      timeout: Duration.minutes(1),
      impact: 'Nobody is warned before a certificate expires.',
    });
    keyWatch.allowSecrets(certificateSecrets(deliveryOf(this.config)));
    keyWatch.alarmOnLog('WARN', {
      symptom: 'has found a certificate that is unusable or about to expire',
      runbook: 'a-key-runs-out',
      impact: 'Once it has, documents cannot be signed or handed over.',
    });
  }

  private allowAccepting(job: Job): void {
    const { szr, zustellkopf, servers } = deliveryOf(this.config);
    job.allowLedger('find');
    job.allowPrivate('write', 'requests/');
    job.allowSecrets(
      clientSecrets([szr, zustellkopf, ...servers.filter(({ protocol }) => protocol === 'dual')]),
    );
    job.attachToVpc();
    job.wakes('delivery');
  }

  private allowEnding(job: Job): void {
    job.allowLedger('withdraw');
    job.allowPrivate('write', 'callbacks/', 'records/', 'proofs/');
    job.wakes('callback', 'expiry');
    this.allowNotices(job);
  }

  private addEndpoint(): Job {
    const endpoint = new Job(this, 'endpoint', {
      timeout: Duration.seconds(28),
      memory: Size.mebibytes(1024),
      impact: 'Applications cannot hand in documents, and proofs of delivery are not taken.',
    });
    endpoint.allowSecrets(PASSWORDS);
    endpoint.alarmOnLog('WARN', {
      symptom: 'cannot reach the SZR, the Zustellkopf or a provider',
      runbook: 'a-register-is-down',
    });
    endpoint.alarmOnLog('ERROR', { symptom: 'is answering with faults', runbook: 'failing-work' });
    this.allowAccepting(endpoint);
    this.allowEnding(endpoint);
    return endpoint;
  }

  private addIntake(): void {
    const intake = this.addWorker('intake', {
      ...HEAVY,
      concurrency: 4,
      impact: 'Requests that came as files are not answered.',
    });
    intake.allowPrivate('read', 'drops/');
    intake.allowExchange('write', ...['*', SMOKE_PARTNER].map(outboxPrefix));
    intake.wakes('expiry');
    this.allowAccepting(intake);
  }

  private addDeliver(): QueueWorker {
    const settings = deliveryOf(this.config);
    const deliver = this.addWorker('deliver', {
      ...HEAVY,
      concurrency: settings.workers,
      impact: 'Documents that were accepted are not reaching the delivery servers.',
    });
    deliver.allowLedger();
    deliver.allowPrivate('read', 'requests/', 'proofs/');
    deliver.allowPrivate('write', 'requests/');
    deliver.allowSecrets([
      ...clientSecrets([settings.moaSs, settings.timeStamping, ...settings.servers]),
      ...signingSecrets(settings),
    ]);
    deliver.attachToVpc();
    deliver.alarmOnLog('WARN', {
      symptom: 'has a request that waits for an operator',
      runbook: 'out-of-attempts',
    });
    this.allowEnding(deliver);
    return deliver;
  }

  private addCallback(): void {
    const callback = this.addWorker('callback', {
      timeout: Duration.minutes(1),
      concurrency: 4,
      impact: 'Applications do not learn what became of their documents.',
    });
    callback.allowLedger();
    callback.allowPrivate('read', 'callbacks/');
    callback.allowSecrets(clientSecrets(deliveryOf(this.config).profiles.map(({ notify }) => notify.soap)));
    callback.attachToVpc();
    callback.alarmOnLog('WARN', {
      symptom: 'has a notification that waits for an operator',
      runbook: 'out-of-attempts',
    });
    this.allowNotices(callback);
  }
}
