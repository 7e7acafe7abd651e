import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseConfig } from '../../../../functions/exchanges.js';
import { MAIL } from '../../../support/step-by-step.js';

const fields = { a: { kind: 'amount', label: 'A' }, b: { label: 'B' } };
const document = (more) => ({ document: { name: 'wasser', title: 'Wasser', fields, ...more } });

test.each([
  [document({ sum: { total: 'a', of: ['b'] } }), 'document.sum: b is not a field of the kind amount'],
  [document({ sum: { total: 'a', of: ['a'] } }), 'a cannot be a part of itself'],
  [document({ record: 'b' }), 'b names two elements'],
  [document({ name: 'lastschriftanzeige_grundbesitzabgaben' }), 'is also the name of another document'],
  [document({ fields: { 'a b': { label: 'A' } } }), 'must be up to 60 lower-case letters'],
  [
    {
      ...document(),
      fixedWidth: [
        ['a', 5],
        ['c', 1],
      ],
    },
    'c is neither a field nor "unused"',
  ],
  [{ ...document(), fixedWidth: [['a', 5]] }, 'fixedWidth: has no column for b'],
])('a bill type that does not hold together is named: %#', (type, message) => {
  const senderMail = ['a@example.org'];
  const billing = {
    issuer: { name: 'Amt', contact: 'a' },
    types: { mu: { senderMail }, wa: { senderMail, ...type } },
  };
  expect(() => parseConfig(stringify({ mail: MAIL, billing }), 'p.yaml')).toThrow(message);
});
