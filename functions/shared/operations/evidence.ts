import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import yazl from 'yazl';
import { StreamDigest, sha256OfStream } from '../digest.js';
import type { Item } from '../ledger/items.js';
import { loadItemDetails } from '../ledger/search.js';
import type { Language } from '../localized-text.js';
import { EVENTS } from '../phrases/events.js';
import { joined } from '../phrases/phrase.js';
import { NOTE } from '../seals/note.js';
import { PROOF_FILES, proofFiles } from '../seals/proof-files.js';
import { coversOf, protectionOf } from '../seals/protection.js';
import { fingerprintOf } from '../seals/signer.js';
import type { ByteStream } from '../storage.js';
import { noteOnExchange } from '../work/pauses.js';
import type { ExchangeClient } from './client.js';
import { evidenceFilesOf, pathOf } from './evidence-files.js';
import { evidenceReport, type ListedFile } from './evidence-report.js';

/** Puts an export on the exchange's timeline, since a new version of the item would make its worker start over. */
export function recordExport(client: ExchangeClient, item: Item, reason?: string): Promise<void> {
  const detail = joined([EVENTS.evidence({ id: item.id }), reason || undefined], ': ');
  return noteOnExchange(client, { event: 'evidence', detail });
}

/** Streams the evidence ZIP for one item, one file after another. If reading a file fails, the stream ends with that error. */
export function evidenceZip(client: ExchangeClient, item: Item, language: Language): Readable {
  const zip = new yazl.ZipFile();
  const output = zip.outputStream as Readable;
  addContents(zip, client, item, language).then(
    () => zip.end(),
    (error: Error) => output.destroy(error),
  );
  return output;
}

async function addContents(
  zip: yazl.ZipFile,
  client: ExchangeClient,
  item: Item,
  language: Language,
): Promise<void> {
  const sums: string[] = [];
  const add = async (path: string, content: ByteStream | Uint8Array[]): Promise<string> => {
    const meter = new StreamDigest();
    const stream = Readable.from(meter.pass(content), { objectMode: false });
    zip.addReadStream(stream, path);
    await finished(stream);
    const sum = meter.hex();
    sums.push(`${sum}  ${path}\n`);
    return sum;
  };

  const files: ListedFile[] = [];
  for (const evidenceFile of await evidenceFilesOf(client, item)) {
    const { about, hash, read, isShared } = evidenceFile;
    const path = pathOf(evidenceFile);
    const sha256 = read && (await (isShared ? sha256OfStream(read()) : add(path, read())));
    const fate = !read ? 'deleted' : isShared ? 'withheld' : 'enclosed';
    files.push({ path, about, noted: hash, sha256, fate });
  }
  // The record, the PDF and the chain come from one reading, so that no entry gets in between them.
  const { config, exchange, signer, timelines } = client;
  const rows = await timelines.rowsOf(item.id);
  const entries = rows.flatMap(({ at, by, events }) => events.map((event) => ({ at, by, ...event })));
  const itemDetails = await loadItemDetails(client, item, entries);
  const covers = await coversOf(client, item.id, rows);
  const publicKey = await signer.publicKey();
  const protection = {
    signer: fingerprintOf(publicKey),
    entries: protectionOf(rows, covers),
    brokenSeals: covers.flatMap(({ seal, holds }) => (holds ? [] : seal.number)),
  };
  const record = {
    ...itemDetails,
    files: files.map((file) => ({ ...file, about: file.about[language] })),
    ledger: `${config.name}/${config.stage}/${exchange}`,
    protection,
  };
  await add(PROOF_FILES.record, [Buffer.from(`${JSON.stringify(record, null, 2)}\n`)]);
  await add('timeline.pdf', [
    await evidenceReport(client, item, itemDetails.timeline, files, language, protection),
  ]);
  for (const [path, content] of proofFiles(item.id, rows, covers)) await add(path, [content]);
  await add(PROOF_FILES.signer, [Buffer.from(publicKey)]);
  await add(PROOF_FILES.note, [Buffer.from(NOTE)]);
  const listing = Buffer.from(sums.join(''));
  zip.addBuffer(listing, PROOF_FILES.sums);
  zip.addBuffer(await signer.sign(listing), PROOF_FILES.signature);
}
