// ZUSEMSG 1.4.1, as the MOA-ZS spec has it: the Zustellkopf names the server, which gets an encrypted container.
import { buffer } from 'node:stream/consumers';
import { ConfigError } from '../../../shared/errors.js';
import { SMOKE_PARTNER } from '../../../shared/smoke.js';
import { Unreachable } from '../../formats/errors.js';
import { handOverRequest, readHandOver } from '../../formats/zuse.js';
import { lookUpRequest, type Mailbox, readMailboxes } from '../../formats/zustellkopf.js';
import { REFUSALS } from '../../phrases/refusals.js';
import { chooseServer } from '../../rules/choose-server.js';
import { deliveryOf, profileNamed, serverNamed } from '../../rules/settings.js';
import { needsZustellkopf } from '../../rules/way-out.js';
import { callSoap, type IntakeServices } from '../services.js';
import { containerKey, mailboxOf } from '../stored-request.js';
import { askServer, callTo, identificationOf, LOOK_UP_TIMEOUT } from './calls.js';
import type { Intake, Protocol } from './protocol.js';

/** No register is asked about a request of `poststelle smoke`, and no delivery server has this name. */
const SMOKE_MAILBOX: Mailbox = {
  server: SMOKE_PARTNER,
  recipient: { type: 'none', value: SMOKE_PARTNER },
  mimeTypes: [],
};

export const zuse1: Protocol = {
  async route(services, intake) {
    const mailbox =
      intake.profile.name === SMOKE_PARTNER ? SMOKE_MAILBOX : await chooseMailbox(services, intake);
    return { server: mailbox.server, quality: intake.request.quality, mailbox };
  },

  pack: async (services, delivery, request) =>
    (await import('../seal.js')).seal(services, delivery, { ...request, mailbox: mailboxOf(request) }),

  async handOver(services, delivery, request) {
    const { config, privateBucket, proofUrl } = services;
    const { id, data } = delivery;
    const content = await buffer(privateBucket.read(containerKey(delivery)));
    const message = handOverRequest({
      id,
      appId: data.appId,
      quality: request.quality,
      sender: profileNamed(config, data.profile).sender,
      receiver: request.receiver,
      recipient: mailboxOf(request).recipient,
      proofUrl,
      container: { fileName: `${id}.eml`, mimeType: 'message/rfc822', content },
    });
    if (data.profile === SMOKE_PARTNER) return `unsent-${id}`;
    const server = serverNamed(config, data.server);
    const call = callTo(server, message);
    return server.proofTrust
      ? askServer(services, server, call)
      : callSoap(services, server, call, readHandOver);
  },
};

async function chooseMailbox(services: IntakeServices, { request, addressing }: Intake): Promise<Mailbox> {
  const { zustellkopf, servers, preferredServers } = deliveryOf(services.config);
  if (!zustellkopf) throw new ConfigError('the config has no section "delivery.zustellkopf"');
  const { receiver, document, payloads, requiresEncryption } = request;
  const query = lookUpRequest(receiver, await identificationOf(services, receiver, addressing));
  const whom = REFUSALS.theZustellkopf;
  const { status, body } = await services.post(zustellkopf, { ...query, whom, timeoutMs: LOOK_UP_TIMEOUT });
  if (status !== 200) throw new Unreachable(REFUSALS.httpStatus({ whom, status }));

  const mimeTypes = [document ?? [], payloads].flat().map(({ mimeType }) => mimeType);
  const choice = { servers: servers.filter(needsZustellkopf), preferredServers };
  return chooseServer(readMailboxes(body), { requiresEncryption, mimeTypes }, choice, {
    now: services.now(),
    chance: services.chance(),
  });
}
