import { expect, test } from 'vitest';
import * as z from 'zod';
import { carryOut } from '../../../../functions/shared/orders/carry-out.js';
import { giveOrder, resultOf } from '../../../../functions/shared/orders/give.js';
import { orders } from '../../../../functions/shared/orders/order.js';
import { intercepted, newServices } from '../../../support/services.js';

const targetsOf = (count) => Array.from({ length: count }, (_, index) => `BFJ_EHUG_20270104081500-${index}`);

async function carriedOut(services, id) {
  await carryOut(services, await services.ledger.get(id), { echo: async (_, { data }) => data.targets });
  return resultOf(services, id, z.string().array());
}

test.each([200, 201, 20_000])('an order of %i targets is carried out on each', async (count) => {
  const services = { ...(await newServices()), actor: 'operator' };
  const request = { verb: 'echo', targets: targetsOf(count), reason: 'jam' };

  const id = await giveOrder(services, request);

  expect(await giveOrder(services, { ...request, targets: request.targets.toReversed() })).toBe(id);
  expect(await carriedOut(services, id)).toEqual(request.targets);
  expect(orders.summarise(await services.ledger.get(id)).targets).toMatch(
    count > 200 ? `-199, and ${(count - 200).toLocaleString('en')} more` : /-199$/,
  );
});

test('an order whose targets cannot be stored is not recorded, and can be given again', async () => {
  const services = { ...(await newServices()), actor: 'operator' };
  const request = { verb: 'echo', targets: targetsOf(20_000), reason: 'jam' };
  const privateBucket = intercepted(services.privateBucket, 'write', () =>
    Promise.reject(new Error('crash')),
  );

  await expect(giveOrder({ ...services, privateBucket }, request)).rejects.toThrow('crash');

  expect(await services.rows()).toEqual([]);
  expect(await carriedOut(services, await giveOrder(services, request))).toHaveLength(20_000);
});
