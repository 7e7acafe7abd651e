import { sha256 } from '../../shared/digest.js';
import type { Finding } from '../../shared/findings.js';
import { COMMON } from '../../shared/phrases/common.js';
import type { Text } from '../../shared/phrases/phrase.js';
import { excerpt } from '../../shared/text.js';
import type { Procedure } from '../config/schema.js';
import { ACK, type Acknowledgement, type AckStatus, type ControlClaims } from '../formats/control.js';
import type { LetterTable, Row } from '../formats/letter-table.js';
import { fileKey } from '../formats/names.js';
import type { PdfFacts } from '../formats/pdf/examine.js';
import { ERROR, type Hold, type Letter } from '../model.js';
import { FINDINGS } from '../phrases/findings.js';
import { type CheckedLetter, checkLetter, type Document } from './check-letter.js';
import { holdFinding, holdsWithin } from './duplicates.js';
import { errorIn, warningIn } from './findings.js';
import { combineHolds, garbledHold } from './holds.js';

/** A file from the archive, with what we read in it. */
export interface PackedFile {
  name: string;
  size: number;
  sha256: string;
  table?: LetterTable;
  facts?: PdfFacts;
}

export interface IncomingPackage {
  procedure: Procedure;
  name: string;
  claims: ControlClaims;
}

export interface PackageReport {
  ack: Acknowledgement;
  /** The findings on the package as a whole. Those on a letter are with that letter. */
  findings: Finding[];
  /** Undefined if the package is refused. */
  content?: PackageContent;
}

export interface PackageContent {
  /** A hash of the files' names and contents, which does not depend on how they were zipped and encrypted. */
  digest: string;
  tableName: string;
  documents: number;
  /** The names of the PDFs that no row has. */
  orphans: string[];
  letters: Entry[];
}

export type Entry = CheckedLetter & { hold: Hold | undefined };

/** The metadata file: the one of the package's name, or else the only one there is. */
export function pickTable<File extends { name: string }>(
  files: File[],
  { procedure, name }: IncomingPackage,
): File | undefined {
  const candidates = files.filter((file) => fileKey(file.name).endsWith(fileKey(procedure.names.table)));
  const named = candidates.find((file) => fileKey(file.name) === fileKey(name + procedure.names.table));
  return named ?? (candidates.length === 1 ? candidates[0] : undefined);
}

export function isDocument(fileName: string, { names }: Procedure): boolean {
  return fileKey(fileName).endsWith(fileKey(names.document));
}

/** The report on a package that could not be decrypted or unpacked. */
export function unreadablePackage(
  { procedure, name }: IncomingPackage,
  status: AckStatus,
  message: Text,
): PackageReport {
  const fileName = name + procedure.names.package;
  return { ack: { fileName, tableBytes: 0, fileCount: 0, status }, findings: [errorIn(fileName, message)] };
}

export function checkPackage(incoming: IncomingPackage, files: PackedFile[]): PackageReport {
  const { procedure, name, claims } = incoming;
  const tableFile = files.find((file) => file.table);
  const found = {
    fileName: name + procedure.names.package,
    tableBytes: tableFile?.size ?? 0,
    fileCount: files.length,
  };
  let status: AckStatus = ACK.fine;
  if (!tableFile || claims.tableBytes !== found.tableBytes) status = ACK.wrongSize;
  else if (claims.fileCount !== found.fileCount) status = ACK.wrongCount;
  const ack = { ...found, status };
  const findings = [...checkControl(incoming, ack, tableFile)];
  if (tableFile && status !== ACK.fine) return { ack, findings };

  findings.push(...checkTable(incoming, tableFile));
  if (!tableFile?.table || tableFile.table.faults.length > 0) return { ack, findings };

  const tableName = excerpt(tableFile.name);
  const letters = checkLetters(tableFile.table.rows, files, procedure, tableName);
  const listing = files.map((file) => `${file.sha256} ${fileKey(file.name)}`).sort();
  findings.push(...checkCoverage(letters, files, tableName));
  const orphans = findings.filter(({ code }) => code === ERROR.noRow).map(({ file }) => file);
  const documents = files.filter((file) => file.facts).length;
  return {
    ack,
    findings,
    content: { digest: sha256(JSON.stringify(listing)), tableName, documents, orphans, letters },
  };
}

