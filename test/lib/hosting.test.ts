import { Bucket } from 'aws-cdk-lib/aws-s3';
import { describe, expect, test } from 'vitest';
import { EXCHANGES } from '../../functions/exchanges.js';
import { exampleStage, IN_AN_ACCOUNT, propertiesOf } from '../support/stacks.js';
import { inAll, synthesized } from '../support/synthesized.js';

const NAMES = EXCHANGES.map(({ name }) => name);

const stages = {
  test: synthesized(exampleStage('test')),
  production: synthesized(exampleStage('production')),
  'production in a VPC': synthesized(exampleStage('production', IN_AN_ACCOUNT)),
};
const { production, 'production in a VPC': tied } = stages;

describe("cdk-nag's AWS Solutions rules", () => {
  test.each(Object.entries(stages))('pass for %s', (_, stage) => expect(stage.broken()).toEqual([]));

  test('still bite beside our exceptions', () => {
    const alone = { ...exampleStage('test'), letters: undefined, directory: undefined, delivery: undefined };
    expect(
      synthesized(alone, ({ core }) => new Bucket(core, 'Open'))
        .broken()
        .sort(),
    ).toEqual(['AwsSolutions-S1', 'AwsSolutions-S10']);
  });
});

// CloudFormation would make a new, empty one. Add to this list, and never change what is in it.
test('no resource that holds state has another logical ID', () => {
  const stateful =
    /^AWS::(S3::Bucket|DynamoDB::Table|KMS::Key|Transfer::Server|ApiGateway::RestApi|SNS::Topic)$/;
  const ids = production.parts.flatMap((part) =>
    Object.entries(production[part].toJSON().Resources)
      .filter(([, { Type }]) => stateful.test(Type))
      .map(([id]) => `${part} ${id}`),
  );
  expect(ids.sort()).toEqual([
    'billing ApiRest4DEC74FE',
    'billing LedgerB7379752',
    'core Alarms04B5A0BF',
    'core DataKey17AFBB84',
    'core EvidenceKey167D8F4D',
    'core Exchange6745BA1E',
    'core Private29085795',
    'delivery ApiRest4DEC74FE',
    'delivery KeySchluesselgruppenName529FA747',
    'delivery LedgerB7379752',
    'directory LedgerB7379752',
    'letters LedgerB7379752',
    'sftp Server',
  ]);
});

test.each(NAMES)('%s can be deployed alone', (exchange) => {
  const others = NAMES.filter((other) => other !== exchange).map((other) => [other, undefined]);
  const settings = {
    ...Object.fromEntries(others),
    stages: { production: { sftp: undefined }, local: undefined },
  };
  const alone = synthesized(exampleStage('production', settings));
  expect(alone.parts.sort()).toEqual(['core', exchange, 'sftp'].sort());
  expect(Object.keys(alone[exchange].toJSON().Resources)).toEqual(
    Object.keys(production[exchange].toJSON().Resources),
  );
});

describe('a key in KMS', () => {
  const keysOf = (stage) => [
    ...inAll(stage, 'AWS::S3::Bucket').map(
      (one) =>
        one.BucketEncryption.ServerSideEncryptionConfiguration[0].ServerSideEncryptionByDefault
          .KMSMasterKeyID,
    ),
    ...inAll(stage, 'AWS::DynamoDB::Table').map((one) => one.SSESpecification?.KMSMasterKeyId),
  ];

  test('encrypts the buckets and tables of production, rotates, and outlives its stack', () => {
    expect(keysOf(production).map((key) => /DataKey/.test(JSON.stringify(key)))).toEqual(Array(6).fill(true));
    production.core.hasResource('AWS::KMS::Key', {
      DeletionPolicy: 'RetainExceptOnCreate',
      Properties: { EnableKeyRotation: true },
    });
    expect(keysOf(stages.test)).toEqual(Array(6).fill(undefined));
  });

  test('may be one that exists, which each role may use through S3 and DynamoDB alone', () => {
    expect(keysOf(tied)).toEqual(Array(6).fill(IN_AN_ACCOUNT.kms.keyArn));
    expect(propertiesOf(tied.core, 'AWS::KMS::Key').map(({ KeyUsage }) => KeyUsage)).toEqual(['SIGN_VERIFY']);
    const roles = inAll(tied, 'AWS::IAM::Role');
    const policies = [...inAll(tied, 'AWS::IAM::Policy'), ...roles.flatMap(({ Policies = [] }) => Policies)];
    expect(policies).toHaveLength(roles.length);
    for (const { PolicyDocument, PolicyName } of policies)
      expect(PolicyDocument.Statement).toContainEqual({
        Effect: 'Allow',
        Action: [
          'kms:Decrypt',
          'kms:GenerateDataKey',
          ...(PolicyName === 'OwnFolders' ? ['kms:Encrypt'] : []),
        ],
        Resource: IN_AN_ACCOUNT.kms.keyArn,
        Condition: {
          StringEquals: {
            'kms:ViaService': ['s3.eu-central-1.amazonaws.com', 'dynamodb.eu-central-1.amazonaws.com'],
          },
        },
      });
  });
});

