import { Readable } from 'node:stream';
import { Dn } from '../../../shared/dn.js';
import { PoststelleError } from '../../../shared/errors.js';
import { markDue } from '../../../shared/ledger/items.js';
import { commitOne, retryOnConflict } from '../../../shared/ledger/ledger.js';
import type { Text } from '../../../shared/phrases/phrase.js';
import { expiryOf } from '../../../shared/retention/expiry.js';
import { SECOND } from '../../../shared/time.js';
import { commitAndWake, type Services } from '../../../shared/work/services.js';
import { groupOf, needFileName } from '../../formats/file-name.js';
import { domainId, type Upload, uploads, waitingKey, watchId } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { MAILS } from '../../phrases/mails.js';
import { delayRemark } from '../../rules/priority.js';
import { warning } from '../../rules/remark.js';
import { anchorOf, CENTRAL, rootsMadeByHand, subscriptionOf, targetOf } from '../../rules/targets.js';
import { remindAudit } from '../monitoring.js';
import { describeCounts, RunLog } from '../run-log.js';
import { type Directory, type DirectoryServices, schemaOf, using } from '../services.js';
import { Applier } from './applier.js';
import { type Batch, type BatchRecord, batchesOf, type UploadContext } from './batches.js';
import { cleanUp } from './clean-up.js';
import { mirrorBatch } from './mirror-batch.js';
import { openTarget } from './open-target.js';
import { withSigners } from './signers.js';

const CHECKPOINT_EVERY = 10 * SECOND;

export function uploadContextOf(services: Services, data: Upload['data']): UploadContext {
  return {
    file: { name: needFileName(data.file), root: Dn.parse(data.root), createdAt: new Date(data.createdAt) },
    schema: schemaOf(services),
    target: targetOf(services.config, data.target),
    lockId: data.lane,
    inactiveBefore: data.inactiveBefore ? new Date(data.inactiveBefore) : undefined,
  };
}

export function logOf(services: Services, { data }: Upload): RunLog {
  const startedAt = data.startedAt ? new Date(data.startedAt) : undefined;
  return new RunLog(services, MAILS.uploadRun({ target: data.target }), data.counts, startedAt).belongsTo(
    data.target,
    data.file,
  );
}

/** Table 32: applies a file from its checkpoint on, first to the directory and then to the public directory. */
export class UploadRun {
  private readonly context: UploadContext;
  private readonly log: RunLog;

  constructor(
    private readonly services: DirectoryServices,
    private upload: Upload,
    /** Asked at each checkpoint whether to stop, because time is up or a more urgent file is waiting. */
    private readonly mustYield: () => Promise<boolean>,
  ) {
    this.context = uploadContextOf(services, upload.data);
    this.log = logOf(services, upload);
  }

  /** Returns true when the upload is done, and false if it has stopped at a checkpoint. */
  run(): Promise<boolean> {
    const { services, context } = this;
    return using(openTarget(services, context.target), async (directory) => {
      for (const cause of directory.passedOver) this.log.remark(warning(EVENTS.passedOver({ cause })));
      if (this.upload.state === 'waiting' && !(await this.apply(directory))) return false;
      if (!(await this.mirror(directory))) return false;
      await this.finish(directory);
      return true;
    });
  }

  private async apply(directory: Directory): Promise<boolean> {
    const { services, context, log } = this;
    const { name } = context.file;
    await this.demand(directory, EVENTS.theDirectory, rootsMadeByHand(context.target, context.file));
    const { position } = this.upload.data;
    log.announce(position > 0 ? `goes on after record ${position}` : 'start');
    const checked = await withSigners(context, directory, () =>
      services.privateBucket.read(this.upload.data.key),
    );
    const applier = new Applier(services, directory, checked, log);
    if (!(await this.pass(checked, (records) => applier.apply(records)))) return false;

    const delay = !context.inactiveBefore && delayRemark(context.file, context.target, services.now());
    if (delay) log.remark(delay);
    if (name.type === 'CA') await this.wakeWatch();
    await this.checkpoint(0, {
      state: 'applied',
      events: [{ event: 'applied', detail: describeCounts(log.counts) }],
    });
    return true;
  }

  private async mirror(central: Directory): Promise<boolean> {
    const { services, context, log } = this;
    if (!context.target.publicServer) return true;
    return using(services.connect(context.target.publicServer), async (mirror) => {
      await this.demand(mirror, EVENTS.thePublicDirectory, [anchorOf(context.file.root)]);
      log.note('publication');
      return this.pass(context, (records) => mirrorBatch(central, mirror, context, records, log));
    });
  }

  /** Table 32, step 3: throws if a root is missing. The file then waits, so none is lost while a domain is being set up. */
  private async demand(directory: Directory, which: Text, roots: Dn[]): Promise<void> {
    for (const root of this.context.inactiveBefore ? [] : roots) {
      if (!(await directory.read(root, ['objectClass'])))
        throw new PoststelleError(EVENTS.rootMissing({ which, root: String(root) }));
    }
  }

  private async pass(
    context: UploadContext,
    act: (records: BatchRecord[]) => Promise<void>,
  ): Promise<boolean> {
    const { privateBucket, now } = this.services;
    const { key, position: skipped } = this.upload.data;
    // As a stream, the next batch is read while the directory works on this one.
    const batches: AsyncIterable<Batch> = Readable.from(
      batchesOf(privateBucket.read(key), context, skipped),
      { highWaterMark: 1 },
    );
    let savedAt = now();
    for await (const { records, position } of batches) {
      await act(records);
      if (+now() - +savedAt < CHECKPOINT_EVERY) continue;
      await this.checkpoint(position);
      if (await this.mustYield()) return false;
      savedAt = now();
    }
    return true;
  }

  private async checkpoint(
    position: number,
    also: Parameters<typeof uploads.advance>[1] = {},
  ): Promise<void> {
    const { services, log } = this;
    await log.save();
    const data = {
      position,
      counts: { ...log.counts },
      startedAt: log.startedAt.toISOString(),
      trouble: undefined,
      troublePhrase: undefined,
    };
    this.upload = await commitOne(services.ledger, uploads.advance(this.upload, { ...also, data }));
  }

  /** Has the CA pages renewed, and the ends of the CRLs looked at again. */
  private async wakeWatch(): Promise<void> {
    const { services, context } = this;
    const { id: target } = context.target;
    const id = target === CENTRAL ? domainId(context.file.name.domain) : watchId(subscriptionOf(target));
    await retryOnConflict(async () => {
      const item = await services.ledger.get(id);
      if (item) await commitAndWake(services, markDue(item, services.now()));
    });
  }

  private async finish(directory: Directory): Promise<void> {
    const { services, upload, context, log } = this;
    const { id, version, data } = upload;
    const { scope, type } = context.file.name;
    if (scope === 'voll' && type === 'EE') await cleanUp(services, directory, context, log);
    if (scope === 'voll') await remindAudit(services, data.target, id);
    const { summary, phrase } = await log.finish(id, groupOf(context.file.name), describeCounts(log.counts));
    await services.ledger.commit(
      uploads.advance(upload, {
        state: 'done',
        data: { counts: log.counts, trouble: undefined, troublePhrase: undefined },
        events: [{ event: 'done', detail: phrase ?? summary }],
        withdrawnKeys: [waitingKey(data.lane)],
      }),
      expiryOf(services, `${id}-${version}`, { private: [data.folder] }),
    );
  }
}
