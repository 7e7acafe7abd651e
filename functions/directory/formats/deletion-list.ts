import type { ByteStream } from '../../shared/storage.js';
import type { FileName, Status } from './file-name.js';
import { writeHeader } from './header.js';
import { readLdif, writeRecord } from './ldif.js';

export const deleteRecord = (dn: string): Buffer => writeRecord({ dn, changeType: 'delete', fields: [] });

/** An LDIF file that deletes these entries, all of which lie within `root`. */
export function writeDeletionList(name: FileName, status: Status, root: string, names: string[]): Buffer {
  const header = writeHeader(name, status, { subtree: root, root, constraints: 'none' });
  return Buffer.concat([header, ...names.map(deleteRecord)]);
}

export async function readDeletionList(content: ByteStream): Promise<string[]> {
  const names: string[] = [];
  for await (const { dn } of readLdif(content)) names.push(dn);
  return names;
}
