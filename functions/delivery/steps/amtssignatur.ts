// Seals a request's PDFs and signs its XML document, whichever protocol takes them on.
import pMap from 'p-map';
import { oneNamed } from '../../shared/config/fields.js';
import { sha256 } from '../../shared/digest.js';
import { ConfigError } from '../../shared/errors.js';
import { joined, type Text } from '../../shared/phrases/phrase.js';
import { MINUTE } from '../../shared/time.js';
import { AT_ONCE } from '../../shared/work/services.js';
import type { Profile } from '../config/schema.js';
import { Refusal } from '../formats/errors.js';
import { readSigned, SIGNATURE_ACTION, signatureRequest } from '../formats/moa-ss.js';
import type { File, MainDocument } from '../formats/request.js';
import { type Baseline, type SigningKey, sign } from '../formats/signature.js';
import type { Delivery } from '../model.js';
import { EVENTS } from '../phrases/events.js';
import { SEAL } from '../phrases/seal.js';
import { isSealing, sealingKeyGroup, whyCannotSeal } from '../rules/sealing.js';
import { deliveryOf, profileNamed } from '../rules/settings.js';
import { callSoap, type DeliveryServices } from './services.js';
import { type StoredRequest, withContent } from './stored-request.js';
import { timeStamper } from './time-stamping.js';

export interface SignedDocuments {
  /** Undefined if the request has no XMLDocument, and no cover sheet was asked for. */
  document: MainDocument | undefined;
  preview: File | undefined;
  attachments: File[];
  /** What the timeline says of the signature. */
  signature: Text;
  /** The SHA-256 of the document and of each attachment, before they were signed. */
  hashes: string[];
}

export interface SigningOptions {
  sealsByDefault: boolean;
  /** Makes the XML document for a request that has none. */
  coverSheet?(attachments: File[]): MainDocument;
}

/** Throws a `Refusal` for a PDF that cannot be sealed, and `Unreachable` if MOA-SS or the time-stamp authority is. */
export async function signDocuments(
  services: DeliveryServices,
  delivery: Delivery,
  request: StoredRequest,
  { sealsByDefault, coverSheet }: SigningOptions,
): Promise<SignedDocuments> {
  const profile = profileNamed(services.config, delivery.data.profile);
  const { keyGroup, document: given } = request;
  const payloads: File[] = await pMap(request.payloads, (payload) => withContent(services, payload), AT_ONCE);
  const preview = given?.preview && (await withContent(services, given.preview));

  const sealer = isSealing(profile, sealsByDefault)
    ? await sealerFor(services, profile, keyGroup)
    : undefined;
  const pdfs =
    sealer && payloads.some(isPdf) ? await sealPdfs(services, profile, sealer, payloads) : undefined;
  const attachments = pdfs?.attachments ?? payloads;
  const unsigned = given ? { ...(await withContent(services, given)), preview } : coverSheet?.(attachments);
  const hashes = [...(unsigned ? [unsigned] : []), ...payloads].map(({ content }) => sha256(content));
  const result = (signature: Text, content?: Buffer): SignedDocuments => {
    const document = unsigned && { ...unsigned, content: content ?? unsigned.content };
    return { document, preview, attachments, signature, hashes };
  };

  // The preview decides what the recipient sees, so it is signed too.
  const files = preview ? [preview, ...attachments] : attachments;
  if (sealer && (unsigned || pdfs)) {
    const { key, baseline, level } = sealer;
    const formats = joined([pdfs?.formats, unsigned && `XAdES ${level}`]);
    const content = unsigned && (await sign(unsigned, files, key, services.xslt, baseline));
    return result(SEAL.sealedWith({ keyGroup: sealer.keyGroup, formats }), content);
  }
  if (!keyGroup || !unsigned) return result(EVENTS.unsigned);
  return result(EVENTS.signedWith({ keyGroup }), await signed(services, keyGroup, unsigned, files));
}

interface Sealer {
  keyGroup: string;
  key: SigningKey;
  baseline: Baseline;
  level: 'B-B' | 'B-T';
}

async function sealerFor(
  services: DeliveryServices,
  profile: Profile,
  requested: string | undefined,
): Promise<Sealer> {
  const { keyGroups, timeStamping } = deliveryOf(services.config);
  // This was asked when the request was accepted, but the settings may have changed since.
  const why = whyCannotSeal(profile, requested, keyGroups, true);
  if (why) throw new Refusal('signature', why);
  const group = oneNamed(keyGroups, sealingKeyGroup(profile, requested) ?? '', 'key group');
  return {
    keyGroup: group.name,
    key: await services.signingKey(group),
    baseline: { time: services.now(), timeStamp: timeStamping && timeStamper(services.post, timeStamping) },
    level: timeStamping ? 'B-T' : 'B-B',
  };
}

/** A PDF under another type is sealed too, and a file that is only called one is refused: neither goes out unsealed unnoticed. */
function isPdf({ mimeType, content }: File): boolean {
  return /^application\/(x-)?pdf\s*(;|$)/i.test(mimeType) || content.toString('latin1', 0, 5) === '%PDF-';
}

async function sealPdfs(
  services: DeliveryServices,
  { seal: settings }: Profile,
  { key, baseline, level }: Sealer,
  payloads: File[],
): Promise<{ attachments: File[]; formats: Text }> {
  const { sealPdf } = await import('../formats/pdf/pades.js');
  const { readBildmarke } = await import('../formats/pdf/bildmarke.js');
  const bildmarke = settings.bildmarke ? readBildmarke(Buffer.from(settings.bildmarke, 'base64')) : undefined;
  const seal = { ...settings, ...baseline, key, bildmarke, fonts: services.fonts() };
  let hasLatePage = false;
  const sealed = async (file: File, index: number): Promise<File> => {
    try {
      const { content, isOwnPage, wasSigned } = await sealPdf(file.content, seal);
      hasLatePage ||= isOwnPage && wasSigned;
      return { ...file, content };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal('signature', SEAL.payload({ position: index + 1, why: error.wording }));
    }
  };
  const attachments = await pMap(payloads, (file, index) => (isPdf(file) ? sealed(file, index) : file), {
    concurrency: 4,
  });
  const count = payloads.filter(isPdf).length;
  return {
    attachments,
    formats: joined([SEAL.pdfs({ level: `PAdES ${level}`, count }), hasLatePage && SEAL.pageAfterSignature]),
  };
}

async function signed(
  services: DeliveryServices,
  name: string,
  document: MainDocument,
  files: File[],
): Promise<Buffer> {
  const { keyGroups, moaSs } = deliveryOf(services.config);
  const group = oneNamed(keyGroups, name, 'key group');
  if (group.by !== 'moa-ss') return sign(document, files, await services.signingKey(group), services.xslt);
  if (!moaSs) throw new ConfigError('the config has no section "delivery.moaSs"');
  const call = {
    ...signatureRequest(name, document, files),
    soapAction: SIGNATURE_ACTION,
    whom: 'MOA-SS',
    isAnswerSigned: true,
    timeoutMs: 2 * MINUTE,
  };
  return callSoap(services, moaSs, call, readSigned);
}
