import { StreamDigest } from '../../shared/digest.js';
import { closeDrop, type Drop, drops } from '../../shared/drops/drop.js';
import { type Finding, findingText } from '../../shared/findings.js';
import type { Change } from '../../shared/ledger/items.js';
import { load, need } from '../../shared/ledger/ledger.js';
import { byMail, prepareNotice } from '../../shared/notices/notice.js';
import { joined } from '../../shared/phrases/phrase.js';
import { worded } from '../../shared/phrases/stored.js';
import { writeRecord } from '../../shared/restore/records.js';
import type { ByteStream } from '../../shared/storage.js';
import { excerpt, printable } from '../../shared/text.js';
import { update } from '../../shared/work/services.js';
import type { BillType } from '../config/schema.js';
import { billCsv } from '../formats/bill-csv.js';
import { billXml } from '../formats/bill-xml.js';
import { BILL_FILES, Tally } from '../formats/contents.js';
import { urlsAt } from '../formats/urls.js';
import { germanAmount } from '../formats/values.js';
import {
  type Account,
  accountId,
  accounts,
  billFolder,
  type Issue,
  recordKey,
  type Transaction,
  transactions,
  yearKey,
} from '../model.js';
import { EVENTS } from '../phrases/events.js';
import { FINDINGS } from '../phrases/findings.js';
import { MAILS } from '../phrases/mails.js';
import { type BillFile, BillRefused, checkedRows } from '../rules/check-bill.js';
import { typeNamed } from '../rules/settings.js';
import { announce } from './announce.js';
import { refuse } from './refusals.js';
import type { BillingServices } from './services.js';

/** Ends in an issued bill whose partner is told, or in a refusal. Either way the sender gets a mail. */
export async function convert(services: BillingServices, { id, data }: Transaction): Promise<void> {
  const { config, ledger, now } = services;
  const drop = await need(ledger, drops, data.drop);
  const type = typeNamed(config, data.type);
  const settle = (decide: (fresh: Transaction) => Promise<Change[]>) =>
    update(services, transactions, id, async (fresh) => {
      if (fresh.state !== 'converting') return [];
      const events = [{ event: 'read', detail: EVENTS.see({ id }) }];
      return [...(await decide(fresh)), ...closeDrop(services, await need(ledger, drops, drop.id), events)];
    });
  try {
    const partner = await partnerFor(services, data);
    const warnings: Finding[] = [];
    const { sha256, ...written } = await writeBill(services, id, type, drop, warnings);
    await settle(async (fresh) => {
      const issue = { ...written, at: now().toISOString() };
      const issued = { ...fresh, data: { ...fresh.data, issue, partner: partner.data.user } };
      const detail = EVENTS.issued({ records: issue.records, size: issue.size, md5: issue.md5 });
      const announced = await announce(services, issued, partner, now(), {
        state: 'issued',
        keys: [yearKey(partner.data.user, new Date(issue.at).getUTCFullYear())],
        events: [{ event: 'issued', detail, sha256 }],
      });
      await writeRecord(services, recordKey(id), announced[0].item);
      return [...announced, await receipt(services, fresh, type, issue, warnings)];
    });
  } catch (error) {
    if (!(error instanceof BillRefused)) throw error;
    await settle((fresh) => refuse(services, fresh, drop, error));
  }
}

async function partnerFor(
  { ledger }: BillingServices,
  { partner, fileName }: Transaction['data'],
): Promise<Account> {
  const account = partner ? await load(ledger, accounts, accountId(partner)) : undefined;
  const isPartner = account?.data.role === 'partner';
  if (isPartner && account.state === 'active') return account;
  const message = !partner
    ? FINDINGS.noPartnerInName
    : isPartner
      ? FINDINGS.partnerDisabled({ partner })
      : FINDINGS.unknownPartner({ partner });
  throw new BillRefused([{ severity: 'error', file: excerpt(fileName), ...worded(message) }]);
}

/** The same file always gives the same bytes, so a second worker on it does no harm. */
async function writeBill(
  { privateBucket, portalUrl }: BillingServices,
  id: string,
  type: BillType,
  { data: { name, files } }: Drop,
  warnings: Finding[],
): Promise<Omit<Issue, 'at'> & { sha256: string[] }> {
  const { document } = type;
  const file = (): BillFile => ({
    name,
    size: files.data?.source.size ?? 0,
    content: privateBucket.read(files.data?.key ?? ''),
  });
  const tally = new Tally(document);
  const sha256: string[] = [];
  const store = async (fileName: string, content: ByteStream): Promise<StreamDigest> => {
    const [meter, digest] = [new StreamDigest('md5'), new StreamDigest()];
    await privateBucket.write(billFolder(id) + fileName, digest.pass(meter.pass(content)));
    sha256.push(digest.hex());
    return meter;
  };
  const heading = { id, dtdFolder: urlsAt(portalUrl).dtdFolder };
  const xml = billXml(document, heading, checkedRows(type, file(), warnings), (row, offset) =>
    tally.add(row, offset),
  );
  const storedXml = await store(BILL_FILES.xml, xml);
  const storedCsv = await store(BILL_FILES.csv, billCsv(document, checkedRows(type, file())));
  await privateBucket.write(
    billFolder(id) + BILL_FILES.contents,
    Buffer.from(JSON.stringify(tally.contents())),
  );
  return {
    size: storedXml.size,
    csvSize: storedCsv.size,
    md5: storedXml.hex(),
    sha256,
    records: tally.records,
    total: tally.totalOf(document.sum?.total),
    ...tally.period(),
  };
}

function receipt(
  services: BillingServices,
  { id, data }: Transaction,
  type: BillType,
  issue: Issue,
  warnings: Finding[],
): Promise<Change> {
  const lines = [
    MAILS.receipt({ file: printable(data.fileName), id, partner: data.partner, records: issue.records }),
    ...(issue.total
      ? [
          MAILS.total({
            total: services.config.mail.language === 'de' ? germanAmount(issue.total) : issue.total,
          }),
        ]
      : []),
    '',
    MAILS.ready,
    ...(warnings.length > 0 ? ['', ...warnings.map(findingText)] : []),
  ];
  return prepareNotice(services, {
    id: `notice-${id}-receipt`,
    about: id,
    to: byMail(services, type.senderMail),
    subject: MAILS.receiptSubject({ id, file: data.fileName }),
    text: joined([...lines, ''], '\n'),
  });
}
