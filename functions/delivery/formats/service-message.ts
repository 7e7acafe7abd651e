// Any status or proof of a delivery service, in any of the three protocols.
import type { XmlElement } from 'libxml2-wasm';
import { excerpt } from '../../shared/text.js';
import { REFUSALS } from '../phrases/refusals.js';
import { DUAL_ANSWERS, readDual } from './dual-answers.js';
import { acknowledgeDual } from './dual-requests.js';
import { Refusal } from './errors.js';
import { asFile, type Markup } from './markup.js';
import { unpack } from './multipart.js';
import type { Report } from './report.js';
import { messageIn, openEnvelope, type SoapVersion } from './soap.js';
import { child, withXml } from './xml.js';
import { putInAttachments } from './xop.js';
import { acknowledgeZuse1, readZuse1 } from './zuse.js';
import { acknowledgeZuse2, readZuse2, ZUSE_2 } from './zuse2.js';

export interface ServiceMessage {
  report: Report;
  /** The message byte for byte, or with its MTOM attachments put in, since its signature covers those. */
  original: Buffer;
  /** The charset of HTTP or MIME, in which `original` is to be read. */
  charset?: string | undefined;
  version: SoapVersion;
}

/** `check` sees the message first, and may throw, as for a SOAP fault. */
export function readServiceMessage(
  body: Buffer,
  contentType?: string,
  check?: (message: XmlElement) => void,
): ServiceMessage {
  const { root, attachments } = unpack(body, contentType);
  return withXml(
    root.content,
    (document) => {
      const { version, message } = openEnvelope(document);
      check?.(message);
      const isSplit = putInAttachments([document.root], attachments).length > 0;
      const whole = isSplit
        ? { original: asFile(document.root.toString({ format: false })) }
        : { original: root.content, charset: root.charset };
      return { ...whole, version, report: readReport(message) };
    },
    root.charset,
  );
}

function readReport(message: XmlElement): Report {
  if (!DUAL_ANSWERS.includes(message.name)) return readZuse(message);
  return readDual(message, (proof) => withXml(proof, ({ root }) => readZuse(messageIn(root))));
}

function readZuse(message: XmlElement): Report {
  const { name, namespaceUri } = message;
  if (!['DeliveryNotification', 'DeliveryRequestStatus', 'DeliveryResponse'].includes(name))
    throw new Refusal('field', REFUSALS.noServiceMessage({ name: excerpt(name) }));
  const isCurrent =
    namespaceUri === ZUSE_2 || name === 'DeliveryResponse' || child(message, 'DeliverySystem');
  return isCurrent ? readZuse2(message) : readZuse1(message);
}

export function acknowledgement(report: Report): Markup {
  return { 'zusemsg-1.4.1': acknowledgeZuse1, 'zusemsg-2': acknowledgeZuse2, dual: acknowledgeDual }[
    report.protocol
  ](report);
}