test("production's tables can be recovered, and neither they nor its stacks deleted by mistake", () => {
  expect(production.isProtected).toEqual(Array(6).fill(true));
  expect(inAll(production, 'AWS::DynamoDB::Table')).toEqual(
    Array(4).fill(
      expect.objectContaining({
        DeletionProtectionEnabled: true,
        PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
      }),
    ),
  );
});

test('a first deploy that fails leaves behind only the tables, which are protected and so would fail its rollback', () => {
  const resources = production.parts.flatMap((part) => Object.values(production[part].toJSON().Resources));
  const kept = resources.filter(({ DeletionPolicy = '' }) => DeletionPolicy.startsWith('Retain'));
  expect(kept.map(({ Type }) => Type)).toContain('AWS::Transfer::Server');
  const left = kept.filter(({ DeletionPolicy }) => DeletionPolicy !== 'RetainExceptOnCreate');
  expect(left.map(({ Properties }) => Properties.DeletionProtectionEnabled)).toEqual(Array(4).fill(true));
});

test.each(NAMES)("%s may mail with whatever configuration set is its sender's default", (exchange) => {
  const mailing = propertiesOf(production[exchange], 'AWS::IAM::Policy')
    .flatMap(({ PolicyDocument }) => PolicyDocument.Statement)
    .filter(({ Action }) => Action === 'ses:SendRawEmail');
  expect(mailing.map(({ Resource }) => JSON.stringify(Resource).match(/[a-z-]+\/\*/g))).toEqual([
    ['identity/*', 'configuration-set/*'],
  ]);
});

test("production's APIs log each request without a word of its caller, and take over no logging role", () => {
  const formatsOf = (stage) =>
    inAll(stage, 'AWS::ApiGateway::Stage').map((one) => one.AccessLogSetting?.Format);
  expect(formatsOf(stages.test)).toEqual([undefined, undefined]);
  expect(formatsOf(production)).toEqual(Array(2).fill(expect.stringContaining('$context.status')));
  expect(String(formatsOf(production))).not.toMatch(/identity|context\.path|authorizer/);
  expect(inAll(production, 'AWS::ApiGateway::Account')).toEqual([]);
});

test('partners get a policy for S3 where there is no SFTP server', () => {
  const partnersOf = (stage) =>
    propertiesOf(stage.core, 'AWS::IAM::ManagedPolicy').flatMap((one) =>
      one.ManagedPolicyName.split('-partner-').slice(1),
    );
  expect([partnersOf(stages.test), partnersOf(production)]).toEqual([
    ['bfj', 'carrier', 'printshop', 'bayern', 'hamburg', 'absender123', 'bauamt', 'bills-mu', 'bills-wa'],
    [],
  ]);
});

test('alarms may publish to their topic, though it has a policy', () => {
  const [{ PolicyDocument }] = propertiesOf(production.core, 'AWS::SNS::TopicPolicy');
  expect(PolicyDocument.Statement).toContainEqual(
    expect.objectContaining({ Effect: 'Allow', Principal: { Service: 'cloudwatch.amazonaws.com' } }),
  );
});

test('the limit on workers that deliver is a setting', () => {
  const settings = {
    letters: undefined,
    directory: undefined,
    billing: undefined,
    delivery: { workers: 37 },
  };
  const { delivery } = synthesized(
    exampleStage('test', { ...settings, stages: { production: { sftp: undefined }, local: undefined } }),
  );
  delivery.hasResourceProperties('AWS::Lambda::EventSourceMapping', {
    ScalingConfig: { MaximumConcurrency: 37 },
  });
});

test('each log is kept for as long as is set', () => {
  const periods = (stage) => new Set(inAll(stage, 'AWS::Logs::LogGroup').map((one) => one.RetentionInDays));
  expect([periods(production), periods(tied)]).toEqual([new Set([90]), new Set([365])]);
});

test('just the functions that talk to outside servers join the VPC', () => {
  const inVpc = (template) =>
    Object.entries(template.findResources('AWS::Lambda::Function'))
      .filter(([, { Properties }]) => Properties.VpcConfig)
      .map(([id]) => id.split('Function')[0])
      .sort()
      .join(' ');
  expect(NAMES.map((exchange) => inVpc(tied[exchange]))).toEqual([
    'doctor notify',
    'doctor export pull upload watch',
    'callback deliver doctor endpoint intake',
    '',
  ]);
});

