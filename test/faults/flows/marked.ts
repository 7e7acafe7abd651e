// Each exchange's work, with a marker in each field that may name a person, and in each reason of an operator.

import { accounts } from '../../../functions/billing/model.js';
import { addAccount } from '../../../functions/billing/steps/accounts.js';
import { SCAN_LAYOUT } from '../../../functions/letters/config/scan-layout.js';
import { requestBatch } from '../../../functions/shared/batches/series.js';
import { giveOrder } from '../../../functions/shared/orders/give.js';
import { DAY } from '../../../functions/shared/time.js';
import { beginPause, endPause } from '../../../functions/shared/work/pauses.js';
import { update } from '../../../functions/shared/work/services.js';
import { row, table } from '../../support/bills.js';
import { MARKER as M } from '../../support/blind-search.js';
import { binary, byMail, request } from '../../support/delivery.js';
import { inEnvelope } from '../../support/delivery-services.js';
import { bfjPackage, letter } from '../../support/packages.js';
import { infoZip } from '../../support/programs.js';
import { carrierFiles, numberOf, scanOf } from '../../support/scans.js';
import { billing } from './billing.js';
import { delivery } from './delivery.js';
import { openLetters } from './letters-world.js';

export const markedLetter = (changes = {}) =>
  letter({
    docAz: `${M} ${Math.random().toString().slice(2, 9)}`,
    empfName: `${M}mann`,
    empfVorname: `${M}a`,
    empfVertreterregelung: `vertreten durch ${M}`,
    empfStr: `${M}weg 1`,
    empfOrt: `${M}dorf`,
    ...changes,
  });

const NAMES_IN_SCAN = SCAN_LAYOUT.filter(([, width]) => width > 20 && width !== 50).map(([field]) => [
  field,
  M,
]);
export const markedScan = (of) => scanOf(of, { ...Object.fromEntries(NAMES_IN_SCAN), Name1: of.empfName });

async function pauseWithReason({ services, insist }) {
  await insist(() =>
    beginPause(services, { since: services.now().toISOString(), reason: M }).catch(() => undefined),
  );
  await insist(() => endPause(services, undefined, M).catch(() => undefined));
}

/** Returns the proofs to the BfJ, which confirms them. */
export async function returnProofs(world, scans) {
  await world.drop('carrier/EHUG/scans.zip', infoZip(carrierFiles(scans)));
  await world.insist(() => requestBatch(world.services, { type: 'pzu', owner: 'EHUG' }, { wake: true }));
  await world.settle();
  const [key] = world.fetchedAs(/\/PZU_.*CTRL$/).at(-1);
  const ack = key.replace('/out/', '/in/').replace('.CTRL', '.ACK');
  await world.services.exchangeBucket.write(ack, Buffer.from(scans.map(numberOf).join('\n')));
  await world.settle();
}

export const markedLetters = {
  open: openLetters,
  /** One letter is served, one needs no proof, one is lost, one is cancelled, and two are faulty. */
  async play(world) {
    const [served, plain, lost, cancelled] = [
      markedLetter(),
      markedLetter({ pzuBc: '', docNameBfj: `${M}.pdf` }),
      markedLetter(),
      markedLetter(),
    ];
    const parcel = bfjPackage([
      served,
      plain,
      lost,
      cancelled,
      markedLetter({ pdfBlattZahl: M }),
      markedLetter({ PLZ: M }),
    ]);
    await world.send(parcel);
    await giveOrder(world.services, {
      verb: 'cancel',
      targets: [`${parcel.name}-00004`],
      reason: `${M} has died`,
    });
    await world.settle();
    await world.drop(`print/status/${M}.csv`, `id;status\n${parcel.name};8\n${M};8\n`);
    await returnProofs(world, [markedScan(served)]);
    await pauseWithReason(world);
    await world.pass(32 * DAY);
    return { parcel, served, plain, lost };
  },
};

export const markedDelivery = {
  open: delivery.open,
  /** One request is delivered and gets its proof, one is refused by its server, and one drop is no request. */
  async play(gateway) {
    const receiver = `<p:PhysicalPerson><p:Name><p:GivenName>${M}</p:GivenName><p:FamilyName>${M}mann</p:FamilyName></p:Name>
      <p:DateOfBirth>1975-01-15</p:DateOfBirth><p:Identification><p:Value>MAX-ZU</p:Value><p:Type>urn:publicid:gv.at:cdid+ZU</p:Type></p:Identification></p:PhysicalPerson>${byMail(M)}`;
    const post = (...args) =>
      gateway.insist(
        () => gateway.post(...args),
        ({ status }) => status === 200,
      );
    const ids = [];
    for (const [appId, name, result] of [
      ['A', 'DeliveryNotification', 'Success'],
      ['B', 'DeliveryRequestStatus', 'Error'],
    ]) {
      const { id } = await post(request({ appId, receiver, content: binary(Buffer.from(M)) }));
      await gateway.settle();
      const proof = `<${name} xmlns="urn:zuse"><${result}><AppDeliveryID>${appId}</AppDeliveryID><ZSDeliveryID>ZS-${id}</ZSDeliveryID>
        <ErrorInfo><Code>501</Code><Text>${M}</Text></ErrorInfo></${result}></${name}>`;
      await post(inEnvelope(proof), { path: 'proofs', user: 'zd' });
      ids.push(id);
    }
    await gateway.drop(
      `in/andere/${M}.xml`,
      request({ appId: 'C', profile: 'andere', keyGroup: '', receiver }),
    );
    await gateway.drop(`in/andere/${M}-2.xml`, `<${M}/>`);
    return ids;
  },
};

export const markedBilling = {
  open: billing.open,
  /** A file is refused and corrected. Nobody picks it up, and the account is closed. */
  async play(world) {
    const details = { name: M, address: [`${M}weg 1`], mail: [`${M}@example.org`], reminders: {} };
    await addAccount(world.services, 'partner', '4711', details);
    const marked = (changes) =>
      table([row(changes)])
        .toString('latin1')
        .replaceAll('Kaiserstra', M);
    for (const changes of [{ quartal: M }, {}])
      await world.drop(`in/mu/4711_${M}.csv`, Buffer.from(marked(changes), 'latin1'));
    await world.pass(8 * DAY);
    const events = [{ event: 'disabled', detail: `${M} has moved` }];
    await update(world.services, accounts, 'account-4711', (account) => [
      accounts.advance(account, { state: 'disabled', events }),
    ]);
    await pauseWithReason(world);
  },
};
