// The calls to registers and delivery servers that the protocols have in common.
import type { XmlElement } from 'libxml2-wasm';
import { MINUTE, SECOND } from '../../../shared/time.js';
import type { Server } from '../../config/schema.js';
import { Refusal, Unreachable } from '../../formats/errors.js';
import type { Identification, Receiver } from '../../formats/person.js';
import { readServiceMessage, type ServiceMessage } from '../../formats/service-message.js';
import type { Wire } from '../../formats/soap.js';
import { readTransformed, transformRequest } from '../../formats/szr.js';
import { throwIfFault } from '../../formats/zuse.js';
import { REFUSALS } from '../../phrases/refusals.js';
import type { Addressing } from '../../rules/addressing.js';
import { deliveryOf } from '../../rules/settings.js';
import { type Call, callSoap, type IntakeServices, SOAP_STATUSES } from '../services.js';

// API Gateway waits 29 seconds for both look-ups and the storing.
export const LOOK_UP_TIMEOUT = 9 * SECOND;

/** The ID by which a recipient is looked up. Another sector's bPK is converted by the SZR first. */
export async function identificationOf(
  services: IntakeServices,
  receiver: Receiver,
  addressing: Addressing,
): Promise<Identification | undefined> {
  if (addressing.by !== 'other-sector')
    return addressing.by === 'address' ? undefined : addressing.identification;
  const { szr, sector } = deliveryOf(services.config);
  if (!szr) throw new Refusal('register', REFUSALS.noSzr);
  const request = transformRequest(szr, sector, receiver, addressing.identification);
  const call = { ...request, whom: REFUSALS.theSzr, timeoutMs: LOOK_UP_TIMEOUT };
  return callSoap(services, szr, call, (answer) => readTransformed(answer, szr, sector));
}

export function callTo({ name }: Server, message: Wire, timeoutMs = 5 * MINUTE): Call {
  return { ...message, whom: REFUSALS.theServer({ name }), timeoutMs };
}

/** Posts a message whose answer is a status. An answer that cannot be read as one counts as none. */
export async function askServer(
  services: IntakeServices,
  server: Server,
  call: Call,
): Promise<ServiceMessage> {
  const { status, body, contentType } = await services.post(server, call);
  const unusable = new Unreachable(REFUSALS.noSoapAnswer({ whom: call.whom, status }));
  if (!SOAP_STATUSES.includes(status)) throw unusable;
  let isFault = false;
  const check = (message: XmlElement): void => {
    isFault = message.name === 'Fault';
    throwIfFault(message);
  };
  try {
    return readServiceMessage(body, contentType, check);
  } catch (error) {
    throw error instanceof Refusal && !isFault ? unusable : error;
  }
}
