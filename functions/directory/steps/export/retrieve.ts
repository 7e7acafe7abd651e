// D.2.5.2: reads from the domain's directory what a run exports, into its first work file.
import { pMapIterable } from 'p-map';
import { sha256 } from '../../../shared/digest.js';
import { Dn } from '../../../shared/dn.js';
import type { ByteStream } from '../../../shared/storage.js';
import type { ExportJob } from '../../config/export.js';
import type { Attributes } from '../../formats/attributes.js';
import type { Signer } from '../../formats/certificate.js';
import { fieldsOf, writeRecord } from '../../formats/ldif.js';
import type { End } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { isPublic, readSourceTime, sourceAttributes } from '../../rules/convert.js';
import { signersIn } from '../../rules/pki-values.js';
import { warning } from '../../rules/remark.js';
import { type Roster, UNSURE } from '../../rules/roster.js';
import { searchBases } from '../../rules/search-bases.js';
import { exportFilter } from '../../rules/search-filter.js';
import { endsIn } from '../../rules/watch.js';
import { type Directory, type FoundEntry, ONE_BY_ONE, schemaOf } from '../services.js';
import { type ExportRun, headerOf, workKey } from './export-run.js';
import { type Holders, holdersFor } from './holders.js';

/** What a run has learned of the entries, also of those that are not in its diff. */
export interface Survey {
  signers: Signer[];
  ends: End[];
  holders: Holders;
}

export async function* searchAll(
  directory: Directory,
  job: ExportJob,
  filter: string,
  attributes: string[],
): AsyncIterable<FoundEntry> {
  for (const base of searchBases(job))
    yield* directory.search(base, filter, attributes, job.type === 'CA' ? ONE_BY_ONE : undefined);
}

export async function retrieve(run: ExportRun, directory: Directory): Promise<Survey> {
  const { services, job, name, work } = run;
  const survey: Survey = { signers: [], ends: [], holders: new Map() };
  await work.write(workKey(run, 'initial'), initialFile(run, directory, survey));
  if (name.scope === 'diff' && job.type === 'EE')
    survey.holders = await holdersFor(work.read(workKey(run, 'initial')), directory, job, schemaOf(services));
  return survey;
}

async function* initialFile(run: ExportRun, directory: Directory, survey: Survey): ByteStream {
  const { job, name, roster } = run;
  // All other attributes are fetched only for a hook, since the conversion would drop them.
  const wanted = [...sourceAttributes(job), ...(job.hook ? ['*'] : [])];
  yield headerOf(run, 'initial');
  const entries =
    roster && name.scope === 'diff'
      ? changedEntries(run, roster, directory, wanted, survey)
      : searched(run, directory, wanted, survey);
  for await (const { dn, attributes } of entries) {
    roster?.noteRead(dn);
    yield writeRecord({ dn, changeType: 'add', fields: fieldsOf(attributes) });
  }
}

async function* searched(
  run: ExportRun,
  directory: Directory,
  attributes: string[],
  survey: Survey,
): AsyncIterable<FoundEntry> {
  const { job, name, state, log, roster } = run;
  const filter = exportFilter(job, name.scope === 'diff' && !roster ? state.watermark : undefined);
  const bases = searchBases(job).join('; ');
  log.note(`retrieval at ${directory.url} from ${bases} with ${filter}`);
  let count = 0;
  for await (const entry of searchAll(directory, job, filter, attributes)) {
    count++;
    roster?.noteFound(entry.dn, stampOf(entry.attributes, directory, run));
    survey.signers.push(...signersIn(entry.attributes));
    survey.ends.push(...endsIn(entry.dn, entry.attributes, job));
    yield entry;
  }
  if (count === 0 && (name.scope === 'voll' || roster))
    log.remark(warning(EVENTS.nobodyFound({ bases, filter })));
}

/** Lists all marked entries, people without their certificates, and then reads those that differ from the roster. */
async function* changedEntries(
  run: ExportRun,
  roster: Roster,
  directory: Directory,
  wanted: string[],
  survey: Survey,
): AsyncIterable<FoundEntry> {
  const { job } = run;
  const listed =
    job.type === 'CA' ? wanted : [job.attributes.lastModified, job.public?.attribute ?? []].flat();
  for await (const _ of searched(run, directory, listed, survey));
  const read = async (dn: string) => ({ dn, attributes: await directory.read(Dn.parse(dn), wanted) });
  const concurrency = job.type === 'CA' ? 1 : 16;
  for await (const { dn, attributes } of pMapIterable(roster.changed(), read, { concurrency })) {
    if (attributes) yield { dn, attributes };
    // It has vanished since it was listed, and the next run finds out why.
    else roster.noteFound(dn, UNSURE);
  }
}

/**
 * A stamp has the settings that an entry is converted by, and the server's address, as each replica has its own times. An entry that was
 * changed as the run began gets none: another change in that second would leave its time as it is.
 */
function stampOf(attributes: Attributes, { url }: Directory, { job, startedAt }: ExportRun): string {
  const time = attributes.only(job.attributes.lastModified);
  const conversion = [
    job.subtree,
    job.sourceRoot,
    job.targetRoot,
    job.unitRank,
    job.constraints,
    job.classes,
    job.attributes,
    job.hook,
  ];
  const isSettled = (readSourceTime(time, job) ?? startedAt) < startedAt;
  return isSettled
    ? sha256(JSON.stringify([url, time, isPublic(attributes, job), conversion])).slice(0, 12)
    : UNSURE;
}
