// Spec 2.1.5: an enveloped XML signature, with a detached reference to each attachment.
import { createHash, randomUUID, type X509Certificate } from 'node:crypto';
import { type C14NOptions, XmlAttribute, type XmlDocument, XmlElement } from 'libxml2-wasm';
import { joined, type Text } from '../../shared/phrases/phrase.js';
import { REFUSALS } from '../phrases/refusals.js';
import { Refusal } from './errors.js';
import { asFile, declarations, Markup, xml } from './markup.js';
import type { File, MainDocument, Placement } from './request.js';
import { canonical, descendant, elements, standalone, withXml } from './xml.js';

export const DSIG = 'http://www.w3.org/2000/09/xmldsig#';
const SIGNATURE_ID = 'Amtssignatur';
export const ALGORITHMS = {
  c14n: 'http://www.w3.org/TR/2001/REC-xml-c14n-20010315',
  enveloped: `${DSIG}enveloped-signature`,
  xslt: 'http://www.w3.org/TR/1999/REC-xslt-19991116',
  sha256: 'http://www.w3.org/2001/04/xmlenc#sha256',
  rsa: 'http://www.w3.org/2001/04/xmldsig-more#rsa-sha256',
  ecdsa: 'http://www.w3.org/2001/04/xmldsig-more#ecdsa-sha256',
};

export interface SigningKey {
  certificate: X509Certificate;
  /** The certificates of its CAs, as far as they are known. A seal takes them along. */
  issuers: X509Certificate[];
  /** Signs with SHA-256. An ECDSA signature is r followed by s, as XML signatures have it. */
  sign(data: Buffer): Promise<Buffer>;
}

/** Gets a time-stamp token by RFC 3161 over `data`. */
export type TimeStamper = (data: Buffer) => Promise<Buffer>;

/** What a baseline signature needs beside its key. It has level B-T with `timeStamp`, and else B-B. */
export interface Baseline {
  time: Date;
  timeStamp?: TimeStamper | undefined;
}

/** Applies XSLT 1.0, and returns the result as the stylesheet has it written. */
export type Xslt = (stylesheet: string, input: Buffer) => Promise<Buffer>;

export function envelopedSignature(document: XmlDocument): XmlElement | undefined {
  return elements(
    document.find('//dsig:Signature[dsig:SignedInfo/dsig:Reference/@URI=""]', { dsig: DSIG }),
  )[0];
}

export const HAS_ID = '@*[local-name() = "Id" or local-name() = "ID" or local-name() = "id"]';

/** Whether a signature in the document covers `element`, so that nothing can be put into that. */
export function isSigned(document: XmlDocument, element: XmlElement): boolean {
  const ids = element.find(`ancestor-or-self::*/${HAS_ID}`).map(({ content }) => content);
  const covering = ['', '#xpointer(/)', ...ids.flatMap((id) => [`#${id}`, `#xpointer(id('${id}'))`])];
  return document
    .find('//dsig:Signature/dsig:SignedInfo/dsig:Reference/@URI', { dsig: DSIG })
    .some(({ content }) => covering.includes(content));
}

export function signatureParent(document: XmlDocument, { xpath, namespaces }: Placement): XmlElement {
  const refusal = (why: Text) => new Refusal('field', joined(['XMLDocument/SignatureXPath', why], ' '));
  if (!xpath) throw refusal(REFUSALS.xpathMissing);
  try {
    const [parent] = document.find(xpath, namespaces);
    if (parent instanceof XmlElement) return parent;
  } catch {
    throw refusal(REFUSALS.xpathInvalid);
  }
  throw refusal(REFUSALS.xpathFindsNothing);
}

export interface Stylesheet {
  xml: string;
  isText: boolean;
}

/**
 * Processors indent and write HTML each in their own way, and then nobody else could verify. So the stylesheet
 * that goes into the signature writes plain XML or text, in UTF-8.
 */
export function stylesheetOf({ placement: { stylesheet } }: MainDocument): Stylesheet | undefined {
  return stylesheet ? withXml(Buffer.from(stylesheet), normalizeStylesheet, 'utf-8') : undefined;
}

