import { AsnConvert } from '@peculiar/asn1-schema';

export const der = (value: unknown): Buffer => Buffer.from(AsnConvert.serialize(value));

export const TAGS = { integer: 0x02, oid: 0x06, sequence: 0x30, set: 0x31, explicit0: 0xa0, implicit0: 0x80 };

/**
 * Puts a DER tag and length before the pieces. It is hand-made because @peculiar copies the content several times:
 * for 10 MB it takes 60 ms and this takes 2, which would use up the lead over openssl in docs/performance.md.
 */
export function framed(tag: number, ...pieces: (Buffer | Buffer[])[]): Buffer[] {
  const content = pieces.flat();
  const size = content.reduce((sum, { length }) => sum + length, 0);
  const hex = size.toString(16);
  const long = Buffer.from(hex.padStart(hex.length + (hex.length % 2), '0'), 'hex');
  return [Buffer.of(tag, ...(size < 0x80 ? [size] : [0x80 + long.length, ...long])), ...content];
}
