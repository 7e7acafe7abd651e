import { APPROVALS, APPROVALS_TITLE } from '../approvals/approval.js';
import { silentPartners } from '../balance/audit.js';
import { type Balance, latestBalance, totalsOf } from '../balance/balance.js';
import { type Figures, NO_FIGURES } from '../balance/figures.js';
import type { WorkList } from '../ledger/index-attributes.js';
import { type LocalizedText, localized } from '../localized-text.js';
import { IN_DOUBT, IN_DOUBT_TITLE } from '../restore/doubt.js';
import { type Pause, pausesOf } from '../work/pauses.js';
import type { ExchangeClient } from './client.js';
import { deadLetterCounts } from './dead-letters.js';

/** An exchange's work lists with their titles. `failing` is work that is tried again by itself. */
export function workListsOf({ declaration, config }: ExchangeClient): [WorkList, LocalizedText][] {
  const hasApprovals = config.console && declaration.irreversibleActions;
  return [
    ...Object.entries({ ...declaration.workLists, ...(hasApprovals && { [APPROVALS]: APPROVALS_TITLE }) }),
    [IN_DOUBT, IN_DOUBT_TITLE],
    ['failing', localized('Work that keeps failing', 'Arbeit, die scheitert')],
  ];
}

export function listTitle(client: ExchangeClient, list: WorkList): LocalizedText {
  return workListsOf(client).find(([name]) => name === list)?.[1] ?? localized(list, list);
}

const MOST_COUNTED = 500;

/** The state of an exchange, for `poststelle status` and the console. Reading it takes a few requests, however big the ledger. */
export interface Status {
  client: ExchangeClient;
  /** Undefined if the balance has never been counted. */
  balance: Balance | undefined;
  /** The work lists that are not empty. `isCut` says that a list has more items than `ids` holds. */
  lists: { list: WorkList; ids: string[]; isCut: boolean }[];
  deadLetters: { worker: string; count: number }[];
  pauses: Pause[];
  silent: string[];
}

export async function statusOf(client: ExchangeClient): Promise<Status> {
  const [balance, pauses, deadLetters, lists] = await Promise.all([
    latestBalance(client),
    pausesOf(client),
    deadLetterCounts(client),
    Promise.all(
      workListsOf(client).map(async ([list]) => {
        const ids = await client.ledger.listed(list, MOST_COUNTED + 1);
        return { list, ids: ids.slice(0, MOST_COUNTED), isCut: ids.length > MOST_COUNTED };
      }),
    ),
  ]);
  const silent = balance ? silentPartners(client, balance) : [];
  return { client, balance, pauses, deadLetters, silent, lists: lists.filter(({ ids }) => ids.length > 0) };
}

export function mainFigures({ declaration }: ExchangeClient, balance: Balance | undefined): Figures {
  return (balance && totalsOf(balance)[declaration.mainKind]) ?? NO_FIGURES;
}
