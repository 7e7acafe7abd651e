// How pages and lists speak of the directory's items.
import { type LocalizedText, localized } from '../../shared/localized-text.js';
import type { ExchangeOperations } from '../../shared/operations/exchange-operations.js';
import { dayText } from '../../shared/operations/explanation.js';
import { localDay } from '../../shared/time.js';
import type { Services } from '../../shared/work/services.js';
import { type Deletion, deletions, uploads } from '../model.js';
import { uploadsOf } from '../steps/upload/release.js';

const STEPS: Record<string, LocalizedText> = {
  deletion: localized('Deleting the entries', 'Löschung der Einträge'),
  domain: localized("Checking the domain's files and CRLs", 'Prüfung der Dateien und Sperrlisten der Domäne'),
  export: localized('The next export', 'Der nächste Export'),
  group: localized('Updating the files on offer', 'Pflege der angebotenen Dateien'),
  lane: localized('Applying the files that wait', 'Einspielen der wartenden Dateien'),
  pull: localized('The next pull', 'Der nächste Abruf'),
  watch: localized("Checking the subscriber's CRLs", 'Prüfung der abonnierten Sperrlisten'),
};

async function whatWasDeleted({ ledger, config }: Services, { data }: Deletion): Promise<LocalizedText> {
  if (data.exportJob)
    return localized(
      `It is released, for the export ${data.exportJob} to send its deletes.`,
      `Sie ist freigegeben; ihre Löschungen sendet der Export ${data.exportJob}.`,
    );
  const planned = uploadsOf(data);
  const done = (await ledger.getMany(planned.map(({ id }) => id)))
    .map((item) => uploads.parse(item))
    .filter(({ state }) => state === 'done');
  const deleted = done.reduce((sum, upload) => sum + upload.data.counts.updated, 0);
  const ends = await Promise.all(done.map(async ({ id }) => (await ledger.timeline(id)).at(-1)?.at ?? ''));
  const [end] = ends.sort().reverse();
  if (!end || done.length < planned.length)
    return localized(
      'It is released, and not yet carried out in full.',
      'Sie ist freigegeben, aber noch nicht ganz ausgeführt.',
    );
  const day = dayText(localDay(new Date(end), config.timeZone));
  return localized(
    `On ${day.en}, ${deleted} of its ${data.entries} entries were deleted from ${data.target}.`,
    `Am ${day.de} wurden ${deleted} ihrer ${data.entries} Einträge aus ${data.target} gelöscht.`,
  );
}

export const directoryExplained: ExchangeOperations<Services> = {
  explain: async (services, item) =>
    item.kind === deletions.name && item.state === 'released'
      ? { answer: [await whatWasDeleted(services, deletions.parse(item))] }
      : undefined,
  nextStep: ({ kind }) => STEPS[kind],
  deadline: (_, { list }) => (list === 'failing' ? 'missed' : undefined),
};
