// Delivery has no offline command, so its steps run in this process, whose cap must hold the test's own copies too.
import { randomBytes } from 'node:crypto';
import { afterEach, expect, test } from 'vitest';
import { deliveryInboxes } from '../../functions/delivery/rules/settings.js';
import { binary, field, request, xmlDocument } from '../support/delivery.js';
import { capThisProcess } from '../support/memory-cap.js';
import { moaZs } from '../support/moa-zs.js';
import { inFolders } from '../support/step-by-step.js';

capThisProcess(3008);
const gateway = await moaZs({}, inFolders);

afterEach(({ task }) => {
  const mebibytes = process.resourceUsage().maxRSS / 1024;
  console.log(`${task.name}: at most ${Math.round(mebibytes * 1.048576)} MB`);
  expect(mebibytes).toBeLessThan(3008);
});

async function dropped(name, body) {
  await gateway.put(deliveryInboxes(gateway.services.config)[0], name, body);
  await gateway.settle();
  return gateway.exchangeText(`out/absender123/${name}.response.xml`);
}

const nested = (depth) => request({ content: xmlDocument('<a>'.repeat(depth) + '</a>'.repeat(depth)) });

test('XML of 250 levels is taken, and of 100,000 refused', async () => {
  expect((await gateway.item(await gateway.deliver(nested(245)))).state).toBe('handed-over');
  expect((await gateway.post(nested(100_000))).why).toContain('256');
});

test('4.1 MB over HTTP are taken, and 40 MB refused', async () => {
  const id = await gateway.deliver(request({ content: binary(randomBytes(3_100_000)) }));
  expect((await gateway.item(id)).state).toBe('handed-over');
  expect((await gateway.post(Buffer.alloc(40e6, ' '))).why).toContain('limit of 4 MB');
});

test('a drop of 500 MB is refused', async () => {
  expect(await dropped('huge.xml', Buffer.alloc(500e6))).toContain('limit of 100 MB');
});

test('a drop of 104 MB is signed, encrypted and handed over', async () => {
  const answer = await dropped('big.xml', Buffer.from(request({ content: binary(randomBytes(78e6)) })));
  expect((await gateway.item(field('MZSDeliveryID', answer))).state).toBe('handed-over');
});
