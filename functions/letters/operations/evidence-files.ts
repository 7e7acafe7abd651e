import { buffer } from 'node:stream/consumers';
import type { Batch } from '../../shared/batches/batch.js';
import { PoststelleError } from '../../shared/errors.js';
import type { Item } from '../../shared/ledger/items.js';
import { load, need } from '../../shared/ledger/ledger.js';
import { localized } from '../../shared/localized-text.js';
import type { StageServices } from '../../shared/operations/client.js';
import {
  commonEvidenceFiles,
  type EvidenceFile,
  extractedEvidence,
  generatedEvidence,
  storedEvidence,
} from '../../shared/operations/evidence-files.js';
import type { ByteStream } from '../../shared/storage.js';
import { ACK, writeAcknowledgement } from '../formats/control.js';
import { writeLetterTable } from '../formats/letter-table.js';
import { listOfOne, pagesOfOne } from '../formats/print/job-extracts.js';
import { pageNumberOf, writeReturnRecord, writeUnmatchedRecord } from '../formats/scans.js';
import { writeStatusTable } from '../formats/status-table.js';
import { readZip } from '../formats/zip-reader.js';
import {
  BATCH_KINDS,
  jobs,
  type Letter,
  letters,
  type Package,
  type Proof,
  packages,
  proofs,
  STATUS,
} from '../model.js';
import { correctedScan } from '../rules/day-of-service.js';
import { procedureOf } from '../rules/inboxes.js';
import { statusRows } from '../rules/status-message.js';

/** Describes a file that is not kept, but is written again from what the ledger holds. */
const rewritten = (en: string, de: string) =>
  localized(`${en}, written anew from the ledger`, `${de}, aus dem Register neu geschrieben`);

const ABOUT = {
  archive: localized('The package, decrypted', 'Das Paket, entschlüsselt'),
  ack: rewritten('The acknowledgement', 'Die Quittung'),
  row: rewritten("Its row in the BfJ's table", 'Seine Zeile in der Tabelle des BfJ'),
  pdf: localized("The BfJ's PDF, unchanged", 'Das PDF des BfJ, unverändert'),
  batch: localized('As it was published', 'Wie veröffentlicht'),
  pages: localized('Its pages, cut from the print file', 'Seine Seiten, aus der Druckdatei ausgeschnitten'),
  list: localized(
    "Its rows, cut from the job's list",
    'Seine Zeilen, aus der Liste des Auftrags ausgeschnitten',
  ),
  status: rewritten('Its row in the status message', 'Seine Zeile in der Statusmeldung'),
  scan: localized(
    'The scan of the proof of service, unchanged',
    'Der Scan der Postzustellungsurkunde, unverändert',
  ),
  scanned: rewritten("The carrier's record", 'Der Datensatz des Zustellers'),
  returned: rewritten('Its record in the PZU package', 'Ihr Datensatz im PZU-Paket'),
};

export async function lettersEvidenceFiles(services: StageServices, item: Item): Promise<EvidenceFile[]> {
  if (item.kind === letters.name) return ofLetter(services, letters.parse(item));
  if (item.kind === proofs.name) return ofProof(services, proofs.parse(item));
  if (item.kind === packages.name) return ofPackage(services, packages.parse(item));
  const batches = BATCH_KINDS.find(({ name }) => name === item.kind);
  return batches ? ofBatch(services, batches.parse(item)) : commonEvidenceFiles(services, item, true);
}

async function ofPackage(services: StageServices, { data }: Package): Promise<EvidenceFile[]> {
  const { content, answer, sentAs: name = data.name } = data;
  const { names } = procedureOf(services, data.procedure);
  const archive = { way: 'in', name: `${name}.zip`, about: ABOUT.archive, isShared: true } as const;
  // For an accepted package, the acknowledgement is not `answer`, which may belong to a later drop under its name.
  const ack = content ? { ...content.manifest, status: ACK.fine } : answer;
  const hash = `SHA-256 of its files' sorted hashes and names ${content?.digest}`;
  const files = content ? [await storedEvidence(services, content.archiveKey, { ...archive, hash })] : [];
  const ackFile = { way: 'out', name: name + names.acknowledgement, about: ABOUT.ack } as const;
  return ack ? [...files, generatedEvidence(writeAcknowledgement(ack), ackFile)] : files;
}

function ofBatch(services: StageServices, { data }: Batch): Promise<EvidenceFile[]> {
  const published = { way: 'out', about: ABOUT.batch, isShared: true } as const;
  return Promise.all(
    data.files.map(({ key, name, sha256 }) =>
      storedEvidence(services, key, { ...published, name, hash: `SHA-256 ${sha256}` }),
    ),
  );
}

