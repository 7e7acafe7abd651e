// What we need of ldapts that it offers only through its private parser.
import { BerReader, type Client, MessageParser } from 'ldapts';

export function parserOf(client: Client): MessageParser {
  const parser: unknown = Reflect.get(client, 'messageParser');
  if (!(parser instanceof MessageParser)) throw new TypeError('this version of ldapts hides its responses');
  return parser;
}

/**
 * Holds a long message's chunks back until the last has come. ldapts copies all that it has with each chunk, which
 * for one CRL of 10 MB makes most of a gigabyte of garbage.
 */
export function gatherLongMessages(client: Client): void {
  const parser = parserOf(client);
  const read = parser.read.bind(parser);
  const held: Buffer[] = [];
  let missing = 0;
  parser.read = (chunk, requests) => {
    held.push(chunk);
    missing -= chunk.length;
    if (missing > 0) return;
    const chunks = held.splice(0);
    read(chunks.length > 1 ? Buffer.concat(chunks) : chunk, requests);
    const begun: unknown = Reflect.get(parser, 'buffer');
    missing = Buffer.isBuffer(begun) ? bytesMissingFrom(begun) : 0;
  };
}

function bytesMissingFrom(begun: Buffer): number {
  const reader = new BerReader(begun);
  try {
    return reader.readSequence() === null ? 0 : reader.length - reader.remain;
  } catch {
    // ldapts has reported the damage already.
    return 0;
  }
}
