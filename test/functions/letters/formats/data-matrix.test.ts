import bwip from 'bwip-js/generic';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { binaryMatrix, textMatrix } from '../../../../functions/letters/formats/print/data-matrix.js';

function expectAsBwip({ width, dark }, text, options = '') {
  const [{ pixx, pixs }] = bwip.raw('datamatrix', text, options);
  expect({ width, dark: [...dark] }).toEqual({ width: pixx, dark: pixs });
}

const digits = (length) =>
  fc.string({ unit: fc.constantFrom(...'0123456789'), minLength: length, maxLength: length });

test('digits of each length, in each size of symbol, give the modules that bwip-js gives', () => {
  for (let length = 1; length <= 88; length++)
    fc.assert(
      fc.property(digits(length), (text) => expectAsBwip(textMatrix(text), text)),
      { numRuns: 3 },
    );
});

test("a form's mark has the modules that bwip-js gives", () => {
  for (let length = 1; length <= 16; length++)
    fc.assert(
      fc.property(digits(length), (sid) => expectAsBwip(textMatrix(`PZU${sid}`), `PZU${sid}`)),
      { numRuns: 10 },
    );
});

test('42 bytes fill a symbol of 26 × 26 modules, and more are refused', () => {
  expect(binaryMatrix(Buffer.alloc(42)).width).toBe(26);
  expect(() => binaryMatrix(Buffer.alloc(43))).toThrow('too much');
});

test('text beyond ASCII is refused', () => {
  expect(() => textMatrix('ä')).toThrow('must be ASCII');
});