async function ofLetter(services: StageServices, letter: Letter): Promise<EvidenceFile[]> {
  const { ledger } = services;
  const { fields, procedure, package: name, proof, isErased } = letter.data;
  // Shared files may still have its pages, but those are not handed out any more.
  if (isErased) return proof ? ofProof(services, await need(ledger, proofs, proof)) : [];
  const row = writeLetterTable([fields], procedureOf(services, procedure).encoding);
  const ownPackage = name ? await load(ledger, packages, name) : undefined;
  return [
    generatedEvidence(row, { way: 'in', name: 'row.tsv', about: ABOUT.row }),
    ...(ownPackage ? await fromPackage(services, letter, ownPackage) : []),
    ...(await fromJob(services, letter)),
    ...(ownPackage ? fromStatusMessage(services, letter, ownPackage) : []),
    ...(proof ? await ofProof(services, await need(ledger, proofs, proof)) : []),
  ];
}

async function fromPackage(
  services: StageServices,
  { id, data }: Letter,
  ownPackage: Package,
): Promise<EvidenceFile[]> {
  const { document, run, isPrintable } = data;
  const [archive, ...ack] = await ofPackage(services, ownPackage);
  if (!archive || !document) return ack;
  const unpack = (whole: ByteStream) =>
    services.scratch(whole, async (file) => {
      const entry = (await readZip(file)).find(({ name }) => name === document.name);
      if (!entry) throw new PoststelleError(`the archive does not hold the PDF of ${id}`);
      return entry.read();
    });
  // A row that was stopped or held may name another letter's PDF, so that PDF counts as shared.
  const isShared = !isPrintable && !run;
  const hash = `SHA-256 ${document.sha256}`;
  return [
    extractedEvidence(archive, unpack, { way: 'in', name: document.name, about: ABOUT.pdf, hash, isShared }),
    ...ack,
  ];
}

/** A letter's pages and rows from its print job: those of the copy that was dispatched, or else of the latest copy. */
async function fromJob(services: StageServices, { id, data }: Letter): Promise<EvidenceFile[]> {
  const { ledger } = services;
  const sid = data.dispatchedSid ?? data.run?.sid;
  const jobId =
    sid === data.run?.sid
      ? data.run?.job
      : (await ledger.timeline(id)).flatMap(
          ({ detail }) => detail?.match(`SID ${sid} in (\\w+)`)?.[1] ?? [],
        )[0];
  const isInJob = data.dispatchedAt || (data.run?.reached ?? 0) >= STATUS.exported;
  if (!sid || !jobId || !isInJob) return [];
  const files = await ofBatch(services, await need(ledger, jobs, jobId));
  const [pdf, ticket, franking] = ['.pdf', '.ticket.csv', '.franking.csv'].map((ending) =>
    files.find(({ name }) => name === jobId + ending),
  );
  if (!pdf || !ticket || !franking) return [];
  const pages = async (whole: ByteStream) =>
    pagesOfOne(await buffer(whole), ticket.read ? await buffer(ticket.read()) : Buffer.of(), sid);
  const rows = async (whole: ByteStream) => listOfOne(await buffer(whole), sid);
  return [
    extractedEvidence(pdf, pages, { way: 'out', name: `${sid}.pdf`, about: ABOUT.pages }),
    extractedEvidence(ticket, rows, { way: 'out', name: `${sid}.ticket.csv`, about: ABOUT.list }),
    extractedEvidence(franking, rows, { way: 'out', name: `${sid}.franking.csv`, about: ABOUT.list }),
  ];
}

function fromStatusMessage(services: StageServices, letter: Letter, ownPackage: Package): EvidenceFile[] {
  if (!letter.data.isInStatusMessage) return [];
  const procedure = procedureOf(services, letter.data.procedure);
  const rows = statusRows(ownPackage, [letter], procedure, services.config.timeZone).slice(0, 1);
  return [
    generatedEvidence(writeStatusTable(rows, procedure.encoding), {
      way: 'out',
      name: 'status.tsv',
      about: ABOUT.status,
    }),
  ];
}

async function ofProof(services: StageServices, { data }: Proof): Promise<EvidenceFile[]> {
  const { scan, image, letter, pzuPackage } = data;
  const [procedure, number] = [procedureOf(services, data.procedure), pageNumberOf(scan)];
  const served = letter && pzuPackage && (await need(services.ledger, letters, letter));
  const returned = served && writeReturnRecord(correctedScan(data), served.data.fields, procedure).bytes;
  const hash = `SHA-256 ${image.sha256}`;
  const scanned = writeUnmatchedRecord(scan, procedure).bytes;
  return [
    await storedEvidence(services, image.key, { way: 'in', name: `${number}.tif`, about: ABOUT.scan, hash }),
    generatedEvidence(scanned, { way: 'in', name: `${number}.log`, about: ABOUT.scanned }),
    ...(returned
      ? [
          generatedEvidence(returned, {
            way: 'out',
            name: number + procedure.names.proofTable,
            about: ABOUT.returned,
          }),
        ]
      : []),
  ];
}
