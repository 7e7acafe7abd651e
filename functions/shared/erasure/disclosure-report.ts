import { type Language, localized } from '../localized-text.js';
import type { ExchangeClient } from '../operations/client.js';
import { capitalised, term } from '../operations/terms.js';
import { type Paragraph, textPdf } from '../text-pdf.js';
import { localTime, reportedTime } from '../time.js';
import type { Disclosure } from './disclosure.js';

/** The PDF for the person who has asked. */
export function disclosureReport(
  clients: [ExchangeClient, ...ExchangeClient[]],
  items: Disclosure[],
  language: Language,
): Promise<Buffer> {
  const [{ fonts, config, now }] = clients;
  const t = (en: string, de: string): string => localized(en, de)[language];
  const name = (text: string): string => capitalised(term(text, language, clients));
  const section = (heading: string, lines: string[]): Paragraph[] =>
    lines.length === 0
      ? []
      : [
          { text: heading, size: 10, weight: 'bold', spaceAbove: 2 },
          ...lines.map((text) => ({ text, size: 9 })),
        ];
  const erasure = ({ isKept, eraseAfterDays: days }: Disclosure): string => {
    if (isKept)
      return t(
        'A legal hold stops its deletion.',
        'Eine Aufbewahrungsanordnung steht der Löschung entgegen.',
      );
    return days
      ? t(
          `${days} days after its last entry, once it has ended.`,
          `${days} Tage nach dem letzten Eintrag, sobald der Vorgang beendet ist.`,
        )
      : t('No time is set.', 'Es ist keine Frist festgelegt.');
  };
  const title = t(
    'Personal data held (Article 15 GDPR)',
    'Gespeicherte personenbezogene Daten (Art. 15 DSGVO)',
  );
  return textPdf(fonts, title, [
    { text: title, size: 16, weight: 'bold' },
    { text: `${config.name}, ${localTime(now(), config.timeZone, language)}`, size: 9, spaceAbove: 2 },
    ...(items.length > 0
      ? []
      : [{ text: t('Nothing was found.', 'Es wurde nichts gefunden.'), size: 11, spaceAbove: 7 }]),
    ...items.flatMap((item): Paragraph[] => [
      {
        text: `${name(item.kind)} ${item.id}: ${term(item.state, language, clients)}`,
        size: 13,
        weight: 'bold',
        spaceAbove: 7,
      },
      ...section(
        t('Data', 'Daten'),
        Object.entries(item.data).flatMap(([field, value]) =>
          value ? `${name(field)}: ${[value].flat().join(', ')}` : [],
        ),
      ),
      ...section(
        t('Timeline', 'Verlauf'),
        item.timeline.map(
          ({ at, event }) => `${reportedTime(at, config.timeZone, language)}  ${name(event)}`,
        ),
      ),
      ...section(
        t('Files that are still kept', 'Noch aufbewahrte Dateien'),
        item.files.map((about) => about[language]),
      ),
      ...section(t('Erasure', 'Löschung'), [erasure(item)]),
    ]),
  ]);
}
