// Inputs that make a commit as big as it can get. The ledger refuses one that DynamoDB would.
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { readLetterTable } from '../../../../functions/letters/formats/letter-table.js';
import { checkPackage } from '../../../../functions/letters/rules/check-package.js';
import { recordPackage } from '../../../../functions/letters/steps/intake/record-package.js';
import { discardPackage } from '../../../../functions/letters/steps/operator/held.js';
import { importLetters } from '../../../../functions/letters/steps/orders/import.js';
import { lostList } from '../../../../functions/letters/steps/returns/lost-list.js';
import { drops } from '../../../../functions/shared/drops/drop.js';
import { revise } from '../../../../functions/shared/ledger/items.js';
import { commitOne } from '../../../../functions/shared/ledger/ledger.js';
import { PROCEDURES } from '../../../support/inspect.js';
import { letter, tableText } from '../../../support/packages.js';
import { newServices } from '../../../support/services.js';

const procedure = PROCEDURES.VKR;
const NAME = 'BFJ_VKR_20270104081500';
const tableOf = (rows) => Buffer.from(tableText(rows));
const pdfNamed = (name) => ({ name, size: 1, sha256: 'a', facts: { pages: ['portrait', 'portrait'] } });

async function gateway() {
  const services = await newServices();
  let sequence = 0;
  /** Records a package of these rows and PDFs, as it is once it has been unpacked. */
  async function record(rows, names = rows.map(({ docNameBfj }) => docNameBfj), findings = []) {
    const table = readLetterTable(tableOf(rows), 'utf-8');
    const files = [{ name: `${NAME}.TSV`, size: 1, sha256: 'a', table }, ...names.map(pdfNamed)];
    const claims = { fileName: `${NAME}.zip.gpg`, tableBytes: 1, fileCount: files.length };
    const incoming = { procedure, name: NAME, claims };
    const report = checkPackage(incoming, files);
    report.findings.push(...findings);
    const data = { inbox: 'VKR', name: NAME, sequence: ++sequence, isHalfNew: false, files: {} };
    const drop = await commitOne(
      services.ledger,
      drops.create(`drop-${sequence}`, { state: 'taken', receivedAt: new Date(), data }),
    );
    return recordPackage({ services, drop, incoming, report });
  }
  return { services, ledger: services.ledger, record };
}

test('the longest row with the longest name of a PDF is registered, among many PDFs without a row', async () => {
  const { ledger, record } = await gateway();
  const docNameBfj = `${'░'.repeat(65_300)}.pdf`;
  const orphans = Array.from({ length: 2000 }, (_, index) => `${index}${'░'.repeat(200)}.pdf`);
  const rows = [letter({ docNameBfj }), letter()];

  await record(rows, [docNameBfj, rows[1].docNameBfj, ...orphans]);

  expect(await ledger.getMany([NAME, `${NAME}-00001`, `${NAME}-00002`])).toMatchObject([
    { state: 'accepted' },
    { state: 'ready', data: { fields: { docNameBfj }, document: { name: docNameBfj } } },
    { state: 'ready' },
  ]);
});

test('long findings are shortened on the timeline, and whole in the report', async () => {
  const { services, ledger, record } = await gateway();
  const message = `${'€'.repeat(5000)} and its end`;

  await record([letter()], undefined, Array(150).fill({ severity: 'error', file: 'a', message }));

  expect((await ledger.timeline(NAME)).filter(({ event }) => event === 'error')).toHaveLength(100);
  const { data } = await ledger.get('notice-drop-1-operator-mail');
  const report = await text(services.privateBucket.read(data.contentKey));
  expect(report.split(message)).toHaveLength(151);
});

test('content that is discarded again and again is held each time, under an ID of its own', async () => {
  const { services, ledger, record } = await gateway();
  const [other, ids] = [[letter()], new Set()];
  await record([letter()]);

  for (let round = 0; round < 170; round++) {
    await record(other);
    const [id] = await ledger.listed('held', 2);
    ids.add(id);
    await discardPackage(services, id, 'not wanted');
  }

  expect(ids.size).toBe(170);
  const expiries = await ledger.getMany([...ids].map((id) => `expiry-${id}`));
  expect(expiries.filter(({ due }) => due)).toHaveLength(1);
});

test('content that is held with "-again-again" in its ID is not held a second time', async () => {
  const { services, ledger, record } = await gateway();
  const other = [letter()];
  await record([letter()]);
  for (const _ of [1, 2]) {
    await record(other);
    await discardPackage(services, (await ledger.listed('held', 1))[0], 'not wanted');
  }
  const [last] = await ledger.getMany(await ledger.find(other[0].docIdBfj, 1));
  const id = `${last.id}-again`;
  await ledger.commit(revise({ ...last, id, version: 0, state: 'held', list: 'held' }));

  await record(other);

  expect(await ledger.listed('held', 2)).toEqual([id]);
});

test.each(['docIdBfj', 'pzuBc'])('an imported row with a huge %s is refused, and no other', async (field) => {
  const services = await newServices();
  // Each of these characters becomes two in the form in which unique keys are stored.
  const rows = [{ ...letter(), [field]: '\u0958'.repeat(60_000) }, letter({ docArt: '€'.repeat(60_000) })];

  expect(await importLetters(services, { procedure, file: 'open.tsv' }, tableOf(rows))).toMatchObject({
    imported: 1,
    findings: [{ file: 'open.tsv', line: 2, field, message: 'is past the limit of 500 characters' }],
  });
});

test('a channel that the config names twice for error 7 gets one notice', async () => {
  const services = await newServices();
  const reports = { ...procedure.reports, 7: ['operator-mail', 'operator-mail'] };
  await services.privateBucket.write('list', Buffer.from('a list'));
  const batch = { id: 'lost', data: { files: [{ name: 'lost.csv', key: 'list' }] } };

  await services.ledger.commit(
    ...(await lostList(services, { ...procedure, reports }).conclude(batch, ['a'])),
  );

  expect(await services.ledger.find('lost', 9)).toEqual(['notice-lost-operator-mail', 'notice-lost']);
});
