import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { describe, expect, test } from 'vitest';
import { addStage, parseConfig } from '../../lib/index.js';
import { configWith, EXPORT } from '../support/directory.js';
import { folderWith } from '../support/files.js';
import { appWithoutCode, exampleStage, propertiesOf } from '../support/stacks.js';

const KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGV4YW1wbGU= bfj';
const app = appWithoutCode();
const example = readFileSync('poststelle.yaml', 'utf8').replace('publicKeys: []', `publicKeys: [${KEY}]`);
const [testStage, production] = parseConfig(example, 'example').map((config) => addStage(app, config));
const [core, letters, sftp, directory, delivery, billing] = Object.values(production).map((stack) =>
  Template.fromStack(stack),
);

const all = (template, type) => Object.values(template.findResources(type));

describe('core', () => {
  test('both buckets are versioned, encrypted and private', () => {
    core.resourceCountIs('AWS::S3::Bucket', 2);
    core.allResourcesProperties('AWS::S3::Bucket', {
      VersioningConfiguration: { Status: 'Enabled' },
      BucketEncryption: {
        ServerSideEncryptionConfiguration: [{ ServerSideEncryptionByDefault: { SSEAlgorithm: 'aws:kms' } }],
      },
      PublicAccessBlockConfiguration: {
        BlockPublicAcls: true,
        BlockPublicPolicy: true,
        IgnorePublicAcls: true,
        RestrictPublicBuckets: true,
      },
    });
  });

  test('production keeps its data; a test stage does not, and has no SFTP server', () => {
    const policies = (stage) =>
      [
        ...all(Template.fromStack(stage.core), 'AWS::S3::Bucket'),
        ...all(Template.fromStack(stage.letters), 'AWS::DynamoDB::Table'),
      ].map(({ DeletionPolicy }) => DeletionPolicy);
    expect([policies(production), policies(testStage), testStage.sftp]).toEqual([
      ['RetainExceptOnCreate', 'RetainExceptOnCreate', 'Retain'],
      Array(3).fill('Delete'),
      undefined,
    ]);
  });
});

describe('letters', () => {
  const functions = propertiesOf(letters, 'AWS::Lambda::Function');
  const statementsOf = (name) =>
    Object.entries(letters.findResources('AWS::IAM::Policy'))
      .filter(([id]) => id.startsWith(name))
      .flatMap(([, policy]) => policy.Properties.PolicyDocument.Statement);
  const actionsOf = (name) =>
    [...new Set(statementsOf(name).flatMap(({ Action }) => Action))]
      .filter((action) => !/^(logs|sqs|kms):/.test(action))
      .sort();

  test('each function runs on Node 24 with a role of its own, and no managed policy', () => {
    expect(new Set(functions.map(({ Role }) => JSON.stringify(Role))).size).toBe(functions.length);
    letters.allResourcesProperties('AWS::Lambda::Function', { Runtime: 'nodejs24.x' });
    expect(
      propertiesOf(letters, 'AWS::IAM::Role').filter(({ ManagedPolicyArns }) => ManagedPolicyArns),
    ).toEqual([]);
  });

  test("each function has its own stage's settings beside its code, and not in its environment", () => {
    const outdir = folderWith();
    const withCode = new App({ outdir, context: { 'aws:cdk:bundling-stacks': ['*-letters'] } });
    const stages = parseConfig(example, 'example').map((config) => [
      config.stage,
      addStage(withCode, config),
    ]);
    for (const [stage, stacks] of stages) {
      for (const { Code, Environment } of propertiesOf(
        Template.fromStack(stacks.letters),
        'AWS::Lambda::Function',
      )) {
        expect(
          JSON.parse(readFileSync(join(outdir, `asset.${Code.S3Key.replace('.zip', '')}`, 'config.json')))
            .stage,
        ).toBe(stage);
        expect(JSON.stringify(Environment)).not.toContain('EHUG');
      }
    }
  });

  test('no right is given by wildcard', () => {
    for (const { Action, Resource } of statementsOf('')) {
      expect(String(Action)).not.toContain('*');
      expect([Resource].flat()).not.toContain('*');
    }
  });

  test('the sweep reads no file, the sender of mail cannot reach a PGP key, and only the purge deletes files for good', () => {
    // It writes to the ledger only to label items, and to set aside one that no queue takes.
    expect(actionsOf('sweep')).toEqual([
      'dynamodb:BatchGetItem',
      'dynamodb:GetItem',
      'dynamodb:PutItem',
      'dynamodb:Query',
      'dynamodb:UpdateItem',
      's3:ListBucket',
    ]);
    expect(actionsOf('notify')).toEqual([
      'dynamodb:BatchGetItem',
      'dynamodb:GetItem',
      'dynamodb:PutItem',
      's3:GetObject',
      'ses:SendRawEmail',
    ]);
    for (const name of ['intake', 'produce', 'answer'])
      expect(actionsOf(name).filter((action) => action.startsWith('s3:Delete'))).toEqual([]);
    expect(actionsOf('purge')).toContain('s3:DeleteObjectVersion');
  });

  test('each queue has dead letters with an alarm, and hides a message for six time-outs', () => {
    const resources = letters.toJSON().Resources;
    const target = (reference) => reference.Ref ?? reference['Fn::GetAtt'][0];
    const alarms = JSON.stringify(propertiesOf(letters, 'AWS::CloudWatch::Alarm'));
    const mappings = propertiesOf(letters, 'AWS::Lambda::EventSourceMapping');
    expect(mappings).not.toHaveLength(0);
    for (const { EventSourceArn, FunctionName } of mappings) {
      const queue = resources[target(EventSourceArn)].Properties;
      expect(queue.VisibilityTimeout).toBe(6 * resources[target(FunctionName)].Properties.Timeout);
      expect(alarms).toContain(target(queue.RedrivePolicy.deadLetterTargetArn));
    }
  });
});

