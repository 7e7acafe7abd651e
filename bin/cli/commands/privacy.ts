import { writeFile } from 'node:fs/promises';
import { Option } from 'commander';
import { allHolds, keep, lift } from '../../../functions/shared/erasure/holds.js';
import { erasures } from '../../../functions/shared/erasure/model.js';
import { orderErasure, planErasure, type Remainder } from '../../../functions/shared/erasure/on-order.js';
import { PoststelleError } from '../../../functions/shared/errors.js';
import { need } from '../../../functions/shared/ledger/ledger.js';
import { LANGUAGES, type Language } from '../../../functions/shared/localized-text.js';
import { needItem } from '../../../functions/shared/operations/client.js';
import { orders } from '../../../functions/shared/orders/order.js';
import { comparable, counted } from '../../../functions/shared/text.js';
import { waitFor } from '../../../localstack/run.js';
import { openClients } from '../clients.js';
import { command } from '../command.js';
import { goesAhead, type PlanOptions, planOptions } from '../confirm.js';
import { config, json, optionalReason, reason, stage } from '../options.js';
import { type JsonOption, print, report, UsageError } from '../output.js';
import { enterStage, type StageOptions } from '../stage.js';

export const commands = [
  command(
    'erase <id>',
    "erase an ended item's personal data and files now",
    optionalReason,
    stage,
    config,
    json,
    ...planOptions,
  ).action(erase),
  command(
    'keep [id]',
    'stop all deletion of an item and its files; with no ID, list such holds',
    optionalReason,
    stage,
    config,
    json,
  )
    .option('--lift', 'end the hold')
    .action(keepItem),
  command(
    'disclose [name]',
    'gather what is held on a person, for Article 15 GDPR',
    reason,
    stage,
    config,
    json,
  )
    .option('--item <id...>', 'take just these items')
    .option('--out <file>', 'the PDF', 'disclosure.pdf')
    .addOption(new Option('--language <code>', 'of that PDF').choices(LANGUAGES).default('de'))
    .action(disclose),
];

type Options = StageOptions & JsonOption & { reason?: string };

const LONGEST_WAIT_SECONDS = 300;

function whenItGoes({ id, kind, goesAt, hold }: Remainder): string {
  if (kind === orders.name) return `  the order ${id}, whose reason goes only after eraseAfterDays`;
  const when = goesAt ? `on ${goesAt.slice(0, 10)}` : 'once it has ended and its retention is over';
  return `  the ${kind} ${id}: ${hold ? `not before ${hold} is lifted` : when}`;
}

async function erase(id: string, options: Options & PlanOptions): Promise<void> {
  if (!options.reason && !options.dryRun)
    throw new UsageError('it needs --reason; --dry-run only says what it would do');
  const [client, item] = await needItem(await openClients(await enterStage(options)), id);
  const { own, remainders } = await planErasure(client, item);
  const plan = [
    `${[item.id, ...own].join(', ')}: the personal data and the files are erased for good. IDs, times and outcomes stay.`,
    ...(remainders.length > 0
      ? ['What others share cannot be changed, and may still name the person. It goes with:']
      : []),
    ...remainders.map(whenItGoes),
  ];
  for (const line of plan) (options.json ? console.error : print)(line);
  const done = await goesAhead(options);
  if (done) {
    const erasureId = await orderErasure(client, item, options.reason ?? '');
    const hasEnded = async () => (await need(client.ledger, erasures, erasureId)).state !== 'ordered';
    await waitFor(`${erasureId}, which goes on by itself`, hasEnded, LONGEST_WAIT_SECONDS);
    const last = (await client.ledger.timeline(erasureId)).at(-1);
    if (last?.event === 'refused') throw new PoststelleError(last.detail ?? last.event);
  }
  report(options, { id: item.id, own, remainders, done }, [done ? 'Done.' : 'Nothing is done.']);
}

async function keepItem(id: string | undefined, options: Options & { lift?: boolean }): Promise<void> {
  if (id ? !options.reason : options.lift || options.reason)
    throw new UsageError('a hold needs an ID and --reason');
  const clients = await openClients(await enterStage(options));
  if (!id) {
    const all = (await Promise.all(clients.map(allHolds))).flat().map(({ data }) => data);
    return report(
      options,
      all,
      all.length > 0 ? all.map(({ about, reason }) => `${about}: ${reason}`) : ['No item is kept.'],
    );
  }
  const [client, item] = await needItem(clients, id);
  if (options.lift) {
    await lift(client, item, options.reason ?? '');
    return report(options, { id: item.id, covers: [] }, [
      `The hold on ${item.id} is lifted. What is overdue is deleted within a day.`,
    ]);
  }
  const { mainKind } = client.declaration;
  const covers = await keep(client, item, options.reason ?? '');
  report(options, { id: item.id, covers }, [
    `Nothing of these is deleted until "keep ${item.id} --lift":`,
    ...covers.map((one) => `  ${one}`),
    ...(item.kind === mainKind ? [] : [`This covers no ${mainKind}. Keep each that you need.`]),
  ]);
}

async function disclose(
  name: string | undefined,
  options: Options & { item?: string[]; out: string; language: Language },
): Promise<void> {
  if (Boolean(name) === Boolean(options.item)) throw new UsageError('it needs either a name or --item');
  const { disclosureOf, itemsOfPerson, itemsWithIds, withOwnParts } = await import(
    '../../../functions/shared/erasure/disclosure.js'
  );
  const { disclosureReport } = await import('../../../functions/shared/erasure/disclosure-report.js');
  const { recordExport } = await import('../../../functions/shared/operations/evidence.js');
  const [first, ...more] = await openClients(await enterStage(options));
  if (!first) throw new UsageError('the stage has no exchange');
  const clients = [first, ...more];
  const found = await (name ? itemsOfPerson(clients, name) : itemsWithIds(clients, options.item ?? []));
  const whoIs = (one: (typeof found)[number]): string => [one.name, one.address].filter(Boolean).join(', ');
  const list = found.map((one) => `  ${one.item.id}  ${whoIs(one)}`);
  // Only a person can say whether two addresses are one person's.
  if (name && new Set(found.map((one) => comparable(whoIs(one)))).size > 1)
    throw new PoststelleError(
      ['these may be different people; add words, or name the right ones with --item:', ...list].join('\n'),
    );
  for (const { client, item } of found) await recordExport(client, item, options.reason);
  const items = await Promise.all((await withOwnParts(found)).map(disclosureOf));
  await writeFile(options.out, await disclosureReport([first, ...more], items, options.language), {
    flag: 'wx',
    mode: 0o600,
  });
  report(options, items, [
    `${options.out} has ${counted(items.length, 'item')}.`,
    ...list,
    'Not searched: representatives, directories, the records inside a bill, and deliveries after their hand-over, which --item takes.',
  ]);
}
