import { needAction } from '../../../functions/shared/operations/actions.js';
import { clientOf, type ExchangeClient, needItem } from '../../../functions/shared/operations/client.js';
import {
  DEAD_LETTER_PLANS,
  needWorkerQueues,
  settleDeadLetters,
} from '../../../functions/shared/operations/dead-letters.js';
import { VERBS, type Verb } from '../../../functions/shared/operations/exchange-operations.js';
import * as pausing from '../../../functions/shared/operations/pausing.js';
import { counted } from '../../../functions/shared/text.js';
import { exchangeId, pauseOn } from '../../../functions/shared/work/pauses.js';
import { openClients } from '../clients.js';
import { command } from '../command.js';
import { goesAhead, type PlanOptions, planOptions } from '../confirm.js';
import { config, json, optionalReason, reason, stage } from '../options.js';
import { type JsonOption, print, report, UsageError } from '../output.js';
import { enterStage, type StageOptions } from '../stage.js';

const VERB_DESCRIPTIONS = {
  retry: 'try failed work again; it says first what it will do, and never prints again',
  release: 'let something that is held go on',
  discard: 'give up something that is held, stalled or refused',
};

export const commands = [
  ...VERBS.map((verb) =>
    command(
      `${verb} <id>`,
      VERB_DESCRIPTIONS[verb],
      optionalReason,
      stage,
      config,
      json,
      ...planOptions,
    ).action((id, options) => runVerb(verb, id, options)),
  ),
  command(
    'pause <exchange> [partner]',
    'stop the work for an exchange or one partner; nothing is lost',
    reason,
    stage,
    config,
  ).action(pause),
  command('resume <exchange> [partner]', 'end that pause', reason, stage, config).action(resume),
];

interface ActionOptions extends StageOptions, JsonOption, PlanOptions {
  reason?: string;
}

/** In the place of an item's ID, `dead-letters:<exchange>-<worker>` names the dead letters of one worker. */
const DEAD_LETTERS_ID = /^dead-letters:([a-z]+)-(.+)$/;

/** Prints what the verb would do to the item, asks for confirmation if there is a terminal, and then does it. */
async function runVerb(verb: Verb, id: string, options: ActionOptions): Promise<void> {
  const { reason, dryRun, json } = options;
  if (!reason && !dryRun) throw new UsageError('it needs --reason; --dry-run only says what it would do');
  const clients = await openClients(await enterStage(options));
  const { plan, run } = await plannedAction(clients, verb, id);
  (json ? console.error : print)(`${id}: ${plan}`);
  const done = await goesAhead(options);
  const outcome = done && reason ? await run(reason) : 'Nothing is done.';
  report(options, { id, verb, plan, done }, [outcome]);
}

async function plannedAction(
  clients: ExchangeClient[],
  verb: Verb,
  id: string,
): Promise<{ plan: string; run(reason: string): Promise<string> }> {
  const [, exchange, worker] = DEAD_LETTERS_ID.exec(id) ?? [];
  if (exchange && worker && verb !== 'release') {
    const client = clientOf(clients, exchange);
    needWorkerQueues(client, worker);
    return {
      plan: DEAD_LETTER_PLANS[verb].en,
      run: async (reason) =>
        `Done, with ${counted(await settleDeadLetters(client, worker, verb, reason), 'dead letter')}.`,
    };
  }
  const [client, item] = await needItem(clients, id);
  const action = needAction(client, verb, item);
  const waits = (await pauseOn(client, item))
    ? ' A pause is in force: this is done now, but the steps that follow from it wait.'
    : '';
  return { plan: action.plan.en + waits, run: (reason) => action.run(reason).then(() => 'Done.') };
}

type PauseOptions = StageOptions & { reason: string };

async function pause(exchange: string, partner: string | undefined, options: PauseOptions): Promise<void> {
  const clients = await openClients(await enterStage(options));
  await pausing.pause(clientOf(clients, exchange), partner, options.reason);
  print(
    `${partner ?? exchange} is paused. Files and requests are still taken in and kept, and wait.`,
    `On record: poststelle show ${exchangeId(exchange)}`,
  );
}

async function resume(exchange: string, partner: string | undefined, options: PauseOptions): Promise<void> {
  const clients = await openClients(await enterStage(options));
  await pausing.resume(clientOf(clients, exchange), partner, options.reason);
  print(`The pause of ${partner ?? exchange} is over. What has waited goes on within a minute.`);
}
