import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deliveries } from '../../../functions/delivery/model.js';
import { deliveryOf } from '../../../functions/delivery/rules/settings.js';
import { PoststelleError } from '../../../functions/shared/errors.js';
import { need } from '../../../functions/shared/ledger/ledger.js';
import { showItem } from '../../../functions/shared/ledger/search.js';
import type { ExchangeClient } from '../../../functions/shared/operations/client.js';
import { excerpt } from '../../../functions/shared/text.js';
import { standInProof } from '../../../localstack/delivery/stand-ins/delivery-server.js';
import type { LocalEnvironment, LocalStack } from '../../../localstack/environment.js';
import { readLocalConfig } from '../../../localstack/local-config.js';
import { openClients, servicesOf } from '../../cli/clients.js';
import { describeItem } from '../../cli/commands/search.js';
import { waitForStep } from '../../demo/exchange-demo.js';
import type { Narrator } from '../../demo/narrator.js';
import { call, requestFor } from './client.js';
import { verify } from './verify.js';

const APP_ID = 'DOK1234';
const DECISION = { fileName: 'Bescheid.txt', content: Buffer.from('Die Gebühr beträgt 12 €.\n') };
export const MAX = {
  givenName: 'Max',
  familyName: 'Mustermann',
  born: '1975-01-15',
  mail: 'max@example.org',
  rsa: true,
};

/** Plays an application, the recipient and the delivery server in turn. */
export async function tour(
  { plan, env: { delivery: local } }: LocalStack,
  narrator: Narrator,
): Promise<void> {
  if (!local) return;
  const config = readLocalConfig(plan);
  const { ledger } = await servicesOf(config, 'delivery');
  const sign = deliveryOf(config).profiles[0]?.keyGroups[0];
  const request = requestFor(local.user, { ...MAX, id: APP_ID, sign }, [DECISION]);
  const {
    result,
    MZSDeliveryID: id,
    Text: text,
  } = await narrator.wait('the SOAP endpoint', call(local, request));
  if (!id) throw new PoststelleError(`the request was refused: ${text}`);
  narrator.print(
    '',
    `An application hands in a decision for Max Mustermann over SOAP, and is answered: ${result}, ${id}`,
  );

  const handOver = waitForStep('hand-over', async () => {
    const item = await need(ledger, deliveries, id);
    return item.state === 'handed-over' && item;
  });
  const { data } = await narrator.wait('the hand-over to the delivery server', handOver);
  narrator.print(
    '',
    'It is signed with a key in KMS, encrypted, and handed to the stand-in delivery server. Max runs "delivery verify":',
  );
  const keys = { key: local.recipientKey, signer: local.signerCertificate };
  narrator.show(() => verify(join(local.inboxDir, `${id}.eml`), keys));

  await call(
    { url: local.proofUrl, user: data.server, password: local.passwords.servers[data.server] ?? '' },
    standInProof(APP_ID, id),
  );
  const itemDetails = await showItem(await openClients(config), id);
  narrator.print('', 'The server sends its proof of delivery, which goes on to the application:', '');
  if (itemDetails)
    narrator.print(...describeItem(itemDetails, config.timeZone).map((line) => excerpt(line, 130)));
}

/** Makes a stalled delivery: the stand-in server is down while each attempt is triggered ahead of its time. */
export async function addCases(
  { ledger, queues }: ExchangeClient,
  { delivery: local }: LocalEnvironment,
): Promise<void> {
  if (!local) return;
  const outage = join(local.standInDir, 'delivery-server.down');
  writeFileSync(outage, '');
  const { MZSDeliveryID: id = '' } = await call(
    local,
    requestFor(local.user, { ...MAX, id: 'DOK1235' }, [DECISION]),
  );
  await waitForStep('last attempt', async () => {
    const { kind, due, data } = await need(ledger, deliveries, id);
    if (due && !due.leasedUntil) await queues.send([{ id, kind, deadline: due.at }]);
    return data.isStalled;
  });
  rmSync(outage);
}
