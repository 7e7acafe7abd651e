// RFC 3161: the query to a time-stamp authority, and its answer.
import { randomBytes } from 'node:crypto';
import { ContentInfo, SignedData } from '@peculiar/asn1-cms';
import { AsnConvert, OctetString } from '@peculiar/asn1-schema';
import {
  id_ct_tstInfo,
  MessageImprint,
  PKIStatus,
  TimeStampReq,
  TimeStampResp,
  TSTInfo,
} from '@peculiar/asn1-tsp';
import { AlgorithmIdentifier } from '@peculiar/asn1-x509';
import { InputError } from './errors.js';
import { joined } from './phrases/phrase.js';
import { TIME_STAMP } from './phrases/time-stamp.js';
import { excerpt } from './text.js';

export const TIME_STAMP_TYPES = {
  query: 'application/timestamp-query',
  reply: 'application/timestamp-reply',
};
export const SHA256_OID = '2.16.840.1.101.3.4.2.1';

export interface TimeStampQuery {
  digest: Buffer;
  nonce: Buffer;
  /** What is posted to the authority. */
  body: Buffer;
}

export interface TimeStamp {
  /** A CMS SignedData in DER, with the authority's certificate. */
  token: Buffer;
  time: Date;
}

/** The query for a SHA-256 digest. */
export function timeStampQuery(digest: Buffer, random: Buffer = randomBytes(12)): TimeStampQuery {
  // The leading 1 makes any bytes a positive integer in its shortest form, which is how the answer has it.
  const nonce = Buffer.concat([Buffer.of(1), random]);
  const request = new TimeStampReq({
    messageImprint: new MessageImprint({
      hashAlgorithm: new AlgorithmIdentifier({ algorithm: SHA256_OID, parameters: null }),
      hashedMessage: new OctetString(digest),
    }),
    nonce: new Uint8Array(nonce).buffer,
    certReq: true,
  });
  return { digest, nonce, body: Buffer.from(AsnConvert.serialize(request)) };
}

/** Throws an `InputError` unless `answer` grants this very query. The token's signature is for its later readers to check. */
export function readTimeStamp(answer: Buffer, { digest, nonce }: TimeStampQuery): TimeStamp {
  const { status, timeStampToken } = parsed(answer, TimeStampResp);
  if (status.status !== PKIStatus.granted && status.status !== PKIStatus.grantedWithMods) {
    const why = status.statusString && excerpt([...status.statusString].join(' '), 200);
    throw new InputError(joined([TIME_STAMP.refused({ status: status.status }), why], ': '));
  }
  const info = infoFor(digest, timeStampToken);
  if (!info.nonce || !nonce.equals(Buffer.from(info.nonce))) throw new InputError(TIME_STAMP.otherNonce);
  return { token: Buffer.from(AsnConvert.serialize(timeStampToken)), time: info.genTime };
}

/** The time in a token. Throws an `InputError` unless it is for `digest`. Its signature is not checked. */
export function readToken(token: Buffer, digest: Buffer): Date {
  return infoFor(digest, parsed(token, ContentInfo)).genTime;
}

function infoFor(digest: Buffer, token: ContentInfo | undefined): TSTInfo {
  const { eContentType, eContent } = parsed(token?.content, SignedData).encapContentInfo;
  if (eContentType !== id_ct_tstInfo) throw new InputError(TIME_STAMP.unreadable);
  const info = parsed(eContent?.single?.buffer, TSTInfo);
  const { hashAlgorithm, hashedMessage } = info.messageImprint;
  if (hashAlgorithm.algorithm !== SHA256_OID || !digest.equals(Buffer.from(hashedMessage.buffer)))
    throw new InputError(TIME_STAMP.otherDigest);
  return info;
}

function parsed<T>(der: ArrayBuffer | Buffer | undefined, type: new () => T): T {
  try {
    return AsnConvert.parse(der ?? new ArrayBuffer(0), type);
  } catch (cause) {
    throw new InputError(TIME_STAMP.unreadable, { cause });
  }
}
