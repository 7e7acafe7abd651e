// This test has a file of its own, so that vitest.config.ts can run it last.
import { expect, test } from 'vitest';
import { invoke } from '../support/functions.js';
import { bfjPackage, letter, pdf } from '../support/packages.js';
import { bfj, find, prepared, show } from '../support/stack.js';

const partner = bfj();

test('a package of 1,000 letters and 100 MB goes through', async () => {
  const parcel = bfjPackage(Array.from({ length: 1000 }, () => letter()));
  for (const row of parcel.rows) parcel.files[row.docNameBfj] = pdf(2, { noise: 100_000 });
  const data = partner.seal(parcel.files);
  expect(data.length).toBeGreaterThan(100_000_000);
  await partner.put(parcel, '.zip.gpg', data);
  await partner.put(parcel, '.zip.ctrl', parcel.control());

  expect(await partner.answer(parcel, 400)).toBe(parcel.ack(0));
  expect((await show(parcel.name)).timeline[1].detail).toBe('1,000 letters: 1000 ready, 0 failed, 0 held');
  const last = await find(parcel.rows[999].docIdBfj, 'letter');
  expect(await Promise.all(last.map(({ id }) => prepared(id, 200)))).toMatchObject([
    { state: 'in-production', status: 4 },
  ]);
  expect((await invoke('letters', 'balance')).FunctionError).toBeUndefined();
});
