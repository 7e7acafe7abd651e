import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DeleteSecretCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { DeleteIdentityCommand, SESClient, VerifyEmailIdentityCommand } from '@aws-sdk/client-ses';
import { expect, onTestFinished, test } from 'vitest';
import { SecretStore } from '../../functions/shared/adapters/secret-store.js';
import { secretId } from '../../functions/shared/config/names.js';
import { sshKeyPair } from '../../localstack/ssh-keys.js';
import { bucket, cli, config, env } from '../support/stack.js';

const secrets = new SecretStore(config);

async function spoil(name, value?) {
  const before = await secrets.read(name);
  onTestFinished(() => secrets.write(name, before));
  if (value) return secrets.write(name, value);
  await new SecretsManagerClient().send(
    new DeleteSecretCommand({ SecretId: secretId(config, name), ForceDeleteWithoutRecovery: true }),
  );
}

function takeDown(file) {
  writeFileSync(file, '');
  onTestFinished(() => rmSync(file));
}

test('a sound stage has no problem, and each key and server was tried', async () => {
  const { code, stdout } = await cli(['doctor']);
  expect(stdout).toContain('The stage local has no problem.');
  expect(code).toBe(0);
  for (const subject of [
    'the sender poststelle@example.org',
    'the PGP key neu-bfj',
    'the Jira project POST',
    'the LDAP server of central.publicServer',
    "Lambda's memory",
    'the certificate amt',
    'the password of the server zustelldienst',
    'the service profiles.absender123.notify.soap',
    'billing +the stack and its sweep',
  ])
    expect(stdout).toMatch(new RegExp(`^ok .*${subject}`, 'm'));
  // Other tests share the stack. Unless one has left a file of the subscribed group on offer, the subscriber is warned.
  const offered = await bucket.list('directory/exchange/');
  const folder = `the SFTP folder ${config.directory.subscriptions[0].from.account}@`;
  const hasMatch = offered.some(({ key }) => key.includes('bayern__-ee-ldap1-'));
  expect(stdout).toMatch(
    new RegExp(
      hasMatch ? `^ok .*${folder}` : `^warning .*${folder}.*no file in the exchange service matches`,
      'm',
    ),
  );
});

test('it names all that is wrong, each with its reason, and exits with 1', async () => {
  const [{ server, to }] = config.directory.exports;
  await spoil('neu-bfj');
  await spoil('delivery-sender-andere');
  await spoil(server.password, 'wrong');
  await spoil(to.key, sshKeyPair().privateKey);
  await spoil('amt', readFileSync(env.delivery.recipientCertificate, 'utf8'));
  takeDown(join(env.ticketDir, 'down'));
  takeDown(join(env.delivery.standInDir, 'szr.down'));
  const ses = new SESClient();
  await ses.send(new DeleteIdentityCommand({ Identity: config.mail.from }));
  onTestFinished(() => ses.send(new VerifyEmailIdentityCommand({ EmailAddress: config.mail.from })));

  const { code, json } = await cli(['doctor', '--json']);

  const said = (result) =>
    json()
      .filter((check) => check.result === result)
      .map(({ subject, detail }) => `${subject}: ${detail}`);
  expect([code, said('problem')]).toEqual([
    1,
    [
      /^the sender .*neither it nor its domain is verified/,
      /^the PGP key neu-bfj: the secret .* is missing/,
      /^the Jira project POST: Jira answered 503/,
      /^the LDAP server of exports.people.server: .*credentials/i,
      ...(env.sftp
        ? [/^the SFTP folder bayern@.*authentication/]
        : [/^the SFTP folder .*bayern.*authentication/]),
      /^the certificate amt: it is not that of the key in KMS/,
      /^the service szr: it answers with HTTP 503/,
    ].map((pattern) => expect.stringMatching(pattern)),
  ]);
  expect(said('warning')).toContainEqual(expect.stringContaining('"poststelle delivery password andere"'));
});
