// Spec 1.2: loads, seals and hands over a request that was accepted.

import type { FileNote, Item } from '../../shared/ledger/items.js';
import { commitOne } from '../../shared/ledger/ledger.js';
import { expireUnlessCommitted } from '../../shared/retention/expiry.js';
import { RetryError } from '../../shared/work/retries.js';
import { Refusal, Unreachable } from '../formats/errors.js';
import { type Delivery, deliveries, FRESH } from '../model.js';
import { endFailed } from './endings.js';
import { followUp } from './follow-up.js';
import { handOver } from './hand-over.js';
import { loadReferences } from './load-references.js';
import { protocolNamed } from './protocols/index.js';
import { retryPolicy } from './retry-policy.js';
import type { DeliveryServices } from './services.js';
import { keyIn, readStoredRequest } from './stored-request.js';

/** Takes a request as far as it will go. Each step is recorded, so none is done again after a later one has failed. */
export async function advance(services: DeliveryServices, item: Item): Promise<void> {
  let delivery = deliveries.parse(item);
  if (delivery.data.statement) return followUp(services, delivery);
  const isRepeat = delivery.state === 'sealed';
  const request = await readStoredRequest(services, delivery);
  const reach = async (state: Delivery['state'], note: FileNote): Promise<void> => {
    delivery = await commitOne(
      services.ledger,
      deliveries.advance(delivery, { state, data: FRESH, events: [{ event: state, ...note }] }),
    );
  };
  // A worker that loses its lease may still write documents after another has ended the delivery and deleted them.
  if (delivery.state !== 'sealed')
    await expireUnlessCommitted(services, delivery.id, delivery.data.attempt, keyIn(delivery, ''));
  try {
    if (delivery.state === 'accepted')
      await reach('loaded', await loadReferences(services, delivery, request));
    if (delivery.state === 'loaded')
      await reach('sealed', await protocolNamed(delivery.data.protocol).pack(services, delivery, request));
    await handOver(services, delivery, request, isRepeat);
  } catch (error) {
    if (error instanceof Refusal) return endFailed(services, delivery, error);
    if (!(error instanceof Unreachable)) throw error;
    const step =
      delivery.state === 'accepted' ? 'references' : delivery.state === 'loaded' ? 'signing' : 'handOver';
    throw new RetryError(retryPolicy(services, step), error);
  }
}
