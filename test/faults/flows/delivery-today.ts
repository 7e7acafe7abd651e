import { readFileSync } from 'node:fs';
import { envelope } from '../../../functions/delivery/formats/soap.js';
import { delivery as declaration } from '../../../functions/delivery/index.js';
import { standInNotification } from '../../../localstack/delivery/stand-ins/delivery-service.js';
import { binary, request } from '../../support/delivery.js';
import { personNamed } from '../../support/delivery-services.js';
import { keyFile, moaZs } from '../../support/moa-zs.js';

const proofTrust = readFileSync(keyFile('signer.pem'), 'utf8');

const settings = (at, { profiles: { absender123 } }) => ({
  servers: {
    dienst: { ...at('delivery-service'), protocol: 'zusemsg-2', proofTrust },
    anbieter: { ...at('dual-provider'), protocol: 'dual', proofTrust },
  },
  profiles: {
    absender123: { ...absender123, seal: { enabled: false }, server: 'dienst' },
    papier: { ...absender123, seal: { enabled: false }, server: 'anbieter', paper: 'RSb' },
  },
});

export const deliveryToday = {
  // Each answer of a service has its own time and signature, and so a hand-over that is repeated leaves a proof more.
  isSeenAlone: true,
  personal: /Mustermann|Abwesend|1975-01-15/,
  expected: {
    seen: {
      atServices: 2,
      printed: 1,
      printedUnder: 1,
      notifications: 4,
      outcomes: ['received', 'unclaimed'],
    },
  },

  open: (newWorld) =>
    moaZs(settings, (_name, config, complete) => newWorld({ declaration, config, complete })),

  /** One request goes by ZUSEMSG 2, whose proof is pushed. Another goes on paper, whose receipt is asked for. */
  async play(gateway) {
    const post = (...args) =>
      gateway.insist(
        () => gateway.post(...args),
        ({ status, code }) => status === 200 && !code,
      );
    const ids = [];
    for (const [user, name] of [
      ['absender123', 'Mustermann'],
      ['papier', 'Abwesend'],
    ]) {
      const body = request({
        appId: 'A',
        profile: user,
        keyGroup: '',
        encrypt: false,
        receiver: personNamed(name),
        content: binary(),
      });
      ids.push((await post(body, { user })).id);
    }
    await gateway.settle();
    const proof = await standInNotification(ids[0], true, { serviceKey: keyFile('signer.key') });
    await post(envelope(proof).body, { path: 'proofs', user: 'dienst' });
    await gateway.pass(60 * 60_000);
    const isOrderToPrint = (text) => text.includes('<DualDeliveryRequest');
    const orders = gateway.sent('dual-provider').filter(isOrderToPrint);
    // Nothing can stop a worker that outlives its lease just before its call. The provider knows the repeat by its ID.
    const late = gateway.calls.filter(
      ({ name, input, isAfterSleep }) =>
        name === 'post' && isAfterSleep && isOrderToPrint(String(input[1].body)),
    );
    return {
      atServices: gateway.inbox().length,
      printed: orders.length - late.length,
      printedUnder: new Set(orders.map((one) => /AppDeliveryID>([^<]+)/.exec(one)[1])).size,
      notifications: new Set(gateway.sent('application')).size,
      outcomes: await Promise.all(ids.map(async (id) => (await gateway.item(id)).data.service?.outcome)),
    };
  },
};
