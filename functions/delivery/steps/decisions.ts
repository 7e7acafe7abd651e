// What an operator can do about a doubtful message, and about a delivery that waits for its final answer.
import { PoststelleError } from '../../shared/errors.js';
import { markDue } from '../../shared/ledger/items.js';
import { COMMON } from '../../shared/phrases/common.js';
import { expiryOf } from '../../shared/retention/expiry.js';
import { type Services, update } from '../../shared/work/services.js';
import { type Delivery, deliveries, NOT_WAITING, proofs } from '../model.js';
import { REFUSALS } from '../phrases/refusals.js';

/** `retried` has it judged again, and `released` has it believed whatever its signature. A worker does both. */
export function decideOnProof(
  services: Services,
  id: string,
  event: 'retried' | 'released' | 'discarded',
  reason: string,
) {
  return update(services, proofs, id, (proof) => {
    if (proof.state !== 'doubtful')
      throw new PoststelleError(COMMON.wrongState({ id, state: proof.state, wanted: 'doubtful' }));
    const events = [{ event, detail: reason }];
    if (event === 'discarded')
      return [
        proofs.advance(proof, { state: 'discarded', events }),
        expiryOf(services, id, { private: [proof.data.key] }),
      ];
    return [
      proofs.advance(proof, {
        state: 'waiting',
        data: { isVouchedFor: event === 'released' },
        events,
        dueAt: services.now(),
      }),
    ];
  });
}

function whileWaiting(
  services: Services,
  id: string,
  decide: (delivery: Delivery) => ReturnType<typeof deliveries.advance>,
) {
  return update(services, deliveries, id, (delivery) => {
    if (!delivery.data.answerBy) throw new PoststelleError(REFUSALS.notWaiting({ id }));
    return [decide(delivery)];
  });
}

/** Has the provider asked now: for the status, or with `isCancel` to stop the delivery. */
export function askNow(services: Services, id: string, reason: string, isCancel = false) {
  return whileWaiting(services, id, (delivery) => {
    const data = isCancel ? { ...delivery.data, cancelReason: reason } : delivery.data;
    const events = [{ event: isCancel ? 'cancel ordered' : 'retried', detail: reason }];
    return { ...markDue({ ...delivery, data }, services.now()), events };
  });
}

export function stopWaiting(services: Services, id: string, reason: string) {
  return whileWaiting(services, id, (delivery) =>
    deliveries.advance(delivery, {
      data: NOT_WAITING,
      events: [{ event: 'released', detail: reason }],
      dueAt: null,
    }),
  );
}
