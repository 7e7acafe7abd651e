import { InputError } from '../../shared/errors.js';
import { cutTo, type Measure, writeRecord } from '../../shared/fixed-width.js';
import { filledLines } from '../../shared/lines.js';
import type { Text } from '../../shared/phrases/phrase.js';
import { SCAN_LAYOUT } from '../config/scan-layout.js';
import type { Procedure } from '../config/schema.js';
import type { Scan } from '../model.js';
import { FINDINGS } from '../phrases/findings.js';
import type { Fields } from './letter-table.js';
import { enforce, LIMITS } from './limits.js';
import { readScanRecord } from './scan-record.js';

/** The record of a PZU package (.FLN): 576 positions. */
const RETURN_LAYOUT = [
  ['Batch', 8],
  ['Image', 8],
  ['Aktenzeichen', 20],
  ['DokID', 8],
  ['DocName', 50],
  // From Anrede to andererGrund2, the fields are those of the carrier's record.
  ...SCAN_LAYOUT.slice(4, 24),
  ['DatumZustell', 8],
  ['TTBarcode', 50],
] as const;

function measureOf({ encoding, proofs }: Procedure): Measure {
  return { encoding, widthsIn: proofs.widthsIn };
}

/** The Paginiernummer: Batch and Image. It also names the scan's file. */
export function pageNumberOf({ Batch = '', Image = '' }: Scan): string {
  return Batch + Image;
}

export type ScanLine = { line: number } & ({ scan: Scan } | { fault: Text });

/** Reads the carrier's records, each on its own, so that a bad one holds up no other. */
export function readScans(bytes: Buffer, procedure: Procedure): ScanLine[] {
  const layout = procedure.carrier.layout ?? SCAN_LAYOUT;
  const records: ScanLine[] = [];
  for (const { line, text, encoding } of filledLines(bytes, procedure.encoding)) {
    enforce(LIMITS.scanRecords, records.length + 1, FINDINGS.theLog);
    const measure: Measure = {
      ...measureOf(procedure),
      encoding: encoding === 'utf-8' ? encoding : 'windows-1252',
    };
    try {
      records.push({ line, scan: readScanRecord(layout, text, measure) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      records.push({ line, fault: error.wording });
    }
  }
  return records;
}

type Written = ReturnType<typeof writeRecord>;

export function writeUnmatchedRecord(scan: Scan, procedure: Procedure): Written {
  return writeRecord(SCAN_LAYOUT, scan, measureOf(procedure));
}

/** A proof's record in a PZU package. File number, Dok-ID and document name are our letter's, the rest is as scanned. */
export function writeReturnRecord(
  scan: Scan,
  { docAz, docIdBfj, docNameBfj }: Fields,
  procedure: Procedure,
): Written {
  const measure = measureOf(procedure);
  // The file number is cut here, as the spec prescribes, so that `writeRecord` does not warn of it. An erased letter has none.
  const ours = {
    Aktenzeichen: cutTo(docAz || (scan.GeschaeftsNr ?? ''), 20, measure),
    DokID: docIdBfj.trim(),
    DocName: docNameBfj,
  };
  return writeRecord(RETURN_LAYOUT, { ...scan, ...ours, DatumZustell: dayOfService(scan) }, measure);
}

const NOT_SERVED = [
  'adrnichtermitt',
  'Adressverzogen',
  'nichtmoeglich',
  'nichtverlangt',
  'unbekverzog',
  'andererGrund1',
] as const;

/** A forwarded letter also has "not served" marks, but was served. */
export function wasServed(scan: Scan): boolean {
  return Boolean(scan.uebergeben || scan.Versuch) || !NOT_SERVED.some((mark) => scan[mark]);
}

/** The day of service as TTMMJJJJ, or '' if none. */
export function dayOfService(scan: Scan): string {
  const [, dayAndMonth, year] = /^(\d{4})(\d\d)$/.exec(scan.DatumZustRS ?? '') ?? [];
  return wasServed(scan) && dayAndMonth ? `${dayAndMonth}20${year}` : '';
}
