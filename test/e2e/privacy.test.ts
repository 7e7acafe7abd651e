// `keep`, `erase` and `disclose`, through the CLI and the deployed functions.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../support/files.js';
import { letter } from '../support/packages.js';
import { textOfPages } from '../support/programs.js';
import { bfj, cli, dropFile, eventsOf, find, reaches, show } from '../support/stack.js';

const because = ['--reason', 'a request'];

test("a person's letter is disclosed with nothing of the neighbour's, kept, and then erased", async () => {
  const rows = [
    letter({
      pzuBc: '',
      empfName: 'Zaunkoenig',
      empfVorname: 'Erika',
      empfVertreterregelung: 'Anwalt Amsel',
    }),
    letter({ pzuBc: '', empfName: 'Zaunkoenig', empfVorname: 'Max' }),
  ];
  const {
    name,
    letters: [{ id }, { id: other }],
  } = await bfj().produce(rows);
  const refusal = await cli(['erase', id, ...because]);
  expect([refusal.code, refusal.stderr]).toEqual([1, expect.stringContaining('still needed')]);
  await dropFile('print/status', '.csv', `id;status\n${name};8\n`);
  await reaches(id, 9);

  const out = join(folderWith(), 'auskunft.pdf');
  const disclose = (words) => cli(['disclose', words, '--out', out, ...because]);
  expect((await disclose('Zaunkoenig')).stderr).toContain('may be different people');
  expect((await disclose('Erika Zaunkoenig')).code).toBe(0);
  const text = textOfPages(readFileSync(out)).join('');
  expect([id, 'Große Straße 7', other, 'Max', 'Amsel'].map((part) => text.includes(part))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);

  await cli(['keep', id, ...because]);
  expect((await cli(['keep', '--json'])).json()).toContainEqual(expect.objectContaining({ about: id }));
  expect((await cli(['erase', id, ...because])).stderr).toContain('legal hold');
  await cli(['keep', id, '--lift', ...because]);

  const { remainders } = (await cli(['erase', id, '--json', ...because])).json();
  expect(remainders).toContainEqual(expect.objectContaining({ id: name, goesAt: expect.any(String) }));
  expect([JSON.stringify(await show(id)).includes('Zaunkoenig'), (await eventsOf(id)).at(-1)]).toEqual([
    false,
    'erased',
  ]);
  expect((await find('Zaunkoenig', 'letter')).map((one) => one.id)).toEqual([other]);
  expect((await cli(['evidence', id, '--out', `${out}.zip`])).code).toBe(0);
});
