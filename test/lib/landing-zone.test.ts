import { expect, test } from 'vitest';
import { exampleStage, IN_A_LANDING_ZONE, propertiesOf } from '../support/stacks.js';
import { inAll, synthesized } from '../support/synthesized.js';

const stage = synthesized(exampleStage('production', IN_A_LANDING_ZONE));
const { landingZone, kms, billing } = IN_A_LANDING_ZONE;
const roles = inAll(stage, 'AWS::IAM::Role');

test("cdk-nag's AWS Solutions rules pass", () => expect(stage.broken()).toEqual([]));

test('each role has the boundary, the path, and a name of its own with the prefix', () => {
  expect(roles.length).toBeGreaterThan(40);
  for (const { PermissionsBoundary, Path, RoleName } of roles)
    expect([JSON.stringify(PermissionsBoundary), Path, RoleName]).toEqual([
      expect.stringContaining(':policy/boundary'),
      '/post/',
      expect.stringMatching(/^app-[\w-]{10,60}$/),
    ]);
  expect(new Set(roles.map(({ RoleName }) => RoleName)).size).toBe(roles.length);
  for (const { ManagedPolicyName, Path } of inAll(stage, 'AWS::IAM::ManagedPolicy'))
    expect([ManagedPolicyName.slice(0, 4), Path]).toEqual(['app-', '/post/']);
});

test.each([
  'IAM::Role',
  'S3::Bucket',
  'DynamoDB::Table',
  'Lambda::Function',
  'SQS::Queue',
  'Transfer::Server',
])('each %s has the tags', (type) => {
  const tags = inAll(stage, `AWS::${type}`).map(({ Tags }) => JSON.stringify(Tags));
  expect(new Set(tags)).toEqual(new Set(['[{"Key":"Kostenstelle","Value":"4711"}]']));
});

test("each stack uses the account's own bootstrap", () => {
  const defaults = stage.parts.map((part) => stage[part].toJSON().Parameters.BootstrapVersion.Default);
  expect(defaults).toEqual(Array(6).fill('/cdk-bootstrap/amt1/version'));
});

test('all alarms go to the topic that exists, and none is made', () => {
  const targets = inAll(stage, 'AWS::CloudWatch::Alarm').flatMap(({ AlarmActions }) => AlarmActions);
  expect([new Set(targets), inAll(stage, 'AWS::SNS::Topic')]).toEqual([
    new Set([landingZone.alarmTopicArn]),
    [],
  ]);
});

test('each API has its firewall, each bucket its log, and a partner who asks a policy for S3', () => {
  expect(inAll(stage, 'AWS::WAFv2::WebACLAssociation').map(({ WebACLArn }) => WebACLArn)).toEqual(
    Array(2).fill(billing.portal.webAclArn),
  );
  expect(inAll(stage, 'AWS::S3::Bucket').map((one) => one.LoggingConfiguration?.LogFilePrefix)).toEqual([
    undefined,
    'poststelle-production-core/exchange/',
    'poststelle-production-core/private/',
  ]);
  expect(JSON.stringify(stage.core.toJSON()).match(/(?<=core-partner-)\w+/g)).toEqual(['carrier']);
});

test('after a change of the data key, the former keys stay, and each role may read but not write with them', () => {
  expect(Object.keys(stage.core.findResources('AWS::KMS::Key'))).toEqual([
    'DataKey17AFBB84',
    'EvidenceKey167D8F4D',
  ]);
  expect(inAll(stage, 'AWS::DynamoDB::Table').map((one) => one.SSESpecification.KMSMasterKeyId)).toEqual(
    Array(4).fill(kms.keyArn),
  );
  const policies = [...inAll(stage, 'AWS::IAM::Policy'), ...roles.flatMap(({ Policies = [] }) => Policies)];
  expect(policies).toHaveLength(roles.length);
  for (const { PolicyDocument } of policies) {
    const onFormer = PolicyDocument.Statement.filter((one) =>
      /DataKey17AFBB84.*key\/older/.test(JSON.stringify(one)),
    );
    expect(onFormer.map(({ Action }) => Action)).toEqual(['kms:Decrypt']);
  }
});

test('the backup plan has both buckets and each table', () => {
  const [{ BackupPlan }] = propertiesOf(stage.core, 'AWS::Backup::BackupPlan');
  expect(BackupPlan.BackupPlanRule).toMatchObject([
    { ScheduleExpression: 'cron(0 0/4 * * ? *)', Lifecycle: { DeleteAfterDays: 35 } },
  ]);
  const saved = inAll(stage, 'AWS::Backup::BackupSelection').flatMap((one) => one.BackupSelection.Resources);
  expect(saved.map((one) => one['Fn::GetAtt'][0].slice(0, -8))).toEqual([
    'Exchange',
    'Private',
    ...Array(4).fill('Ledger'),
  ]);
});

test("a proxy's address may hold no password", () => {
  expect(() => exampleStage('test', { proxy: { url: 'http://me:secret@proxy.example.org' } })).toThrow(
    'with no login',
  );
});
