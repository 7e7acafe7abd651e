import { procedureOf } from '../../../functions/letters/rules/inboxes.js';
import { assignProof } from '../../../functions/letters/steps/operator/assign-proof.js';
import { releaseLetter, releasePackage } from '../../../functions/letters/steps/operator/held.js';
import { settleDay } from '../../../functions/letters/steps/operator/settle-day.js';
import { orderAdvance } from '../../../functions/letters/steps/orders/advance.js';
import { orderCancel } from '../../../functions/letters/steps/orders/cancel.js';
import { orderImport } from '../../../functions/letters/steps/orders/import.js';
import { orderReprint } from '../../../functions/letters/steps/orders/reprint.js';
import { requestBatch } from '../../../functions/shared/batches/series.js';
import { after, DAY } from '../../../functions/shared/time.js';
import { ansi, bfjPackage, letter, tableText } from '../../support/packages.js';
import { configWith, PRINT_SHOP } from '../../support/print-jobs.js';
import { infoZip } from '../../support/programs.js';
import { carrierFiles, numberOf, scanOf } from '../../support/scans.js';
import { openLetters, partner } from './letters-world.js';

const [jammed, recalled, added] = [letter({ beilage: '100000' }), letter(), letter({ pzuBc: '' })];
const twin = letter({ pzuBc: recalled.pzuBc });
const parcel = bfjPackage([jammed, recalled, twin]);
const other = bfjPackage([jammed, added], 'EHUG', { name: parcel.name });
const sealed = [parcel, other].map(({ files }) => partner.seal(files));
const scan = scanOf(jammed, { TTBarcode: '', Kennz: '', DatumZustRS: '311399' });
const scanned = infoZip(carrierFiles([scan]));

export const lettersOrders = {
  mayRepeat: /\.ack$/,
  maySplit: /^(letters\/print\/recalls\/)?RECALL_|^pull-list$/,
  personal: /Müller|Straße|Dresden/,
  expected: {
    balance: [{ letter: { received: 5, finished: 3, failed: 2, open: 0 } }, []],
    seen: {
      copies: [jammed, recalled, twin, jammed, recalled, twin, added].map(({ pzuBc }) => pzuBc),
      pulled: ['1 reprinted', '2 reprinted', '3 reprinted', '5 cancelled', '6 cancelled'],
    },
    left: ['members'],
  },
  open: openLetters,

  /** Each command of an operator's is given twice at once. One recall comes too late, and one proof has no day. */
  async play(world, beforeTheEnd?) {
    const { services } = world;
    const { ledger } = services;
    const twice = async (command) => {
      await Promise.all([world.command(command), world.command(command)]);
      await world.settle();
    };
    const first = `${parcel.name}-00001`;
    await world.send(parcel, sealed[0]);
    await twice(() => releaseLetter(services, `${parcel.name}-00003`, 'asked the BfJ'));
    await twice(() => orderReprint(services, [parcel.name], 'jam'));
    await twice(() => orderCancel(services, ['1000000005', `${parcel.name}-00003`], 'recalled'));
    await twice(() => orderAdvance(services, first, { status: 8, reason: '' }));
    await world.drop('print/status/late.csv', 'id;status\n1000000005;8\n');

    const table = ansi(tableText([letter({ docIdBfj: '7', pzuBc: '' })]));
    await twice(() => orderImport(services, procedureOf(services, 'EHUG'), 'open.tsv', table));

    await world.send(other, sealed[1]);
    const [held] = await ledger.listed('held', 1);
    await twice(() => releasePackage(services, held, 'asked the BfJ'));
    await world.drop('print/status/sent.csv', 'id;status\n1000000007;8\n');

    await world.drop('carrier/EHUG/scans.zip', scanned);
    const [proof] = await ledger.find(numberOf(scan), 1);
    await twice(() => assignProof(services, proof, first, { reason: 'by its file number' }));
    await twice(() => settleDay(services, proof, 'it cannot be read', 'none'));
    await world.insist(() => requestBatch(services, { type: 'pzu', owner: 'EHUG' }, { wake: true }));
    await world.settle();
    const [[control]] = world.fetchedAs(/\/PZU_.*CTRL$/);
    const answer = control.replace('/out/', '/in/').replace('.CTRL', '.ACK');
    await services.exchangeBucket.write(answer, Buffer.from(numberOf(scan)));
    await world.settle();
    await beforeTheEnd?.();
    await world.pass(32 * DAY);
    return {
      copies: (await world.listed(/franking/)).map(({ pzuBc }) => pzuBc),
      pulled: (await world.listed(/recalls.*csv$/)).map(({ sid, cause }) => `${sid.at(-1)} ${cause}`).sort(),
    };
  },
};

/** The same with franking. The copy whose recall came too late is not refunded. */
export const frankedLettersOrders = {
  ...lettersOrders,
  expected: {
    ...lettersOrders.expected,
    seen: {
      ...lettersOrders.expected.seen,
      posted: ['6 × PZA', '1 × Standard', ...[1, 2, 3, 6].map((sid) => `refund ${sid}`)],
    },
  },
  open: (newWorld) => openLetters(newWorld, partner.secrets, configWith({ print: PRINT_SHOP })),

  async play(world) {
    // A posting list has a row for each day of franking, so no run may reach midnight.
    world.setClock(`${after(new Date(), DAY).toISOString().slice(0, 10)}T01:00:00Z`);
    const seen = await lettersOrders.play(world, async () => {
      await world.insist(() =>
        requestBatch(world.services, { type: 'posting', owner: 'EHUG' }, { wake: true }),
      );
      await world.settle();
    });
    const posted = (await world.listed(/POSTING.*csv$/)).map(({ entry, count, product, sid }) =>
      entry === 'refund' ? `refund ${sid.at(-1)}` : `${count} × ${product}`,
    );
    return { ...seen, posted };
  },
};
