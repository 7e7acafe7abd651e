import { deflateSync, inflateSync } from 'node:zlib';
import { PDF, PdfName, PdfNumber, PdfStream } from '@libpdf/core';
import { ConfigError } from '../../../shared/errors.js';
import { textOf, valueAt } from '../../../shared/pdf/objects.js';
import { SEAL } from '../../phrases/seal.js';
import { greys, rgb } from './colours.js';

const MOST_PIXELS_A_SIDE = 2000;

export interface Bildmarke {
  width: number;
  height: number;
  image: PdfStream;
}

/** Makes a PNG or a JPEG an image that any PDF/A may hold. */
export function readBildmarke(file: Buffer): Bildmarke {
  try {
    return converted(file);
  } catch (cause) {
    throw new ConfigError(SEAL.badBildmarke, { cause });
  }
}

function converted(file: Buffer): Bildmarke {
  const pdf = PDF.create();
  const { ref, width, height } = pdf.embedImage(file);
  const [given, mask] = [valueAt(pdf, ref), valueAt(pdf, ref, 'SMask')];
  const space = textOf(valueAt(pdf, ref, 'ColorSpace'));
  if (!(given instanceof PdfStream) || space === 'DeviceCMYK' || Math.max(width, height) > MOST_PIXELS_A_SIDE)
    throw new RangeError('not an image for the block');
  const entries = {
    Type: PdfName.of('XObject'),
    Subtype: PdfName.of('Image'),
    Width: PdfNumber.of(width),
    Height: PdfNumber.of(height),
    ColorSpace: space === 'DeviceGray' ? greys() : rgb(),
    BitsPerComponent: PdfNumber.of(8),
    Filter: given.getName('Filter') ?? PdfName.of('FlateDecode'),
  };
  const data =
    mask instanceof PdfStream
      ? deflateSync(onWhite(inflateSync(given.data), inflateSync(mask.data)))
      : given.data;
  return { width, height, image: PdfStream.fromDict(entries, data) };
}

/** PDF/A-1 has no transparency, and the block is white anyway. */
function onWhite(samples: Uint8Array, alpha: Uint8Array): Uint8Array {
  const channels = samples.length / alpha.length;
  return samples.map(
    (sample, at) => 255 - Math.round(((255 - sample) * (alpha[Math.floor(at / channels)] ?? 0)) / 255),
  );
}
