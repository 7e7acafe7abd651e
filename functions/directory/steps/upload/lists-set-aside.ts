import { buffer } from 'node:stream/consumers';
import { sha256 } from '../../../shared/digest.js';
import type { Dn } from '../../../shared/dn.js';
import type { Bucket } from '../../../shared/storage.js';
import type { ListsBySeries } from '../../rules/newest-lists.js';
import type { UploadContext } from './batches.js';

/** The CRLs that files have given an entry, but that it does not show now. `newestLists` says why they are kept. */
export class ListsSetAside {
  constructor(
    private readonly bucket: Bucket,
    private readonly context: UploadContext,
  ) {}

  async of(dn: Dn): Promise<ListsBySeries> {
    const lists: ListsBySeries = new Map();
    if (this.context.file.name.type !== 'CA') return lists;
    const folder = this.folderOf(dn);
    for (const { key } of await this.bucket.list(folder))
      lists.set(key.slice(folder.length), await buffer(this.bucket.read(key)));
    return lists;
  }

  async add(dn: Dn, lists: ListsBySeries): Promise<void> {
    for (const [series, der] of lists) await this.bucket.write(this.folderOf(dn) + series, der);
  }

  forget(dn: Dn): Promise<void> {
    return this.bucket.erase(this.folderOf(dn));
  }

  private folderOf(dn: Dn): string {
    return `directory/revocation-lists/${this.context.target.id}/${sha256(dn.key).slice(0, 32)}/`;
  }
}
