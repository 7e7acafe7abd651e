// The return receipt of a delivery on paper, as a scan, as the Post's data, or both.
import type { XmlElement } from 'libxml2-wasm';
import type { Outcome } from '../model.js';
import { codeAt, type Report, timeAt } from './report.js';
import { child, elements, textAt } from './xml.js';

/** No list of the Post's StatusIDs is public, so the text decides. The first match counts, and so the denials come first. */
const WORDINGS: [RegExp, Outcome | undefined][] = [
  [/noch\s+nicht/i, 'pending'],
  [/nicht\s+(behoben|abgeholt)|unbehoben/i, 'unclaimed'],
  // Whether a refused letter is served depends on what the carrier did with it (§ 20 ZustG), which a person must read.
  [/verweiger|Status\s+unbekannt/i, undefined],
  [
    /unzustellbar|retour|rücksend|nicht\s+zustellbar|unbekannt|verzogen|verstorben|ungenügend|ortsabwesend|Abgabestelle\s+unben/i,
    'undeliverable',
  ],
  [/^(?!.*\b(nicht|wird|Absender)\b).*\b(zugestellt|ausgefolgt|behoben|abgeholt)\b/is, 'received'],
  [/hinterleg|benachrichtigt|verständig|in\s+Zustellung/i, 'pending'],
];

type Receipt = Pick<Report, 'outcome' | 'at' | 'doubt' | 'text' | 'code' | 'depositedAt'>;

/** Undefined if it says nothing yet. `isComplete`: the provider says that all proofs are in. */
export function readPaperReceipt(scanned: XmlElement, isComplete: boolean): Receipt | undefined {
  const statuses = elements(
    child(scanned, 'ExtractedMetaData')?.find('.//*[local-name() = "SendungStatus"]') ?? [],
  )
    .map(readStatus)
    .sort((a, b) => +(a.at ?? 0) - +(b.at ?? 0));
  const latest = statuses.at(-1);
  if (latest) {
    const depositedAt = statuses.find(({ text = '' }) => /hinterleg/i.test(text))?.at;
    // A letter that nobody has collected is at last "delivered" too, to its sender.
    const unclaimed = statuses.findLast(({ outcome }) => outcome === 'unclaimed');
    // After a failure, "delivered" may mean to a new address or to the sender.
    const failure = statuses.find(
      ({ outcome, text = '' }) => outcome === 'undeliverable' || /verweiger/i.test(text),
    );
    if (!unclaimed && failure && latest.outcome === 'received') return { ...failure, doubt: 'contradiction' };
    return { ...(unclaimed ?? latest), depositedAt };
  }
  // The day of service is on the scan, where only a person can read it.
  const hasScan = Boolean(textAt(scanned, 'BinaryDocument/Content'));
  return hasScan && isComplete ? { outcome: 'received', at: undefined } : undefined;
}

function readStatus(status: XmlElement): Receipt {
  const text = textAt(status, 'StatusText') ?? '';
  const [, outcome] = WORDINGS.find(([wording]) => wording.test(text.normalize())) ?? [];
  const receipt = { text, code: codeAt(status, 'StatusID'), at: timeAt(status, 'Datum') };
  return outcome
    ? { ...receipt, outcome, doubt: undefined }
    : { ...receipt, outcome: 'pending', doubt: 'unknown-code' };
}
