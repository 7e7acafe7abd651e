import { App } from 'aws-cdk-lib';
import { parseConfig } from '../../lib/index.js';
import { exampleWith } from './example-config.js';
import { folderWith } from './files.js';

const ARN = 'arn:aws:acm:eu-central-1:111122223333:certificate/0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0';
const NETWORK = { subnets: ['subnet-0123abcd', 'subnet-4567abcd'], securityGroups: ['sg-0123abcd'] };

/** Each setting that ties a stage to something that is in the account already. */
export const IN_AN_ACCOUNT = {
  logRetentionDays: 365,
  kms: { keyArn: 'arn:aws:kms:eu-central-1:111122223333:key/0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0' },
  vpc: NETWORK,
  jira: { url: 'https://jira.example.org', project: 'POST' },
  mail: { alarms: ['alarms@example.org'] },
  sftp: { vpc: { id: 'vpc-0123abcd', ...NETWORK, addresses: ['eipalloc-0123abcd', 'eipalloc-4567abcd'] } },
  delivery: {
    endpoint: { domain: { name: 'post.example.org', certificateArn: ARN, truststore: 's3://trust/cas.pem' } },
  },
  billing: { portal: { domain: { name: 'bills.example.org', certificateArn: ARN } } },
};

const WEB_ACL =
  'arn:aws:wafv2:eu-central-1:111122223333:regional/webacl/own/0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0';

/** All that a landing zone may demand, in a stage whose data key was changed from the stack's own. */
export const IN_A_LANDING_ZONE = {
  landingZone: {
    permissionsBoundary: 'boundary',
    tags: { Kostenstelle: '4711' },
    rolePrefix: 'app-',
    rolePath: '/post/',
    qualifier: 'amt1',
    alarmTopicArn: 'arn:aws:sns:eu-central-1:111122223333:central',
  },
  kms: {
    keyArn: IN_AN_ACCOUNT.kms.keyArn,
    formerKeys: ['own', 'arn:aws:kms:eu-central-1:111122223333:key/older'],
  },
  proxy: { url: 'http://proxy.example.org:3128' },
  accessLogs: { buckets: true },
  backup: { everyHours: 4 },
  sftp: { accounts: { carrier: { s3: true } } },
  delivery: { endpoint: { webAclArn: WEB_ACL } },
  billing: { portal: { webAclArn: WEB_ACL } },
};

export const WITH_CONSOLE = {
  console: {
    login: { issuer: 'https://login.example.org', clientId: 'poststelle' },
    roles: { post: { role: 'operator' } },
    domain: { name: 'console.example.org', certificateArn: ARN },
    webAclArn: WEB_ACL,
  },
};

export const exampleStage = (name, settings = {}) =>
  parseConfig(exampleWith(settings), 'example').find(({ stage }) => stage === name);

/** For what does not depend on the functions' code, which takes most of a synth's time. */
export const appWithoutCode = () =>
  new App({ outdir: folderWith(), context: { 'aws:cdk:bundling-stacks': [] } });

export const propertiesOf = (template, type) =>
  Object.values(template.findResources(type)).map(({ Properties }) => Properties);
