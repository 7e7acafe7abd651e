// § 35 ZustG: on which day a document counts as served.
import { localDay } from '../../shared/time.js';
import { AUSTRIA, type Report } from '../formats/report.js';
import type { DayOfService } from '../model.js';
import { dayAfter, workingDayAfter } from './working-days.js';

const dayOf = (time: Date): string => localDay(time, AUSTRIA);

/**
 * (6): the first working day after the first alert. If that alert has failed, the day after the one that arrived.
 * This is a presumption, since a recipient can show that they knew of none, or were away (7).
 * On paper it is the day of the deposit, with which the pick-up period of § 17 (3) usually begins.
 */
export function presumedDay({ alerts = [], depositedAt }: Report): string | undefined {
  if (depositedAt) return dayOf(depositedAt);
  const [first, arrived] = [alerts[0], alerts.find(({ hasFailed }) => !hasFailed)];
  if (!first || !arrived) return undefined;
  return [workingDayAfter(dayOf(first.at)), dayAfter(dayOf(arrived.at))].sort()[1];
}

/** Undefined if the report shows no service, or not its day. `presumedBefore` is the presumed day of earlier reports. */
export function dayOfService(report: Report, presumedBefore?: string): DayOfService | undefined {
  const { outcome, at, by } = report;
  if (outcome !== 'received' && outcome !== 'unclaimed') return undefined;
  const [pickUp, presumed] = [
    outcome === 'received' && at ? dayOf(at) : undefined,
    presumedDay(report) ?? presumedBefore,
  ];
  // § 89d (2) GOG: what goes through the courts' system is served on the working day after it has arrived.
  if (pickUp && by === 'court') return { servedOn: workingDayAfter(pickUp), basis: 'presumption' };
  // (5): in any case on its pick-up.
  if (pickUp && (!presumed || pickUp <= presumed)) return { servedOn: pickUp, basis: 'fact' };
  return presumed ? { servedOn: presumed, basis: 'presumption' } : undefined;
}

/** § 36 (4): without a proof, a document is served once it is held ready, unless the recipient shows otherwise. */
export function dayOfServiceWithoutProof(heldReadyAt: Date): DayOfService {
  return { servedOn: dayOf(heldReadyAt), basis: 'presumption' };
}
