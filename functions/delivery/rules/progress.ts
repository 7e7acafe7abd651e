// What a report that is believed does to its delivery.
import type { Report } from '../formats/report.js';
import type { Delivery, Service, SignatureState } from '../model.js';
import { dayOfService, dayOfServiceWithoutProof } from './day-of-service.js';

/** Reports come in any order, so what is known only ever gives way to more. A bare scan says least, as nobody has read it. */
function weightOf({ outcome, servedOn }: Service): number {
  return { undeliverable: 2, unclaimed: 3, received: servedOn ? 4 : 1 }[outcome];
}

/** The delivery's service as the report has it. Undefined unless that is news. */
export function newService(
  { data }: Delivery,
  report: Report,
  signature: SignatureState,
): Service | undefined {
  const { outcome, isHeldReady, at } = report;
  const handedOverAt = new Date(data.statement?.at ?? 0);
  const said: Service | undefined =
    outcome !== 'pending' && outcome !== 'failed'
      ? { outcome, ...dayOfService(report), signature }
      : isHeldReady && data.quality?.startsWith('nonRSa')
        ? { outcome: 'received', ...dayOfServiceWithoutProof(at ?? handedOverAt), signature }
        : undefined;
  return said && (!data.service || weightOf(said) > weightOf(data.service)) ? said : undefined;
}

/** Whether no further answer is awaited. A provider may still find a recipient whom it has called undeliverable. */
export function isFinal({ outcome }: Service, report: Report): boolean {
  return outcome !== 'undeliverable' || report.protocol !== 'dual' || report.enclosed !== undefined;
}
