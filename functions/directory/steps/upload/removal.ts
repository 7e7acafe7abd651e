// An operator's order to remove a CA or CDP, which no file can do.
import { sha256 } from '../../../shared/digest.js';
import { Dn } from '../../../shared/dn.js';
import { PoststelleError } from '../../../shared/errors.js';
import { commitOne } from '../../../shared/ledger/ledger.js';
import { commitAndWake, type Services } from '../../../shared/work/services.js';
import { writeDeletionList } from '../../formats/deletion-list.js';
import { type FileName, needFileName, stampOf, writeFileName } from '../../formats/file-name.js';
import { type Deletion, deletions } from '../../model.js';
import { REFUSALS } from '../../phrases/refusals.js';
import { CENTRAL, centralOf, type Target, targetOf } from '../../rules/targets.js';
import { authoritiesIn } from '../authorities.js';
import { type DirectoryServices, using } from '../services.js';
import { openTarget } from './open-target.js';

/** The innermost of a target's roots that holds the entry. Throws unless the DN can be that of a CA or CDP there. */
export function rootAbove(target: Target, dn: Dn): Dn {
  if (!dn.leaf.some(({ type }) => type === 'cn')) throw new PoststelleError(REFUSALS.notNamedByCn);
  const root = dn.parent.path.findLast((node) => target.roots.some(({ key }) => key === node.key));
  if (root) return root;
  throw new PoststelleError(
    REFUSALS.outsideRoots({ roots: [...new Set(target.roots.map(String))].join('; ') }),
  );
}

/** Records the order as a deletion list that is released already, and returns its ID. A worker fills the list. */
export async function orderRemoval(
  services: Services,
  target: Target,
  dn: Dn,
  reason: string,
): Promise<string> {
  const root = rootAbove(target, dn);
  const domains = target.id === CENTRAL ? centralOf(services.config).domains : [];
  const owner = domains.find(({ subtrees }) =>
    subtrees.some((subtree) => Dn.parse(subtree).key === root.key),
  );
  const now = services.now();
  const name: FileName = {
    domain: owner?.name ?? 'local',
    type: 'CA',
    service: 'order',
    subtree: sha256(dn.key).slice(0, 5),
    stamp: stampOf(now, 'UTC'),
    scope: 'diff',
    status: 'genDelS',
  };
  const file = writeFileName(name);
  const id = `deletion-${target.id}-${file}`;
  const data = {
    file,
    key: `directory/deletions/${target.id}/${file}`,
    target: target.id,
    root: String(root),
    createdAt: now.toISOString(),
    inactiveBefore: now.toISOString(),
    entries: 0,
    lanes: [target.lockOf(dn)],
    authority: String(dn),
  };
  const events = [{ event: 'ordered', detail: reason }];
  await commitAndWake(
    services,
    deletions.create(id, { state: 'released', data, keys: [file], events, dueAt: now }),
  );
  return id;
}

/** The CAs and CDPs at and below a DN, the lowest first, as they must be deleted. */
export function entriesToRemove(services: DirectoryServices, target: Target, dn: Dn): Promise<Dn[]> {
  return using(openTarget(services, target), async (directory) => {
    const found: Dn[] = [];
    for await (const entry of authoritiesIn(directory, target, [dn], ['objectClass'])) found.push(entry.dn);
    return found.sort((a, b) => b.depth - a.depth);
  });
}

/** Writes the list of an order. It names the ordered DN in any case, since the public directory alone may still have it. */
export async function fillRemoval(
  services: DirectoryServices,
  list: Deletion,
  authority: Dn,
): Promise<Deletion> {
  const { target, key, file, root } = list.data;
  const found = await entriesToRemove(services, targetOf(services.config, target), authority);
  const names = [...found.filter((dn) => dn.key !== authority.key), authority].map(String);
  await services.privateBucket.write(key, writeDeletionList(needFileName(file), 'genDelS', root, names));
  return commitOne(services.ledger, deletions.advance(list, { data: { entries: names.length } }));
}
