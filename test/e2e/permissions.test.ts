// Every test on the stack runs its functions under their roles. These show that the emulator really holds them to those.

import { readFileSync } from 'node:fs';
import { DynamoDBClient, GetItemCommand } from '@aws-sdk/client-dynamodb';
import {
  GetRolePolicyCommand,
  IAMClient,
  ListRolePoliciesCommand,
  PutRolePolicyCommand,
} from '@aws-sdk/client-iam';
import { KMSClient } from '@aws-sdk/client-kms';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { SESClient } from '@aws-sdk/client-ses';
import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { Template } from 'aws-cdk-lib/assertions';
import { describe, expect, test, vi } from 'vitest';
import { KmsKey } from '../../functions/delivery/adapters/signing-keys.js';
import { EXCHANGES } from '../../functions/exchanges.js';
import { Deployment } from '../../functions/shared/adapters/deployment.js';
import { S3Bucket } from '../../functions/shared/adapters/s3-bucket.js';
import { sesMail } from '../../functions/shared/adapters/ses-mail.js';
import { sftpAccounts } from '../../functions/shared/config/accounts.js';
import { secretId } from '../../functions/shared/config/names.js';
import { CoreStack, parseConfig, SftpStack } from '../../lib/index.js';
import { basic, request } from '../support/delivery.js';
import { newBucket } from '../support/emulator.js';
import { linesLoggedSince } from '../support/function-logs.js';
import { deployed, invoke } from '../support/functions.js';
import { isAllowed, loginAs, newRole } from '../support/roles.js';
import { config, env, plan, waitFor } from '../support/stack.js';
import { appWithoutCode } from '../support/stacks.js';

const iam = new IAMClient();
const credentialsWith = async (policy) => loginAs(await newRole([], policy));

async function rolePolicy(exchange, name) {
  const RoleName = (await deployed(exchange, name)).Role.split('/').at(-1);
  const [PolicyName] = (await iam.send(new ListRolePoliciesCommand({ RoleName }))).PolicyNames;
  const { PolicyDocument } = await iam.send(new GetRolePolicyCommand({ RoleName, PolicyName }));
  return { RoleName, PolicyName, PolicyDocument: decodeURIComponent(PolicyDocument) };
}

