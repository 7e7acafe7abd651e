// People who were sent, and are exported no more. Their deletes go with the next file, unless the brake holds them.
import type { Change } from '../../../shared/ledger/items.js';
import { load } from '../../../shared/ledger/ledger.js';
import { inEnglish, type Text } from '../../../shared/phrases/phrase.js';
import { phraseOf } from '../../../shared/phrases/stored.js';
import { expiryOf, storeBeforeCommit } from '../../../shared/retention/expiry.js';
import type { Services } from '../../../shared/work/services.js';
import { readDeletionList, writeDeletionList } from '../../formats/deletion-list.js';
import { writeFileName } from '../../formats/file-name.js';
import { type Deletion, deletions, exportId } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { rootsOf } from '../../rules/person-name.js';
import type { Roster } from '../../rules/roster.js';
import type { ExportRun } from './export-run.js';

export interface LeaverDecision {
  deleted: string[];
  held?: { names: string[]; brake: Text; isListed: boolean };
  /** The list that an earlier run has held, in the state that this run has acted on. */
  earlier?: Deletion | undefined;
}

export const NO_LEAVERS: LeaverDecision = { deleted: [] };

/** Changes nothing but the roster in memory, so that a dry run can ask too. */
export async function decideOnLeavers(
  { services, job, state }: ExportRun,
  roster: Roster,
): Promise<LeaverDecision> {
  const { ledger, privateBucket } = services;
  const earlier = state.leaverList ? await load(ledger, deletions, state.leaverList) : undefined;
  const [file] = earlier ? await privateBucket.list(earlier.data.key) : [];
  const listed = new Set(file && (await readDeletionList(privateBucket.read(file.key))));
  const [released, undecided]: [string[], string[]] = [[], []];
  for (const dn of roster.leavers()) {
    const decision = listed.has(dn) ? earlier?.state : undefined;
    if (job.type === 'CA' || !job.leavers.delete || decision === 'discarded') roster.forget(dn);
    else (decision === 'released' ? released : undecided).push(dn);
  }
  const [count, total, percent] = [undecided.length, roster.sentBefore, job.leavers.brakePercent];
  if (count * 100 <= total * percent) return { deleted: [...released, ...undecided], earlier };
  const isListed =
    earlier?.state === 'held' && listed.size === count && undecided.every((dn) => listed.has(dn));
  const brake = EVENTS.shareTooHigh({ count, total, percent });
  return { deleted: released, held: { names: undecided, brake, isListed }, earlier };
}

/** Stores the list of those who are held, and returns the change that records it. Undefined if there is no new one. */
export async function newLeaverList(
  { services, job, name, startedAt }: ExportRun,
  { held }: LeaverDecision,
): Promise<Change<Deletion> | undefined> {
  if (!held || held.isListed) return undefined;
  const listName = { ...name, scope: 'diff' as const, status: 'genDelS' };
  const [file, target, root] = [writeFileName(listName), exportId(job.name), String(rootsOf(job).target)];
  const id = `deletion-${target}-${file}`;
  const content = writeDeletionList(listName, 'genDelS', root, held.names);
  const data = {
    file,
    target,
    root,
    key: await storeBeforeCommit(services, id, `deletions/${target}`, 'LDIF', content),
    createdAt: startedAt.toISOString(),
    inactiveBefore: startedAt.toISOString(),
    entries: held.names.length,
    lanes: [],
    brake: inEnglish(held.brake),
    brakePhrase: phraseOf(held.brake),
    exportJob: job.name,
  };
  return deletions.create(id, {
    state: 'held',
    data,
    keys: [file],
    events: [{ event: 'held', detail: held.brake }],
  });
}

/** What a run's last commit does about the lists. `isDecided`: an operator has decided meanwhile, and a run must follow. */
export async function settleLeaverLists(
  services: Services,
  { earlier, held, deleted }: LeaverDecision,
  fresh: Change<Deletion> | undefined,
  file: string,
): Promise<{ leaverList: string | undefined; changes: Change[]; isDecided?: boolean }> {
  const latest = earlier && (await load(services.ledger, deletions, earlier.id));
  if (latest?.state !== earlier?.state) return { leaverList: earlier?.id, changes: [], isDecided: true };
  if (held?.isListed) return { leaverList: earlier?.id, changes: [] };
  const changes: Change[] = fresh ? [fresh] : [];
  // A list that was discarded has its expiry already.
  if (latest && latest.state !== 'discarded') {
    const next =
      latest.state === 'held'
        ? {
            state: 'superseded' as const,
            events: [{ event: 'superseded', detail: EVENTS.superseded({ file }) }],
          }
        : { events: [{ event: 'done', detail: EVENTS.sent({ count: deleted.length, file }) }] };
    changes.push(
      deletions.advance(latest, next),
      expiryOf(services, latest.id, { private: [latest.data.key] }),
    );
  }
  return { leaverList: fresh?.item.id, changes };
}
