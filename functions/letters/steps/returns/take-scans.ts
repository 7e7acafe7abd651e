import pMap from 'p-map';
import { sha256 } from '../../../shared/digest.js';
import { arrivalTime, type Drop } from '../../../shared/drops/drop.js';
import { InputError } from '../../../shared/errors.js';
import type { Finding } from '../../../shared/findings.js';
import { type KeyChange, load, need, retryOnConflict } from '../../../shared/ledger/ledger.js';
import { inPartsOf } from '../../../shared/lists.js';
import { COMMON } from '../../../shared/phrases/common.js';
import { inEnglish, joined, type Text } from '../../../shared/phrases/phrase.js';
import { storedText, worded } from '../../../shared/phrases/stored.js';
import { excerpt } from '../../../shared/text.js';
import type { Services } from '../../../shared/work/services.js';
import type { Procedure } from '../../config/schema.js';
import { fileKey } from '../../formats/names.js';
import { pageNumberOf, readScans, type ScanLine } from '../../formats/scans.js';
import { tiffFault } from '../../formats/tiff.js';
import type { ZipEntry } from '../../formats/zip-reader.js';
import { type Letter, letters, type Proof, proofs, type Scan } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { FINDINGS } from '../../phrases/findings.js';
import { isBeingPrepared } from '../../rules/dispatch.js';
import { errorIn } from '../../rules/findings.js';
import { procedureOfInbox } from '../../rules/inboxes.js';
import { matchedBy, WHY_UNMATCHED } from '../../rules/matching.js';
import { matchChanges, poolOf, settleProof } from '../../rules/returns.js';
import { type DropResult, onlyEntry, retryIfJobsUnpublished, withDroppedArchive } from '../dropped-file.js';
import { markPackagesDue } from '../production/mark-packages-due.js';
import type { LettersServices } from '../services.js';
import { matchScan } from './match-scan.js';

type ScanResult = {
  fate: 'matched' | 'unmatched' | 'known' | 'early' | 'faulty';
  fault?: Text;
  warning?: Text | undefined;
  letter?: Letter;
  /** A matched proof gets its look-up keys after its commit, where they cost half. */
  keys?: KeyChange;
};

const RECORDS_PER_PART = 200;

export const SCANS_FOLDER = 'letters/scans/';

export function scanFolder(proof: string): string {
  return `${SCANS_FOLDER}${proof}/`;
}

/** Takes the carrier's records with their scans. Each becomes a proof, matched or not, unless it is faulty. */
export function takeScans(services: LettersServices, drop: Drop): Promise<DropResult> {
  const procedure = procedureOfInbox(services.config, drop.data.inbox);
  return withDroppedArchive(services, procedure, drop, async (entries) => {
    const log = onlyEntry(entries, '.log');
    const images = new Map(
      entries
        .filter((entry) => entry !== log)
        .map((entry) => [fileKey(entry.name).replace(/\.tiff?$/, ''), entry]),
    );
    const records = readScans(await log.read(), procedure);
    const imageOf = (record: ScanLine) =>
      'scan' in record ? images.get(fileKey(pageNumberOf(record.scan))) : undefined;

    const take = (record: ScanLine) => takeRecord(services, procedure, drop, record, imageOf(record));
    const fates: ScanResult[] = [];
    for (const part of inPartsOf(RECORDS_PER_PART, records)) {
      const some = await pMap(part, take, { concurrency: 8 });
      await services.ledger.rekey(...some.flatMap(({ keys }) => keys ?? []));
      fates.push(...some);
    }
    await markPackagesDue(
      services,
      fates.flatMap(({ letter }) => (letter && !letter.data.isInStatusMessage ? [letter] : [])),
    );
    const count = (wanted: ScanResult['fate']): number => fates.filter(({ fate }) => fate === wanted).length;
    retryIfJobsUnpublished(count('early'));

    const used = new Set(records.map(imageOf));
    const findings: Finding[] = [
      ...fates.flatMap(({ fault, warning }, index): Finding[] => {
        const message = fault ?? warning;
        const place = { file: excerpt(log.name), line: records[index]?.line };
        return message ? [{ severity: fault ? 'error' : 'warning', ...place, ...worded(message) }] : [];
      }),
      ...[...images.values()]
        .filter((image) => !used.has(image))
        .map((image) => errorIn(excerpt(image.name), FINDINGS.scanWithoutRecord)),
    ];
    const summary = EVENTS.scans({
      count: records.length,
      matched: count('matched'),
      unmatched: count('unmatched'),
      known: count('known'),
      faulty: count('faulty'),
    });
    return {
      summary,
      used: records.length - count('faulty'),
      findings,
    };
  });
}

