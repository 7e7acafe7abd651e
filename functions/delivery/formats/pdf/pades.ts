// Seals a PDF as PAdES baseline, by an incremental update that holds a visible signature field.
import { createHash } from 'node:crypto';
import { PoststelleError } from '../../../shared/errors.js';
import { embedFonts, type FontFiles } from '../../../shared/fonts.js';
import { UnpackBudget } from '../../../shared/pdf/streams.js';
import { SEAL } from '../../phrases/seal.js';
import { cadesSignature } from '../cades.js';
import type { Baseline, SigningKey } from '../signature.js';
import { signerName } from '../signing-certificate.js';
import { type BlockContent, drawBlock, layOut } from './block.js';
import { addField } from './field.js';
import { cannotSeal, openForSealing } from './open.js';
import { placeBlock } from './place-block.js';
import { Update } from './update.js';

export interface PdfSeal extends Baseline, Omit<BlockContent, 'signer'> {
  key: SigningKey;
  fonts: FontFiles;
}

export interface SealedPdf {
  content: Buffer;
  /** The block's page, counted from 1. */
  page: number;
  isOwnPage: boolean;
  /** Whether the PDF had a signature before. */
  wasSigned: boolean;
}

// The signature's room is fixed before its size is known. These are in bytes, beside the certificates.
const ROOM = { signature: 3072, timeStamp: 12_288 };
const RANGE_WIDTH = 36;

/** Throws a `Refusal` with the cause if the PDF cannot be sealed. */
export async function sealPdf(bytes: Buffer, seal: PdfSeal): Promise<SealedPdf> {
  const { update, signature, ...facts } = await prepare(bytes, seal);
  const { key, time, timeStamp } = seal;
  const certificates = [key.certificate, ...key.issuers].reduce((sum, { raw }) => sum + raw.length, 0);
  let room = certificates + ROOM.signature + (timeStamp ? ROOM.timeStamp : 0);
  for (;;) {
    const head = `<</Type /Sig /Filter /Adobe.PPKLite /SubFilter /ETSI.CAdES.detached /M (${pdfDate(time)}) /ByteRange `;
    const untilContents = `${head}${' '.repeat(RANGE_WIDTH)} /Contents `;
    const { bytes: tail, lastAt } = update.write({
      ref: signature,
      text: `${untilContents}<${'00'.repeat(room)}>>>`,
    });
    const from = lastAt + untilContents.length;
    const to = from + 2 * room + '<>'.length;
    tail.write(`[0 ${bytes.length + from} ${bytes.length + to} ${tail.length - to}]`, lastAt + head.length);

    const digest = createHash('sha256')
      .update(bytes)
      .update(tail.subarray(0, from))
      .update(tail.subarray(to))
      .digest();
    const cms = await cadesSignature(digest, key, timeStamp);
    if (cms.length <= room) {
      tail.write(cms.toString('hex'), from + 1);
      return { content: Buffer.concat([bytes, tail]), ...facts };
    }
    // An authority's token may hold a long chain. Its next one is about as big.
    room = cms.length + ROOM.signature;
  }
}

async function prepare(bytes: Buffer, seal: PdfSeal) {
  const budget = new UnpackBudget();
  try {
    const prepared = await withBlock(bytes, seal, budget);
    if (budget.passed) throw budget.passed;
    return prepared;
  } catch (error) {
    if (budget.passed) throw cannotSeal(SEAL.pastLimit({ limit: budget.passed.limit.words }));
    // The parser's own message is not passed on, because it can quote the document.
    throw error instanceof PoststelleError ? error : cannotSeal(SEAL.damaged);
  }
}

async function withBlock(bytes: Buffer, seal: PdfSeal, budget: UnpackBudget) {
  const opened = await openForSealing(bytes, budget);
  const { pdf, isSigned } = opened;
  const update = new Update(pdf, bytes);
  const fonts = embedFonts(pdf, seal.fonts);
  const content = { ...seal, signer: signerName(seal.key.certificate) };
  const place = await placeBlock(update, { bytes, isSigned, budget }, (style) =>
    layOut(content, fonts, style),
  );
  const signature = pdf.context.registry.allocateRef();
  addField(update, opened, place, drawBlock(pdf, fonts, place.block, place.sheet.turn), signature);
  return { update, signature, page: place.pageNumber, isOwnPage: place.isOwnPage, wasSigned: isSigned };
}

const pdfDate = (time: Date): string => `D:${time.toISOString().replace(/\D/g, '').slice(0, 14)}+00'00'`;
