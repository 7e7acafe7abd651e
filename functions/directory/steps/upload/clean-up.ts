// The clean-up (Table 33), which deletes people whom no file has named for a long time.

import { Dn } from '../../../shared/dn.js';
import { textOf } from '../../../shared/errors.js';
import type { Change } from '../../../shared/ledger/items.js';
import { needAll } from '../../../shared/ledger/ledger.js';
import { inEnglish, type Text } from '../../../shared/phrases/phrase.js';
import { phraseOf } from '../../../shared/phrases/stored.js';
import { expiryOf } from '../../../shared/retention/expiry.js';
import { counted } from '../../../shared/text.js';
import { after, DAY } from '../../../shared/time.js';
import { commitAndWake, type Services } from '../../../shared/work/services.js';
import { writeDeletionList } from '../../formats/deletion-list.js';
import { groupOf, type Status, writeFileName } from '../../formats/file-name.js';
import { ldapTime, readLdapTime, withFraction } from '../../formats/ldap-time.js';
import { deletions } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { severe } from '../../rules/remark.js';
import { COUNTRY, subscriptionOf, type Target } from '../../rules/targets.js';
import { reportHeld } from '../monitoring.js';
import type { RunLog } from '../run-log.js';
import type { Directory, DirectoryServices } from '../services.js';
import type { UploadContext } from './batches.js';
import { seriesKey, startDeleting } from './release.js';

interface Inactive {
  status: Status;
  root: Dn;
  inactiveBefore: Date;
  names: string[];
  /** Why the list is held, if it is. */
  brake: Text | undefined;
}

/** Lists the inactive people for deletion. It runs after a full file of people has been applied to its end. */
export async function cleanUp(
  services: DirectoryServices,
  directory: Directory,
  context: UploadContext,
  log: RunLog,
): Promise<void> {
  const { subtreeAfterDays, allAfterDays } = context.target.cleanUp;
  // A failed search is only reported, and does not make the upload wait, since the next full file cleans up again.
  const report = (error: unknown): undefined =>
    void log.remark(severe(EVENTS.cleanUpFailed({ cause: textOf(error) })));
  const own =
    subtreeAfterDays > 0 ? await inactiveInSubtree(directory, context, log).catch(report) : undefined;
  if (subtreeAfterDays > 0 && !own) return;
  if (own) await record(services, context, own, log);
  const listed = new Set(own && !own.brake ? own.names : []);
  const others = allAfterDays > 0 && (await inactiveAnywhere(directory, context, listed, log).catch(report));
  if (others) await record(services, context, others, log);
}

/** An Active Directory has no control attributes to narrow the search by, so each condition is checked on the result too. */
function peopleFilter({ activeDirectory, classes }: Target, person: string, condition: string): string {
  return activeDirectory ? `(objectClass=${classes.person})` : `(&(objectClass=${person})${condition})`;
}

function isBefore(ldapText: string | undefined, limit: Date): boolean {
  return (readLdapTime(ldapText) ?? limit) < limit;
}

async function inactiveInSubtree(
  directory: Directory,
  { file, schema, target }: UploadContext,
  log: RunLog,
): Promise<Inactive> {
  const { person, sourceFile, activeIndicator } = schema.names;
  const { subtreeAfterDays, subtreeBrakePercent } = target.cleanUp;
  const root = target.place(file.root, 'EE');
  const inactiveBefore = after(file.createdAt, -subtreeAfterDays * DAY);
  // Other groups may share this root, and this file says nothing about their entries.
  const group = `${groupOf(file.name)}-`;
  const filter = peopleFilter(target, person, `(${sourceFile}=${group}*)`);
  log.note(`looking for entries that are inactive since ${inactiveBefore.toISOString()}, among ${filter}`);

  const names: string[] = [];
  let total = 0;
  const entries = (await directory.read(root, ['objectClass']))
    ? directory.search(root, filter, [activeIndicator, sourceFile])
    : [];
  for await (const { dn, attributes } of entries) {
    if (!attributes.only(sourceFile)?.toLowerCase().startsWith(group)) continue;
    total++;
    if (isBefore(attributes.only(activeIndicator), inactiveBefore)) names.push(dn);
  }
  const isTooMany = names.length * 100 > total * subtreeBrakePercent;
  const brake = isTooMany
    ? EVENTS.shareTooHigh({ count: names.length, total, percent: subtreeBrakePercent })
    : undefined;
  return { status: 'genDelS', root, inactiveBefore, names, brake };
}

