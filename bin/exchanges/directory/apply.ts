import { writeFileName } from '../../../functions/directory/formats/file-name.js';
import { type Upload, uploadId, uploads } from '../../../functions/directory/model.js';
import type { FileFacts } from '../../../functions/directory/rules/consistency.js';
import { directoryInboxes } from '../../../functions/directory/rules/inboxes.js';
import {
  centralOf,
  centralTarget,
  directoryOf,
  subscriberTarget,
} from '../../../functions/directory/rules/targets.js';
import { enqueue, uploadData } from '../../../functions/directory/steps/intake/enqueue.js';
import { type GivenFile, inspect } from '../../../functions/directory/steps/intake/inspect.js';
import { expectedBy, placeForCopy } from '../../../functions/directory/steps/intake/take-copy.js';
import { describeCounts, describeFaults } from '../../../functions/directory/steps/run-log.js';
import { uploadContextOf } from '../../../functions/directory/steps/upload/upload-run.js';
import { oneNamed } from '../../../functions/shared/config/fields.js';
import { writeOwnControl } from '../../../functions/shared/drops/own-control.js';
import { PoststelleError } from '../../../functions/shared/errors.js';
import { describeFinding } from '../../../functions/shared/findings.js';
import { load, retryOnConflict } from '../../../functions/shared/ledger/ledger.js';
import { counted } from '../../../functions/shared/text.js';
import { commitAndWake, type Services } from '../../../functions/shared/work/services.js';
import { command } from '../../cli/command.js';
import { type JsonOption, report } from '../../cli/output.js';
import { expectedAt } from './check.js';
import {
  type ExecutionOptions,
  type ExecutionTarget,
  subscriptionIn,
  withExecutionTarget,
} from './execution-target.js';
import { givenFile } from './given-file.js';
import { dryRun, subscription, where } from './options.js';
import { printPreview } from './planned-changes.js';

export const commands = [
  command(
    'apply <file>',
    'upload an LDIF file, and wait for the result',
    dryRun,
    subscription,
    ...where,
  ).action(apply),
];

/** Uploads a file by the same route as any other, so that it takes the subtree lock and leaves the usual logs. */
export function apply(
  path: string,
  options: ExecutionOptions & { dryRun?: boolean; subscription?: string },
): Promise<void> {
  const file = givenFile(path);
  const job = subscriptionIn(options);
  return withExecutionTarget(options, job, async (place) => {
    const { services } = place;
    const { config, ledger } = services;
    const subscription = job && oneNamed(directoryOf(config).subscriptions, job.name, job.sort);
    const target = subscription ? subscriberTarget(subscription) : centralTarget(centralOf(config));
    const expected = subscription
      ? expectedBy(subscription, file.name)
      : expectedAt(centralOf(config), file.name);
    const inspection = await inspect(file, expected, services.now());
    if ('refusal' in inspection) throw new PoststelleError(describeFinding(inspection.refusal));

    const { facts, records, size, sha256 } = inspection;
    const stored = placeForCopy(target.id, writeFileName(facts.name));
    const data = uploadData(target, facts, stored, sha256);
    if (options.dryRun) return printPreview(services, [uploadContextOf(services, data)], file.read, options);

    const id = uploadId(target.id, data.file);
    const before = await load(ledger, uploads, id);
    const queued = () => enqueue(services, data, `${counted(records, 'record')}, by hand`);
    if ((await queued()).length === 0) return void (await awaitUploads(place, [id], 0, options));
    if (subscription) {
      await services.privateBucket.write(stored.key, file.read());
      await retryOnConflict(async () => commitAndWake(services, ...(await queued())));
    } else await dropInInbox(services, facts, file, writeOwnControl(data.file, { size, sha256 }));
    await awaitUploads(place, [id], before?.version ?? 0, options);
  });
}

async function dropInInbox(
  { config, exchangeBucket }: Services,
  { name }: FileFacts,
  file: GivenFile,
  control: Buffer,
): Promise<void> {
  const key = `${directoryInboxes(config).find(({ id }) => id === name.domain)?.prefix}${writeFileName(name)}`;
  await exchangeBucket.write(key, file.read());
  await exchangeBucket.write(`${key}.ctrl`, control);
}

/** Waits until each upload is newer than the version `after` and is done or has failed for now, and reports on them. */
export async function awaitUploads(
  { services, outcome }: ExecutionTarget,
  ids: string[],
  after: number,
  options: JsonOption,
): Promise<Upload[]> {
  const isSettled = ({ version, state, data }: Upload): boolean =>
    version > after && (state === 'done' || Boolean(data.trouble));
  const settled = await outcome('upload', async () => {
    const found = (await services.ledger.getMany(ids)).map((item) => uploads.parse(item));
    return found.length === ids.length && found.every(isSettled) ? found : undefined;
  });
  if (!settled) throw new PoststelleError('the upload has not ended; the overview log says why');
  const results = settled.map(({ id, state, data: { counts, trouble } }) => ({
    id,
    state,
    ...counts,
    trouble,
  }));
  const lines = results.map(
    ({ id, trouble, ...counts }) =>
      `${id}: ${trouble ? `waits, and is tried again: ${trouble}` : `${describeCounts(counts)}; ${describeFaults(counts)}`}`,
  );
  report(options, results, lines);
  if (results.some(({ errors, trouble }) => errors > 0 || trouble)) process.exitCode = 1;
  return settled;
}
