import type { Dn } from '../../../shared/dn.js';
import type { Services } from '../../../shared/work/services.js';
import { Attributes } from '../../formats/attributes.js';
import { withFraction } from '../../formats/ldap-time.js';
import type { EntryRequest } from '../../rules/admission.js';
import { type Action, merge } from '../../rules/merge.js';
import { error } from '../../rules/remark.js';
import { anchorOf, ownRootOf } from '../../rules/targets.js';
import type { RunLog } from '../run-log.js';
import { type Directory, EntryRefused, falseIfRefused } from '../services.js';
import { type BatchRecord, forEachRequest, type UploadContext } from './batches.js';
import { ListsSetAside } from './lists-set-aside.js';
import { readTombstones, type Tombstones } from './tombstones.js';
import { Tree } from './tree.js';

/** Table 32, steps 5 to 18: applies the batches of one file. */
export class Applier {
  private readonly tree: Tree;
  private readonly setAside: ListsSetAside;
  /**
   * Whether the last entry was new. If so, the next is added without reading it first, which halves a first
   * load's requests.
   */
  private expectsNew = false;

  constructor(
    private readonly services: Services,
    private readonly directory: Directory,
    private readonly context: UploadContext,
    private readonly log: RunLog,
  ) {
    this.tree = treeOf(directory, context);
    this.setAside = new ListsSetAside(services.privateBucket, context);
  }

  async apply(records: BatchRecord[]): Promise<void> {
    const { context, log } = this;
    log.counts.entries += records.length;
    for (const { remarks, place } of records) for (const remark of remarks) log.remark(remark, place);

    const tombstones = await readTombstones(this.services.ledger, context, records);
    const gone: Dn[] = [];
    await forEachRequest(records, context, async (request, place) => {
      if (request.type === 'delete') gone.push(request.dn);
      try {
        if (!(await this.tryAddWithoutRead(request, tombstones)))
          await this.mergeIn(request, tombstones, place);
      } catch (refusal) {
        if (!(refusal instanceof EntryRefused)) throw refusal;
        log.remark(error(refusal.message), place);
        gone.push(request.dn);
        if (request.type === 'add')
          await this.mergeIn({ type: 'mention', dn: request.dn }, tombstones, place).catch(falseIfRefused);
      }
    });
    await this.tree.prune(gone);
  }

  private async tryAddWithoutRead(request: EntryRequest, tombstones: Tombstones): Promise<boolean> {
    if (!this.expectsNew || this.context.file.name.type === 'CA') return false;
    const action = merge(request, { entry: undefined, tombstone: tombstones.of(request.dn) }, this.context);
    if (action.type !== 'create') return false;
    return this.perform(request.dn, action).then(() => true, falseIfRefused);
  }

  private async mergeIn(
    request: EntryRequest,
    tombstones: Tombstones,
    place: BatchRecord['place'],
  ): Promise<void> {
    const { dn } = request;
    const entry = await this.directory.read(dn);
    this.expectsNew = !entry;
    const present = { entry, tombstone: tombstones.of(dn), setAside: await this.setAside.of(dn) };
    const action = merge(request, present, this.context);
    // What must be remembered is written before the entry changes: after a crash in between, that is simply done again.
    if (action.tombstone) await tombstones.set(dn, action.tombstone);
    if (action.toSetAside) await this.setAside.add(dn, action.toSetAside);
    if (request.type === 'delete' && present.setAside.size > 0) await this.setAside.forget(dn);
    if (action.type !== 'none') await this.perform(dn, action);
    if (action.remark) this.log.remark(action.remark, place);
  }

  private async perform(dn: Dn, action: Exclude<Action, { type: 'none' }>): Promise<void> {
    const { directory, context } = this;
    if (action.type === 'create') await this.tree.add(dn, spelledFor(context, action.attributes));
    else if (action.type !== 'delete') await directory.replace(dn, spelledFor(context, action.changes));
    else if (!(await directory.remove(dn)))
      throw new EntryRefused('other entries lie below it', 'has-children');
    this.log.counts[action.type === 'touch' ? 'activeOnly' : 'updated']++;
  }
}

/** The parent nodes that an upload may make: a person's `ou`, or a placeholder for a CDP's CA, but never a root. */
function treeOf(directory: Directory, { file, target, inactiveBefore }: UploadContext): Tree {
  const { type } = file.name;
  const place = (dn: Dn): Dn => (inactiveBefore ? dn : target.place(dn, type));
  const top = target.activeDirectory
    ? ownRootOf(target, type)
    : place(type === 'EE' ? anchorOf(file.root) : file.root);
  const isOurs = (node: Dn): boolean =>
    node.depth > top.depth && node.isWithin(top) && !target.roots.some((root) => root.isWithin(node));
  return new Tree(directory, [type === 'EE' ? 'ou' : 'cn'], isOurs);
}

/** The attributes as the target needs them. An Active Directory with our schema has no `;binary`, and wants a fraction in each time. */
function spelledFor({ target, schema: { names } }: UploadContext, attributes: Attributes): Attributes {
  if (!target.isWindows) return attributes;
  const spelled = new Attributes();
  for (const [name, values] of attributes) {
    const isTime = name === names.lastModified || name === names.activeIndicator;
    spelled.set(
      name.replace(';binary', ''),
      isTime ? values.map((time) => withFraction(String(time))) : values,
    );
  }
  return spelled;
}
