import type { Key, PrivateKey } from 'openpgp';
import { sha256 } from '../../../shared/digest.js';
import { InputError, LimitError } from '../../../shared/errors.js';
import { startRenderer } from '../../../shared/pdf/renderer.js';
import type { ByteStream, Scratch, SeekableFile } from '../../../shared/storage.js';
import { MINUTE } from '../../../shared/time.js';
import { ACK, type AckStatus } from '../../formats/control.js';
import { readLetterTable } from '../../formats/letter-table.js';
import { enforce, LIMITS } from '../../formats/limits.js';
import type { PdfFacts } from '../../formats/pdf/examine.js';
import { decrypt } from '../../formats/pgp.js';
import { readZip } from '../../formats/zip-reader.js';
import { FINDINGS } from '../../phrases/findings.js';
import {
  checkPackage,
  type IncomingPackage,
  isDocument,
  type PackageContent,
  type PackageReport,
  type PackedFile,
  pickTable,
  unreadablePackage,
} from '../../rules/check-package.js';
import { needsRendering } from '../../rules/preflight.js';

export interface Inspection {
  incoming: IncomingPackage;
  encrypted: { size: number; content: ByteStream };
  keys: PrivateKey[];
  /** If given, the package must be signed with one of these keys. */
  signers?: Key[] | undefined;
  scratch: Scratch;
  /** Called with the decrypted archive of a package that passed, so that it can be stored before the scratch file goes. */
  keep?: (archive: SeekableFile, content: PackageContent) => Promise<void>;
}

// Rendering ends after this, so that a package of big scans is still acknowledged within its function's 15 minutes.
const RENDERING_TIME = 5 * MINUTE;

/** Decrypts, unpacks and checks a package. The deployed function and `letters check` both do just this. */
export async function inspectPackage(inspection: Inspection): Promise<PackageReport> {
  const { incoming, encrypted, keys, signers, scratch, keep } = inspection;
  let failsAs: AckStatus = ACK.cannotDecrypt;
  try {
    enforce(LIMITS.encryptedBytes, encrypted.size, FINDINGS.thePackage);
    if (needsRendering(incoming.procedure.print)) startRenderer();
    const allowLegacy = incoming.procedure.allowLegacyPgp;
    const plain = decrypt(encrypted.content, { keys, allowLegacy, signers });
    return await scratch(plain, async (archive) => {
      failsAs = ACK.cannotUnpack;
      const report = checkPackage(incoming, await readFiles(archive, incoming));
      if (report.content) await keep?.(archive, report.content);
      return report;
    });
  } catch (error) {
    if (error instanceof LimitError) return unreadablePackage(incoming, ACK.cannotUnpack, error.wording);
    if (error instanceof InputError) return unreadablePackage(incoming, failsAs, error.wording);
    throw error;
  }
}

export async function readFiles(
  archive: SeekableFile,
  incoming: IncomingPackage,
  { withPreflight = true } = {},
): Promise<PackedFile[]> {
  const entries = await readZip(archive);
  const table = pickTable(entries, incoming);
  // The PDF library is slow to load, and a package that is refused earlier does without it.
  const { beginExamination } = await import('../../formats/pdf/examine.js');
  const { print } = incoming.procedure;
  const renderUntil = needsRendering(print) ? performance.now() + RENDERING_TIME : 0;
  const preflight = withPreflight ? { print, renderUntil } : undefined;
  const files: (PackedFile | Promise<PackedFile>)[] = [];
  for (const entry of entries) {
    const bytes = await entry.read();
    const file = { name: entry.name, size: entry.size, sha256: sha256(bytes) };
    if (entry === table) files.push({ ...file, table: readLetterTable(bytes, incoming.procedure.encoding) });
    else if (!isDocument(entry.name, incoming.procedure)) files.push(file);
    else files.push(withFacts(file, await beginExamination(bytes, preflight)));
  }
  return Promise.all(files);
}

function withFacts(
  file: PackedFile,
  examination: { facts: PdfFacts | Promise<PdfFacts> },
): Promise<PackedFile> {
  const examined = Promise.resolve(examination.facts).then((facts) => ({ ...file, facts }));
  // A failure is met only when all files are read, and must not end the process as unhandled before that.
  examined.catch(() => undefined);
  return examined;
}
