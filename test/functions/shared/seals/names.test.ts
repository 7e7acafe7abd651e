import { expect, test } from 'vitest';
import { paddedNumber, SealNames } from '../../../../functions/shared/seals/names.js';

const LAST = 2_400_123;
const timeOf = (number) => `t${paddedNumber(number)}`;

/** Ten years of seals. A restore has superseded 2,500 of them, whose ranges the next ones have covered again. */
function tenYears(isGone = (_number) => false) {
  const listed = [];
  const names = new SealNames(async (prefix) => {
    listed.push(prefix);
    return Array.from({ length: 1000 }, (_, index) => Number(prefix) * 1000 + index)
      .filter((number) => number >= 1 && number <= LAST && !isGone(number))
      .map((number) => ({
        number,
        from: timeOf(number < 7000 ? number : number - 2500),
        isInForce: number < 4500 || number >= 7000,
      }));
  });
  return { names, listed };
}

async function newest(names, count, highest?) {
  const numbers = [];
  for await (const { number } of names.newestFirst(highest)) if (numbers.push(number) === count) break;
  return numbers;
}

test('among millions of seals, the newest and that of a time are each found with a few listings', async () => {
  const { names, listed } = tenYears();
  expect([await newest(names, 2), await newest(names, 2, 5000)]).toEqual([
    [LAST, LAST - 1],
    [5000, 4999],
  ]);
  expect(listed.length).toBeLessThan(30);
  const covering = async (time) => (await names.covering(time))?.number;
  expect([
    await covering('a'),
    await covering(timeOf(4499)),
    await covering(timeOf(4500)),
    await covering('z'),
  ]).toEqual([undefined, 4499, 7000, LAST]);
  expect((await names.inForceFrom(4499, 2)).map(({ number }) => number)).toEqual([4499, 7000]);
  expect([names.gaps(), listed.length < 40]).toEqual([[], true]);
});

test('a gap shows once its block is listed, also at the edge of a block', async () => {
  const { names } = tenYears((number) => [1, 20_999, 21_000, 21_500, 21_501].includes(number));
  await newest(names, 1);
  for (const number of [1, 20_000, 21_000]) await names.inForce(number);
  expect(names.gaps()).toEqual([1, 20_999, 21_000, 21_501]);
});