test('the SFTP server takes fixed addresses, one for each subnet', () => {
  const { id, subnets, securityGroups, addresses } = IN_AN_ACCOUNT.sftp.vpc;
  tied.sftp.hasResourceProperties('AWS::Transfer::Server', {
    EndpointType: 'VPC',
    EndpointDetails: {
      VpcId: id,
      SubnetIds: subnets,
      SecurityGroupIds: securityGroups,
      AddressAllocationIds: addresses,
    },
  });
  const vpc = { ...IN_AN_ACCOUNT.sftp.vpc, addresses: addresses.slice(1) };
  expect(() => exampleStage('production', { sftp: { vpc } })).toThrow(
    'sftp.vpc.addresses: needs one address for each subnet',
  );
});

test('the endpoint and the portal take domains of their own', () => {
  expect(inAll(tied, 'AWS::ApiGateway::DomainName').map(({ DomainName }) => DomainName)).toEqual([
    'post.example.org',
    'bills.example.org',
  ]);
});

test("with 50 partners in an exchange, each policy is within AWS's limits", () => {
  const fifty = (settings) => Object.fromEntries(Array.from({ length: 50 }, (_, index) => settings(index)));
  const { sender, notify } = exampleStage('test').delivery.profiles[0];
  const crowded = synthesized(
    exampleStage('production', {
      directory: {
        central: { domains: fifty((index) => [`land${index}`, { subtrees: [`o=Land ${index},c=DE`] }]) },
      },
      delivery: { profiles: fifty((index) => [`application-${index}`, { sender, notify }]) },
      billing: { types: fifty((index) => [`t${index}`, { senderMail: ['a@example.org'] }]) },
    }),
  );
  // A reference resolves to about as many characters as it has in the template.
  const sizesOf = (type) =>
    inAll(crowded, type).map(({ PolicyDocument }) => JSON.stringify(PolicyDocument).length);
  expect(Math.max(...sizesOf('AWS::IAM::Policy'))).toBeLessThan(10_240);
  expect(Math.max(...sizesOf('AWS::IAM::ManagedPolicy'))).toBeLessThan(6144);
  // The CDK would move what does not fit a role's own policy into managed ones.
  expect(inAll(crowded, 'AWS::IAM::ManagedPolicy').filter(({ Roles }) => Roles)).toEqual([]);
  expect(Math.max(...sizesOf('AWS::SQS::QueuePolicy'))).toBeLessThan(8192);
  for (const { PolicyDocument } of inAll(crowded, 'AWS::SQS::QueuePolicy'))
    expect(PolicyDocument.Statement.length).toBeLessThanOrEqual(20);
});

describe('the seals', () => {
  const onSeals = (template, type) =>
    Object.entries(template.findResources(type)).flatMap(([id, { Properties }]) =>
      Properties.PolicyDocument.Statement.filter(({ Resource }) =>
        JSON.stringify(Resource).includes('/letters/seals/*'),
      ).map(({ Effect, Action }) => `${id.replace(/Role.*|[\dA-F]{8}$/, '')} ${Effect} ${Action}`),
    );

  test('are written by their own function alone, and denied to those who may write or erase all else', () => {
    expect([
      ...onSeals(production.letters, 'AWS::IAM::Policy'),
      ...onSeals(production.letters, 'AWS::IAM::ManagedPolicy'),
    ]).toEqual([
      'purge Deny s3:DeleteObjectVersion',
      'seal Allow s3:GetObject',
      'seal Allow s3:PutObject,s3:AbortMultipartUpload',
      'balance Allow s3:GetObject',
      'Policyoperator Deny s3:PutObject',
    ]);
  });

  test('are locked only if the config asks for it, and no other file with them', () => {
    const locks = ({ core }) =>
      propertiesOf(core, 'AWS::S3::Bucket').map((one) => [
        one.ObjectLockEnabled,
        one.ObjectLockConfiguration,
      ]);
    const lettersAlone = { directory: undefined, delivery: undefined, billing: undefined };
    const locked = synthesized({
      ...exampleStage('production', { evidence: { lock: { days: 3650 } } }),
      ...lettersAlone,
    });
    const none = [undefined, undefined];
    expect([locks(production), locks(locked)]).toEqual([
      [none, none],
      [none, [true, undefined]],
    ]);
    expect(onSeals(locked.letters, 'AWS::IAM::Policy')).toContain('seal Allow s3:PutObjectRetention');
  });
});
