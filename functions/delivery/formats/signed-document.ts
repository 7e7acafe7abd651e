// An XML document with a signature: whether the signature's value is right, and what it claims of which bytes.
import { X509Certificate } from 'node:crypto';
import { type XmlDocument, XmlElement } from 'libxml2-wasm';
import { excerpt } from '../../shared/text.js';
import { Refusal } from './errors.js';
import { DSIG, envelopedSignature } from './signature.js';
import { algorithmOf, canonicalFormOf, isSignedBy, unsupported } from './signature-algorithms.js';
import {
  dropsSignature,
  isToOwnDocument,
  type Reference,
  readReference,
  serialized,
  targetOf,
} from './signature-references.js';
import { canonical, child, children, elements, textAt } from './xml.js';

export interface SignedDocument {
  /** `chain` has all certificates that the signature brings. */
  signature: { isValid: boolean; certificate: X509Certificate; chain: X509Certificate[] };
  toFiles: Reference[];
  /** References into the document itself, each with the input of its remaining transforms if its target exists. */
  toItself: (Reference & { bytes?: Buffer; hasFilter: boolean })[];
  /** How much of the document the references take in. `elements`: all of it but the bare tags around them. */
  covers: 'all' | 'elements' | 'some' | 'none';
  /** Whether the Signature element holds foreign content that no digest covers. */
  hasHiddenContent: boolean;
}

/** Checks a document's signature, and removes it from `document`. `signer` is used if the signature has no certificate. */
export function readSignedDocument(
  document: XmlDocument,
  signer?: X509Certificate,
): SignedDocument | undefined {
  const first = (path: string): XmlElement | undefined => elements(document.find(path, { dsig: DSIG }))[0];
  const signature =
    envelopedSignature(document) ?? first('/dsig:Signature | /*/dsig:Signature') ?? first('//dsig:Signature');
  const signedInfo = child(signature, 'SignedInfo');
  if (!signature || !signedInfo) return undefined;
  const judged = judgeValue(document, signature, signedInfo, signer);

  const references = children(signedInfo, 'Reference').map(readReference);
  const own = references.filter(isToOwnDocument).map((reference) => {
    const target = targetOf(document, reference.uri);
    const isInSignature = target && isWithin(target instanceof XmlElement ? target : target.root, signature);
    const isEnveloped = reference.transforms.some(dropsSignature);
    // With the signature left out, nothing of a target within it remains to be signed.
    return { reference, target: isInSignature && isEnveloped ? undefined : target, isEnveloped };
  });
  const signed = own.flatMap(({ target }) => (target instanceof XmlElement ? target : []));
  const manifests = signed.filter(({ name, namespaceUri }) => name === 'Manifest' && namespaceUri === DSIG);
  const listed = manifests.flatMap((manifest) => children(manifest, 'Reference'));
  const toFiles = [
    ...references,
    ...listed.filter((one) => /^[^#]/.test(one.attr('URI')?.value ?? '')).map(readReference),
  ];
  const hasHiddenContent = hidesContent(signature, [signedInfo, ...signed]);
  const covers = own.some(({ target }) => target === document) ? 'all' : coverOf(document, signature, signed);

  const claimsOf = (some: typeof own): SignedDocument['toItself'] =>
    some.map(({ reference, target }) => ({
      ...reference,
      ...(target && serialized(document, target, reference)),
      hasFilter: reference.transforms.some(({ sort }) => sort === 'filter'),
    }));
  const withSignature = claimsOf(own.filter(({ isEnveloped }) => !isEnveloped));
  signature.remove();
  return {
    signature: judged,
    toFiles: toFiles.filter((reference) => !isToOwnDocument(reference)),
    toItself: [...withSignature, ...claimsOf(own.filter(({ isEnveloped }) => isEnveloped))],
    covers,
    hasHiddenContent,
  };
}

function judgeValue(
  document: XmlDocument,
  signature: XmlElement,
  signedInfo: XmlElement,
  signer: X509Certificate | undefined,
): SignedDocument['signature'] {
  const method = child(signedInfo, 'CanonicalizationMethod');
  const form = canonicalFormOf(method);
  if (!form) throw unsupported(`the canonical form "${excerpt(algorithmOf(method), 120)}"`);
  const signed = canonical(document, { ...form, nodeSet: new Set([signedInfo]) });
  const value = Buffer.from(textAt(signature, 'SignatureValue') ?? '', 'base64');
  // Each certificate is tried, since a chain may come in any order.
  const brought = children(child(signature, 'KeyInfo'), 'X509Data')
    .flatMap((data) => children(data, 'X509Certificate'))
    .flatMap(({ content }) => (content.trim() ? certificateOf(Buffer.from(content, 'base64')) : []));
  const candidates = signer ? [...brought, signer] : brought;
  const valid = candidates.find((one) =>
    isSignedBy(one, child(signedInfo, 'SignatureMethod'), signed, value),
  );
  const certificate = valid ?? candidates[0];
  if (!certificate)
    throw new Refusal('signature', "the signature brings no certificate, so the signer's is needed");
  return { isValid: valid !== undefined, certificate, chain: brought };
}

function certificateOf(der: Buffer): X509Certificate {
  try {
    const certificate = new X509Certificate(der);
    // Reading the key is what fails for a sort that OpenSSL does not know.
    if (certificate.publicKey) return certificate;
  } catch {}
  throw new Refusal('signature', "the signature's certificate cannot be read");
}

function isWithin(element: XmlElement | null, holder: XmlElement): boolean {
  return element !== null && (element.isSameNode(holder) || isWithin(element.parent, holder));
}

const isAmong = (element: XmlElement, all: XmlElement[]): boolean =>
  all.some((one) => one.isSameNode(element));

const SIGNATURE_NAMESPACE =
  /^http:\/\/(www\.w3\.org\/20\d\d\/(\d\d\/)?xmldsig(11|-more)?#$|uri\.etsi\.org\/)/;

function hidesContent(element: XmlElement, signed: XmlElement[]): boolean {
  if (isAmong(element, signed)) return false;
  if (!SIGNATURE_NAMESPACE.test(element.namespaceUri)) return true;
  if (element.name === 'Object' && element.eval('boolean(text()[normalize-space()])')) return true;
  return children(element).some((inner) => hidesContent(inner, signed));
}

/** True for an element with text, an attribute, or a processing instruction such as xml-stylesheet. */
const SAYS_SOMETHING = 'boolean(text()[normalize-space()] | @* | processing-instruction())';

function coverOf(
  document: XmlDocument,
  signature: XmlElement,
  signed: XmlElement[],
): SignedDocument['covers'] {
  const { root } = document;
  if (!root.isSameNode(signature) && signed.every((one) => isWithin(one, signature))) return 'none';
  const parts = [signature, ...signed];
  const isCovered = (element: XmlElement): boolean =>
    isAmong(element, parts) ||
    (parts.some((part) => isWithin(part, element)) &&
      !element.eval(SAYS_SOMETHING) &&
      children(element).every(isCovered));
  if (!isCovered(root) || root.eval('boolean(/processing-instruction())')) return 'some';
  return isAmong(root, parts) ? 'all' : 'elements';
}
