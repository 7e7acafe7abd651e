// The files of an evidence ZIP that lead from its timeline to the seals. All are lines that a shell can read.
import { detailsText, hasDetails } from '../timelines/details.js';
import type { TimelineRow } from '../timelines/timelines.js';
import { chainLine } from './chain.js';
import { paddedNumber } from './names.js';
import type { Cover } from './protection.js';

export const PROOF_FILES = {
  record: 'record.json',
  sums: 'SHA256SUMS',
  signature: 'SHA256SUMS.sig',
  signer: 'signer.pem',
  note: 'PRUEFUNG.txt',
  chain: 'chain.txt',
  details: 'details.txt',
};

/** The files in each seal's folder. */
export const SEAL_FILES = {
  text: 'seal.txt',
  signature: 'seal.sig',
  path: 'path.txt',
  timeStamp: 'seal.tst',
};
export const SEALS_IN_ZIP = 'seals/';

/** The line of `details.txt` for a row that has no details, or whose details are erased. */
export const NO_DETAILS = 'none';
export const KEY_PREFIX = 'key=';

const lines = (all: string[]): Buffer => Buffer.from(all.map((line) => `${line}\n`).join(''));

export function proofFiles(id: string, rows: TimelineRow[], covers: Cover[]): [path: string, Buffer][] {
  const details = rows.map((row) =>
    hasDetails(row) ? `${KEY_PREFIX}${row.salt ?? ''} ${detailsText(row)}` : NO_DETAILS,
  );
  return [
    [PROOF_FILES.chain, lines(rows.map((row) => chainLine(id, row)))],
    [PROOF_FILES.details, lines(details)],
    ...covers.flatMap((cover) => sealFiles(rows, cover)),
  ];
}

function sealFiles(rows: TimelineRow[], { seal, timeStamp, version, path }: Cover): [string, Buffer][] {
  const folder = `${SEALS_IN_ZIP}${paddedNumber(seal.number)}/`;
  const covered = rows.filter((row) => row.version <= version).length;
  const steps = path.map(({ side, hash }) => `${side} ${hash}`);
  const files: [string, Buffer][] = [
    [folder + SEAL_FILES.text, Buffer.from(seal.text)],
    [folder + SEAL_FILES.signature, seal.signature],
    [folder + SEAL_FILES.path, lines([`lines ${covered}`, ...steps])],
  ];
  return timeStamp ? [...files, [folder + SEAL_FILES.timeStamp, timeStamp]] : files;
}