async function inactiveAnywhere(
  directory: Directory,
  { file, schema, target }: UploadContext,
  listed: Set<string>,
  log: RunLog,
): Promise<Inactive> {
  const { person, activeIndicator } = schema.names;
  const { allAfterDays, allBrakeCount } = target.cleanUp;
  const root = target.place(COUNTRY, 'EE');
  const inactiveBefore = after(file.createdAt, -allAfterDays * DAY);
  const time = ldapTime(after(inactiveBefore, -1000));
  const filter = peopleFilter(
    target,
    person,
    `(${activeIndicator}<=${target.isWindows ? withFraction(time) : time})`,
  );
  log.note(`looking for inactive entries in all of ${root}, with ${filter}`);

  const names: string[] = [];
  for await (const { dn, attributes } of directory.search(root, filter, [activeIndicator]))
    if (!listed.has(dn) && isBefore(attributes.only(activeIndicator), inactiveBefore)) names.push(dn);
  const brake =
    names.length > allBrakeCount ? EVENTS.tooMany({ count: names.length, most: allBrakeCount }) : undefined;
  return { status: 'genDelA', root, inactiveBefore, names, brake };
}

async function record(
  services: DirectoryServices,
  { file: full, target }: UploadContext,
  inactive: Inactive,
  log: RunLog,
): Promise<void> {
  const { status, root, names, brake } = inactive;
  const name = { ...full.name, scope: 'diff' as const, status };
  const file = writeFileName(name);
  const id = `deletion-${target.id}-${file}`;
  // The list exists already if this full file was applied before.
  if (await services.ledger.get(id)) return;

  const series = seriesKey(target.id, file);
  const superseded = await supersede(services, series, full.createdAt, file);
  if (names.length === 0) return superseded.length > 0 ? commitAndWake(services, ...superseded) : undefined;

  const key = `directory/deletions/${target.id}/${file}`;
  await services.privateBucket.write(key, writeDeletionList(name, status, String(root), names));
  const data = {
    file,
    key,
    brake: brake && inEnglish(brake),
    brakePhrase: phraseOf(brake),
    target: target.id,
    root: String(root),
    createdAt: full.createdAt.toISOString(),
    inactiveBefore: inactive.inactiveBefore.toISOString(),
    entries: names.length,
    lanes: [...new Set(names.map((dn) => target.lockOf(Dn.parse(dn))))],
  };
  log.announce(
    `${counted(names.length, 'inactive person')} listed in ${file}${brake ? `, and held: ${brake}` : ''}`,
  );

  const where = services.premises ? ` --subscription ${subscriptionOf(target.id)} --folder …` : '';
  if (brake) await reportHeld(services, id, file, brake, where);
  const events = [{ event: brake ? 'held' : 'released', detail: brake ?? EVENTS.noBrake }];
  const keys = brake ? [file, series] : [file];
  if (!brake) await startDeleting(services, data);
  await commitAndWake(
    services,
    deletions.create(id, { state: brake ? 'held' : 'released', data, keys, events }),
    ...superseded,
  );
}

/** The changes that replace older held lists about the same entries, since a newer search has been made. */
async function supersede(services: Services, series: string, createdAt: Date, by: string): Promise<Change[]> {
  const { ledger } = services;
  const earlier = await needAll(ledger, deletions, await ledger.find(series, 5));
  return earlier
    .filter(({ state, data }) => state === 'held' && new Date(data.createdAt) < createdAt)
    .flatMap((item) => [
      deletions.advance(item, {
        state: 'superseded',
        events: [{ event: 'superseded', detail: EVENTS.superseded({ file: by }) }],
        withdrawnKeys: [series],
      }),
      expiryOf(services, item.id, { private: [item.data.key] }),
    ]);
}