/** All findings on a package and its letters. `registered` adds the holds for duplicates of letters in the ledger. */
export function findingsOf({ findings, content }: PackageReport, registered?: Letter[]): Finding[] {
  const ofLetters = content?.letters.flatMap((letter, index) => {
    const hold = registered?.[index]?.data.hold ?? letter.hold;
    return [...letter.findings, ...(hold ? [holdFinding(content.tableName, letter.line, hold)] : [])];
  });
  return [...findings, ...(ofLetters ?? [])];
}

function* checkControl(
  { procedure, name, claims }: IncomingPackage,
  ack: Acknowledgement,
  table?: PackedFile,
): Iterable<Finding> {
  const file = name + procedure.names.control;
  const says = (count: number | undefined, claim: typeof FINDINGS.saysBytes): Text =>
    count === undefined ? FINDINGS.noWholeNumber : claim({ count });
  const withoutGpg = (fileName: string): string => fileKey(fileName).replace(/\.gpg$/, '');
  if (withoutGpg(claims.fileName) !== withoutGpg(ack.fileName)) {
    yield warningIn(
      file,
      FINDINGS.namesOtherFile({ claimed: excerpt(claims.fileName), name: ack.fileName }),
      { line: 1 },
    );
  }
  if (table && claims.tableBytes !== ack.tableBytes) {
    const message = FINDINGS.wrongSize({
      claim: says(claims.tableBytes, FINDINGS.saysBytes),
      table: excerpt(table.name),
      size: ack.tableBytes,
    });
    yield errorIn(file, message, { line: 2 });
  }
  if (claims.fileCount !== ack.fileCount) {
    const message = FINDINGS.wrongCount({
      claim: says(claims.fileCount, FINDINGS.saysFiles),
      count: ack.fileCount,
    });
    yield errorIn(file, message, { line: 3 });
  }
}

function* checkTable(
  { procedure, name }: IncomingPackage,
  tableFile: PackedFile | undefined,
): Iterable<Finding> {
  const expected = name + procedure.names.table;
  if (!tableFile?.table) {
    yield errorIn(expected, FINDINGS.notInPackage, { code: ERROR.table });
    return;
  }
  const file = excerpt(tableFile.name);
  const { encoding, faults, rows, warnings } = tableFile.table;
  for (const { line, wording } of faults) yield errorIn(file, wording, { line, code: ERROR.table });
  if (fileKey(tableFile.name) !== fileKey(expected)) yield warningIn(file, FINDINGS.misnamed({ expected }));
  for (const warning of warnings) yield { severity: 'warning', file, ...warning };
  // ISO-8859-1 is a part of Windows-1252, and is read as that.
  const isAsSet =
    encoding === procedure.encoding || (encoding === 'windows-1252' && procedure.encoding === 'iso-8859-1');
  if (!isAsSet) {
    const message = FINDINGS.otherEncoding({
      found: encoding,
      procedure: procedure.name,
      expected: procedure.encoding,
    });
    yield warningIn(file, message);
  }
  if (faults.length === 0 && rows.length === 0) yield warningIn(file, COMMON.noRows);
}

function checkLetters(rows: Row[], files: PackedFile[], procedure: Procedure, tableName: string): Entry[] {
  const documents = new Map<string, Document>();
  for (const { facts, ...file } of files) if (facts) documents.set(fileKey(file.name), { ...file, facts });
  const named = new Set(rows.map(({ fields }) => fileKey(fields.docNameBfj)));
  const letters = rows.map((row) => {
    // The spec also names a PDF after its Dok-ID, so that name is the fallback, unless another row claims that PDF.
    const afterId = fileKey(row.fields.docIdBfj.trim() + procedure.names.document);
    const document =
      documents.get(fileKey(row.fields.docNameBfj)) ??
      (named.has(afterId) ? undefined : documents.get(afterId));
    return checkLetter(row, document, procedure, tableName);
  });
  const holds = holdsWithin(procedure.name, letters);
  return letters.map((letter) => ({
    ...letter,
    hold: [garbledHold(letter), letter.preflightHold].reduce(combineHolds, holds.get(letter.line)),
  }));
}

/** Reports each file in the package that belongs to no row. */
function* checkCoverage(letters: CheckedLetter[], files: PackedFile[], tableName: string): Iterable<Finding> {
  const named = new Set(letters.map(({ document }) => document?.name));
  for (const { name, facts, table } of files) {
    if (table || named.has(name)) continue;
    yield facts
      ? errorIn(excerpt(name), FINDINGS.noRow({ table: tableName }), { code: ERROR.noRow })
      : warningIn(excerpt(name), FINDINGS.strayFile);
  }
}
