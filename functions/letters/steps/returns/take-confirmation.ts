import pMap from 'p-map';
import { membersOf } from '../../../shared/batches/batch.js';
import type { Drop } from '../../../shared/drops/drop.js';
import { InputError } from '../../../shared/errors.js';
import type { Finding } from '../../../shared/findings.js';
import { load, need, needAll } from '../../../shared/ledger/ledger.js';
import { COMMON } from '../../../shared/phrases/common.js';
import { joined } from '../../../shared/phrases/phrase.js';
import { expireFolders } from '../../../shared/retention/expiry.js';
import { whyIdIsLost } from '../../../shared/spreadsheet.js';
import { comparable, excerpt } from '../../../shared/text.js';
import { AT_ONCE, update } from '../../../shared/work/services.js';
import { readConfirmation } from '../../formats/confirmation.js';
import { pageNumberOf } from '../../formats/scans.js';
import { answers, letters, proofs } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { FINDINGS } from '../../phrases/findings.js';
import { errorIn } from '../../rules/findings.js';
import { procedureOfInbox } from '../../rules/inboxes.js';
import { confirmProof } from '../../rules/returns.js';
import { type DropResult, readDropped } from '../dropped-file.js';
import type { LettersServices } from '../services.js';
import { SCANS_FOLDER } from './take-scans.js';

/** Takes in the BfJ's confirmation of a PZU package. Only the proofs that it lists reach status 22. */
export async function takeConfirmation(services: LettersServices, drop: Drop): Promise<DropResult> {
  const { ledger, config } = services;
  const { encoding, names } = procedureOfInbox(config, drop.data.inbox);
  const batch = await load(ledger, answers, drop.data.name);
  if (!batch) throw new InputError(FINDINGS.unknownPzuPackage);
  const members = await needAll(ledger, proofs, await membersOf(services, batch));
  const byNumber = new Map(members.map(({ id, data }) => [comparable(pageNumberOf(data.scan)), id]));

  const listed = new Set<string>();
  const findings: Finding[] = [];
  for (const { line, value } of readConfirmation(await readDropped(services, drop), encoding)) {
    const number = withoutEnding(comparable(value), [comparable(names.image), '.tif', '.tiff']);
    const id = byNumber.get(number);
    if (id) listed.add(id);
    else if (number) {
      const message = joined([excerpt(value, 20), whyIdIsLost(value) ?? FINDINGS.notInPackage], ' ');
      findings.push(errorIn(batch.id + names.proofAcknowledgement, message, { line }));
    }
  }

  const confirm = (id: string) =>
    update(services, proofs, id, async (proof) => {
      if (proof.state !== 'matched') return [];
      const letter = await need(ledger, letters, proof.data.letter ?? '');
      return [
        proofs.advance(proof, {
          state: 'confirmed',
          events: [{ event: 'confirmed', detail: COMMON.in({ place: drop.id }) }],
        }),
        confirmProof(letter, batch.id),
      ];
    });
  await expireFolders(services, drop.id, SCANS_FOLDER, [...listed]);
  await pMap(listed, confirm, AT_ONCE);
  return {
    summary: EVENTS.proofsConfirmed({ listed: listed.size, all: members.length }),
    used: listed.size,
    findings,
  };
}

function withoutEnding(name: string, endings: string[]): string {
  return name.slice(0, name.length - (endings.find((ending) => name.endsWith(ending))?.length ?? 0));
}
