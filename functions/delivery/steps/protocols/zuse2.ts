// ZUSEMSG 2.4: the service looks the recipient up itself, and sends its proofs unasked.
import { Refusal } from '../../formats/errors.js';
import { deliveryRequest, MOST_BYTES } from '../../formats/zuse2.js';
import { REFUSALS } from '../../phrases/refusals.js';
import { checkForZuse2 } from '../../rules/way-out.js';
import { admit, packMessage, sendMessage } from './dispatch.js';
import type { Protocol } from './protocol.js';

export const zuse2: Protocol = {
  async route(services, intake) {
    const { request, profile, server } = intake;
    checkForZuse2(request, MOST_BYTES);
    const quality = request.quality + (profile.inPersonOnly ? '+' : '');
    return { server, quality, identification: await admit(services, intake) };
  },

  pack: (services, delivery, request) =>
    packMessage(services, delivery, request, (dispatch, files) => {
      const message = deliveryRequest(dispatch, files, services.proofUrl);
      if (message.body.length > MOST_BYTES) throw new Refusal('limit', REFUSALS.tooBigForZuse2);
      return message;
    }),

  handOver: sendMessage,
};
