import { expect, test } from 'vitest';
import { overlay } from '../../functions/shared/config/overlay.js';
import { exampleStage, IN_A_LANDING_ZONE, propertiesOf, WITH_CONSOLE } from '../support/stacks.js';
import { inAll, synthesized } from '../support/synthesized.js';

const stage = synthesized(exampleStage('production', { ...IN_A_LANDING_ZONE, ...WITH_CONSOLE }));
const policies = inAll(stage, 'AWS::IAM::ManagedPolicy').filter((one) =>
  one.ManagedPolicyName.endsWith('-console'),
);
const allowed = [...propertiesOf(stage.console, 'AWS::IAM::Policy'), ...policies]
  .flatMap(({ PolicyDocument }) => PolicyDocument.Statement)
  .filter(({ Effect }) => Effect === 'Allow');
const resourcesOf = (pattern) =>
  allowed
    .filter(({ Action }) => [Action].flat().some((action) => pattern.test(action)))
    .flatMap(({ Resource }) => [Resource].flat().map((one) => JSON.stringify(one)));

test("cdk-nag's AWS Solutions rules pass", () => expect(stage.broken()).toEqual([]));

test('a stage without the section has no console, and no policy for one', () => {
  const plain = synthesized(exampleStage('production'));
  expect(plain.parts).not.toContain('console');
  expect(JSON.stringify(inAll(plain, 'AWS::IAM::ManagedPolicy'))).not.toContain('-console');
});

test("the function's role has each exchange's policy, by its name and path, and each is within IAM's limit", () => {
  const [{ ManagedPolicyArns }] = propertiesOf(stage.console, 'AWS::IAM::Role');
  expect(JSON.stringify(ManagedPolicyArns).match(/(?<=:policy)[^"]+/g)).toEqual(
    policies.map(({ Path, ManagedPolicyName }) => Path + ManagedPolicyName),
  );
  expect(policies).toHaveLength(4);
  // An ARN is taken to have 130 characters.
  const resolved = (_, value) => (/^(Fn::|Ref$)/.test(Object.keys(value)[0]) ? 'x'.repeat(130) : value);
  for (const { PolicyDocument } of policies)
    expect(JSON.stringify(PolicyDocument, resolved).length).toBeLessThan(6144);
});

test("it reads no secret but its own, signs with the key for evidence alone, and reaches no partner's folder", () => {
  expect(resourcesOf(/^secretsmanager:/).map((arn) => /production\/([^"]+)/.exec(arn)[1])).toEqual([
    'console-login',
    'console-login-??????',
  ]);
  expect([...new Set(resourcesOf(/^kms:Sign/))]).toEqual([expect.stringContaining('EvidenceKey')]);
  const isOnOtherKey = ({ Action, Resource }) =>
    /kms:/.test(Action) && !/EvidenceKey/.test(JSON.stringify(Resource));
  for (const { Action, Condition } of allowed.filter(isOnOtherKey))
    expect([/Sign/.test(Action), Object.keys(Condition.StringEquals)]).toEqual([false, ['kms:ViaService']]);
  expect(resourcesOf(/^s3:/).filter((arn) => !/Private|Downloads/.test(arn))).toEqual([]);
  expect(
    resourcesOf(/^s3:Put/)
      .flatMap((arn) => /"\/(\w+\/\w+)/.exec(arn)?.[1] ?? [])
      .sort(),
  ).toEqual([
    'billing/notices',
    'delivery/callbacks',
    'delivery/notices',
    'delivery/records',
    'letters/members',
    'letters/scans',
  ]);
  expect(resourcesOf(/^(s3:Delete|lambda:|ses:|dynamodb:Scan)/)).toEqual([]);
});

test.each([
  [
    { roles: { a: { role: 'clerk', exchanges: ['leters'] } } },
    /exchanges.*must be one of letters, directory/,
  ],
  [{ secondPerson: ['cancel'] }, /secondPerson.*must be one of .*cancel-package/],
  [{ login: { issuer: 'http://login.example.org' } }, /issuer.*must use https in production/],
])('the config refuses %j', (console, message) => {
  expect(() => exampleStage('production', overlay(WITH_CONSOLE, { console }))).toThrow(message);
});
