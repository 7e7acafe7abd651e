// PDF/A allows a device's colours only beside an output intent of their kind. Calibrated ones are allowed in any file.
import { PdfArray, PdfDict, PdfName, PdfNumber, PdfString } from '@libpdf/core';
import { numberArray } from '../../../shared/pdf/objects.js';

// The white and the primaries of sRGB, and the gamma that comes nearest to its curve.
const WHITE = [0.9505, 1, 1.089];
const PRIMARIES = [0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505];
const GAMMA = 2.2;

export const rgb = (): PdfArray =>
  new PdfArray([
    PdfName.of('CalRGB'),
    PdfDict.of({
      WhitePoint: numberArray(WHITE),
      Gamma: numberArray([GAMMA, GAMMA, GAMMA]),
      Matrix: numberArray(PRIMARIES),
    }),
  ]);

/** For an image in grey. It is a table of RGB colours, since Poppler tints the white of CalGray. */
export function greys(): PdfArray {
  const table = Uint8Array.from({ length: 3 * 256 }, (_, at) => Math.floor(at / 3));
  return new PdfArray([PdfName.of('Indexed'), rgb(), PdfNumber.of(255), PdfString.fromBytes(table)]);
}
