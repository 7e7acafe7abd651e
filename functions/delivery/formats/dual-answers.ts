// Duale Zustellung 1.0.3: what a provider answers or pushes. Real messages break the schema, so none is validated.
import type { XmlElement } from 'libxml2-wasm';
import type { Outcome } from '../model.js';
import { Refusal } from './errors.js';
import { asFile } from './markup.js';
import { fromBase64 } from './multipart.js';
import { readPaperReceipt } from './paper-receipt.js';
import { codeAt, idAt, type Report, timeAt } from './report.js';
import { child, children, type Element, standalone, textAt } from './xml.js';

export const DUAL_ANSWERS = [
  'DualDeliveryResponse',
  'StatusResponse',
  'DualNotificationRequest',
  'DualDeliveryCancellationResponse',
  'DualDeliveryPreAddressingResponse',
];

const [SUCCESS, ADDRESSABLE, UNKNOWN_ID] = ['0', '4', '17'];

/** The codes of the provider Vendo, as the standard has no list. P6 says that the proofs are in, but not what they say. */
const CODES: Record<string, Outcome> = {
  ...Object.fromEntries(
    [SUCCESS, 'P1', 'P2', 'P3', 'P4', 'P5', 'P6', 'P7', 'P10', 'P11'].map((code) => [code, 'pending']),
  ),
  P8: 'undeliverable',
  P9: 'failed',
  P12: 'failed',
  [UNKNOWN_ID]: 'failed',
};

/** The first error of a message that is no mere warning. It counts for more than a status of success. */
function errorIn(message: Element): Element | undefined {
  const all = [
    ...children(child(message, 'Errors'), 'Error'),
    ...children(child(message, 'Result'), 'Error'),
  ];
  return all.find((error) => !/^(warn|info)/i.test(textAt(error, 'Severity') ?? ''));
}

/** `readProof` reads the delivery service's proof that the message may enclose. */
export function readDual(message: XmlElement, readProof: (proof: Buffer) => Report): Report {
  const { name } = message;
  const code = codeAt(message, 'Status/Code')?.toUpperCase() ?? '';
  const known = Object.hasOwn(CODES, code) ? CODES[code] : undefined;
  // The answer to a request of ours refuses it with any code of its own. In a status, such a code could mean anything.
  const isRefusal = !known && /^\d+$/.test(code) && name.startsWith('DualDelivery');
  const status: Report = {
    protocol: 'dual',
    name,
    appId: idAt(message, 'AppDeliveryID') ?? '',
    serverId: idAt(message, 'DualDeliveryID'),
    code,
    text: textAt(message, 'Status/Text'),
    at: timeAt(message, 'Status/Timestamp'),
    outcome: known ?? (isRefusal ? 'failed' : 'pending'),
    doubt: code === UNKNOWN_ID ? 'unknown-id' : known || isRefusal ? undefined : 'unknown-code',
    isHeldReady: code === 'P10' || code === 'P6',
  };

  const channel = child(message, 'Result/NotificationChannel');
  try {
    const proof = enclosedProof(child(channel, 'EDeliveryNotification'));
    if (proof) {
      const { outcome, at, alerts = [], by, doubt, text, fileNumber } = readProof(proof);
      return {
        ...status,
        outcome,
        at,
        alerts,
        by,
        doubt,
        text,
        fileNumber,
        isHeldReady: false,
        enclosed: { proof },
      };
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...status, outcome: 'pending', doubt: 'unreadable', isHeldReady: false };
  }
  return withReceipt(withError(status, errorIn(message)), child(channel, 'PostalNotification/ScannedData'));
}

function withError(status: Report, error: Element | undefined): Report {
  // In P4 the provider is still trying, and the error is that of an attempt.
  if (!error || status.doubt === 'unknown-id' || status.code === 'P4') return status;
  return {
    ...status,
    outcome: status.outcome === 'undeliverable' ? 'undeliverable' : 'failed',
    code: codeAt(error, 'Code') ?? status.code,
    text: textAt(error, 'Info'),
    doubt: undefined,
    isHeldReady: false,
  };
}

/** Nobody signs a paper receipt, so it makes no success of a status that is unknown or says the opposite. */
function withReceipt(status: Report, scanned: XmlElement | undefined): Report {
  const receipt = scanned && readPaperReceipt(scanned, status.code === 'P6');
  if (!receipt) return status;
  const onPaper: Report = {
    ...status,
    by: 'paper',
    isHeldReady: false,
    enclosed: { receipt: scanned.content },
  };
  const hasEndedBadly = status.outcome !== 'pending';
  if (status.doubt || (hasEndedBadly && receipt.outcome === 'pending')) return onPaper;
  if (hasEndedBadly && receipt.outcome === 'received') return { ...onPaper, doubt: 'contradiction' };
  return { ...onPaper, ...receipt };
}

function enclosedProof(notification: XmlElement | undefined): Buffer | undefined {
  const binary = textAt(notification, 'BinaryDeliveryNotification');
  const inline = child(notification, 'DeliveryNotification');
  return binary ? fromBase64(binary, 'BinaryDeliveryNotification') : inline && asFile(standalone(inline));
}

/** The answer to pre-addressing or to a cancellation. `code` is undefined if it is a success. */
export function readRefusal(message: Element): { code?: string; text?: string | undefined } {
  const error = errorIn(message);
  if (error) return { code: codeAt(error, 'Code') ?? '', text: textAt(error, 'Info') };
  const code = codeAt(message, 'Status/Code') ?? '';
  return code === SUCCESS ? {} : { code, text: textAt(message, 'Status/Text') };
}

/** Someone who cannot be reached has no result at all, under a status of success. */
export function isAddressable(answer: Element): boolean {
  return children(child(answer, 'AddressingResults'), 'AddressingResult')
    .flatMap((result) => children(result, 'DeliveryChannelAddressingResult'))
    .some((channel) => codeAt(channel, 'Status/Code') === ADDRESSABLE);
}
