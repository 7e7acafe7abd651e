import type { Wire } from '../../../functions/delivery/formats/soap.js';

export interface Setting {
  /** Where the stand-ins save what they are sent, and look for marker files such as `szr.down`. */
  folder: string;
  /** The name that the Zustellkopf gives the delivery server. */
  server: string;
  /** Files in PEM, which are read when they are needed. */
  recipientCertificate: string;
  signerKey: string;
  /** The key with which the delivery service signs its statuses and proofs. */
  serviceKey: string;
}

export type Reply = Wire & { status?: number };

/** `refuses` is true while the marker file `<system>.refuse` exists. */
export type StandIn = (request: Wire, setting: Setting, refuses: boolean) => Reply | Promise<Reply>;
