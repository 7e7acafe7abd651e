// Spec 2.2.1: the DeliveryRequest.

import { createHash } from 'node:crypto';
import type { XmlElement } from 'libxml2-wasm';
import * as z from 'zod';
import type { Text } from '../../shared/phrases/phrase.js';
import { excerpt } from '../../shared/text.js';
import { splitDeclaration } from '../../shared/xml.js';
import type { XmlProfile } from '../config/schema.js';
import { REFUSALS } from '../phrases/refusals.js';
import { Refusal } from './errors.js';
import { asFile } from './markup.js';
import { fromBase64, type Part } from './multipart.js';
import { type Receiver, readReceiver, required } from './person.js';
import { child, children, standalone, textAt } from './xml.js';
import { attachmentAt, putInAttachments } from './xop.js';

export interface File {
  fileName: string;
  mimeType: string;
  content: Buffer;
}

export interface Reference extends Omit<File, 'content'> {
  url: string;
  md5?: string | undefined;
}

/** Where in a document its signature goes, and what is signed of it. */
export const placement = z.object({
  xpath: z.string(),
  namespaces: z.record(z.string(), z.string()),
  /** The signature's position among all of the parent's child nodes, white space included. */
  index: z.int(),
  stylesheet: z.string().optional(),
});
export type Placement = z.output<typeof placement>;

export interface MainDocument extends File {
  resultingMimeType?: string | undefined;
  placement: Placement;
  preview?: File | undefined;
}

export interface DeliveryRequest {
  profile: string;
  /** Undefined if the request is not to be signed. */
  keyGroup: string | undefined;
  receiver: Receiver;
  appId: string;
  quality: 'RSa' | 'nonRSa';
  requiresEncryption: boolean;
  document: MainDocument | undefined;
  payloads: (File | Reference)[];
}

export function readAppId(request: XmlElement): string {
  const appId = required(child(request, 'MetaData') ?? request, 'AppDeliveryID', 'MetaData');
  // The delivery server's schema types the ID as xs:token, which allows no other white space.
  if (appId.length <= 255 && !/\p{Cc}| {2}/u.test(appId)) return appId;
  throw new Refusal('field', REFUSALS.appId);
}

const QUALITIES = { rsa: 'RSa', nonrsa: 'nonRSa', 'non-rsa': 'nonRSa' } as const;
const BOOLEANS = { true: true, 1: true, false: false, 0: false };

export function readRequest(request: XmlElement, parts: Part[], xmlProfiles: XmlProfile[]): DeliveryRequest {
  // Payloads are left out here: they take their attachments' bytes directly, which spares a conversion to base64.
  const others = children(request).flatMap((element) =>
    element.name.toLowerCase() === 'payload'
      ? children(element).flatMap((document) => children(document, 'MD5Checksum'))
      : element,
  );
  const putIn = putInAttachments(others, parts);
  const metaData = child(request, 'MetaData');
  const oneOf = <Value>(field: string, values: Record<string, Value>, words: Text): Value => {
    const given = required(metaData, field, 'MetaData').toLowerCase();
    const [, value] = Object.entries(values).find(([spelling]) => spelling === given) ?? [];
    if (value === undefined) throw new Refusal('field', REFUSALS.notOneOf({ field, values: words }));
    return value;
  };
  const [document, ...more] = children(request, 'XMLDocument');
  if (more.length > 0) throw new Refusal('field', REFUSALS.twoDocuments);
  return {
    profile: required(child(request, 'Sender'), 'ProfileID', 'Sender'),
    keyGroup: textAt(request, 'Sender/SignatureProfileID'),
    receiver: readReceiver(child(request, 'Receiver')),
    appId: readAppId(request),
    quality: oneOf('DeliveryQuality', QUALITIES, REFUSALS.qualities),
    requiresEncryption: oneOf('RequiresEncryption', BOOLEANS, REFUSALS.booleans),
    document: document && readDocument(document, xmlProfiles),
    payloads: readPayloads(request, parts, putIn),
  };
}

function embedded(parent: XmlElement, where: string): XmlElement {
  const [root, ...more] = children(child(parent, 'XMLContent'));
  if (!root || more.length > 0) throw new Refusal('field', REFUSALS.notOneElement({ where }));
  return root;
}

