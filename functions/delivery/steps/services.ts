import { InputError } from '../../shared/errors.js';
import type { FontFiles } from '../../shared/fonts.js';
import type { Text } from '../../shared/phrases/phrase.js';
import type { ByteStream, Secrets } from '../../shared/storage.js';
import type { Services } from '../../shared/work/services.js';
import type { KeyGroup, Service } from '../config/schema.js';
import { Refusal, Unreachable } from '../formats/errors.js';
import { unpack } from '../formats/multipart.js';
import type { SigningKey, Xslt } from '../formats/signature.js';
import { messageIn, type Wire, withMessage } from '../formats/soap.js';
import { type Element, readPlain } from '../formats/xml.js';
import { putInAttachments } from '../formats/xop.js';
import { REFUSALS } from '../phrases/refusals.js';

export interface Call extends Wire {
  /** Names the service in error messages, such as "the SZR". */
  whom: Text;
  timeoutMs: number;
  soapAction?: string;
}

/** The services that accepting a request needs. `post` throws `Unreachable` if no whole answer comes. */
export interface IntakeServices extends Services {
  secrets: Secrets & { readIfThere(name: string): Promise<string | undefined> };
  post(service: Service, call: Call): Promise<Wire & { status: number }>;
  chance(): number;
}

export interface DeliveryServices extends IntakeServices {
  /** An HTTP GET that follows no redirect, since the caller must check each address. */
  get(
    url: URL,
    signal: AbortSignal,
    trust: string | undefined,
  ): Promise<{ status: number; location: string | undefined; body: ByteStream }>;
  signingKey(group: KeyGroup): Promise<SigningKey>;
  xslt: Xslt;
  /** Reads the fonts of a seal's block. */
  fonts(): FontFiles;
  /** Where delivery servers send their proofs. */
  proofUrl: string;
}

/** The HTTP statuses under which SOAP answers, with a message or a fault. */
export const SOAP_STATUSES = [200, 202, 400, 500];

/**
 * Posts a SOAP message, and has `read` read the answer. An answer that is no XML, such as a proxy's error page, counts
 * as none. libxml2 parses an answer that has a signature or attachments, and fast-xml-parser any other.
 */
export async function callSoap<T>(
  services: IntakeServices,
  service: Service,
  call: Call & { isAnswerSigned?: boolean },
  read: (message: Element) => T,
): Promise<T> {
  const answer = await services.post(service, call);
  const unusable = new Unreachable(REFUSALS.noSoapAnswer({ whom: call.whom, status: answer.status }));
  if (!SOAP_STATUSES.includes(answer.status)) throw unusable;
  let isParsed = false;
  const use = (message: Element): T => {
    isParsed = true;
    return read(message);
  };
  try {
    const { root, attachments } = unpack(answer.body, answer.contentType);
    if (!call.isAnswerSigned && attachments.length === 0)
      return use(messageIn(readPlain(root.content, root.charset)));
    return withMessage(answer, (message) => {
      putInAttachments([message], attachments);
      return use(message);
    });
  } catch (error) {
    throw (error instanceof Refusal || error instanceof InputError) && !isParsed ? unusable : error;
  }
}
