import { arrivalTime, type Drop, drops } from '../../../shared/drops/drop.js';
import { asTimelineEvents } from '../../../shared/findings.js';
import { type Change, revise, type TimelineEvent } from '../../../shared/ledger/items.js';
import { commitOne, load, retryOnConflict } from '../../../shared/ledger/ledger.js';
import { COMMON } from '../../../shared/phrases/common.js';
import { joined } from '../../../shared/phrases/phrase.js';
import { excerpt } from '../../../shared/text.js';
import { commitAndWake, type Services } from '../../../shared/work/services.js';
import { ERROR, type Letter, type Package, packages } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { FINDINGS } from '../../phrases/findings.js';
import { admit } from '../../rules/admission.js';
import {
  findingsOf,
  type IncomingPackage,
  type PackageContent,
  type PackageReport,
} from '../../rules/check-package.js';
import { uniqueKeyOf } from '../../rules/duplicates.js';
import { errorIn } from '../../rules/findings.js';
import type { PackageResult } from '../../rules/reports.js';
import { reportErrors } from '../report-errors.js';
import { registerLetters } from './register-letters.js';

interface Intake {
  services: Services;
  drop: Drop;
  incoming: IncomingPackage;
  report: PackageReport;
}

/** What a drop does to the package of its name. */
interface Conclusion {
  state?: Package['state'];
  event: TimelineEvent;
  outcome?: Omit<PackageResult, 'packageName'>;
  alongside?: Change[];
}

// The most PDFs without a row that a package's item lists, to keep it small. The report names the others too.
const MOST_ORPHANS = 1000;
// A DynamoDB transaction takes 100 rows, and each look-up key is one.
const KEYS_PER_COMMIT = 90;

export function archiveKey(packageName: string, digest: string): string {
  return `letters/packages/${packageName}/${digest}.zip`;
}

/**
 * Enters a checked package in the ledger. A package is too big for one transaction, so its name is claimed first,
 * then its letters are entered, and last the verdict, the notices and the drop's new state are committed together.
 */
export function recordPackage(intake: Intake): Promise<Drop> {
  return retryOnConflict(async () => {
    const { ledger } = intake.services;
    const known = await load(ledger, packages, intake.incoming.name);
    const { content } = intake.report;
    if (!content) return conclude(intake, known, refusal(intake));
    const admission = admit(known, content.digest);
    if (admission === 'repeat') return conclude(intake, known, repetition(intake));
    if (admission === 'hold') return conclude(intake, known, await hold(intake, content));

    const claimed = known?.state === 'registering' ? known : await claimName(intake, known, content);
    const now = (): Date => arrivalTime(intake.services, intake.drop);
    const registered = await registerLetters({ ...intake.services, now }, intake.incoming, content);
    return conclude(intake, claimed, acceptance(intake, registered));
  });
}

function dataOf({ incoming: { procedure, name }, report: { ack, content } }: Intake): Package['data'] {
  const { status: _, ...manifest } = ack;
  const kept = content && {
    manifest,
    digest: content.digest,
    archiveKey: archiveKey(name, content.digest),
    letters: content.letters.length,
    documents: content.documents,
    orphans: content.orphans.slice(0, MOST_ORPHANS),
  };
  return { procedure: procedure.name, name, content: kept };
}

function keysOf({ procedure, name }: IncomingPackage): string[] {
  const { names } = procedure;
  return ['', '.zip', names.package, names.control, names.table, names.acknowledgement].map(
    (ending) => name + ending,
  );
}

/** What a package's item is created with, or takes on when a drop under its name passes the checks. */
function arrival(intake: Intake) {
  return { receivedAt: intake.services.now(), data: dataOf(intake), keys: keysOf(intake.incoming) };
}

async function claimName(
  intake: Intake,
  known: Package | undefined,
  content: PackageContent,
): Promise<Package> {
  const { services, drop, incoming } = intake;
  const events = [
    { event: 'opened', detail: EVENTS.opened({ drop: drop.id, count: content.letters.length }) },
  ];
  const next = { state: 'registering' as const, ...arrival(intake), events };
  const change = known ? packages.advance(known, next) : packages.create(incoming.name, next);
  return commitOne(services.ledger, change);
}

function refusal({ drop, report: { ack, findings } }: Intake): Conclusion {
  const detail = joined(
    [drop.id, ack.status ? EVENTS.ackStatus({ status: ack.status }) : COMMON.error({ code: ERROR.table })],
    ': ',
  );
  return { event: { event: 'refused', detail }, outcome: { topic: 'refused', accepted: false, findings } };
}

