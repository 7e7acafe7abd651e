// What a report that is believed does to its delivery.

import { comparable } from '../../shared/text.js';
import { after, HOUR } from '../../shared/time.js';
import { LONGEST_FILE_NUMBER_ON_PAPER } from '../formats/dual-requests.js';
import type { Report } from '../formats/report.js';
import type { Delivery, Doubt, Service, SignatureState } from '../model.js';
import { dayOfService, dayOfServiceWithoutProof } from './day-of-service.js';

/** Reports come in any order, so what is known only ever gives way to more. A bare scan says least, as nobody has read it. */
function weightOf({ outcome, servedOn }: Service): number {
  return { undeliverable: 2, unclaimed: 3, received: servedOn ? 4 : 1 }[outcome];
}

/** The delivery's service as the report has it. Undefined unless that is news. */
export function newService(
  { state, data }: Delivery,
  report: Report,
  signature: SignatureState,
): Service | undefined {
  const { outcome, isHeldReady, at } = report;
  // In ZUSEMSG 1.4.1, nothing takes a pick-up back.
  if (!data.protocol && state === 'delivered' && outcome !== 'received') return undefined;
  const handedOverAt = new Date(data.statement?.at ?? 0);
  const said: Service | undefined =
    outcome !== 'pending' && outcome !== 'failed'
      ? { outcome, ...dayOfService(report, data.presumedOn), signature }
      : isHeldReady && data.quality?.startsWith('nonRSa')
        ? { outcome: 'received', ...dayOfServiceWithoutProof(at ?? handedOverAt), signature }
        : undefined;
  return said && (!data.service || weightOf(said) > weightOf(data.service)) ? said : undefined;
}

/** Whether no further answer is awaited. A provider may still find a recipient whom it has called undeliverable. */
export function isFinal({ outcome }: Service, report: Report): boolean {
  return outcome !== 'undeliverable' || report.protocol !== 'dual' || report.enclosed !== undefined;
}

/** Why a report of ZUSEMSG 2 or Duale Zustellung does not fit what is known of its delivery. */
export function misfitOf(delivery: Delivery, report: Report): Doubt | undefined {
  const { state, data } = delivery;
  const { outcome, by, enclosed } = report;
  if (!data.protocol) return undefined;
  if (enclosed && 'proof' in enclosed && isOfAnother(delivery, report)) return 'of-another';
  const contradicts = [
    // An unsigned receipt must not stand in for the signed proof of an electronic delivery.
    by === 'paper' && (!data.isPaper || data.service?.signature === 'valid'),
    outcome === 'failed' && data.service !== undefined && data.service.outcome !== 'undeliverable',
    state === 'failed' && (outcome === 'received' || outcome === 'unclaimed'),
  ];
  return contradicts.includes(true) ? 'contradiction' : undefined;
}

/** Only the provider's unsigned status says which delivery an enclosed proof is for, so the proof must bear that out. */
function isOfAnother({ id, data, receivedAt = '' }: Delivery, { fileNumber, at }: Report): boolean {
  const ours = [
    id,
    data.appId,
    data.appId.slice(0, data.isPaper ? LONGEST_FILE_NUMBER_ON_PAPER : undefined),
  ].map(comparable);
  const isTooEarly = at !== undefined && after(at, HOUR).toISOString() < receivedAt;
  return isTooEarly || (fileNumber !== undefined && !ours.includes(comparable(fileNumber)));
}
