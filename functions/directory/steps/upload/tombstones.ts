import { sha256 } from '../../../shared/digest.js';
import type { Dn } from '../../../shared/dn.js';
import type { Ledger } from '../../../shared/ledger/ledger.js';
import { tombstones } from '../../model.js';
import type { Tombstone } from '../../rules/merge.js';
import type { BatchRecord, UploadContext } from './batches.js';

export interface Tombstones {
  of(dn: Dn): Tombstone | undefined;
  set(dn: Dn, tombstone: Tombstone): Promise<void>;
}

/** Reads the tombstones of a batch's entries at once. Each may then be set once. */
export async function readTombstones(
  ledger: Ledger,
  { target }: UploadContext,
  records: BatchRecord[],
): Promise<Tombstones> {
  const names = records.flatMap(({ request }) => request?.dn ?? []);
  const idOf = (dn: Dn): string => `tombstone-${sha256(`${target.id}\n${dn.key}`).slice(0, 32)}`;
  const found = new Map(
    (await ledger.getMany(names.map(idOf))).map((item) => [item.id, tombstones.parse(item)]),
  );
  return {
    of(dn) {
      const data = found.size > 0 ? found.get(idOf(dn))?.data : undefined;
      return data && { deletedAt: new Date(data.deletedAt), activeAt: new Date(data.activeAt) };
    },
    async set(dn, { deletedAt, activeAt }) {
      const data = { deletedAt: deletedAt.toISOString(), activeAt: activeAt.toISOString() };
      const before = found.get(idOf(dn));
      if (before?.data.deletedAt === data.deletedAt && before.data.activeAt === data.activeAt) return;
      await ledger.commit(
        before ? tombstones.advance(before, { data }) : tombstones.create(idOf(dn), { state: 'set', data }),
      );
    },
  };
}
