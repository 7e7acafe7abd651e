import type { ByteStream } from '../../../shared/storage.js';
import type { Attributes } from '../../formats/attributes.js';
import type { EntryRequest } from '../../rules/admission.js';
import { type Action, merge } from '../../rules/merge.js';
import { type DirectoryServices, using } from '../services.js';
import { batchesOf, forEachRequest, type UploadContext } from './batches.js';
import { ListsSetAside } from './lists-set-aside.js';
import { openTarget } from './open-target.js';
import { withSigners } from './signers.js';
import { readTombstones } from './tombstones.js';

export interface PlannedChange {
  line: number;
  dn: string;
  action: Action['type'] | 'skip';
  /** The attributes that would be written, each with how many values it has now and would have. */
  changes: { attribute: string; before: number; after: number }[];
  notes: string[];
}

/** What an upload would do to each entry as it stands. It writes nothing. */
export function preview(
  services: DirectoryServices,
  upload: UploadContext,
  read: () => ByteStream,
  show: (one: PlannedChange) => void,
): Promise<void> {
  return using(openTarget(services, upload.target), async (directory) => {
    const context = await withSigners(upload, directory, read);
    const lists = new ListsSetAside(services.privateBucket, context);
    for await (const { records } of batchesOf(read(), context)) {
      const tombstones = await readTombstones(services.ledger, context, records);
      const entries = new Map<EntryRequest, Attributes | undefined>();
      await forEachRequest(
        records,
        context,
        async (request) => void entries.set(request, await directory.read(request.dn)),
      );
      for (const { request, place, remarks } of records) {
        const entry = request && entries.get(request);
        const setAside = request && (await lists.of(request.dn));
        const action =
          request && merge(request, { entry, tombstone: tombstones.of(request.dn), setAside }, context);
        const why = (action?.type === 'none' ? action.why : action?.remark?.message) ?? [];
        show({
          line: place.line,
          dn: request ? String(request.dn) : place.dn,
          action: action && request?.type !== 'mention' ? action.type : 'skip',
          changes: action?.type === 'update' ? changesOf(action.changes, entry, context) : [],
          notes: [...remarks.map(({ message }) => message), why].flat(),
        });
      }
    }
  });
}

function changesOf(
  changes: Attributes,
  entry: Attributes | undefined,
  { schema: { names } }: UploadContext,
): PlannedChange['changes'] {
  return [...changes]
    .filter(([attribute]) => attribute !== names.activeIndicator && attribute !== names.sourceFile)
    .map(([attribute, values]) => ({
      attribute,
      before: entry?.values(attribute).length ?? 0,
      after: values.length,
    }));
}