function normalizeStylesheet(document: XmlDocument): Stylesheet {
  const refusal = (why: Text) => new Refusal('field', joined(['XMLDocument/SignatureStylesheet', why], ' '));
  const xsl = { xsl: 'http://www.w3.org/1999/XSL/Transform' };
  if (!document.get('/xsl:*[@version = 1]', xsl))
    throw refusal(REFUSALS.noStylesheet({ namespace: xsl.xsl }));
  const loads = document.find('//@*').some(({ content }) => /(?<![\w.:-])document\s*\(/.test(content));
  if (loads || document.get('/*/xsl:include | /*/xsl:import', xsl)) throw refusal(REFUSALS.stylesheetLoads);
  canonical(document);

  const { root } = document;
  const isText = Boolean(document.get('/*/xsl:output[normalize-space(@method) = "text"]', xsl));
  for (const given of document.find('/*/xsl:output', xsl)) given.remove();
  const output = root.addElement('output', root.prefix || undefined);
  output.setAttr('method', isText ? 'text' : 'xml');
  output.setAttr('encoding', 'UTF-8');
  output.setAttr('indent', 'no');
  return { xml: standalone(root), isText };
}

/** What a stylesheet writes as XML is made canonical, so that no processor's way of writing counts. */
export function transformsOf(stylesheet: Stylesheet | undefined): Markup {
  const step = (algorithm: string, content?: Markup): Markup =>
    xml`<dsig:Transform Algorithm="${algorithm}">${content}</dsig:Transform>`;
  const styled = stylesheet && [
    step(ALGORITHMS.xslt, new Markup(stylesheet.xml)),
    stylesheet.isText ? undefined : step(ALGORITHMS.c14n),
  ];
  return xml`<dsig:Transforms xmlns="">${step(ALGORITHMS.enveloped)}${styled}</dsig:Transforms>`;
}

export const uriOf = (fileName: string): string => encodeURIComponent(fileName);

/** With `baseline`, the signature is XAdES. */
export async function sign(
  document: MainDocument,
  attachments: File[],
  key: SigningKey,
  xslt: Xslt,
  baseline?: Baseline,
): Promise<Buffer> {
  const { unsigned, before, after, surround } = prepare(document);
  const stylesheet = stylesheetOf(document);
  // The Ids of a XAdES signature are its own, since the document may hold another one.
  const id = baseline ? `${SIGNATURE_ID}-${randomUUID()}` : SIGNATURE_ID;
  const signature = (content: Markup): Markup =>
    xml`<dsig:Signature xmlns:dsig="${DSIG}" Id="${id}">${content}</dsig:Signature>`;
  const canonicalIn = (part: Markup, name: string): Buffer =>
    withXml(asFile(surround(signature(part))), ({ root }) => canonical(descendant(root, name) ?? root));

  const objects = [
    {
      uri: '',
      content: stylesheet ? await styled(stylesheet, unsigned, xslt) : unsigned,
      mimeType: (stylesheet && document.resultingMimeType) ?? document.mimeType,
      transforms: transformsOf(stylesheet),
    },
    ...attachments.map(({ fileName, content, mimeType }) => ({
      uri: uriOf(fileName),
      content,
      mimeType,
      transforms: undefined,
    })),
  ].map((object, index) => ({ ...object, id: `${id}-${index}` }));
  const references = objects.map((object) =>
    reference(
      xml`${baseline && xml`Id="${object.id}" `}URI="${object.uri}"`,
      object.content,
      object.transforms,
    ),
  );

  // XAdES is imported on demand, since its ASN.1 libraries would slow the start of all that only reads signatures.
  const xades = baseline && (await import('./xades.js'));
  const properties =
    baseline && xades?.signedProperties(`${id}-properties`, key.certificate, baseline.time, objects);
  const qualifying = (token?: Buffer) => properties && xades?.qualifyingProperties(id, properties, token);
  if (xades) {
    const attributes = xml`Type="${xades.SIGNED_PROPERTIES_TYPE}" URI="#${id}-properties"`;
    const transforms = xml`<dsig:Transforms><dsig:Transform Algorithm="${ALGORITHMS.c14n}"/></dsig:Transforms>`;
    references.push(reference(attributes, canonicalIn(xml`${qualifying()}`, 'SignedProperties'), transforms));
  }

  const isRsa = key.certificate.publicKey.asymmetricKeyType === 'rsa';
  const signedInfo = xml`<dsig:SignedInfo>
    <dsig:CanonicalizationMethod Algorithm="${ALGORITHMS.c14n}"/>
    <dsig:SignatureMethod Algorithm="${isRsa ? ALGORITHMS.rsa : ALGORITHMS.ecdsa}"/>
    ${references}
  </dsig:SignedInfo>`;
  const signed = await key.sign(canonicalIn(signedInfo, 'SignedInfo'));
  const value = xml`<dsig:SignatureValue>${signed.toString('base64')}</dsig:SignatureValue>`;
  const token = await baseline?.timeStamp?.(canonicalIn(value, 'SignatureValue'));
  const certificates = [key.certificate, ...(baseline ? key.issuers : [])].map(
    ({ raw }) => xml`<dsig:X509Certificate>${raw.toString('base64')}</dsig:X509Certificate>`,
  );
  const keyInfo = xml`<dsig:KeyInfo><dsig:X509Data>${certificates}</dsig:X509Data></dsig:KeyInfo>`;
  return asFile(before + signature(xml`${signedInfo}${value}${keyInfo}${qualifying(token)}`) + after);
}

function reference(attributes: Markup, content: Buffer, transforms: Markup | undefined): Markup {
  return xml`<dsig:Reference ${attributes}>
    ${transforms}
    <dsig:DigestMethod Algorithm="${ALGORITHMS.sha256}"/>
    <dsig:DigestValue>${createHash('sha256').update(content).digest('base64')}</dsig:DigestValue>
  </dsig:Reference>`;
}

/** The document without a signature, and its text on either side of where that goes. */
function prepare({ content, placement }: MainDocument) {
  return withXml(content, (document) => {
    const unsigned = canonical(document);
    const parent = signatureParent(document, placement);
    let sibling = parent.firstChild;
    for (let index = 0; sibling && index < placement.index; index++) sibling = sibling.next;
    const mark = randomUUID();
    if (sibling) sibling.prependComment(mark);
    else parent.addComment(mark);
    // A processing instruction beside the root, such as xml-stylesheet, is signed, and so must stay.
    const text = document.root.eval('boolean(/processing-instruction())')
      ? document.toString({ format: false }).replace(/^<\?xml .*?\?>\n/, '')
      : document.root.toString({ format: false });
    const [before = '', after = ''] = text.split(`<!--${mark}-->`);

    // The canonical form of SignedInfo inherits namespaces and xml: attributes. A stand-in parent with these spares parsing the document
    // again.
    const inherited = new Map(
      parent
        .find('ancestor-or-self::*/@xml:*')
        .flatMap((node) => (node instanceof XmlAttribute ? [[node.name, node.value]] : [])),
    );
    const context = xml`${declarations(parent.namespaces)}${[...inherited].map(([name, value]) => xml` xml:${name}="${value}"`)}`;
    return {
      unsigned,
      before,
      after,
      surround: (inner: Markup): Markup => xml`<parent${context}>${inner}</parent>`,
    };
  });
}

async function styled({ xml: text, isText }: Stylesheet, input: Buffer, xslt: Xslt): Promise<Buffer> {
  const output = await xslt(text, input);
  if (output.length === 0) throw new Refusal('signature', REFUSALS.stylesheetWritesNothing);
  return isText ? output : canonicalOutput(output);
}

export function canonicalOutput(output: Buffer, form?: C14NOptions): Buffer {
  try {
    return withXml(output, (document) => canonical(document, form), 'utf-8');
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal('signature', REFUSALS.stylesheetRoot, error.text);
  }
}
