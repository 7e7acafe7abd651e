import { buffer } from 'node:stream/consumers';
import pMap from 'p-map';
import * as z from 'zod';
import { sha256 } from '../../../shared/digest.js';
import { ConflictError } from '../../../shared/errors.js';
import { type Finding, findingSchema, refusalOf } from '../../../shared/findings.js';
import { whyGarbled } from '../../../shared/garbled.js';
import { need } from '../../../shared/ledger/ledger.js';
import { giveOrder, type OperatorServices } from '../../../shared/orders/give.js';
import { type Order, orderFiles } from '../../../shared/orders/order.js';
import { COMMON } from '../../../shared/phrases/common.js';
import type { Text } from '../../../shared/phrases/phrase.js';
import { readTime } from '../../../shared/time.js';
import { AT_ONCE, type Services } from '../../../shared/work/services.js';
import type { Procedure } from '../../config/schema.js';
import { type Column, type Row, readLetterTable } from '../../formats/letter-table.js';
import { ERROR, letters, STATUS } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { FINDINGS } from '../../phrases/findings.js';
import { lostAt, statusEvent } from '../../rules/dispatch.js';
import { identitiesOf } from '../../rules/duplicates.js';
import { errorIn } from '../../rules/findings.js';
import { procedureOf } from '../../rules/inboxes.js';
import { whyValueIsLost } from '../../rules/lost-values.js';
import { matchKeysOf } from '../../rules/matching.js';
import { hasProof } from '../../rules/production.js';

export const importResult = z.object({
  imported: z.int(),
  known: z.int(),
  /** What kept a row or the file from being imported. */
  findings: findingSchema.array(),
  warnings: findingSchema.array(),
});

type ImportResult = z.output<typeof importResult>;

interface Source {
  procedure: Procedure;
  file: string;
  order?: string;
}

// The columns that must be intact in an imported row: they match its proof, or go to the BfJ with it or in a lost list.
const USED_LATER: Column[] = [
  'docIdBfj',
  'docNameBfj',
  'docAz',
  'pzuBc',
  'empfName',
  'empfVertreterregelung',
  'empfStr',
  'PLZ',
  'empfOrt',
];

// A Dok-ID and a barcode are stored a second time, as unique keys. A package's row has this limit for what is printed.
const LONGEST_IDENTITY = 500;

export function orderImport(
  services: OperatorServices,
  procedure: Procedure,
  file: string,
  input: Buffer,
): Promise<string> {
  const targets = [procedure.name];
  return giveOrder(services, { verb: 'import', targets, reason: '', options: { file }, input });
}

export async function importOrdered(services: Services, { id, data }: Order): Promise<ImportResult> {
  const procedure = procedureOf(services, data.targets[0] ?? '');
  const bytes = await buffer(services.privateBucket.read(orderFiles(services, id).input));
  const { file = '' } = data.options;
  return importLetters(services, { procedure, file, order: id }, bytes).catch((error: unknown) => ({
    imported: 0,
    known: 0,
    findings: [refusalOf(file, error)],
    warnings: [],
  }));
}

/** Registers a predecessor's letters as dispatched, from a table like the BfJ's. Nothing is printed or reported. */
export async function importLetters(
  services: Services,
  source: Source,
  bytes: Buffer,
): Promise<ImportResult> {
  const { procedure, file } = source;
  const { rows, faults, warnings } = readLetterTable(bytes, procedure.encoding);
  const outcomes = await pMap(rows, (row) => importRow(services, source, row), AT_ONCE);
  const count = (wanted: string): number => outcomes.filter((outcome) => outcome === wanted).length;
  const findings = [
    ...faults.map(({ line, wording }) => errorIn(file, wording, { line })),
    ...outcomes.filter((outcome) => typeof outcome === 'object'),
  ];
  return {
    imported: count('imported'),
    known: count('known'),
    findings,
    warnings: warnings.map((warning) => ({ severity: 'warning', file, ...warning })),
  };
}

async function importRow(
  { ledger, config, now }: Services,
  { procedure, file, order }: Source,
  { line, fields }: Row,
): Promise<'imported' | 'known' | Finding> {
  const refusal = (field: string, message: Text): Finding => errorIn(file, message, { line, field });
  const sent = fields.statusDatum.trim() ? readTime(fields.statusDatum, config.timeZone) : now();
  if (!fields.docIdBfj.trim()) return refusal('docIdBfj', COMMON.empty);
  for (const column of USED_LATER) {
    const spoilt = whyValueIsLost(column, fields[column]) ?? whyGarbled(fields[column]);
    if (spoilt) return refusal(column, spoilt);
  }
  if (!sent || sent > now()) return refusal('statusDatum', FINDINGS.noPastTime);

  const identities = identitiesOf(procedure.name, fields);
  const tooLong = identities.find(({ field }) => fields[field].trim().length > LONGEST_IDENTITY);
  if (tooLong) return refusal(tooLong.field, COMMON.tooManyCharacters({ most: LONGEST_IDENTITY }));
  const uniqueKeys = identities.map(({ uniqueKey }) => uniqueKey);
  const id = `imported-${procedure.name}-${sha256(uniqueKeys.join()).slice(0, 16)}`;
  const times = { registeredAt: sent.toISOString(), dispatchedAt: sent.toISOString() };
  const isUndated = !fields.statusDatum.trim();
  const why = EVENTS.imported({ line, file });
  const change = letters.create(id, {
    state: 'dispatched',
    receivedAt: now(),
    data: {
      procedure: procedure.name,
      line,
      fields,
      status: STATUS.reported,
      errorCode: ERROR.none,
      isPrintable: false,
      isUndated,
      guards: uniqueKeys,
      order,
      ...times,
    },
    keys: [id, fields.docIdBfj, fields.docAz, fields.pzuBc, ...matchKeysOf(procedure.name, fields)],
    uniqueKeys,
    events: [statusEvent(STATUS.reported, 'imported', why, isUndated ? undefined : times.dispatchedAt)],
    dueAt: hasProof(fields) ? lostAt(times, procedure, config.timeZone) : null,
  });
  try {
    await ledger.commit(change);
    return 'imported';
  } catch (error) {
    if (!(error instanceof ConflictError)) throw error;
    const holders = await ledger.holdersOf(uniqueKeys);
    const taken = identities.find(({ uniqueKey }) => (holders.get(uniqueKey) ?? id) !== id);
    if (taken)
      return refusal(taken.field, FINDINGS.sameAsLetter({ letter: holders.get(taken.uniqueKey) ?? '' }));
    // If an interrupted run of this same order has imported the row, it counts as imported and not as known.
    const { data } = await need(ledger, letters, id);
    return order && data.order === order && data.line === line ? 'imported' : 'known';
  }
}
