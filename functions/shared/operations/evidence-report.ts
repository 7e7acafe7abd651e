import type { Item, TimelineEntry } from '../ledger/items.js';
import { type Language, type LocalizedText, localized } from '../localized-text.js';
import { word } from '../phrases/index.js';
import type { EntryProtection } from '../seals/protection.js';
import { type Paragraph, textPdf } from '../text-pdf.js';
import { localTime, reportedTime } from '../time.js';
import type { ExchangeClient } from './client.js';
import { explain, shownFields, shownState } from './explanation.js';
import { capitalised, term } from './terms.js';

const FATES = {
  enclosed: localized('Enclosed', 'Liegt bei'),
  withheld: localized(
    "Not enclosed, since it may hold other people's data",
    'Liegt nicht bei, da sie Daten Dritter enthalten kann',
  ),
  deleted: localized('No longer kept', 'Wird nicht mehr aufbewahrt'),
};

export interface ListedFile {
  path: string;
  about: LocalizedText;
  fate: keyof typeof FATES;
  sha256: string | undefined;
  /** The hash that was recorded in the ledger when the file came in or went out. */
  noted: string | undefined;
}

export interface Protection {
  /** The fingerprint of the key that signs the ZIP. */
  signer: string;
  /** One for each entry of the timeline. */
  entries: EntryProtection[];
  /** The numbers of the seals that the timeline no longer agrees with. */
  brokenSeals: number[];
}

export async function evidenceReport(
  client: ExchangeClient,
  item: Item,
  timeline: TimelineEntry[],
  files: ListedFile[],
  language: Language,
  protection?: Protection,
): Promise<Buffer> {
  const { fonts, actor, config, now } = client;
  const { answer } = await explain(client, item);
  const t = (en: string, de: string): string => localized(en, de)[language];
  const name = (text: string): string => capitalised(term(text, language, [client]));
  const time = (when: Date | string): string => localTime(new Date(when), config.timeZone, language);
  const reader = {
    language,
    timeZone: config.timeZone,
    term: (text: string) => term(text, language, [client]),
  };
  const heading = (text: string): Paragraph => ({ text, size: 13, weight: 'bold', spaceAbove: 7 });
  const entry = (head: string, ...lines: (string | undefined)[]): Paragraph[] => [
    { text: head, size: 10, weight: 'bold', spaceAbove: 2 },
    ...lines.flatMap((text) => (text ? { text, size: 9 } : [])),
  ];
  const sealOf = ({ seal, sealedAt }: EntryProtection): string => {
    if (!seal || !sealedAt) return t('Not sealed yet.', 'Noch nicht versiegelt.');
    return protection?.brokenSeals.includes(seal)
      ? t(
          `WARNING: the timeline was changed after seal ${seal} of ${time(sealedAt)}.`,
          `ACHTUNG: Der Verlauf wurde nach dem Siegel ${seal} vom ${time(sealedAt)} verändert.`,
        )
      : t(
          `Protected since ${time(sealedAt)} by seal ${seal}.`,
          `Geschützt seit ${time(sealedAt)} durch Siegel ${seal}.`,
        );
  };
  const title = `${t('Evidence', 'Nachweis')}: ${name(item.kind)} ${item.id}`;
  return textPdf(fonts, title, [
    { text: title, size: 16, weight: 'bold' },
    {
      text: t(
        `Taken from the ledger of ${config.name} (${config.stage}) on ${time(now())} by ${actor}. All times are those of ${config.timeZone}.`,
        `Dem Register von ${config.name} (${config.stage}) entnommen am ${time(now())} durch ${actor}. Alle Zeiten gelten für ${config.timeZone}. Den gespeicherten Wortlaut der Einträge enthält record.json.`,
      ),
      size: 9,
      spaceAbove: 2,
    },
    ...(answer.length > 0 ? [heading(t('In short', 'Ergebnis'))] : []),
    ...answer.map((sentence) => ({ text: sentence[language], size: 11, spaceAbove: 1 })),
    heading(`${t('State', 'Stand')}: ${term(shownState(client, item), language, [client])}`),
    ...shownFields(client, item, (text) => word(text, reader)).map(([field, value]) => ({
      text: `${name(field)}: ${value}`,
      size: 10,
    })),
    heading(t('Timeline', 'Verlauf')),
    ...timeline.flatMap(({ at: when, occurredAt, by, event, sha256 = [], ...said }, index) =>
      entry(
        `${occurredAt ? reportedTime(occurredAt, config.timeZone, language) : time(when)}  ${name(event)}`,
        word(said, reader),
        occurredAt &&
          t(
            `As reported. We learnt of it on ${time(when)}.`,
            `Wie gemeldet. Bei uns vermerkt am ${time(when)}.`,
          ),
        ...sha256.map((hash) => `SHA-256 ${hash}`),
        `${t('by', 'durch')} ${by}`,
        protection?.entries[index] && sealOf(protection.entries[index]),
      ),
    ),
    heading(t('Files', 'Dateien')),
    ...files.flatMap(({ path, about, fate, sha256, noted }) =>
      entry(
        path,
        `${about[language]}. ${FATES[fate][language]}.`,
        sha256 && `SHA-256 ${sha256}`,
        noted && `${t('Noted at the time', 'Damals vermerkt')}: ${noted}`,
      ),
    ),
    ...(protection
      ? [
          heading(t('Signature', 'Signatur')),
          ...entry(
            t("The key's fingerprint", 'Fingerabdruck des Schlüssels'),
            `SHA-256 ${protection.signer}`,
          ),
        ]
      : []),
    {
      text: t(
        'PRUEFUNG.txt says, in German, how to check all that is enclosed. record.json has the same facts for programs.',
        'PRUEFUNG.txt erklärt, wie sich alles prüfen lässt, was beiliegt. record.json enthält dieselben Angaben für Programme.',
      ),
      size: 9,
      spaceAbove: 7,
    },
  ]);
}
