import { need } from '../../shared/ledger/ledger.js';
import { RetryError } from '../../shared/work/retries.js';
import { Refusal, Unreachable } from '../formats/errors.js';
import type { ServiceMessage } from '../formats/service-message.js';
import { type Delivery, deliveries } from '../model.js';
import { REFUSALS } from '../phrases/refusals.js';
import { endHandedOver } from './endings.js';
import { protocolNamed } from './protocols/index.js';
import { retryPolicy } from './retry-policy.js';
import type { DeliveryServices } from './services.js';
import type { StoredRequest } from './stored-request.js';
import { isAbout, takeMessage } from './take-message.js';

/** `isRepeat`: an earlier attempt may have arrived. It is then asked after where the protocol can, and else sent again. */
export async function handOver(
  services: DeliveryServices,
  delivery: Delivery,
  request: StoredRequest,
  isRepeat: boolean,
): Promise<void> {
  const { protocol: name } = delivery.data;
  const earlier = isRepeat ? await earlierAttempt(services, delivery) : undefined;
  const answer = earlier ?? (await protocolNamed(name).handOver(services, delivery, request));
  if (typeof answer === 'string') return endHandedOver(services, delivery, answer);
  // A refusal may lack the IDs, but any other answer must be about what we have sent.
  if (answer.report.outcome !== 'failed' && !isAbout(delivery, answer.report))
    throw new Unreachable(REFUSALS.answerOfAnother);
  await takeMessage(services, delivery.id, answer, !name);
  if ((await need(services.ledger, deliveries, delivery.id)).state !== 'sealed') return;
  // The server has answered, but not so that it can be believed. More attempts would only bring more such answers.
  const policy = retryPolicy(services, 'handOver');
  throw new RetryError(
    { ...policy, limit: policy.limit && { ...policy.limit, attempts: 1 } },
    new Unreachable(REFUSALS.answerInDoubt),
  );
}

/** The status of a delivery that the server has already. Undefined if it knows none, or cannot be asked. */
async function earlierAttempt(
  services: DeliveryServices,
  delivery: Delivery,
): Promise<ServiceMessage | undefined> {
  const status = await protocolNamed(delivery.data.protocol)
    .askStatus?.(services, delivery)
    .catch((error: unknown) => {
      // A refused question says nothing about the delivery, and must not end it.
      throw error instanceof Refusal ? new Unreachable(error.wording) : error;
    });
  return status?.report.doubt === 'unknown-id' ? undefined : status;
}
