import { expect, test } from 'vitest';
import * as z from 'zod';
import { Kind } from '../../../../functions/shared/ledger/items.js';

const things = new Kind({
  name: 'thing',
  states: { open: ['shut'], shut: [] },
  data: z.object({}),
  summary: () => ({}),
});
const create = (id, extras = {}) => things.create(id, { state: 'open', data: {}, ...extras });

test('a state cannot move backwards', () => {
  const { item } = things.advance(create('x').item, { state: 'shut' });
  expect(() => things.advance(item, { state: 'open' })).toThrow('x cannot go from shut to open');
});
