// Spec 1.1: checks and stores a request while its sender waits.

import { sha256 } from '../../shared/digest.js';
import { internalKey } from '../../shared/ledger/items.js';
import { load, retryOnConflict } from '../../shared/ledger/ledger.js';
import type { Text } from '../../shared/phrases/phrase.js';
import { expireUnlessCommitted } from '../../shared/retention/expiry.js';
import { SMOKE_PARTNER } from '../../shared/smoke.js';
import type { Services } from '../../shared/work/services.js';
import type { Profile } from '../config/schema.js';
import type { Dialect } from '../formats/answers.js';
import { Refusal } from '../formats/errors.js';
import { nameAndTown } from '../formats/person.js';
import type { DeliveryRequest } from '../formats/request.js';
import { type Delivery, deliveries, FRESH } from '../model.js';
import { EVENTS } from '../phrases/events.js';
import { REFUSALS } from '../phrases/refusals.js';
import { type Addressing, addressingOf } from '../rules/addressing.js';
import { checkRequest, digestOf, filesOf } from '../rules/check-request.js';
import { whyCannotSeal } from '../rules/sealing.js';
import { deliveryOf } from '../rules/settings.js';
import { documentsOf, serverOf } from '../rules/way-out.js';
import { protocolNamed } from './protocols/index.js';
import type { IntakeServices } from './services.js';
import { keyIn, storeRequest } from './stored-request.js';

const WAYS: Record<Addressing['by'], Text> = {
  identification: EVENTS.byIdentification,
  'other-sector': EVENTS.byOtherSector,
  address: EVENTS.byAddress,
};

/** What the IDs of all requests under one AppDeliveryID begin with. */
function seriesOf(profile: string, appId: string): string {
  return `MZS-${sha256(`${profile}\n${appId}`).slice(0, 24)}`;
}

export async function latestDelivery(
  { ledger }: Services,
  profile: string,
  appId: string,
): Promise<Delivery | undefined> {
  const [id] = await ledger.find(internalKey(seriesOf(profile, appId)), 1);
  return id ? load(ledger, deliveries, id) : undefined;
}

/** Returns only when the request is stored, be it by this call or by an earlier one. */
export function accept(
  services: IntakeServices,
  profile: Profile,
  request: DeliveryRequest,
  dialect: Dialect,
): Promise<Delivery> {
  const { config, ledger, queues, now } = services;
  const { appId } = request;
  checkRequest(request, profile);
  const addressing = addressingOf(request, deliveryOf(config).sector);
  const server = profile.name === SMOKE_PARTNER ? undefined : serverOf(profile, deliveryOf(config));
  const unsealable = whyCannotSeal(
    profile,
    request.keyGroup,
    deliveryOf(config).keyGroups,
    server !== undefined,
  );
  if (unsealable) throw new Refusal('signature', unsealable);
  const digest = digestOf(request);
  const series = seriesOf(profile.name, appId);

  return retryOnConflict(async () => {
    const last = await latestDelivery(services, profile.name, appId);
    if (last && last.state !== 'failed') {
      if (last.data.digest === digest) return last;
      throw new Refusal('idTaken', REFUSALS.idTaken({ id: last.id }));
    }

    const sequence = (last?.data.sequence ?? 0) + 1;
    const id = `${series}-${String(sequence).padStart(4, '0')}`;
    const intake = { id, request, addressing, profile, server: server?.name ?? '' };
    const route = await protocolNamed(server?.protocol).route(services, intake);
    const isPartial = request.payloads.some((payload) => 'url' in payload);
    const detail = EVENTS.accepted({
      quality: route.isPaper ? EVENTS.onPaper({ quality: route.quality }) : route.quality,
      count: (server ? documentsOf : filesOf)(request).length,
      way: WAYS[addressing.by],
      server: route.server,
    });
    const change = deliveries.create(id, {
      state: isPartial ? 'accepted' : 'loaded',
      receivedAt: now(),
      data: {
        profile: profile.name,
        appId,
        sequence,
        digest,
        attempt: crypto.randomUUID(),
        isPartial,
        dialect,
        server: route.server,
        ...(server && { protocol: server.protocol, quality: route.quality, isPaper: route.isPaper }),
        recipient: nameAndTown(request.receiver),
        ...FRESH,
      },
      keys: [internalKey(series), appId],
      events: [{ event: 'accepted', detail, sha256: hashesOf(request) }],
      dueAt: now(),
    });
    const { item } = change;
    await expireUnlessCommitted(services, item.id, item.data.attempt, keyIn(item, ''));
    await storeRequest(services, item, request, route);
    await ledger.commit(change);
    // The request is stored, so the answer must be a success. If the message is lost, the sweep finds the delivery.
    await queues
      .send([{ id: item.id, kind: deliveries.name }])
      .catch((error: unknown) => services.log.error('queue message lost', { error }));
    return item;
  });
}

/** Of the files that the request itself holds. Those that it only refers to are noted when they are loaded. */
function hashesOf({ document, payloads }: DeliveryRequest): string[] {
  return [document, document?.preview, ...payloads].flatMap((file) =>
    file && 'content' in file ? sha256(file.content) : [],
  );
}
