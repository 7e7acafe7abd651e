import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { lettersFolders, PRINT_FOLDERS } from '../../../functions/letters/config/folders.js';
import type { Procedure } from '../../../functions/letters/config/schema.js';
import { readUsableKey } from '../../../functions/letters/formats/keys.js';
import type { Fields } from '../../../functions/letters/formats/letter-table.js';
import { packageName } from '../../../functions/letters/formats/names.js';
import { pageNumberOf, writeUnmatchedRecord } from '../../../functions/letters/formats/scans.js';
import { writeZip } from '../../../functions/letters/formats/zip-writer.js';
import { jobs, letterId, letters, STATUS } from '../../../functions/letters/model.js';
import { procedureOf } from '../../../functions/letters/rules/inboxes.js';
import { type PackageFiles, pack } from '../../../functions/letters/steps/intake/pack.js';
import { writeCsv } from '../../../functions/shared/csv.js';
import { PoststelleError } from '../../../functions/shared/errors.js';
import { findItems } from '../../../functions/shared/ledger/find.js';
import { need } from '../../../functions/shared/ledger/ledger.js';
import { showItem } from '../../../functions/shared/ledger/search.js';
import { crlfLines, splitLines } from '../../../functions/shared/text.js';
import { localDay } from '../../../functions/shared/time.js';
import type { Services } from '../../../functions/shared/work/services.js';
import type { LocalEnvironment, LocalStack } from '../../../localstack/environment.js';
import { sampleLetters } from '../../../localstack/letters/sample-letters.js';
import { blankScan } from '../../../localstack/letters/sample-scan.js';
import { readLocalConfig } from '../../../localstack/local-config.js';
import { asPartner, type Partner } from '../../../localstack/partner.js';
import { openClients, servicesOf } from '../../cli/clients.js';
import { describeItem } from '../../cli/commands/search.js';
import { columns } from '../../cli/output.js';
import { waitForStep } from '../../demo/exchange-demo.js';
import type { Narrator } from '../../demo/narrator.js';
import { cutOffNow } from './returns.js';

export const needsSweep = true;

const LETTERS = 20;
const ACK_LINES = ['the package', 'bytes in its metadata file', 'files in it', 'no error'];

interface Tour {
  env: LocalEnvironment;
  services: Services;
  procedure: Procedure;
  name: string;
  narrator: Narrator;
}

/** Plays the BfJ, the print shop and the carrier in turn, and follows the first letter from end to end. */
export async function tour({ plan, env }: LocalStack, narrator: Narrator): Promise<void> {
  const config = readLocalConfig(plan);
  const services = await servicesOf(config, 'letters');
  const procedure = procedureOf(services, 'EHUG');
  const tour = {
    env,
    services,
    procedure,
    narrator,
    name: packageName(procedure, new Date(), config.timeZone),
  };

  const first = await sendPackage(tour);
  await printAndDispatch(tour);
  await returnProof(tour, first);

  const ledgers = await openClients(config);
  const found = (await findItems(ledgers, first.docAz ?? '', 10)).found.find(
    ({ kind }) => kind === letters.name,
  );
  const itemDetails = found && (await showItem(ledgers, found.id));
  if (!itemDetails) throw new PoststelleError(`the letter ${first.docAz} is not in the ledger`);
  narrator.print('', `An operator is asked about ${first.docAz}, and runs "find" and "show":`, '');
  narrator.print(...describeItem(itemDetails, config.timeZone));
}

function firstLetterReaches({ services, name, narrator }: Tour, status: number, what: string): Promise<true> {
  const reached = waitForStep(
    `status ${status}`,
    async () => (await need(services.ledger, letters, letterId(name, 1))).data.status === status,
  );
  return narrator.wait(what, reached);
}

/** Uploads a package and its control file as the BfJ would, and returns their paths. */
export async function putPackage(
  bfj: Partner,
  { pgp }: LocalEnvironment,
  procedure: Procedure,
  name: string,
  packageFiles: PackageFiles,
): Promise<string[]> {
  const key = await readUsableKey(readFileSync(pgp.gatewayPublicKey), pgp.gatewayPublicKey, new Date());
  const { data, control } = await pack(procedure, name, packageFiles, key);
  const files = [{ ...data, content: await buffer(data.content) }, control];
  for (const file of files) await bfj.put(`${procedure.inbox}/${file.name}`, file.content);
  return files.map((file) => `${procedure.inbox}/${file.name}`);
}

