// Checks the signature on a delivery service's status or proof.
import { createHash, type X509Certificate } from 'node:crypto';
import type { XmlDocument } from 'libxml2-wasm';
import type { SignatureState } from '../model.js';
import { Refusal } from './errors.js';
import { asFile } from './markup.js';
import type { ServiceMessage } from './service-message.js';
import { DSIG, HAS_ID } from './signature.js';
import { readSignedDocument, type SignedDocument } from './signed-document.js';
import { messageIn } from './soap.js';
import { isTrusted, type Trust } from './trust.js';
import { standalone, withXml } from './xml.js';

// An enveloped signature can be moved without breaking. Within a field, its text would become part of that field's value.
const MISPLACED_SIGNATURE = `*//dsig:Signature[not(parent::*[local-name() = "Success" or local-name() = "PartialSuccess"
  or local-name() = "DeliveryConfirmation" or local-name() = "Error"][*[local-name() = "ZSDeliveryID"]])]`;

export interface SignatureCheck {
  state: SignatureState;
  signer?: X509Certificate;
}

/** Without `trust`, a signature that is intact is `unchecked`, since anyone could have made it. */
export function checkSignature(
  { report, original, charset }: ServiceMessage,
  trust: Trust | undefined,
  at: Date,
): SignatureCheck {
  const enclosed = report.enclosed && 'proof' in report.enclosed ? report.enclosed.proof : undefined;
  if (report.protocol === 'dual' && !enclosed) return { state: 'none' };
  const [bytes, encoding] = enclosed ? [enclosed, undefined] : [original, charset];
  const alone = withXml(
    bytes,
    ({ root }) => {
      const message = messageIn(root);
      return message.get('.//dsig:Signature', { dsig: DSIG }) && asFile(standalone(message));
    },
    encoding,
  );
  if (!alone) return { state: 'none' };

  // Most services sign a message before they put it into its envelope, and some after.
  const read = (document: XmlDocument) => intactSignature(document, trust?.anchors[0]);
  const signature = withXml(alone, read) ?? withXml(bytes, read, encoding);
  if (!signature) return { state: 'invalid' };
  const { certificate: signer, chain } = signature;
  return {
    signer,
    state: !trust ? 'unchecked' : isTrusted(signer, chain, trust, at) ? 'valid' : 'untrusted',
  };
}

/**
 * The document's signature, if it is right and covers the whole message as XML. One that covers only a part, or only
 * the text, or what a stylesheet shows, would let the rest say anything.
 */
function intactSignature(
  document: XmlDocument,
  signer: X509Certificate | undefined,
): SignedDocument['signature'] | undefined {
  if (messageIn(document.root).get(MISPLACED_SIGNATURE, { dsig: DSIG })) return undefined;
  const ids = messageIn(document.root)
    .find(HAS_ID)
    .map(({ content }) => content);
  const toMessage = ['', '#xpointer(/)', ...ids.flatMap((id) => [`#${id}`, `#xpointer(id('${id}'))`])];
  try {
    const hasBase64 = document.get('//dsig:Transform[contains(@Algorithm, "#base64")]', { dsig: DSIG });
    const signed = readSignedDocument(document, signer);
    if (!signed?.signature.isValid || signed.hasHiddenContent || hasBase64) return undefined;
    const fit = signed.toItself.every(
      ({ bytes, hash, digest, transforms }) =>
        bytes &&
        transforms.every(({ sort }) => sort === 'canonical') &&
        createHash(hash).update(bytes).digest().equals(digest),
    );
    return fit && signed.toItself.some(({ uri }) => toMessage.includes(uri)) ? signed.signature : undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return undefined;
  }
}
