import { drops } from '../../shared/drops/drop.js';
import { ERASED, type ErasureRules, isAtRest, personalData } from '../../shared/erasure/rules.js';
import { deliveries } from '../model.js';

export const deliveryPersonalData: ErasureRules = {
  kinds: [
    personalData(deliveries, {
      hasEnded: (delivery) => isAtRest(delivery) && !delivery.data.answerBy,
      // The recipient has left the item at its hand-over, but a server's refusal may quote them.
      erased: ({ data: { failure } }) => ({
        recipient: undefined,
        failure: failure && { ...failure, text: ERASED },
      }),
      person: ({ data: { recipient, appId, server, quality, service } }) => ({
        name: recipient ?? '',
        data: { recipient, appId, server, quality, servedOn: service?.servedOn },
      }),
      owns: (_, other) => other.kind === drops.name,
    }),
  ],
};
