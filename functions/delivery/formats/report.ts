// What a delivery service says of a delivery, whichever protocol it speaks.
import { excerpt } from '../../shared/text.js';
import { DAY, readTime } from '../../shared/time.js';
import type { ProtocolName } from '../config/servers.js';
import type { Outcome } from '../model.js';
import { child, children, type Element, textAt } from './xml.js';

/** A time with no zone of its own is Austria's, and so is each day of service. */
export const AUSTRIA = 'Europe/Vienna';

/** An alert tells the recipient by mail that a document is waiting. */
export interface Alert {
  at: Date;
  hasFailed: boolean;
}

export interface Report {
  protocol: ProtocolName;
  /** The message's own name, on which its acknowledgement depends. */
  name: string;
  /** The AppDeliveryID under which the service has the delivery. */
  appId: string;
  /** The MZSDeliveryID, which only ZUSEMSG 1.4.1 has a field for. */
  id?: string | undefined;
  serverId: string | undefined;
  outcome: Outcome;
  /** The service's status or error code. */
  code?: string | undefined;
  /** The service's own words, which may name the recipient. */
  text?: string | undefined;
  /** Why the message cannot settle the delivery as it stands, so that a person must read it. */
  doubt?: 'unknown-code' | 'unknown-id' | 'no-proof' | 'unreadable' | 'contradiction' | undefined;
  /** When it happened, such as the pick-up. */
  at?: Date | undefined;
  alerts?: Alert[];
  /** When a letter on paper was deposited at the post office. */
  depositedAt?: Date | undefined;
  /** The Geschäftszahl. In an enclosed proof, it is all that is ours: the IDs there are the provider's. */
  fileNumber?: string | undefined;
  by?: 'paper' | 'court' | undefined;
  /** Whether the document now lies in the mailbox, which is its service if no proof was asked for. */
  isHeldReady?: boolean;
  /** In Duale Zustellung: the delivery service's own signed proof, or else the text of a paper receipt. */
  enclosed?: { proof: Buffer } | { receipt: string } | undefined;
}

/** Also reads a day that has a zone, as `xs:date` allows. */
export function timeAt(parent: Element | undefined, path: string): Date | undefined {
  return readTime(
    (textAt(parent, path) ?? '').replace(/^(\d{4}-\d\d-\d\d)(Z|[+-]\d\d:\d\d)$/, '$1'),
    AUSTRIA,
  );
}

/** A code goes on the timeline, so nothing is left of it that could be a name. */
export function codeAt(parent: Element | undefined, path: string): string | undefined {
  return textAt(parent, path)
    ?.split(/\s/)[0]
    ?.replace(/[^\w.-]/g, '')
    .slice(0, 20);
}

export function idAt(parent: Element | undefined, path: string): string | undefined {
  const id = textAt(parent, path);
  return id && excerpt(id, 255);
}

export function alertsIn(result: Element | undefined): Alert[] {
  return children(child(result, 'NotificationsPerformed'), 'RecipientNotification')
    .flatMap((alert) => {
      const at = timeAt(alert, 'Timestamp');
      return at ? { at, hasFailed: /^(true|1)$/i.test(textAt(alert, 'Failed') ?? '') } : [];
    })
    .sort((a, b) => +a.at - +b.at);
}

const PICK_UP_PERIOD = 14 * DAY;
const SAYS_PERIOD_IS_OVER =
  /abgelaufen|verstrichen|Fristablauf|Ablauf der|(?<!noch )\bnicht\b.*\b(behoben|abgeholt)|not (picked|collected)|expired/is;

/**
 * What a delivery error means. No list of its codes is public, and it has three causes: the pick-up period is over, an
 * alert has failed, or both. A failed alert is healed by a pick-up within the period.
 */
export function readDeliveryError(
  alerts: Alert[],
  at: Date | undefined,
  text = '',
): Pick<Report, 'outcome' | 'doubt'> {
  const [first] = alerts;
  const failed = alerts.filter(({ hasFailed }) => hasFailed).length;
  const isOver = (at && first && +at - +first.at >= PICK_UP_PERIOD) || SAYS_PERIOD_IS_OVER.test(text);
  if (isOver) return { outcome: failed > 0 && failed === alerts.length ? 'undeliverable' : 'unclaimed' };
  return { outcome: 'pending', doubt: failed > 0 ? undefined : 'unknown-code' };
}
