import { ArnFormat, CfnOutput, Duration } from 'aws-cdk-lib';
import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { type IKey, Key, KeySpec, KeyUsage } from 'aws-cdk-lib/aws-kms';
import {
  BlockPublicAccess,
  Bucket,
  BucketEncryption,
  type CfnBucket,
  type IBucket,
} from 'aws-cdk-lib/aws-s3';
import { type ITopic, Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import type { Construct } from 'constructs';
import { EXCHANGES } from '../functions/exchanges.js';
import { sftpAccounts } from '../functions/shared/config/accounts.js';
import { OWN_KEY } from '../functions/shared/config/hosting.js';
import { evidenceKeyAlias, hasSftpServer, secretId, usesKms } from '../functions/shared/config/names.js';
import type { Config } from '../functions/shared/config/schema.js';
import { TOPIC_OUTPUT_NAME } from '../functions/shared/work/wiring.js';
import { Backups } from './constructs/backups.js';
import { acknowledgeNag } from './nag-exceptions.js';
import { partnerAccess } from './partner-access.js';
import { allow, allowService, StageStack } from './stage-stack.js';

export class CoreStack extends StageStack {
  /** The bucket in which partners drop and fetch files. */
  readonly exchangeBucket: Bucket;
  /** The bucket for our copies of received files, and for the files that we make. No partner can reach it. */
  readonly privateBucket: Bucket;
  /** The topic of all alarms: the stack's own, or the one that the config names. */
  readonly alarmTopic: ITopic;
  /** The KMS key of the buckets and the tables. If it is undefined, they are encrypted with AWS's own keys. */
  readonly dataKey: IKey | undefined;
  /** The KMS key that signs seals and evidence. */
  readonly evidenceKey: IKey;
  /** Undefined unless the config asks for backups. */
  readonly backups: Backups | undefined;
  private readonly formerKeyArns: string[];

  constructor(scope: Construct, config: Config) {
    super(scope, config, 'core', 'the buckets and the alarm topic that all exchanges share');
    const { keyArn, formerKeys } = config.kms;
    const ownKey = (usesKms(config) && !keyArn) || formerKeys.includes(OWN_KEY) ? this.ownKey() : undefined;
    if (usesKms(config)) this.dataKey = keyArn ? Key.fromKeyArn(this, 'GivenKey', keyArn) : ownKey;
    this.formerKeyArns = formerKeys.map((arn) => (arn === OWN_KEY && ownKey ? ownKey.keyArn : arn));

    const logs = this.accessLogBucket();
    this.exchangeBucket = this.bucket('Exchange', logs);
    this.privateBucket = this.bucket('Private', logs);
    // Events are turned on in the L1 resource, since `eventBridgeEnabled` would add a custom resource with a function and a role.
    const exchange = this.exchangeBucket.node.defaultChild as CfnBucket;
    exchange.notificationConfiguration = { eventBridgeConfiguration: { eventBridgeEnabled: true } };

    // The bucket gets no default retention, so only what is written with a lock has one.
    if (config.evidence.lock) (this.privateBucket.node.defaultChild as CfnBucket).objectLockEnabled = true;
    this.evidenceKey = new Key(this, 'EvidenceKey', {
      keySpec: KeySpec.RSA_3072,
      keyUsage: KeyUsage.SIGN_VERIFY,
      alias: evidenceKeyAlias(config),
      description: `Poststelle: signs the seals and the evidence of ${config.name}-${config.stage}`,
      removalPolicy: this.dataPolicy,
    });

    this.alarmTopic = this.topic();
    for (const address of config.mail.alarms) this.alarmTopic.addSubscription(new EmailSubscription(address));
    this.backups = config.backup && new Backups(this, config.backup);
    this.backups?.include(this, 'buckets', [this.exchangeBucket.bucketArn, this.privateBucket.bucketArn]);
    this.addPolicies();
    new CfnOutput(this, 'ExchangeBucket', { value: this.exchangeBucket.bucketName });
    new CfnOutput(this, TOPIC_OUTPUT_NAME, { value: this.alarmTopic.topicArn });
  }

  /** The stack's own topic. With `landingZone.alarmTopicArn` it has none. */
  get alarms(): Topic {
    if (this.alarmTopic instanceof Topic) return this.alarmTopic;
    throw new TypeError('the config names an alarm topic, so use alarmTopic');
  }

  /** The statements that let a role use the data key and read with the former ones, but only through S3 and DynamoDB. */
  dataKeyAccess(...moreActions: string[]): PolicyStatement[] {
    const services = ['s3', 'dynamodb'].map((service) => `${service}.${this.region}.amazonaws.com`);
    const via = { StringEquals: { 'kms:ViaService': services } };
    return [
      allow(
        ['kms:Decrypt', 'kms:GenerateDataKey', ...moreActions],
        this.dataKey ? [this.dataKey.keyArn] : [],
        via,
      ),
      allow(['kms:Decrypt'], this.formerKeyArns, via),
    ].filter(({ hasResource }) => hasResource);
  }

  private ownKey(): Key {
    return new Key(this, 'DataKey', {
      description: `Poststelle: the buckets and tables of ${this.config.name}-${this.config.stage}`,
      enableKeyRotation: true,
      removalPolicy: this.dataPolicy,
    });
  }

  private topic(): ITopic {
    const { alarmTopicArn } = this.config.landingZone;
    if (alarmTopicArn) return Topic.fromTopicArn(this, 'Alarms', alarmTopicArn);
    const topic = new Topic(this, 'Alarms', { enforceSSL: true });
    // `enforceSSL` replaces the topic's default policy, so CloudWatch must be allowed to publish explicitly.
    topic.addToResourcePolicy(allowService(this, 'cloudwatch', 'sns:Publish', topic.topicArn));
    return topic;
  }

  private addPolicies(): void {
    const { config } = this;
    const secrets = this.formatArn({
      service: 'secretsmanager',
      resource: 'secret',
      resourceName: secretId(config, '*'),
      arnFormat: ArnFormat.COLON_RESOURCE_NAME,
    });
    const onSecrets = ['GetSecretValue', 'CreateSecret', 'PutSecretValue'].map(
      (name) => `secretsmanager:${name}`,
    );
    this.addToPolicy('key-keeper', allow(onSecrets, [secrets]));
    // What the doctor reads of the account.
    this.addToPolicy(
      'operator',
      this.readOutputs(),
      allow(['sns:ListSubscriptionsByTopic'], [this.alarmTopic.topicArn]),
      allow(
        ['ses:GetIdentityVerificationAttributes', 'ses:GetSendQuota', 'lambda:GetAccountSettings'],
        ['*'],
      ),
    );
    for (const account of sftpAccounts(config, EXCHANGES))
      if (config.sftp.accounts[account.name]?.s3 ?? !hasSftpServer(config))
        this.addToPolicy(`partner-${account.name}`, ...partnerAccess(account, this));
  }

  private accessLogBucket(): IBucket | undefined {
    const { buckets } = this.config.accessLogs;
    if (typeof buckets === 'string') return Bucket.fromBucketName(this, 'AccessLogs', buckets);
    if (!buckets) return undefined;
    // S3 delivers its logs only to a bucket that is encrypted with S3's own keys.
    const bucket = new Bucket(this, 'AccessLogs', {
      encryption: BucketEncryption.S3_MANAGED,
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      enforceSSL: true,
      removalPolicy: this.dataPolicy,
      lifecycleRules: [{ expiration: Duration.days(this.config.logRetentionDays) }],
    });
    bucket.addToResourcePolicy(allowService(this, 'logging.s3', 's3:PutObject', bucket.arnForObjects('*')));
    acknowledgeNag(bucket, 'bucketAccessLog');
    return bucket;
  }

  private bucket(id: string, logs: IBucket | undefined): Bucket {
    const bucket = new Bucket(this, id, {
      versioned: true,
      encryption: this.dataKey ? BucketEncryption.KMS : BucketEncryption.S3_MANAGED,
      encryptionKey: this.dataKey,
      // Without a bucket key, each request to S3 would also be a request to KMS.
      bucketKeyEnabled: this.dataKey && true,
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      enforceSSL: true,
      removalPolicy: this.dataPolicy,
      lifecycleRules: [
        {
          noncurrentVersionExpiration: Duration.days(30),
          expiredObjectDeleteMarker: true,
          abortIncompleteMultipartUploadAfter: Duration.days(1),
        },
      ],
    });
    if (!logs) {
      acknowledgeNag(bucket, 'bucketAccessLog');
      return bucket;
    }
    // Set in the L1 resource, since the CDK would otherwise give the log bucket an ACL, which S3 no longer allows.
    const resource = bucket.node.defaultChild as CfnBucket;
    const logFilePrefix = `${this.stackName}/${id.toLowerCase()}/`;
    resource.loggingConfiguration = { destinationBucketName: logs.bucketName, logFilePrefix };
    return bucket;
  }
}
