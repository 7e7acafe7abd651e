// D.2.5.3 and D.2.5.4: hands what was retrieved to the hook, and converts it into the file for central.
import { Dn } from '../../../shared/dn.js';
import { InputError, PoststelleError } from '../../../shared/errors.js';
import type { ByteStream } from '../../../shared/storage.js';
import { MINUTE } from '../../../shared/time.js';
import { deleteRecord } from '../../formats/deletion-list.js';
import { writeFileName } from '../../formats/file-name.js';
import { ldapTime, readLdapTime } from '../../formats/ldap-time.js';
import { type Field, type LdifRecord, readLdif, writeRecord } from '../../formats/ldif.js';
import { EVENTS } from '../../phrases/events.js';
import { converter } from '../../rules/convert.js';
import { authorityName, joinAuthorities, joinsAuthorities } from '../../rules/join-authorities.js';
import { error, warning } from '../../rules/remark.js';
import { schemaOf } from '../services.js';
import { type ExportRun, headerOf, workKey } from './export-run.js';
import { decideOnLeavers, type LeaverDecision, NO_LEAVERS } from './leavers.js';
import type { Survey } from './retrieve.js';

/** Writes the work file `convtd`, and returns what it has done about the leavers. */
export async function convertFile(run: ExportRun, survey: Survey): Promise<LeaverDecision> {
  const { job, log, work, roster } = run;
  const source = job.hook ? await preprocess(run, job.hook) : workKey(run, 'initial');
  log.note('conversion');
  let leavers = NO_LEAVERS;
  async function* file(): ByteStream {
    yield headerOf(run, 'convtd');
    yield* converted(run, source, survey);
    if (roster) leavers = await decideOnLeavers(run, roster);
    for (const dn of leavers.deleted) yield deletion(run, Dn.parse(dn));
  }
  await work.write(workKey(run, 'convtd'), file());
  return leavers;
}

async function preprocess(run: ExportRun, command: string[]): Promise<string> {
  const { services, job, name, log, work } = run;
  log.note(`preprocessing by ${command[0]}`);
  const call = {
    command,
    fileName: writeFileName({ ...name, status: 'initial' }),
    scope: name.scope,
    timeoutMs: Math.min((job.everyMinutes * MINUTE) / 2, services.budgetMs / 2),
  };
  const key = workKey(run, 'retrRes');
  await work.write(key, services.runHook(call, work.read(workKey(run, 'initial'))));
  return key;
}

async function* converted(run: ExportRun, key: string, survey: Survey): ByteStream {
  const { holders, signers } = survey;
  const { services, job, name, log, roster } = run;
  const convert = converter(job, schemaOf(services), signers);
  const deletes = new Map<string, Dn>();
  let found = 0;
  for await (const record of sourceRecords(run, key)) {
    found++;
    const { result, remarks } = convert(record);
    for (const remark of remarks) log.remark(remark, { dn: record.dn });
    if (remarks.some(({ level }) => level === 'severe')) throw new PoststelleError(EVENTS.conversionGivenUp);
    const target = result && Dn.parse(result.dn);
    if (record.changeType !== 'delete') roster?.noteConverted(record.dn, target);
    // What is refused does not reach central, so its end says nothing.
    if (!result) survey.ends = survey.ends.filter(({ dn }) => dn !== record.dn);
    if (!result || !target) continue;
    if (result.changeType === 'delete') {
      deletes.set(target.key, target);
      continue;
    }
    const holder = holders.get(target.key) ?? record.dn;
    holders.set(target.key, holder);
    if (holder === record.dn) yield addition(run, target, result);
    else log.remark(error(`it would get the same DN as ${holder}, and is left out`), { dn: record.dn });
  }
  // A person who has moved is deleted under the old DN and added under the new. If both convert to one DN, the add wins.
  for (const target of deletes.values()) if (!holders.has(target.key)) yield deletion(run, target);
  if (name.scope === 'voll' && found > 0 && log.counts.entries === 0)
    log.remark(warning(EVENTS.noneOfType({ type: job.type })));
}

function addition({ services, log, roster }: ExportRun, target: Dn, record: LdifRecord): Buffer {
  const { lastModified } = schemaOf(services).names;
  const dated = ([name, value]: Field): Field => {
    const time = name === lastModified && readLdapTime(String(value));
    return [name, roster && time ? Buffer.from(ldapTime(roster.noteSent(target, time))) : value];
  };
  log.counts.entries++;
  return writeRecord({ ...record, fields: record.fields.map(dated) });
}

function deletion({ log, roster }: ExportRun, target: Dn): Buffer {
  log.counts.entries++;
  roster?.noteDeleted(target);
  return deleteRecord(String(target));
}

/** A work file's records. CAs that meet in one DN come first, and joined. */
async function* sourceRecords({ job, work }: ExportRun, key: string): AsyncIterable<LdifRecord> {
  try {
    if (!joinsAuthorities(job)) return yield* readLdif(work.read(key));
    const authorities = new Map<string, LdifRecord>();
    for await (const record of readLdif(work.read(key))) {
      const name = authorityName(record, job);
      const twin = name && authorities.get(name);
      if (name) authorities.set(name, twin ? joinAuthorities(twin, record, job) : record);
    }
    yield* authorities.values();
    for await (const record of readLdif(work.read(key))) if (!authorityName(record, job)) yield record;
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    throw new PoststelleError(EVENTS.hookLeftNoLdif({ line: cause.line ?? 1, cause: cause.wording }), {
      cause,
    });
  }
}
