import { BerReader } from 'ldapts';

export const TAGS = { integer: 0x02, utcTime: 0x17, generalizedTime: 0x18, sequence: 0x30 };

/**
 * The elements within a constructed DER value, each whole and not decoded. Throws if the value is cut off or has
 * bytes after its end.
 */
export function* elementsOf(der: Buffer): Iterable<Buffer> {
  const reader = new BerReader(der);
  if (reader.readSequence() === null || reader.length !== reader.remain) throw new RangeError('no DER value');
  while (reader.remain > 0) {
    const start = reader.offset;
    if (reader.readSequence() === null || reader.length < 0 || reader.length > reader.remain)
      throw new RangeError('an element is cut off');
    reader.offset += reader.length;
    yield der.subarray(start, reader.offset);
  }
}