describe.each(Object.entries({ letters, directory, delivery, billing }))(
  'the alarms of %s',
  (exchange, template) => {
    const alarms = template.findResources('AWS::CloudWatch::Alarm');
    const sections = [...readFileSync('docs/runbook.md', 'utf8').matchAll(/^## (.+)/gm)].map(([, title]) =>
      title.toLowerCase().replaceAll(' ', '-'),
    );

    test('each says what it means, links to a section of the runbook, and goes to the topic', () => {
      const linked = Object.values(alarms).map(({ Properties: { AlarmDescription, AlarmActions } }) => {
        expect(AlarmActions).toHaveLength(1);
        return AlarmDescription.match(
          `^${exchange}-\\S+ .+\\. .{20,}\\. What to do: docs/runbook.md#(.+)$`,
        )?.[1];
      });
      expect(sections).toEqual(expect.arrayContaining(linked));
      expect(linked).toEqual(
        expect.arrayContaining([
          'dead-letters',
          'old-work',
          'a-clock-has-stopped',
          'a-silent-partner',
          'the-balance-is-off',
        ]),
      );
    });

    test('the dashboard shows them all', () => {
      const body = JSON.stringify(propertiesOf(template, 'AWS::CloudWatch::Dashboard'));
      expect(Object.keys(alarms).filter((id) => !body.includes(id))).toEqual([]);
    });
  },
);

describe('directory', () => {
  const statementsOf = (template, name) =>
    Object.entries(template.findResources('AWS::IAM::Policy'))
      .filter(([id]) => id.startsWith(name))
      .flatMap(([, policy]) => policy.Properties.PolicyDocument.Statement);
  const stackWith = (settings) =>
    Template.fromStack(addStage(appWithoutCode(), configWith(settings)).directory);

  test('no function can delete a log', () => {
    const deleting = statementsOf(directory, '').filter(({ Action }) => String(Action).includes('s3:Delete'));
    const covers = (folder) => (statement) =>
      JSON.stringify(statement.Resource).includes(`/directory/${folder}*`);
    expect(deleting.filter(covers('logs/')).map(({ Effect }) => Effect)).toEqual(['Deny']);
    expect(statementsOf(directory, 'purge')).toEqual(
      expect.arrayContaining([...deleting.filter(covers('logs/')), ...deleting.filter(covers(''))]),
    );
  });

  test('each function reads only the secrets of its own servers', () => {
    const secretsOf = (name) =>
      JSON.stringify(statementsOf(directory, name))
        .match(/(?<=production\/)[\w-]+(?=-\?)/g)
        ?.sort();
    expect(['intake', 'watch', 'export', 'pull'].map(secretsOf)).toEqual([
      undefined,
      ['ldap-central', 'ldap-hamburg'],
      ['ldap-bayern', 'ssh-bayern'],
      ['ssh-hamburg'],
    ]);
  });

  test('a domain alone has no inbox, and its outward functions join a VPC that exists', () => {
    const template = stackWith({
      exports: { job: EXPORT },
      vpc: { subnets: ['subnet-1'], securityGroups: ['sg-0123abcd'] },
    });
    const functions = Object.entries(template.findResources('AWS::Lambda::Function'));
    const inVpc = functions.filter(([, { Properties }]) => Properties.VpcConfig?.SubnetIds[0] === 'subnet-1');
    expect(inVpc.map(([id]) => id.split('Function')[0]).sort()).toEqual([
      'doctor',
      'export',
      'pull',
      'upload',
      'watch',
    ]);
    expect(JSON.stringify(template.toJSON())).not.toMatch(/AWS::EC2::|collectFunction/);
  });
});

describe('delivery', () => {
  test("the endpoint is throttled, and only the function that delivers can sign with a key group's key", () => {
    delivery.hasResourceProperties('AWS::ApiGateway::Stage', {
      MethodSettings: [{ ThrottlingRateLimit: 20, ThrottlingBurstLimit: 40 }],
    });
    const signing = Object.entries(delivery.findResources('AWS::IAM::Policy')).flatMap(
      ([id, { Properties }]) =>
        Properties.PolicyDocument.Statement.filter(({ Action }) => Action.includes('kms:Sign')).map(
          ({ Resource }) =>
            `${id.split('Role')[0]} ${JSON.stringify(Resource).match(/EvidenceKey|KeySchluesselgruppe/g)}`,
        ),
    );
    expect(signing).toEqual(['seal EvidenceKey', 'deliver KeySchluesselgruppe']);
    delivery.hasResource('AWS::KMS::Key', { DeletionPolicy: 'RetainExceptOnCreate' });
  });

  test('the gateway itself challenges a client that sends no login', () => {
    const posts = propertiesOf(delivery, 'AWS::ApiGateway::Method').filter(
      ({ HttpMethod }) => HttpMethod === 'POST',
    );
    // A validator would miss the header in lower case.
    delivery.resourceCountIs('AWS::ApiGateway::RequestValidator', 0);
    expect(posts.map(({ AuthorizationType }) => AuthorizationType['Fn::If'].slice(1))).toEqual(
      Array(2).fill(['NONE', 'CUSTOM']),
    );
    delivery.hasResourceProperties('AWS::ApiGateway::Authorizer', {
      Type: 'TOKEN',
      IdentitySource: 'method.request.header.Authorization',
    });
    delivery.hasResourceProperties('AWS::ApiGateway::GatewayResponse', {
      ResponseType: 'UNAUTHORIZED',
      StatusCode: '401',
      ResponseParameters: { 'gatewayresponse.header.WWW-Authenticate': `'Basic realm="Poststelle"'` },
    });
  });

  test("with mutual TLS, the gateway's own address is off, and proofs are sent to the domain", () => {
    const domain =
      '{ name: post.example.org, certificateArn: "arn:aws:acm:eu-central-1:111122223333:certificate/a", truststore: "s3://trust/cas.pem" }';
    const [config] = parseConfig(
      example.replace('\ndelivery:\n', `$&  endpoint: { domain: ${domain} }\n`),
      'f',
    );
    const stack = addStage(appWithoutCode(), {
      ...config,
      letters: undefined,
      directory: undefined,
    }).delivery;
    const template = Template.fromStack(stack);
    template.hasResourceProperties('AWS::ApiGateway::DomainName', {
      MutualTlsAuthentication: { TruststoreUri: 's3://trust/cas.pem' },
    });
    template.hasResourceProperties('AWS::ApiGateway::RestApi', { DisableExecuteApiEndpoint: true });
    expect(JSON.stringify(template.toJSON())).toContain('"https://post.example.org/proofs"');
  });
});

describe('billing', () => {
  test('the gateway challenges for a login at the pick-up, and nowhere else', () => {
    const guarded = propertiesOf(billing, 'AWS::ApiGateway::Method').filter((one) => one.AuthorizerId);
    const resources = billing.toJSON().Resources;
    expect(guarded.map(({ ResourceId }) => resources[ResourceId.Ref].Properties.PathPart)).toEqual(['gpget']);
    billing.hasResourceProperties('AWS::ApiGateway::GatewayResponse', { StatusCode: '401' });
  });

  test("the portal reads bills and writes notices, and reaches neither suppliers' files nor anything else in a bucket", () => {
    const [, policy] = Object.entries(billing.findResources('AWS::IAM::Policy')).find(([id]) =>
      id.startsWith('portal'),
    );
    const onFiles = policy.Properties.PolicyDocument.Statement.filter(({ Action }) => /s3:/.test(Action));
    expect(onFiles.map(({ Action, Resource }) => [Action, Resource['Fn::Join'][1].at(-1)])).toEqual([
      ['s3:GetObject', '/billing/bills/*'],
      [['s3:PutObject', 's3:AbortMultipartUpload'], '/billing/notices/*'],
    ]);
  });

  test("a bounce is queued as the mail's tags, with no address", () => {
    const [rule] = propertiesOf(billing, 'AWS::Events::Rule').filter(({ EventPattern }) =>
      EventPattern?.source.includes('aws.ses'),
    );
    expect(rule.Targets.map(({ InputPath }) => InputPath)).toEqual(['$.detail.mail.tags']);
  });
});

describe('SFTP', () => {
  const PROCEDURES = ['EHUG', 'JBS', 'ORB', 'VKR'];
  const accountOf = (name) => {
    const user = propertiesOf(sftp, 'AWS::Transfer::User').find(({ UserName }) => UserName === name);
    const statements =
      sftp.toJSON().Resources[user.Role['Fn::GetAtt'][0]].Properties.Policies[0].PolicyDocument.Statement;
    const foldersFor = (action) =>
      statements
        .filter(({ Action }) => Action.includes(action))
        .flatMap((one) => JSON.stringify(one).match(/(letters|directory)\/[\w/]+\*[\w.*]*/g));
    return { user, foldersFor };
  };

  test('the BfJ writes to its inboxes, and lists and reads those and its outboxes', () => {
    const { user, foldersFor } = accountOf('bfj');
    const own = PROCEDURES.flatMap((name) => [`in/${name}`, `out/${name}`]);
    expect([user.SshPublicKeys, user.HomeDirectoryMappings.map(({ Entry }) => Entry)]).toEqual([
      [KEY],
      own.map((path) => `/${path}`),
    ]);
    expect(foldersFor('s3:PutObject')).toEqual(
      PROCEDURES.flatMap((name) => [
        `letters/in/${name}/*`,
        ...['ACK', 'ack'].map((ending) => `letters/out/${name}/PZU_${name}_*.${ending}*`),
      ]),
    );
    for (const action of ['s3:GetObject', 's3:ListBucket'])
      expect(foldersFor(action)).toEqual(own.map((path) => `letters/${path}/*`));
  });

  test.each(['s3:PutObject', 's3:GetObject', 's3:DeleteObject', 's3:ListBucket'])(
    'the carrier has %s in its own folders only',
    (action) => {
      expect(accountOf('carrier').foldersFor(action)).toEqual(
        PROCEDURES.map((name) => `letters/carrier/${name}/*`),
      );
    },
  );

  test("each account has what Transfer Family's documented policies have", () => {
    for (const { Policies } of propertiesOf(sftp, 'AWS::IAM::Role'))
      expect(Policies[0].PolicyDocument.Statement.flatMap(({ Action }) => Action)).toEqual(
        expect.arrayContaining(['s3:GetObjectVersion', 's3:GetBucketLocation', 'kms:Encrypt']),
      );
  });

  test('the print shop can neither change nor remove a job', () => {
    const { foldersFor } = accountOf('printshop');
    expect([...foldersFor('s3:PutObject'), ...foldersFor('s3:DeleteObject')]).toEqual(
      Array(2).fill('letters/print/status/*'),
    );
  });

  test('a domain writes to its own inbox alone, and reads the exchange service', () => {
    const { foldersFor } = accountOf('bayern');
    expect(['s3:PutObject', 's3:DeleteObject', 's3:GetObject'].map(foldersFor)).toEqual([
      ['directory/in/bayern/*'],
      ['directory/in/bayern/*'],
      ['directory/in/bayern/*', 'directory/exchange/*'],
    ]);
  });

  test('a folder can be entered while it is empty', () => {
    sftp.hasResourceProperties('AWS::Transfer::Server', {
      S3StorageOptions: { DirectoryListingOptimization: 'ENABLED' },
    });
    expect(new Set(accountOf('bfj').user.HomeDirectoryMappings.map(({ Type }) => Type))).toEqual(
      new Set(['DIRECTORY']),
    );
  });

  test('"put -p" works', () => {
    sftp.hasResourceProperties('AWS::Transfer::Server', {
      ProtocolDetails: { SetStatOption: 'ENABLE_NO_OP' },
    });
  });
});

test("the intake may read the BfJ's key only where it checks signatures", () => {
  const mayRead = (settings) => {
    const { letters } = addStage(appWithoutCode(), exampleStage('test', settings));
    const policies = Object.entries(Template.fromStack(letters).findResources('AWS::IAM::Policy'));
    return JSON.stringify(policies.filter(([id]) => /^intake/i.test(id))).includes('letters-bfj');
  };
  const required = { letters: { procedures: { EHUG: { requireSignature: true } } } };
  expect([mayRead({}), mayRead(required)]).toEqual([false, true]);
});
