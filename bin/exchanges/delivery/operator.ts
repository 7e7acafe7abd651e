import { KmsKey } from '../../../functions/delivery/adapters/signing-keys.js';
import { certificateRequest } from '../../../functions/delivery/formats/certificate-request.js';
import { callbacks, deliveries } from '../../../functions/delivery/model.js';
import { newPassword } from '../../../functions/delivery/rules/passwords.js';
import { deliveryOf, passwordSecret } from '../../../functions/delivery/rules/settings.js';
import { orderRetryOfAll, retryAllResult } from '../../../functions/delivery/steps/orders.js';
import { SecretStore } from '../../../functions/shared/adapters/secret-store.js';
import { oneNamed } from '../../../functions/shared/config/fields.js';
import { Dn, isDn } from '../../../functions/shared/dn.js';
import { runAction } from '../../../functions/shared/operations/actions.js';
import { resultOf } from '../../../functions/shared/orders/give.js';
import { openClient } from '../../cli/clients.js';
import { command } from '../../cli/command.js';
import { config, json, reason, stage } from '../../cli/options.js';
import { type JsonOption, print, report, UsageError } from '../../cli/output.js';
import { enterStage, type StageOptions } from '../../cli/stage.js';

export const commands = [
  command('password <name>', "make a sender profile's password, and print it this once", stage, config)
    .option('--server', "make a delivery server's instead, with which it sends proofs")
    .option('--rotate', 'let the one before it work as well')
    .action(password),
  command(
    'signing-request <key-group> <subject>',
    'print a certificate request for a key in KMS',
    stage,
    config,
  ).action(signingRequest),
  command('retry [id]', 'try again what is out of attempts: one, or all', reason, stage, config, json).action(
    retryStalled,
  ),
  command(
    'cancel <id>',
    'give up what is out of attempts, or ask a provider to stop a delivery',
    reason,
    stage,
    config,
  ).action(cancelStalled),
];

async function password(
  name: string,
  options: StageOptions & { server?: boolean; rotate?: boolean },
): Promise<void> {
  const config = await enterStage(options);
  const { servers, profiles } = deliveryOf(config);
  if (options.server) oneNamed(servers, name, 'delivery server');
  else oneNamed(profiles, name, 'sender profile');
  const secrets = new SecretStore(config);
  const secret = passwordSecret(options.server ? 'server' : 'sender', name);
  const kept = options.rotate ? ((await secrets.readIfThere(secret))?.split('\n').slice(0, 1) ?? []) : [];
  const made = newPassword();
  // Printed first: a command that is killed must not leave a password that nobody has seen in the place of one that works.
  print(made.password);
  await secrets.write(secret, [made.hash, ...kept].join('\n'));
}

async function signingRequest(keyGroup: string, subject: string, options: StageOptions): Promise<void> {
  if (!isDn(subject))
    throw new UsageError('the subject must be a DN such as "CN=Amtssignatur,O=Stadt Wien,C=AT"');
  const config = await enterStage(options);
  if (oneNamed(deliveryOf(config).keyGroups, keyGroup, 'key group').by !== 'kms')
    throw new UsageError(`the key of ${keyGroup} is not in KMS`);
  const key = new KmsKey(config, keyGroup);
  process.stdout.write(await certificateRequest(Dn.parse(subject), await key.publicKey(), key.sign));
}

async function retryStalled(
  id: string | undefined,
  options: StageOptions & JsonOption & { reason: string },
): Promise<void> {
  const client = await openClient(await enterStage(options), 'delivery');
  if (id) await runAction(client, { verb: 'retry', kinds: [deliveries, callbacks] }, id, options.reason);
  const ids = id
    ? [id]
    : await resultOf(client, await orderRetryOfAll(client, options.reason), retryAllResult);
  report(
    options,
    ids,
    ids.length > 0 ? ids.map((one) => `${one} is tried again.`) : ['Nothing is out of attempts.'],
  );
}

async function cancelStalled(id: string, options: StageOptions & { reason: string }): Promise<void> {
  const client = await openClient(await enterStage(options), 'delivery');
  await runAction(client, { verb: 'discard', kinds: [deliveries, callbacks] }, id, options.reason);
  const isAsked = (await client.ledger.get(id))?.due !== undefined;
  print(
    isAsked ? `The provider is asked to stop ${id}. "poststelle show" has its answer.` : `${id} is given up.`,
  );
}