function readDocument(document: XmlElement, xmlProfiles: XmlProfile[]): MainDocument {
  const root = embedded(document, 'XMLDocument');
  const profileId = textAt(document, 'XMLProfileID|XMLProfilID');
  const profile = profileId ? xmlProfiles.find(({ name }) => name === profileId) : ownProfile(document);
  if (!profile) throw new Refusal('field', REFUSALS.unknownXmlProfile({ id: excerpt(profileId ?? '') }));
  const { fileName, mimeType, resultingMimeType, previewStylesheet: preview } = profile;
  return {
    fileName,
    mimeType,
    resultingMimeType,
    content: asFile(standalone(root)),
    placement: {
      // A relative path is made absolute, since signers differ on where one starts.
      xpath: profile.signatureXPath.replace(/^(?=[^/(.])(?!\w+\()/, '/'),
      namespaces: prefixesFor(profile.signatureXPath, [profile.namespaces, root.namespaces], root),
      index: profile.signatureIndex,
      stylesheet: profile.signatureStylesheet,
    },
    preview: preview && {
      fileName: preview.fileName,
      mimeType: 'text/xsl',
      content: asFile(splitDeclaration(preview.xml)[1]),
    },
  };
}

function ownProfile(document: XmlElement): Omit<XmlProfile, 'name'> {
  const location = child(document, 'SignatureXPath');
  const index = location?.attrs.find(({ name }) => name.toLowerCase() === 'index')?.value.trim() ?? '0';
  if (!/^\d{1,9}$/.test(index)) throw new Refusal('field', REFUSALS.signatureIndex);
  // Generated clients write an empty element for what they leave out.
  const [signature, preview] = ['SignatureStylesheet', 'PreviewStylesheet'].map((name) =>
    children(document, name).find((one) => one.get('*/*')),
  );
  return {
    fileName: required(document, 'FileName', 'XMLDocument'),
    mimeType: required(document, 'MIMEType', 'XMLDocument'),
    resultingMimeType: textAt(document, 'ResultingMIMEType'),
    signatureXPath: location?.content.trim() ?? '',
    signatureIndex: Number(index),
    namespaces: location?.namespaces ?? {},
    signatureStylesheet: signature && standalone(embedded(signature, 'XMLDocument/SignatureStylesheet')),
    previewStylesheet: preview && {
      fileName: required(preview, 'FileName', 'XMLDocument/PreviewStylesheet'),
      xml: standalone(embedded(preview, 'XMLDocument/PreviewStylesheet')),
    },
  };
}

/** A prefix is looked for in each scope in turn, and at last anywhere in the document. */
function prefixesFor(
  xpath: string,
  scopes: Record<string, string>[],
  root: XmlElement,
): Record<string, string> {
  const prefixes = new Set(
    [...xpath.matchAll(/([\p{L}_][\p{L}\d_.-]*):(?=[\p{L}_*])/gu)].map(([, prefix = '']) => prefix),
  );
  const uriOf = (prefix: string): string =>
    scopes.find((scope) => Object.hasOwn(scope, prefix))?.[prefix] ??
    String(root.eval(`string(.//namespace::${prefix})`));
  return Object.fromEntries([...prefixes].map((prefix) => [prefix, uriOf(prefix)]).filter(([, uri]) => uri));
}

/** The Payloads, followed by the SOAP attachments that nothing points to, under the names in their own headers. */
function readPayloads(request: XmlElement, parts: Part[], putIn: Part[]): DeliveryRequest['payloads'] {
  const unclaimed = new Set(parts.filter((part) => !putIn.includes(part)));
  const payloads = children(request, 'Payload').map((payload, index): File | Reference => {
    const [element, ...more] = children(payload, 'BinaryDocument', 'DocumentReference');
    if (!element || more.length > 0)
      throw new Refusal('field', REFUSALS.emptyPayload({ position: index + 1 }));
    const where = `Payload[${index + 1}]/${element.name}`;
    const names = {
      fileName: required(element, 'FileName', where),
      mimeType: required(element, 'MIMEType', where),
    };
    const url =
      element.name.toLowerCase() === 'documentreference'
        ? required(element, 'URL|URI', where)
        : child(element, 'Base64Content/Include')?.attr('href')?.value;
    if (url === undefined)
      return { ...names, content: fromBase64(required(element, 'Base64Content', where), where) };
    const md5 = readMd5(textAt(element, 'MD5Checksum'), where);
    if (!/^cid:/i.test(url)) return { ...names, url, md5 };
    const part = attachmentAt(url, parts, where);
    if (md5 && md5 !== md5Of(part.content)) throw new Refusal('field', REFUSALS.wrongChecksum({ where }));
    unclaimed.delete(part);
    return { ...names, content: part.content };
  });
  const others = [...unclaimed].map(({ fileName, id, mimeType, charset, content }, index) => ({
    fileName: fileName || id?.replace(/[^\w.@-]/g, '_').slice(-100) || `Anhang-${index + 1}`,
    mimeType: charset ? `${mimeType}; charset=${charset}` : mimeType,
    content,
  }));
  return [...payloads, ...others];
}

export function md5Of(content: Buffer): string {
  return createHash('md5').update(content).digest('hex');
}

function readMd5(text: string | undefined, where: string): string | undefined {
  if (!text || /^[\da-f]{32}$/i.test(text)) return text?.toLowerCase();
  if (/^[\w+/]{22}==$/.test(text)) return Buffer.from(text, 'base64').toString('hex');
  throw new Refusal('field', REFUSALS.noChecksum({ where }));
}
