import { closeDrop, type Drop, drops } from '../../../shared/drops/drop.js';
import { CONTROL_FILE_LIMIT } from '../../../shared/drops/own-control.js';
import { load } from '../../../shared/ledger/ledger.js';
import { readHead } from '../../../shared/storage.js';
import { after, MINUTE } from '../../../shared/time.js';
import type { Procedure } from '../../config/schema.js';
import { readControl } from '../../formats/control.js';
import { packages } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { looksMismatched } from '../../rules/admission.js';
import type { IncomingPackage, PackageReport } from '../../rules/check-package.js';
import { procedureOfInbox } from '../../rules/inboxes.js';
import { gatewayKeys, type LettersServices, requiredSigners } from '../services.js';
import { acknowledge } from './acknowledge.js';
import { inspectPackage } from './inspect-package.js';
import { archiveKey, recordPackage } from './record-package.js';

/** Takes a drop from the BfJ to its acknowledgement, which is written only when all else is on record. */
export async function takePackage(services: LettersServices, drop: Drop): Promise<void> {
  const procedure = procedureOfInbox(services.config, drop.data.inbox);
  if (drop.state === 'checked') return acknowledge(services, procedure, drop);

  const { ledger, config, now } = services;
  const known = drop.data.isHalfNew ? await load(ledger, packages, drop.data.name) : undefined;
  const answered = known?.data.answer?.sequence ?? 0;
  if (known && answered > drop.data.sequence) {
    const events = [{ event: 'superseded', detail: EVENTS.superseded }];
    return ledger.commit(...closeDrop(services, drop, events));
  }
  const { incoming, report } = await inspect(services, procedure, drop);
  if (drop.state === 'taken' && looksMismatched(known, report.ack.status)) {
    const detail = EVENTS.halfNew;
    const events = [{ event: 'waiting', detail }];
    const dueAt = after(now(), config.drops.waitMinutes * MINUTE);
    return ledger.commit(drops.advance(drop, { state: 'waiting', events, dueAt }));
  }
  await acknowledge(services, procedure, await recordPackage({ services, drop, incoming, report }));
}

async function inspect(
  services: LettersServices,
  procedure: Procedure,
  drop: Drop,
): Promise<{ incoming: IncomingPackage; report: PackageReport }> {
  const { privateBucket, scratch } = services;
  const { name, files } = drop.data;
  if (!files.data || !files.control) throw new TypeError(`${drop.id} was taken without both of its files`);
  const claims = readControl(await readHead(privateBucket.read(files.control.key), CONTROL_FILE_LIMIT));
  const incoming = { procedure, name, claims };
  const report = await inspectPackage({
    incoming,
    encrypted: { size: files.data.source.size, content: privateBucket.read(files.data.key) },
    keys: await gatewayKeys(services, procedure),
    signers: await requiredSigners(services, procedure),
    scratch,
    // The archive is kept decrypted, so that an accepted package stays readable whatever becomes of the PGP key.
    async keep(archive, { digest }) {
      const isKept = (await load(services.ledger, packages, name))?.data.content?.digest === digest;
      if (!isKept) await privateBucket.write(archiveKey(name, digest), archive.stream());
    },
  });
  return { incoming, report };
}
