// Duale Zustellung 1.0.3: a provider delivers electronically, and prints for those who cannot be reached so.
import { MINUTE } from '../../../shared/time.js';
import type { Server } from '../../config/schema.js';
import { isAddressable, readRefusal } from '../../formats/dual-answers.js';
import {
  cancellationRequest,
  dualDeliveryRequest,
  preAddressingRequest,
  statusRequest,
} from '../../formats/dual-requests.js';
import { Refusal, Unreachable } from '../../formats/errors.js';
import { throwIfFault } from '../../formats/zuse.js';
import { REFUSALS } from '../../phrases/refusals.js';
import { profileNamed, serverNamed } from '../../rules/settings.js';
import { checkForDual, paperQuality } from '../../rules/way-out.js';
import { callSoap } from '../services.js';
import { askServer, callTo, LOOK_UP_TIMEOUT } from './calls.js';
import { admit, packMessage, senderProfileOf, sendMessage } from './dispatch.js';
import type { Protocol } from './protocol.js';

const at = (server: Server, url: string | undefined): Server => ({ ...server, url: url ?? server.url });

export const dual: Protocol = {
  async route(services, intake) {
    const { id, request, profile } = intake;
    const server = serverNamed(services.config, intake.server);
    checkForDual(request);
    const identification = await admit(services, intake);
    const addressee = {
      // An ID of its own, or a question for the delivery's status could find this in its place.
      id: `${id}-addressing-${crypto.randomUUID().slice(0, 8)}`,
      senderProfile: senderProfileOf(profile),
      receiver: request.receiver,
      identification,
    };
    const call = callTo(server, preAddressingRequest(addressee, server.dual), LOOK_UP_TIMEOUT);
    const isReachable = await callSoap(services, at(server, server.dual.addressingUrl), call, (answer) => {
      throwIfFault(answer);
      const { code, text } = readRefusal(answer);
      if (code === '') throw new Unreachable(REFUSALS.serverUndecided({ code }));
      // A refused question must not pass for "cannot be reached", which would send paper.
      if (code) throw new Refusal('register', REFUSALS.addressingRefused({ code }), text);
      return isAddressable(answer);
    });
    const quality = isReachable ? request.quality : paperQuality(request, profile);
    return { server: server.name, quality, isPaper: !isReachable, identification };
  },

  pack: (services, delivery, request) =>
    packMessage(services, delivery, request, (dispatch, files) => {
      const { server, isPaper = false } = delivery.data;
      return dualDeliveryRequest(dispatch, files, isPaper, serverNamed(services.config, server).dual);
    }),

  handOver: sendMessage,

  askStatus(services, { id, data }) {
    const server = serverNamed(services.config, data.server);
    const serverId = data.statement?.serverId;
    const request = statusRequest(id, serverId === id ? undefined : serverId, server.dual);
    return askServer(services, at(server, server.dual.statusUrl), callTo(server, request, 2 * MINUTE));
  },

  cancel(services, { id, data }) {
    const server = serverNamed(services.config, data.server);
    const sender = senderProfileOf(profileNamed(services.config, data.profile));
    const request = cancellationRequest(sender, data.statement?.serverId ?? id, server.dual);
    return callSoap(
      services,
      at(server, server.dual.statusUrl),
      callTo(server, request, 2 * MINUTE),
      (answer) => {
        throwIfFault(answer);
        const { code, text } = readRefusal(answer);
        if (code !== undefined) throw new Refusal('handOver', REFUSALS.serverRefuses({ code }), text);
      },
    );
  },
};
