import { buffer } from 'node:stream/consumers';
import { sha256 } from '../../shared/digest.js';
import { closeDrop, dropFolder, drops } from '../../shared/drops/drop.js';
import type { Item } from '../../shared/ledger/items.js';
import { expiryOf } from '../../shared/retention/expiry.js';
import { commitAndWake } from '../../shared/work/services.js';
import { LIMITS, Refusal } from '../formats/errors.js';
import { REFUSALS } from '../phrases/refusals.js';
import { outboxPrefix, profileNamed } from '../rules/settings.js';
import { answer, faultFor } from './answer.js';
import type { IntakeServices } from './services.js';

/** Answers a request that came as a file. Nobody waits for the answer, so after an outage the step is simply retried. */
export async function takeDrop(services: IntakeServices, item: Item): Promise<void> {
  const { config, privateBucket, exchangeBucket } = services;
  const drop = drops.parse(item);
  const { inbox, name, files } = drop.data;
  const isTooBig = (files.data?.source.size ?? 0) > LIMITS.request;
  const { body, status, outcome, outage, id } = isTooBig
    ? faultFor(new Refusal('limit', REFUSALS.requestTooBig))
    : await answer(
        services,
        profileNamed(config, inbox),
        await buffer(privateBucket.read(files.data?.key ?? '')),
      );
  if (outage) throw outage;

  const key = `${outboxPrefix(inbox)}${name}.response.xml`;
  await exchangeBucket.write(key, body);
  const events = [{ event: 'answered', detail: outcome, sha256: [sha256(body)] }];
  // An accepted request has its own copy of the documents. The drop's copy is deleted at once, so that it cannot outlast that one.
  const closing = id
    ? [
        drops.advance(drop, { state: 'done', data: { isErased: true }, keys: [id], events, dueAt: null }),
        expiryOf(services, drop.id, { private: [dropFolder(services, drop.id)] }, 0),
      ]
    : closeDrop(services, drop, events, { isRefused: status >= 400 });
  await commitAndWake(services, ...closing, expiryOf(services, `${drop.id}-answer`, { exchange: [key] }));
}