async function takeRecord(
  services: Services,
  procedure: Procedure,
  drop: Drop,
  record: ScanLine,
  entry: ZipEntry | undefined,
): Promise<ScanResult> {
  if ('fault' in record) return { fate: 'faulty', fault: record.fault };
  if (!entry) return { fate: 'faulty', fault: FINDINGS.scanMissing({ number: pageNumberOf(record.scan) }) };
  try {
    const image = await entry.read();
    const fault = tiffFault(image);
    if (fault) throw new InputError(joined([excerpt(entry.name), fault], ' '));
    return await retryOnConflict(() => registerProof(services, procedure, drop, record.scan, image));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { fate: 'faulty', fault: error.wording };
  }
}

async function registerProof(
  services: Services,
  { name: procedure }: Procedure,
  drop: Drop,
  scan: Scan,
  image: Buffer,
): Promise<ScanResult> {
  const { config, ledger, privateBucket, now } = services;
  // The ID has a hash of the record, so a repeat is the same proof, and another record with that number is a new one.
  const id = `proof-${procedure}-${pageNumberOf(scan)}-${sha256(JSON.stringify(scan)).slice(0, 8)}`;
  const known = await load(ledger, proofs, id);
  if (known?.data.letter)
    return {
      fate: 'known',
      letter: await need(ledger, letters, known.data.letter),
      warning: heldFor(id, known.data),
      keys: { id, keys: keysOf(id, known.data.scan) },
    };
  // A known proof that is unmatched is tried again, since its letter may have been imported meanwhile.
  const verdict = await matchScan(ledger, procedure, scan);
  if (known && verdict.kind === 'unmatched') return { fate: 'known' };
  if (verdict.kind === 'matched' && isBeingPrepared(verdict.letter)) return { fate: 'early' };

  const hash = sha256(image);
  const key = `${scanFolder(id)}${hash.slice(0, 16)}${known ? '-again' : ''}.tif`;
  await privateBucket.write(key, image);
  const data = { procedure, scan, image: { key, size: image.length, sha256: hash }, near: verdict.near };
  // A known proof keeps its record, which may have been erased.
  const keys = keysOf(id, known?.data.scan ?? scan);
  const scanned = { event: 'scanned', detail: COMMON.from({ source: drop.id }), sha256: [hash] };
  if (verdict.kind === 'unmatched') {
    const why = WHY_UNMATCHED[verdict.why];
    const events = [scanned, { event: 'unmatched', detail: why }];
    await ledger.commit(
      proofs.create(id, {
        state: 'unmatched',
        receivedAt: now(),
        data: { ...data, why: inEnglish(why), whyPhrase: why },
        keys: [...keys, poolOf('nok', procedure)],
        events,
      }),
    );
    return { fate: 'unmatched' };
  }
  const { letter, by } = verdict;
  const how = matchedBy(by);
  const today = { now: arrivalTime(services, drop), timeZone: config.timeZone };
  const matched = matchChanges(id, scan, letter, how, today);
  const fresh = {
    state: 'matched' as const,
    receivedAt: now(),
    data: { ...data, ...matched.data },
    events: [scanned, ...matched.events],
  };
  const changes = known
    ? settleProof(known, letter, data.image, how, today)
    : [{ ...proofs.create(id, fresh), keys: matched.keys }, matched.ofLetter];
  await ledger.commit(...changes);
  return { fate: 'matched', letter, warning: heldFor(id, matched.data), keys: { id, keys } };
}

function keysOf(id: string, scan: Scan): string[] {
  return [id, pageNumberOf(scan), scan.TTBarcode ?? '', scan.Kennz ?? '', scan.GeschaeftsNr ?? ''];
}

function heldFor(
  id: string,
  { doubt, doubtPhrase }: Pick<Proof['data'], 'doubt' | 'doubtPhrase'>,
): Text | undefined {
  return doubt && FINDINGS.proofHeld({ id, doubt: storedText(doubt, doubtPhrase) });
}
