import { folderPrefix } from '../../../shared/config/names.js';
import { sha256 } from '../../../shared/digest.js';
import { closeDrop, type Drop } from '../../../shared/drops/drop.js';
import { load, retryOnConflict } from '../../../shared/ledger/ledger.js';
import type { Services } from '../../../shared/work/services.js';
import type { Procedure } from '../../config/schema.js';
import { writeAcknowledgement } from '../../formats/control.js';
import { packages } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';

/**
 * Publishes the acknowledgement that the ledger has for a package, and closes the drop. If a later drop
 * changes the answer meanwhile, the commit fails and the newer answer is written, so that no outdated file
 * stays.
 */
export function acknowledge(services: Services, procedure: Procedure, drop: Drop): Promise<void> {
  const { ledger, exchangeBucket } = services;
  const { name } = drop.data;
  const key = folderPrefix('letters', procedure.outbox) + name + procedure.names.acknowledgement;
  let written: number | undefined;
  return retryOnConflict(async () => {
    const known = await load(ledger, packages, name);
    if (!known?.data.answer) throw new TypeError(`${drop.id} is checked, but ${name} has no answer`);
    const content = writeAcknowledgement(known.data.answer);
    if (written !== known.data.answer.sequence) await exchangeBucket.write(key, content);
    written = known.data.answer.sequence;
    const events = [
      {
        event: 'acknowledged',
        detail: EVENTS.acknowledged({ status: known.data.answer.status, file: key }),
        sha256: [sha256(content)],
      },
    ];
    await ledger.commit(packages.advance(known, { events }), ...closeDrop(services, drop, events));
  });
}