describe.skipIf(plan.emulator !== 'ministack')('roles are enforced', () => {
  test.each(['dynamodb:Query', 'dynamodb:PutItem'])(
    'a deployed function fails once %s is taken from its role',
    async (action) => {
      const policy = await rolePolicy('delivery', 'balance');
      const PolicyDocument = policy.PolicyDocument.replaceAll(action, 'dynamodb:DescribeLimits');
      await iam.send(new PutRolePolicyCommand({ ...policy, PolicyDocument }));
      const refused = await invoke('delivery', 'balance').finally(() =>
        iam.send(new PutRolePolicyCommand(policy)),
      );
      expect(refused.Payload.transformToString()).toMatch(/AccessDenied|not authorized/);
      expect((await invoke('delivery', 'balance')).FunctionError).toBeUndefined();
    },
  );

  test("a role reaches its own table and folders, and no other's", async () => {
    const login = await credentialsWith((await rolePolicy('billing', 'portal')).PolicyDocument);
    const [own, other] = await Promise.all(
      ['billing', 'letters'].map((one) => new Deployment(config).resources(one)),
    );
    const row = ({ table }) =>
      new DynamoDBClient(login).send(
        new GetItemCommand({ TableName: table, Key: { pk: { S: 'a' }, sk: { S: 'a' } } }),
      );
    const file = (Key) => new S3Client(login).send(new GetObjectCommand({ Bucket: own.privateBucket, Key }));
    await new S3Bucket(own.privateBucket).write('billing/bills/a', Buffer.of());
    const calls = [
      row(own),
      row(other),
      file('billing/bills/a'),
      file('billing/drops/a'),
      file('letters/packages/a'),
      new SQSClient(login).send(
        new SendMessageCommand({ QueueUrl: own.queues.issue.url, MessageBody: '{}' }),
      ),
      new SecretsManagerClient(login).send(
        new GetSecretValueCommand({ SecretId: secretId(config, 'letters-gateway') }),
      ),
    ];
    expect(await Promise.all(calls.map(isAllowed))).toEqual([true, false, true, false, false, false, false]);
  });

  test('only the role that delivers can sign, and only the one that notifies can mail, as our sender alone', async () => {
    const rightsOf = async (name) => {
      const login = await credentialsWith((await rolePolicy('delivery', name)).PolicyDocument);
      const mailFrom = (from) =>
        sesMail(
          from,
          undefined,
          new SESClient(login),
        )({ id: 'a', subject: 'a', text: '' }, ['a@example.org']);
      const calls = [
        new KmsKey(config, 'Amt', new KMSClient(login)).sign(Buffer.of()),
        mailFrom(config.mail.from),
        mailFrom('other@example.org'),
      ];
      return Promise.all(calls.map(isAllowed));
    };
    expect([await rightsOf('deliver'), await rightsOf('notify')]).toEqual([
      [true, false, false],
      [false, true, false],
    ]);
  });

  const production = parseConfig(readFileSync('poststelle.yaml', 'utf8'), 'example').find(
    (one) => one.production,
  );
  // As in the tests of the stacks (vitest.config.ts).
  vi.stubEnv('CDK_VALIDATION', 'false');
  const app = appWithoutCode();
  const { Resources } = Template.fromStack(new SftpStack(app, new CoreStack(app, production))).toJSON();
  const accounts = sftpAccounts(production, EXCHANGES);
  const everyFolder = [...new Set(accounts.flatMap(({ folders }) => folders.map(({ prefix }) => prefix)))];

  test.each(accounts)(
    "the SFTP account $name, under production's policy, reaches its own folders alone",
    async ({ name, folders }) => {
      const bucket = await newBucket();
      const Bucket = bucket.name;
      const user = Object.values(Resources).find(({ Properties }) => Properties.UserName === name);
      const [{ PolicyDocument }] = Resources[user.Properties.Role['Fn::GetAtt'][0]].Properties.Policies;
      const resolved = (_key, value) =>
        value['Fn::ImportValue'] ? `arn:aws:s3:::${Bucket}` : (value['Fn::Join']?.[1].join('') ?? value);
      const s3 = new S3Client(
        await credentialsWith(JSON.stringify(JSON.parse(JSON.stringify(PolicyDocument), resolved))),
      );
      const rightsIn = async (prefix) => {
        const file = { Bucket, Key: `${prefix}file` };
        await bucket.write(file.Key, Buffer.of());
        const calls = {
          list: new ListObjectsV2Command({ Bucket, Prefix: prefix }),
          get: new GetObjectCommand(file),
          put: new PutObjectCommand({ ...file, Body: 'x' }),
          delete: new DeleteObjectCommand(file),
        };
        const rights = [];
        for (const [right, command] of Object.entries(calls))
          if (await isAllowed(s3.send(command))) rights.push(right);
        return rights.join(' ');
      };
      const wanted = { drop: 'list get put delete', fetch: 'list get delete', read: 'list get' };
      const neighbours = folders.map(({ prefix }) => prefix.replace(/\/$/, '2/'));
      for (const prefix of ['', 'letters/', ...everyFolder, ...neighbours])
        expect(await rightsIn(prefix), prefix).toBe(
          wanted[folders.find((one) => one.prefix === prefix)?.access] ?? '',
        );
    },
  );
});

test('the logs that each test file is held to have those of a function behind the gateway', async () => {
  const [start, { url, user, password }] = [Date.now(), env.delivery];
  await fetch(url, {
    method: 'POST',
    body: request(),
    headers: { 'content-type': 'text/xml', authorization: basic(user, password) },
  });
  expect(
    await waitFor(
      'its line',
      async () =>
        (await linesLoggedSince(start)).find(
          (line) => line.includes('delivery-endpoint') && line.includes('MZS-'),
        ),
      20,
    ),
  ).toContain('INFO');
});