async function sendPackage({ env, procedure, name, narrator }: Tour): Promise<Partial<Fields>> {
  const sample = await sampleLetters(procedure, LETTERS, 10_000_001);
  await asPartner(env, 'letters', procedure.account, async (bfj) => {
    narrator.print('', `The BfJ sends ${LETTERS} letters over ${bfj.via}, zipped and encrypted:`);
    narrator.print(...(await putPackage(bfj, env, procedure, name, sample)).map((path) => `  put ${path}`));
    const path = `${procedure.outbox}/${name}${procedure.names.acknowledgement}`;
    const answer = await narrator.wait('the acknowledgement, while the functions start', bfj.fetch(path));
    const lines = splitLines(answer.toString());
    if (lines[3] !== '0') throw new PoststelleError(`the package was acknowledged with status ${lines[3]}`);
    narrator.print('', `The deployed Lambdas decrypt it, open each PDF, and answer in ${path}:`);
    narrator.print(...columns(ACK_LINES.map((meaning, index) => [`  ${lines[index]}`, `(${meaning})`])));
  });
  return sample.rows[0] ?? {};
}

async function printAndDispatch(tour: Tour): Promise<void> {
  const { env, services, procedure, name, narrator } = tour;
  const allJobs = waitForStep('print jobs', async () => {
    const items = await services.ledger.getMany(await services.ledger.find(name, 100));
    const own = items
      .filter(({ kind }) => kind === jobs.name)
      .map((item) => jobs.parse(item))
      .reverse();
    const printed = own.filter(({ state }) => state === 'done').reduce((sum, { data }) => sum + data.size, 0);
    return printed === LETTERS && own;
  });
  const made = await narrator.wait('the print jobs', allJobs);
  narrator.print(
    '',
    'The print shop gets a PDF with the forms drawn in, a ticket and a franking list for each job:',
  );
  const rows = made.map(({ id, data }) => [
    `  ${PRINT_FOLDERS.jobs}/${id}.pdf`,
    `${data.size} ×`,
    data.details.group ?? '',
  ]);
  narrator.print(...columns(rows));

  const report = writeCsv([['id', 'status'], ...made.map(({ id }) => [id, STATUS.dispatched])], 'utf-8');
  await asPartner(env, 'letters', services.config.letters?.printShop.account ?? '', (shop) =>
    shop.drop(`${PRINT_FOLDERS.status}/dispatched.csv`, report),
  );
  await firstLetterReaches(tour, STATUS.reported, 'the status message to the BfJ');
  narrator.print(
    '',
    `It reports them as dispatched, and the BfJ is told in ${procedure.outbox}/${name}${procedure.names.statusPackage}.`,
  );
}

async function returnProof(tour: Tour, { docAz, docIdBfj, pzuBc }: Partial<Fields>): Promise<void> {
  const { env, services, procedure, narrator } = tour;
  const today = localDay(new Date(), services.config.timeZone);
  const scan = {
    Batch: 'S0000001',
    Image: '00000001',
    GeschaeftsNr: docAz,
    Kennz: docIdBfj,
    TTBarcode: pzuBc,
    uebergeben: 'X',
    DatumZustRS: today.replace(/\d\d(\d\d)-(\d\d)-(\d\d)/, '$3$2$1'),
  };
  const files = [
    { name: 'scans.log', content: writeUnmatchedRecord(scan, procedure).bytes },
    { name: `${pageNumberOf(scan)}.tif`, content: blankScan() },
  ];
  const archive = await buffer(writeZip(files));
  await asPartner(env, 'letters', procedure.carrierAccount, (carrier) =>
    carrier.drop(`${lettersFolders(procedure).carrier}/scans.zip`, archive),
  );
  await firstLetterReaches(tour, STATUS.proofMatched, 'a proof of service to be matched');

  const [pzu] = await narrator.wait('the package of proofs', cutOffNow(services, procedure.name));
  const confirmation = `${procedure.inbox}/${pzu?.package}${procedure.names.proofAcknowledgement}`;
  await asPartner(env, 'letters', procedure.account, (bfj) =>
    bfj.put(confirmation, Buffer.from(crlfLines([pageNumberOf(scan)]))),
  );
  await firstLetterReaches(tour, STATUS.proofConfirmed, "the BfJ's confirmation to be taken");
  narrator.print(
    '',
    `The carrier returns a scanned proof of service. It is matched, and the BfJ confirms ${pzu?.package}.`,
  );
}
