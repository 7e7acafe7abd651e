import { ERASED, type ErasureRules, isAtRest, personalData } from '../../shared/erasure/rules.js';
import { load } from '../../shared/ledger/ledger.js';
import { comparable } from '../../shared/text.js';
import type { Services } from '../../shared/work/services.js';
import { COLUMNS, type Column, type Fields } from '../formats/letter-table.js';
import { answers, type Letter, letters, packages, proofs } from '../model.js';
import { matchKeysOf } from '../rules/matching.js';
import { hasSlip } from '../rules/production.js';
import { scanFolder } from './returns/take-scans.js';

/** What names nobody, and what a late proof, a late report or the invoice may still need. */
const KEPT_COLUMNS: Column[] = ['docIdBfj', 'pzuBc', 'pdfBlattZahl', 'pdfLayout', 'beilage'];
const KEPT_OF_SCAN = ['Batch', 'Image', 'Kennz', 'TTBarcode', 'DatumZustRS', 'UhrzeitZust'];
/** They are about a representative and about the payee of the slip. */
const OF_OTHERS: Column[] = [
  'empfVertreterregelung',
  'zvvEmpfName',
  'zvvEmpfBlz',
  'zvvEmpfBank',
  'zvvEmpfKto',
];
const MOST_BATCHES = 1000;

function erasedFields({ data: { fields, guards, run, package: name } }: Letter): Fields {
  const blank = Object.fromEntries(COLUMNS.map((column) => [column, ''])) as Fields;
  // A row that never passed the checks may have anything in any column.
  if (name && guards.length === 0 && !run) return blank;
  const isNamedByItsId = fields.docNameBfj.replace(/\.pdf$/i, '') === fields.docIdBfj.trim();
  return {
    ...blank,
    ...Object.fromEntries(KEPT_COLUMNS.map((column) => [column, fields[column]])),
    docNameBfj: isNamedByItsId ? fields.docNameBfj : '',
    zvvEmpfName: hasSlip(fields) ? ERASED : '',
  };
}

/** The BfJ is told of a letter in a status message or a lost list, which are written from its fields. */
async function isReported({ state, data }: Letter, { ledger }: Services): Promise<boolean> {
  if (state === 'lost' && !data.listedIn) return false;
  if (!data.package || data.isInStatusMessage) return true;
  const related = await ledger.getMany(await ledger.find(data.package, MOST_BATCHES));
  const isClosed = (await load(ledger, packages, data.package))?.state === 'closed';
  return isClosed && related.every(({ kind, state }) => kind !== answers.name || state === 'done');
}

export const lettersPersonalData: ErasureRules = {
  leadFurther: [packages.name, proofs.name],
  kinds: [
    personalData(letters, {
      hasEnded: async (letter, services) => isAtRest(letter) && (await isReported(letter, services)),
      erased: (letter) => ({
        isErased: true,
        fields: erasedFields(letter),
        document: letter.data.document && { ...letter.data.document, name: '' },
        hold: undefined,
        cancelled: letter.data.cancelled && ERASED,
      }),
      impersonalEvents: [
        'registered',
        'ready',
        'assigned',
        'converted',
        'exported',
        'reported',
        'provided',
        'confirmed',
      ],
      keys(letter) {
        const keysOf = (fields: Fields): string[] => [
          ...[fields.docIdBfj, fields.docAz, fields.pzuBc, fields.docNameBfj].map(comparable),
          ...matchKeysOf(letter.data.procedure, fields),
        ];
        const kept = keysOf(erasedFields(letter));
        return keysOf(letter.data.fields).filter((key) => !kept.includes(key));
      },
      person: ({ data: { fields } }) => ({
        name: `${fields.empfVorname} ${fields.empfName}`.trim(),
        address: `${fields.empfStr}, ${fields.PLZ} ${fields.empfOrt}`,
        data: Object.fromEntries(
          Object.entries(fields).filter(([column]) => !OF_OTHERS.some((one) => one === column)),
        ),
      }),
      owns: ({ data }, other) => other.id === data.proof,
    }),
    personalData(proofs, {
      // One that is set aside still goes to the BfJ in a NOK package.
      hasEnded: async (proof, { ledger }) =>
        isAtRest(proof) &&
        (proof.state !== 'unmatched' ||
          (await ledger.getMany([proof.data.nokPackage ?? []].flat()))[0]?.state === 'done'),
      erased: ({ data }) => ({
        scan: Object.fromEntries(Object.entries(data.scan).filter(([field]) => KEPT_OF_SCAN.includes(field))),
      }),
      keys: ({ data: { scan } }) => [scan.GeschaeftsNr ?? ''].filter((key) => key !== scan.Kennz),
      impersonalEvents: ['provided', 'confirmed'],
      eraseFiles: ({ id }, { privateBucket }) => privateBucket.erase(scanFolder(id)),
      person({ data: { scan } }) {
        const { GeschaeftsNr, Name1, Name2, StrasseHNrAdres, PLZAdres, OrtAdres, DatumZustRS } = scan;
        return {
          name: [Name1, Name2].filter(Boolean).join(' '),
          address: [StrasseHNrAdres, PLZAdres, OrtAdres].filter(Boolean).join(' '),
          data: { GeschaeftsNr, Name1, Name2, StrasseHNrAdres, PLZAdres, OrtAdres, DatumZustRS },
        };
      },
    }),
    personalData(packages, {
      erased: ({ data: { content } }) => ({
        content: content && { ...content, orphans: content.orphans.map(() => ERASED) },
      }),
    }),
  ],
};
