// pyHanko and others write offsets eight bytes wide into a cross-reference stream. The PDF library takes six at most, and
// would have such a file repaired, after which it cannot be sealed. This module narrows them when the library asks for their widths.
import { PdfDict, PdfStream } from '@libpdf/core';
import { numberArray, numberOf } from '../../../shared/pdf/objects.js';

const [WIDEST_READ, WIDEST_WRITTEN] = [6, 8];

function narrow(stream: PdfStream): void {
  const widths = [...(PdfDict.prototype.getArray.call(stream, 'W') ?? [])].map(
    (width) => numberOf(width) ?? 0,
  );
  const [type = 0, offset = 0, generation = 0] = widths;
  if (offset <= WIDEST_READ || offset > WIDEST_WRITTEN) return;
  // No file is so big that these leading bytes would be anything but zero.
  const isLeading = (column: number) => column >= type && column < type + offset - WIDEST_READ;
  stream.setData(stream.getDecodedData().filter((_, at) => !isLeading(at % (type + offset + generation))));
  stream.delete('Filter');
  stream.delete('DecodeParms');
  stream.set('W', numberArray([type, WIDEST_READ, generation]));
}

PdfStream.prototype.getArray = function (this: PdfStream, key, resolver) {
  if (key === 'W' && this.getName('Type')?.value === 'XRef') narrow(this);
  return PdfDict.prototype.getArray.call(this, key, resolver);
};
