import { takeBalance, totalsOf, updateBalance } from '../../../functions/shared/balance/balance.js';
import type { Figures } from '../../../functions/shared/balance/figures.js';
import {
  listTitle,
  mainFigures,
  type Status,
  statusOf,
} from '../../../functions/shared/operations/status.js';
import { checkSeals } from '../../../functions/shared/seals/check-seals.js';
import { localTime } from '../../../functions/shared/time.js';
import { openClients } from '../clients.js';
import { command } from '../command.js';
import { config, json, stage } from '../options.js';
import { columns, type JsonOption, progress, report } from '../output.js';
import { enterStage, type StageOptions } from '../stage.js';

export const commands = [
  command(
    'status',
    'the latest figures, and what needs a person; exits with 1 if anything does',
    stage,
    config,
    json,
  ).action(status),
  command('balance', 'count now, and check that received = finished + failed + open', stage, config, json)
    .option('--changed', 'count only the days that have changed, as the scheduled run does')
    .option('--all-seals', 'hold every sealed timeline against its seal, however long that takes')
    .action(balance),
];

const FIGURES = ['received', 'finished', 'failed', 'open'] as const;
const cellsOf = (figures: Figures): string[] => FIGURES.map((name) => figures[name].toLocaleString('en'));

const IDS_SHOWN = 10;

async function status(options: StageOptions & JsonOption): Promise<void> {
  const config = await enterStage(options);
  const all = await Promise.all((await openClients(config)).map(statusOf));
  const table = all.map(({ client, balance }) => [
    client.exchange,
    ...(balance
      ? [...cellsOf(mainFigures(client, balance)), localTime(new Date(balance.at), config.timeZone)]
      : ['-', '-', '-', '-', 'not yet']),
  ]);
  const needs = all.flatMap(attentionLines);
  const forJson = all.map(({ client, balance, ...rest }) => ({
    exchange: client.exchange,
    ...mainFigures(client, balance),
    countedAt: balance?.at,
    amiss: balance?.amiss ?? [],
    ...rest,
  }));
  const verdict = needs.length > 0 ? needs : ['Nothing needs a person.'];
  report(options, forJson, [...columns([['', ...FIGURES, 'counted'], ...table]), '', ...verdict]);
  if (needs.length > 0) process.exitCode = 1;
}

function attentionLines({ client, balance, lists, deadLetters, pauses, silent }: Status): string[] {
  const { exchange } = client;
  return [
    ...(balance?.amiss.length ? [`${exchange}: the balance is off; see "poststelle balance"`] : []),
    ...lists.flatMap(({ list, ids, isCut }) => [
      `${exchange}: ${listTitle(client, list).en}: ${ids.length}${isCut ? '+' : ''}`,
      ...ids.slice(0, IDS_SHOWN).map((id) => `  ${id}`),
      ...(ids.length > IDS_SHOWN ? ['  … --json has more'] : []),
    ]),
    ...deadLetters.flatMap(({ worker, count }) => [
      `${exchange}: Dead letters: ${count}`,
      `  dead-letters:${exchange}-${worker}`,
    ]),
    ...pauses.map(({ partner = 'all', reason }) => `${exchange}: paused for ${partner}: ${reason}`),
    ...silent.map((partner) => `${exchange}: ${partner} has gone silent`),
  ];
}

const SEALED_TIMELINES_PER_RUN = 5000;

const DISCREPANCIES = {
  item: 'came in, but is gone from the ledger',
  receipt: 'has lost its receipt',
  timeline: 'has a timeline that was changed after its seal',
  seal: 'is gone from the bucket, or was changed',
};

async function balance(
  options: StageOptions & JsonOption & { allSeals?: boolean; changed?: boolean },
): Promise<void> {
  const clients = await openClients(await enterStage(options));
  progress('Counting');
  const counts = await Promise.all(
    clients.map(async (client) => {
      await checkSeals(client, options.allSeals ? Infinity : SEALED_TIMELINES_PER_RUN);
      const counted = await (options.changed ? updateBalance(client) : takeBalance(client));
      const figures = mainFigures(client, counted);
      return { exchange: client.exchange, ...figures, kinds: totalsOf(counted), amiss: counted.amiss };
    }),
  );
  const rows = counts.flatMap(({ exchange, kinds }) =>
    Object.entries(kinds)
      .sort()
      .map(([kind, figures]) => [exchange, kind, ...cellsOf(figures)]),
  );
  const discrepancies = counts.flatMap(({ exchange, amiss }) =>
    amiss.map(({ id, lacks }) => `${exchange}: ${id} ${DISCREPANCIES[lacks]}`),
  );
  const verdict =
    discrepancies.length > 0
      ? discrepancies
      : ['It adds up: all that was received is finished, failed or open.'];
  report(options, counts, [...columns([['', '', ...FIGURES], ...rows]), '', ...verdict]);
  if (discrepancies.length > 0) process.exitCode = 1;
}