function repetition({ drop }: Intake): Conclusion {
  return {
    event: { event: 'repeated', detail: EVENTS.sameContent({ drop: drop.id }) },
  };
}

async function hold(intake: Intake, content: PackageContent): Promise<Conclusion> {
  const { services, drop, incoming, report } = intake;
  const { ledger } = services;
  const firstId = `${incoming.name}-held-${content.digest.slice(0, 8)}`;
  let id = firstId;
  let held = await load(ledger, packages, id);
  // Discarded content that comes again is held under a new ID. Both share one archive, so its deletion is called off.
  const cancelledExpiries: Change[] = [];
  for (let round = 1; held?.state === 'discarded'; round++) {
    const expiry = await ledger.get(`expiry-${id}`);
    if (expiry?.due) cancelledExpiries.push(revise(expiry, { dueAt: null }));
    // Later rounds are numbered, since an ID takes only 1 KB. Stored data may have an "-again" for each round instead.
    id = round === 1 || (await ledger.get(`${id}-again`)) ? `${id}-again` : `${firstId}-again-${round}`;
    held = await load(ledger, packages, id);
  }
  if (held && held.state !== 'registering') return repetition(intake);
  held ??= await commitOne(ledger, packages.create(id, { state: 'registering', ...arrival(intake) }));
  // A held package's letters are not registered, so the package takes their keys, and `find` still leads to it.
  const keys = content.letters.flatMap(({ fields }) => [fields.docIdBfj, fields.docAz, fields.pzuBc]);
  while (keys.length > 0)
    held = await commitOne(ledger, packages.advance(held, { keys: keys.splice(0, KEYS_PER_COMMIT) }));

  const uniqueKey = (docId: string): string => uniqueKeyOf(incoming.procedure.name, 'docIdBfj', docId);
  const docIds = content.letters.map(({ fields }) => fields.docIdBfj);
  const holders = await ledger.holdersOf(docIds.map(uniqueKey));
  const unknown = docIds.filter((docId) => !holders.has(uniqueKey(docId)));
  const count = FINDINGS.newLetters({ fresh: unknown.length, all: docIds.length });
  const news = joined([count, unknown.length > 0 && excerpt(unknown.join(', '), 1000)], ': ');
  const message = FINDINGS.otherContent({ id, news });
  const event = { event: 'held', detail: joined([drop.id, message], ' ') };
  return {
    event,
    outcome: { topic: 'held', accepted: false, findings: [errorIn(report.ack.fileName, message)] },
    alongside: [packages.advance(held, { state: 'held', events: [event] }), ...cancelledExpiries],
  };
}

function acceptance({ report }: Intake, registered: Letter[]): Conclusion {
  const held = registered.filter(({ data }) => data.hold).length;
  const ready = registered.filter(({ data }) => data.isPrintable).length;
  const count = registered.length;
  const findings = findingsOf(report, registered);
  return {
    state: 'accepted',
    event: {
      event: 'accepted',
      detail: EVENTS.accepted({ count, ready, failed: count - ready - held, held }),
    },
    outcome: { topic: 'held', accepted: true, findings },
  };
}

async function conclude(intake: Intake, known: Package | undefined, conclusion: Conclusion): Promise<Drop> {
  const { services, drop, incoming, report } = intake;
  const { state, event, outcome, alongside = [] } = conclusion;
  // An earlier drop that finishes late must not overwrite the acknowledgement of a later one.
  const { sequence } = drop.data;
  const answer =
    sequence > (known?.data.answer?.sequence ?? 0) ? { sequence, ...report.ack } : known?.data.answer;
  const events = [...asTimelineEvents(outcome?.findings ?? []), event];
  const verdict = known
    ? packages.advance(known, {
        state,
        data: { answer },
        events,
        ...(state === 'accepted' && { dueAt: services.now() }),
      })
    : packages.create(incoming.name, {
        state: 'refused',
        receivedAt: services.now(),
        data: { ...dataOf(intake), answer },
        keys: keysOf(incoming),
        events,
      });
  const notices = outcome
    ? await reportErrors(services, incoming.procedure, drop.id, { ...outcome, packageName: incoming.name })
    : [];
  const checked = drops.advance(drop, {
    state: 'checked',
    data: { isRefused: !report.content },
    events: [event],
  });
  await commitAndWake(services, verdict, checked, ...alongside, ...notices);
  return checked.item;
}
