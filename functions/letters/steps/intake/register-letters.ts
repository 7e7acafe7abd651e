import pMap from 'p-map';
import { ConflictError } from '../../../shared/errors.js';
import { asTimelineEvents } from '../../../shared/findings.js';
import type { Change, TimelineEvent } from '../../../shared/ledger/items.js';
import { type KeyChange, type Ledger, load } from '../../../shared/ledger/ledger.js';
import { inPartsOf } from '../../../shared/lists.js';
import { AT_ONCE, type Services } from '../../../shared/work/services.js';
import type { Fields } from '../../formats/letter-table.js';
import { type Letter, letterId, letters, STATUS } from '../../model.js';
import { EVENTS } from '../../phrases/events.js';
import { FINDINGS } from '../../phrases/findings.js';
import type { Entry, IncomingPackage, PackageContent } from '../../rules/check-package.js';
import { statusEvent } from '../../rules/dispatch.js';
import { identitiesOf } from '../../rules/duplicates.js';
import { combineHolds, holdFor, holdText } from '../../rules/holds.js';
import { matchKeysOf } from '../../rules/matching.js';

type Origin = Pick<Letter['data'], 'procedure' | 'package' | 'registeredAt'>;

const LETTERS_PER_PART = 200;

/** Enters each letter of a package once. Run again, it finds those that are there and adds the rest. */
export async function registerLetters(
  { ledger, now }: Services,
  { procedure, name }: IncomingPackage,
  content: PackageContent,
): Promise<Letter[]> {
  const entries = content.letters.map((entry, index) => ({ entry, id: letterId(name, index + 1) }));
  const origin = { procedure: procedure.name, package: name, registeredAt: now().toISOString() };
  const registered: Letter[] = [];
  // Held rows are registered last, so that a duplicate cannot take a unique key from the row that it repeats.
  for (const held of [false, true]) {
    const turn = entries.filter(({ entry }) => Boolean(entry.hold) === held);
    const register = ({ id, entry }: (typeof entries)[number]) => registerOne(ledger, origin, id, entry);
    for (const part of inPartsOf(LETTERS_PER_PART, turn)) {
      const some = await pMap(part, register, AT_ONCE);
      await ledger.rekey(...some.filter(({ data }) => data.isPrintable).map(keysOfPrintable));
      registered.push(...some);
    }
  }
  return registered.sort((a, b) => a.data.line - b.data.line);
}

const ownKeys = (id: string, fields: Fields): string[] => [
  id,
  fields.docIdBfj,
  fields.docAz,
  fields.pzuBc,
  fields.docNameBfj,
];

/** These are written after the letter's commit. Any other letter gets its keys in that, since an operator may correct it at once. */
function keysOfPrintable(letter: Letter): KeyChange {
  const {
    id,
    data: { procedure, fields },
  } = letter;
  return {
    id,
    keys: [...ownKeys(id, fields), ...matchKeysOf(procedure, fields), ...letters.wordKeys(letter)],
  };
}

async function registerOne(ledger: Ledger, origin: Origin, id: string, entry: Entry): Promise<Letter> {
  // A letter that failed the checks takes no unique keys, so that the BfJ can send a corrected copy.
  let free = entry.stopped ? [] : identitiesOf(origin.procedure, entry.fields);
  let { hold } = entry;
  for (;;) {
    const uniqueKeys = free.map(({ uniqueKey }) => uniqueKey);
    const change = firstVersion(origin, id, { ...entry, hold }, uniqueKeys);
    try {
      await ledger.commit(change);
      return change.item;
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
      const registered = await load(ledger, letters, id);
      if (registered) return registered;
      const holders = await ledger.holdersOf(uniqueKeys);
      const taken = free.find(({ uniqueKey }) => holders.has(uniqueKey));
      if (!taken) throw error;
      // A row that duplicates another of the same package already has a hold that says so.
      const holder = holders.get(taken.uniqueKey) ?? '';
      if (!hold || !holder.startsWith(`${origin.package}-`))
        hold = combineHolds(holdFor(taken.field, FINDINGS.sameAsLetter({ letter: holder })), hold);
      free = free.filter(({ uniqueKey }) => !holders.has(uniqueKey));
    }
  }
}

function firstVersion(origin: Origin, id: string, entry: Entry, uniqueKeys: string[]): Change<Letter> {
  const { line, fields, errorCode, document, findings, hold } = entry;
  const { state, status, event } = initialState(entry);
  const change = letters.create(id, {
    state,
    receivedAt: new Date(origin.registeredAt),
    data: {
      ...origin,
      line,
      fields,
      status,
      errorCode,
      document: document && { name: document.name, size: document.size, sha256: document.sha256 },
      isPrintable: state === 'ready',
      hold,
      guards: uniqueKeys,
    },
    keys: ownKeys(id, fields),
    uniqueKeys,
    events: [
      {
        ...statusEvent(
          STATUS.inserted,
          'registered',
          EVENTS.lineOfPackage({ line, name: origin.package ?? '' }),
        ),
        ...(document && { sha256: [document.sha256] }),
      },
      ...asTimelineEvents(findings),
      event,
    ],
  });
  return state === 'ready' ? { ...change, keys: [] } : change;
}

function initialState({ stopped, errorCode, hold }: Entry): {
  state: Letter['state'];
  status: number;
  event: TimelineEvent;
} {
  if (stopped) {
    const event = statusEvent(STATUS.error, 'failed', EVENTS.notPrinted({ code: errorCode }));
    return { state: 'failed', status: STATUS.error, event };
  }
  if (hold) {
    const detail = holdText(hold);
    return { state: 'held', status: STATUS.inserted, event: { event: 'held', detail } };
  }
  const why = errorCode ? EVENTS.completeDespite({ code: errorCode }) : EVENTS.complete;
  return { state: 'ready', status: STATUS.complete, event: statusEvent(STATUS.complete, 'ready', why) };
}
