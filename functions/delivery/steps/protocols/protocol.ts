import type { FileNote } from '../../../shared/ledger/items.js';
import type { Profile } from '../../config/schema.js';
import type { DeliveryRequest } from '../../formats/request.js';
import type { ServiceMessage } from '../../formats/service-message.js';
import type { Delivery } from '../../model.js';
import type { Addressing } from '../../rules/addressing.js';
import type { DeliveryServices, IntakeServices } from '../services.js';
import type { Route, StoredRequest } from '../stored-request.js';

/** A request that is about to be accepted. `id` is the one that its delivery will have. */
export interface Intake {
  id: string;
  request: DeliveryRequest;
  addressing: Addressing;
  profile: Profile;
  /** The name of the profile's server. Empty if the Zustellkopf decides. */
  server: string;
}

/** One way out. Each method throws a `Refusal` if the answer is no for good, and `Unreachable` if there is none. */
export interface Protocol {
  /** Runs while the sender waits. */
  route(services: IntakeServices, intake: Intake): Promise<Route>;
  /** Signs the documents, and stores what is handed over, once, so that each attempt sends the same bytes. Returns a line for the timeline. */
  pack(services: DeliveryServices, delivery: Delivery, request: StoredRequest): Promise<FileNote>;
  /** Returns the server's ID for the delivery, or its answer if that is a status to be checked and kept. */
  handOver(
    services: DeliveryServices,
    delivery: Delivery,
    request: StoredRequest,
  ): Promise<string | ServiceMessage>;
  /** Only a protocol in which we can ask has this. */
  askStatus?(services: IntakeServices, delivery: Delivery): Promise<ServiceMessage>;
  /** Asks the server to stop a delivery that it has taken. */
  cancel?(services: IntakeServices, delivery: Delivery): Promise<void>;
}
